// Two charts of shares against n, with confidence bands. They follow a slider, which plotly does too slowly.
import { html, keep, svg } from "../web/dom.js";
import { Plot } from "../web/plot.js";
/** @import { Send } from "../web/dom.js" */
/** @import { Chart, Series } from "../web/plot.js" */

/**
 * @typedef {Omit<Chart, "series"> & { series: (Series & { band: number[][] })[] }} SharesChart
 */

const SHARE_MARKS = [0, 0.25, 0.5, 0.75, 1].map((value) => ({ value, label: `${100 * value}%` }));
const SIZE_MARKS = ["100", "10³", "10⁴", "10⁵", "10⁶"].map((label, k) => ({ value: 10 ** (k + 2), label }));

/** @extends {Plot<SharesChart>} */
class BandPlot extends Plot {
  /** @param {SharesChart["series"][number]} series */
  line(series) {
    const outline = series.band.map(([x, y]) => `${this.px(x)} ${this.py(y)}`).join("L");
    const line = super.line(series);
    line.dataset.shares = String(series.points.map((point) => point[1]));
    return svg("g", {}, svg("path", { d: `M${outline}Z`, opacity: 0.16, style: `fill: ${series.colour}` }), line);
  }
}

class Shares {
  /** @type {Send} */ send;

  constructor(root) {
    this.plots = [new BandPlot("in-minimal"), new BandPlot("is-mec")];
    root.append(html("div", { class: "shares" }, this.plots.map((plot) => plot.element)));
  }

  close() {
    for (const plot of this.plots) plot.close();
  }

  /** @param {{ panels: SharesChart[] }} data */
  update({ panels }) {
    panels.forEach(({ title, series }, index) =>
      this.plots[index].draw({
        title,
        series,
        x: { label: "rows in a sample, n", log: true, marks: SIZE_MARKS },
        y: { label: "share of samples", min: -0.04, max: 1.04, marks: SHARE_MARKS },
      }),
    );
  }
}

export default keep(Shares);
