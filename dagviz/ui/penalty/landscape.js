// Maps of the score over (B₁₂, B₂₁). A click, a tap or the arrow keys move the start that they share.
import { clamp, html, keep, short, svg } from "../web/dom.js";
import { Plot } from "../web/plot.js";
/** @import { Send } from "../web/dom.js" */
/** @import { Chart } from "../web/plot.js" */

/**
 * @typedef {{ point: number[], score: number, is_global: boolean }} Minimum
 * @typedef {{ title: string, names: string[], units: number[], curves: number[][], level: number[][], minima: Minimum[],
 *   path: number[][], best: string, ending: string }} Landscape
 * @typedef {{ panels: Landscape[], reach: number, start: number[] }} LandscapesData
 */

const RELIEF_BANDS = 12;
const START_STEP = 0.1;
const START_MOVES = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

// Bands of equal score as an image. They are translucent, to suit both themes.
/** @param {number[][]} curves */
function relief([across, up]) {
  const size = across.length;
  const image = new ImageData(size, size);
  const band = (x, y) => Math.floor(RELIEF_BANDS * Math.min(across[x] + up[y], 0.999) ** 0.6);
  for (let y = 0; y < size; y++) {
    for (let x = 0; x < size; x++) {
      const level = band(x, y);
      const edge = x && y && (level !== band(x - 1, y) || level !== band(x, y - 1));
      const depth = 1 - level / RELIEF_BANDS;
      image.data.set([43, 123, 214, 175 * depth ** 1.5 + (edge ? 70 : 0)], 4 * ((size - 1 - y) * size + x));
    }
  }
  const canvas = html("canvas", { width: size, height: size });
  canvas.getContext("2d").putImageData(image, 0, 0);
  return canvas.toDataURL();
}

function starOutline(x, y, radius) {
  const corners = Array.from({ length: 10 }, (_, index) => {
    const [angle, reach] = [(index * Math.PI) / 5, index % 2 ? 0.45 * radius : radius];
    return `${x + reach * Math.sin(angle)} ${y - reach * Math.cos(angle)}`;
  });
  return `M${corners.join("L")}Z`;
}

class LandscapePlot extends Plot {
  /** @type {Landscape} */ panel;
  /** @type {number} */ reach;
  /** @type {number[]} */ start;

  constructor(move) {
    super("landscape");
    this.best = html("strong");
    this.ending = html("span", { "aria-live": "polite" });
    this.figure = html("figure", {}, this.element, html("figcaption", {}, this.best, this.ending));
    this.canvas.setAttribute("tabindex", "0");
    this.canvas.setAttribute("role", "application");
    this.canvas.setAttribute("aria-description", "The arrow keys move the solver's start.");
    this.canvas.onclick = (event) => {
      const [frame, { left, right, top, bottom }] = [this.canvas.getBoundingClientRect(), this.box];
      const x = (event.clientX - frame.left - left) / (right - left);
      const y = (bottom - event.clientY + frame.top) / (bottom - top);
      const shares = [2 * x - 1, 2 * y - 1];
      if (shares.every((share) => Math.abs(share) <= 1)) move(shares.map((share) => share * this.reach));
    };
    this.canvas.onkeydown = (event) => {
      if (!(event.key in START_MOVES)) return;
      event.preventDefault();
      move(this.start.map((value, axis) => value + START_STEP * START_MOVES[event.key][axis]));
    };
  }

  // The path is left out while it belongs to an earlier start.
  /** @param {Landscape} panel @param {LandscapesData} data @param {number[]} start @param {boolean} current */
  show(panel, { reach }, start, current) {
    if (String(panel.curves) !== String(this.panel?.curves)) this.relief = relief(panel.curves);
    Object.assign(this, { panel, reach, start });
    this.best.textContent = panel.best;
    this.ending.textContent = current ? panel.ending : "Solver: running";
    const axis = (index, label) => ({ label, min: -reach * panel.units[index], max: reach * panel.units[index] });
    const [first, second] = panel.names;
    this.draw({
      title: panel.title,
      x: { ...axis(0, `weight ${first} → ${second}`), leastTicks: 4 },
      y: axis(1, `weight ${second} → ${first}`),
      series: current ? [{ colour: "var(--orange)", width: 3.5, points: panel.path }] : [],
    });
  }

  /** @param {Chart} chart */
  draw(chart) {
    super.draw(chart);
    const frame = this.canvas.querySelector(".plot-frame");
    if (!frame || !this.element.clientWidth) return;
    const { left, right, top, bottom } = this.box;
    const place = { x: left, y: top, width: right - left, height: bottom - top, preserveAspectRatio: "none" };
    frame.before(
      svg("image", { href: this.relief, ...place }),
      svg("path", { class: "acyclic", d: `M${left} ${this.py(0)}H${right}M${this.px(0)} ${top}V${bottom}` }),
      svg("text", { x: this.px(0) + 5, y: bottom - 6, "text-anchor": "start", class: "plot-label" }, "h = 0"),
    );
    /** @param {number[]} point */
    const at = ([x, y]) => ({ cx: this.px(x), cy: this.py(y) });
    const start = at(this.start.map((value, axis) => value * this.panel.units[axis]));
    const level = this.panel.level.map(([x, y]) => `${this.px(x)} ${this.py(y)}`);
    if (level.length) this.canvas.append(svg("path", { class: "level", d: `M${level.join("L")}` }));
    this.canvas.append(
      ...this.panel.minima.map((minimum) => this.minimum(minimum)),
      ...chart.series.map(({ points }) => svg("circle", { class: "end", ...at(points.at(-1)), r: 0.22 * this.em })),
      svg("circle", { class: "start", ...start, r: 0.4 * this.em }),
    );
  }

  /** @param {Minimum} minimum */
  minimum({ point, score, is_global: global }) {
    const [x, y, r] = [this.px(point[0]), this.py(point[1]), 0.55 * this.em];
    const kind = global ? "global" : "local";
    const d = global ? starOutline(x, y, 1.6 * r) : `M${x - r} ${y}l${r} ${-r}l${r} ${r}l${-r} ${r}Z`;
    const hint = `${global ? "The best graph" : "A dead end (a local minimum)"}, at the weights (${point.map((value) => short(value)).join(", ")}): score ${short(score, 5)}`;
    return svg("path", { class: kind, d }, svg("title", {}, hint));
  }
}

class Landscapes {
  /** @type {Send} */ send;

  constructor(root) {
    this.plots = Array.from({ length: 4 }, () => new LandscapePlot((start) => this.move(start)));
    const entry = (sign, colour, words) =>
      html("span", {}, html("b", { style: `color: var(--${colour})`, "aria-hidden": "true" }, sign), words);
    root.append(
      html("div", { class: "landscapes" }, this.plots.map((plot) => plot.figure)),
      html(
        "p",
        { class: "landscape-key" },
        entry("■", "blue", "deeper blue is better"),
        entry("┼", "ink", "no cycle"),
        entry("┅", "green", "equally good fits"),
        entry("★", "gold", "best graph"),
        entry("◇", "ink", "dead end"),
        entry("○─", "orange", "the solver's path: click to start it elsewhere"),
      ),
    );
  }

  /** @param {LandscapesData} data */
  update(data) {
    this.data = data;
    // An answer to an earlier move must not pull the start back.
    if (String(data.start) === String(this.wanted)) this.wanted = null;
    for (const [index, plot] of this.plots.entries()) {
      plot.show(data.panels[index], data, this.wanted ?? data.start, !this.wanted);
    }
  }

  move(start) {
    const wanted = start.map((value) => Number(clamp(value, -this.data.reach, this.data.reach).toFixed(3)));
    this.wanted = wanted;
    this.update(this.data);
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.send("start", wanted), 60);
  }

  close() {
    clearTimeout(this.timer);
    for (const plot of this.plots) plot.close();
  }
}

export default keep(Landscapes);
