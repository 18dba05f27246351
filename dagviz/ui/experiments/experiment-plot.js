// A Plot whose markers are means. Error bars run along y, or along x if the chart is `inRows`.
import { clamp, svg } from "../web/dom.js";
import { Plot } from "../web/plot.js";
/** @import { Chart, Marker, Series } from "../web/plot.js" */

/**
 * @typedef {{ method: string, name: string, p: number, scaling: string, mean: number | null, error: number | null,
 *   value: string, losses: string, run: object, repeats: { seed: number, label: string }[] }} Mean
 * @typedef {Marker & { point: Mean, error?: number, symbol?: string, flagged?: boolean, faded?: boolean }} MeanMarker
 * @typedef {Omit<Chart, "series" | "markers">
 *   & { series?: (Series & { faded?: boolean })[], markers: MeanMarker[], inRows: boolean }} MeanChart
 */

/** @type {(corners: number, turn?: number, radius?: (index: number) => number) => string} */
const ring = (corners, turn = 0, radius = () => 1.15) =>
  `M${Array.from({ length: corners }, (_, index) => {
    const angle = 2 * Math.PI * (index / corners + turn);
    return `${radius(index) * Math.sin(angle)} ${-radius(index) * Math.cos(angle)}`;
  }).join("L")}Z`;

const SYMBOLS = {
  circle: ring(20, 0, () => 0.95),
  square: ring(4, 1 / 8),
  diamond: ring(4),
  pentagon: ring(5),
  hexagon: ring(6, 1 / 12),
  star: ring(10, 0, (index) => (index % 2 ? 0.62 : 1.45)),
  "triangle-up": ring(3),
  "triangle-right": ring(3, 1 / 4),
  "triangle-down": ring(3, 1 / 2),
  "triangle-left": ring(3, 3 / 4),
  bowtie: "M-1 -.9L1 .9V-.9L-1 .9Z",
  hourglass: "M-.9 -1L.9 1H-.9L.9 -1Z",
  cross: "M-.3 -1.1h.6v.8h.8v.6h-.8v.8h-.6v-.8h-.8v-.6h.8Z",
  x: "M0 -.4L.6 -1L1 -.6L.4 0L1 .6L.6 1L0 .4L-.6 1L-1 .6L-.4 0L-1 -.6L-.6 -1Z",
  bar: "M-1 -.3h2v.6h-2Z",
};

/** @param {number} x @param {number} y @param {number} size @param {{ symbol?: string, colour?: string, hollow?: boolean }} look */
export function symbolAt(x, y, size, { symbol, colour, hollow }) {
  return svg("path", {
    class: "mean",
    d: SYMBOLS[symbol],
    transform: `translate(${x} ${y}) scale(${size})`,
    style: `stroke: ${colour}; stroke-width: 0.25px; fill: ${hollow ? "var(--paper)" : colour}`,
  });
}

/** @extends {Plot<MeanChart>} */
export class MeanPlot extends Plot {
  /** @param {MeanMarker[]} markers */
  markers(markers) {
    const { left, right, top, bottom } = this.box;
    const em = this.em;
    // A bar that reaches below a log axis ends at its edge.
    const across = (value) => clamp(this.px(value) || left, left, right);
    const down = (value) => clamp(this.py(value) || bottom, top, bottom);
    this.spots = markers.map((marker) => ({ x: across(marker.x), y: down(marker.y), point: marker.point }));
    return markers.map((marker, index) => {
      const { x, y } = this.spots[index];
      const error = marker.error ?? 0;
      const [start, end] = this.chart.inRows
        ? [across(marker.x - error), across(marker.x + error)]
        : [down(marker.y - error), down(marker.y + error)];
      const bar = this.chart.inRows
        ? `M${start} ${y - 4}v8m0 -4H${end}m0 -4v8`
        : `M${x - 3} ${start}h6m-3 0V${end}m-3 0h6`;
      const words = [marker.label, marker.flagged && "!"].filter(Boolean).join(" ");
      // Words that would leave the picture stand before their bar.
      const before = this.chart.inRows && end + (0.7 + 0.45 * words.length) * em > right + 0.8 * em;
      const beside = before ? start - 0.7 * em : end + 0.7 * em;
      const [wordsX, wordsY] = this.chart.inRows ? [beside, y + 0.35 * em] : [x + 0.5 * em, y - 0.3 * em];
      const look = { class: `plot-label ${marker.flagged ? "flag" : ""}`, "text-anchor": before ? "end" : "start" };
      return svg(
        "g",
        { "data-method": marker.point.method, opacity: marker.faded ? 0.15 : 1 },
        error ? this.stroke(bar, { colour: marker.colour, width: 1.6 }, { class: "error-bar" }) : [],
        marker.point.mean == null ? [] : symbolAt(x, y, (this.chart.inRows ? 0.44 : 0.34) * em, marker),
        this.text(wordsX, wordsY, words, look),
      );
    });
  }

  /** @param {MeanChart["series"][number]} series */
  line(series) {
    return svg("g", { opacity: series.faded ? 0.15 : 1 }, super.line(series));
  }

  // On screen the panels share one legend. A saved one is larger, and has its own.
  save(filename) {
    const shown = this.chart;
    this.element.style.cssText = "width: 900px; height: 600px";
    this.draw({ ...shown, legend: true });
    super.save(filename);
    this.element.style.cssText = "";
    this.draw(shown);
  }

  // By distance, since redrawing replaces the element under a finger, and markers are small.
  pointNear({ clientX, clientY }) {
    const { left, top } = this.canvas.getBoundingClientRect();
    const distance = (spot) => Math.hypot(left + spot.x - clientX, top + spot.y - clientY);
    const [nearest] = (this.spots ?? []).toSorted((a, b) => distance(a) - distance(b));
    return nearest && distance(nearest) < 1.6 * this.em ? nearest.point : null;
  }
}
