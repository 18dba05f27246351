// A line chart in SVG, drawn at its element's pixel size. Give `plot.element` a height, then call `plot.draw(chart)`.
// Colours are CSS, such as "var(--blue)". Call `plot.close()` when the view closes.
import { clamp, html, svg } from "./dom.js";
import { saveImage } from "./picture-file.js";
import { PlotAxis } from "./plot-axis.js";
/** @import { Axis } from "./plot-axis.js" */

/**
 * @typedef {{ colour?: string, dash?: string, width?: number }} Look
 * @typedef {Look & { name?: string, points: (number[] | null)[] }} Series
 * @typedef {{ x: number, y: number, colour?: string, hollow?: boolean, label?: string, hint?: string }} Marker
 * @typedef {{ from: number, to: number, colour?: string, label?: string }} Band
 * @typedef {{ x?: number, y?: number, colour?: string, label?: string }} Rule
 * @typedef {object} Chart
 * @property {string} [title]
 * @property {Axis} [x]
 * @property {Axis} [y]
 * @property {Series[]} [series] A null point breaks the line.
 * @property {Marker[]} [markers]
 * @property {Band[]} [bands] Stretches of x.
 * @property {Rule[]} [rules] Each has an x or a y.
 * @property {boolean} [legend] Unless false, it lists the named series.
 */

const PLOT_DASHES = { solid: null, dash: "9 6", dot: "1 6", dashdot: "11 5 1 5", longdash: "17 6" };

/** @template {Chart} [Drawn=Chart] */
export class Plot {
  /** @type {Drawn} */ chart;
  /** @type {{ left: number, right: number, top: number, bottom: number }} */ box;

  constructor(filename = "chart") {
    this.canvas = svg("svg", { role: "img" });
    const save = { class: "plot-save", title: "Save as an image", "aria-label": `Save the ${filename} image` };
    const button = html("button", { ...save, onclick: () => this.save(filename) }, "↓");
    this.element = html("div", { class: "plot" }, this.canvas, button);
    this.observer = new ResizeObserver(() => this.chart && this.draw(this.chart));
    this.observer.observe(this.element);
  }

  close() {
    this.observer.disconnect();
  }

  /** @param {Drawn} chart */
  draw(chart) {
    this.chart = chart;
    const { title, x = {}, y = {}, series = [], markers = [], bands = [], rules = [], legend = true } = chart;
    const [width, height] = [this.element.clientWidth, this.element.clientHeight];
    if (!width || !height) return;
    const em = (this.em = parseFloat(getComputedStyle(this.element).fontSize));
    const points = [...series.flatMap((line) => line.points.filter(Boolean)), ...markers.map((m) => [m.x, m.y])];
    this.x = new PlotAxis(x, points.map((point) => point[0]));
    this.y = new PlotAxis(y, points.map((point) => point[1]));

    const key = this.legend(legend ? series.filter((line) => line.name) : [], title ? 1.5 * em : 0, width);
    const [top, bottom] = [key.bottom + 0.6 * em, height - (x.label ? 2.7 : 1.5) * em];
    const yTicks = this.y.ticks((bottom - top) / (2.4 * em));
    const left = (y.label ? 1.9 : 0.6) * em + 0.6 * em * Math.max(3, ...yTicks.map((tick) => tick.label.length));
    const right = width - em;
    if (right <= left || bottom <= top) return this.canvas.replaceChildren();
    this.box = { left, right, top, bottom };
    const size = { width: right - left, height: bottom - top };

    this.canvas.setAttribute("viewBox", `0 0 ${width} ${height}`);
    this.canvas.setAttribute("aria-label", title ?? `${y.label} against ${x.label}`);
    const turned = { transform: `translate(${em} ${(top + bottom) / 2}) rotate(-90)` };
    /** @type {any[]} */
    const parts = [
      title ? this.text(width / 2, 1.1 * em, title, { class: "plot-title" }) : [],
      key.entries,
      bands.map((band) => this.band(band)),
      this.x.ticks(Math.max(size.width / (4.5 * em), x.leastTicks ?? 0)).map((tick) => this.xTick(tick)),
      yTicks.map((tick) => this.yTick(tick)),
      svg("path", { class: "plot-frame", d: `M${left} ${top}V${bottom}H${right}` }),
      this.text((left + right) / 2, height - 0.35 * em, x.label),
      this.text(0, 0, y.label, turned),
      rules.map((rule) => this.rule(rule)),
      // A nested svg clips the lines, and leaves room for the width of one that runs along an edge.
      svg(
        "svg",
        { x: left, y: top - 3, width: size.width, height: size.height + 6 },
        svg("g", { transform: `translate(${-left} ${3 - top})` }, series.map((line) => this.line(line))),
      ),
      this.markers(markers),
    ];
    this.canvas.replaceChildren(...parts.flat(Infinity));
  }

  // Far-off points are drawn nearer, since SVG loses precision on huge coordinates.
  /** @param {number} value */
  px(value) {
    return this.box.left + clamp(this.x.share(value), -1e3, 1e3) * (this.box.right - this.box.left);
  }

  /** @param {number} value */
  py(value) {
    return this.box.bottom - clamp(this.y.share(value), -1e3, 1e3) * (this.box.bottom - this.box.top);
  }

  text(x, y, words, attributes = {}) {
    return words ? svg("text", { x, y, "text-anchor": "middle", ...attributes }, words) : [];
  }

  xTick({ value, label }) {
    const x = this.px(value);
    const grid = svg("path", { class: "plot-grid", d: `M${x} ${this.box.top}V${this.box.bottom}` });
    return [grid, this.text(x, this.box.bottom + 1.2 * this.em, label, { class: "plot-x", "data-at": x })];
  }

  yTick({ value, label }) {
    const y = this.py(value);
    const grid = svg("path", { class: "plot-grid", d: `M${this.box.left} ${y}H${this.box.right}` });
    const look = { class: "plot-y", "text-anchor": "end", "data-at": y };
    return [grid, this.text(this.box.left - 0.4 * this.em, y + 0.35 * this.em, label, look)];
  }

  /** @param {string} d @param {Look} look */
  stroke(d, { colour = "var(--blue)", dash = "solid", width = 3 }, attributes = {}) {
    const look = { style: `stroke: ${colour}`, "stroke-width": width, "stroke-dasharray": PLOT_DASHES[dash] };
    const round = { "stroke-linecap": "round", "stroke-linejoin": "round" };
    return svg("path", { d, fill: "none", ...look, ...round, ...attributes });
  }

  /** @param {Drawn["series"][number]} series @returns {SVGElement} */
  line(series) {
    let [d, drawing] = ["", false];
    for (const point of series.points) {
      const shown = point && this.x.holds(point[0]) && this.y.holds(point[1]);
      if (shown) d += `${drawing ? "L" : "M"}${this.px(point[0]).toFixed(2)} ${this.py(point[1]).toFixed(2)}`;
      drawing = shown;
    }
    return this.stroke(d, series, { class: "plot-line", "data-name": series.name });
  }

  /** @param {Series[]} series @param {number} top @param {number} width */
  legend(series, top, width) {
    const em = this.em;
    let [x, y] = [em, top + 0.7 * em];
    const entries = series.map((line) => {
      const length = (3.2 + 0.55 * line.name.length) * em;
      if (x > em && x + length > width) [x, y] = [em, y + 1.2 * em];
      const name = this.text(x + 2.4 * em, y + 0.35 * em, line.name, { "text-anchor": "start" });
      const sample = this.stroke(`M${x} ${y}h${2 * em}`, line);
      x += length;
      return [sample, name];
    });
    return { entries, bottom: series.length ? y + 0.5 * em : top };
  }

  /** @param {Band} band */
  band({ from, to, colour = "var(--grey)", label }) {
    const { left, right, top, bottom } = this.box;
    const [start, end] = [from, to].map((value) => clamp(this.px(value) || 0, left, right));
    const place = { x: start, y: top, width: Math.max(end - start, 0), height: bottom - top };
    const fits = label && end - start > 0.55 * this.em * label.length;
    return [
      svg("rect", { class: "plot-band", ...place, style: `fill: ${colour}` }),
      fits ? this.text((start + end) / 2, top + this.em, label, { class: "plot-label" }) : [],
    ];
  }

  /** @param {Rule} rule */
  rule({ x, y, colour = "var(--grey)", label }) {
    const { left, right, top, bottom } = this.box;
    const share = x == null ? this.y.share(y) : this.x.share(x);
    if (!(share >= 0 && share <= 1)) return [];
    const d = x == null ? `M${left} ${this.py(y)}H${right}` : `M${this.px(x)} ${top}V${bottom}`;
    const before = x != null && share > 0.6;
    const [atX, atY] = x == null ? [left + 6, this.py(y) - 7] : [this.px(x) + (before ? -6 : 6), top + 0.9 * this.em];
    return [
      this.stroke(d, { colour, dash: "dash", width: 1.5 }, { class: "plot-rule" }),
      this.text(atX, atY, label, { class: "plot-label", "text-anchor": before ? "end" : "start" }),
    ];
  }

  // A label takes the nearest free line below or above its marker, and is left out if there is none.
  /** @param {Drawn["markers"]} markers @returns {unknown[]} */
  markers(markers) {
    const { left, right, top, bottom } = this.box;
    const [em, taken] = [this.em, []];
    const inside = (axis, value) => Math.abs(axis.share(value) - 0.5) <= 0.5 + 1e-9;
    const shown = markers.filter((marker) => inside(this.x, marker.x) && inside(this.y, marker.y));
    return shown.map(({ colour = "var(--blue)", hollow, label, hint, ...at }) => {
      const [cx, cy] = [this.px(at.x), this.py(at.y)];
      const style = `stroke: ${hollow ? colour : "var(--paper)"}; fill: ${hollow ? "var(--paper)" : colour}`;
      const tip = hint && svg("title", {}, hint);
      const dot = svg("circle", { class: "plot-marker", cx, cy, r: (hollow ? 0.35 : 0.45) * em, style }, tip);
      if (!label) return dot;
      const half = 0.32 * em * label.length;
      const x = clamp(cx, left + half, right - half);
      const clashes = (y) => (other) =>
        Math.abs(other.y - y) < em && Math.abs(other.x - x) < other.half + half;
      const y = [1.5, 2.6, 3.7, 4.8, -0.8, -1.9, -3]
        .map((lines) => cy + lines * em)
        .find((y) => y > top + 0.6 * em && y < bottom - 3 && !taken.some(clashes(y)));
      if (y === undefined) return dot;
      taken.push({ x, y, half });
      return [dot, this.text(x, y, label, { class: "plot-label" })];
    });
  }

  save(filename) {
    saveImage(this.canvas, filename);
  }
}
