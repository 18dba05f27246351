// An experiment's panels, redrawn in place as runs end.
import { clamp, html, keep, svg } from "../web/dom.js";
import { MeanPlot, symbolAt } from "./experiment-plot.js";
/** @import { Send } from "../web/dom.js" */
/** @import { Axis } from "../web/plot-axis.js" */
/** @import { Mean } from "./experiment-plot.js" */

/**
 * @typedef {{ id: string, name: string, colour: string, dash: string, symbol: string }} MethodLook
 * @typedef {{ title: string, points: Mean[], scalings: string[], sizes: number[] }} Panel
 * @typedef {{ panels: Panel[], methods: MethodLook[], inRows: boolean, baseline: string, log: boolean, label: string }} Results
 */

const HINT = "Each point is a mean, with its standard error. Click one to open its data on the Solver page.";

class Experiment {
  /** @type {Send} */ send;
  /** @type {MeanPlot[]} */ plots;

  constructor(root) {
    this.plots = [];
    this.legend = html("div", { class: "legend" });
    this.panels = html("div", { class: "panels" });
    this.readout = html("p", { class: "note readout" });
    this.progress = html("progress", { max: 1, "aria-label": "Runs finished" });
    this.status = html("span", { class: "status" });
    this.menu = html("div", { class: "card menu", role: "dialog", "aria-label": "Repeats", hidden: true });
    this.menu.onkeydown = (event) => event.key === "Escape" && (this.menu.hidden = true);
    const foot = html("div", { class: "foot" }, this.progress, this.status);
    this.frame = html("div", { class: "experiment" }, this.legend, this.panels, this.readout, foot, this.menu);
    root.append(this.frame);
  }

  close() {
    for (const plot of this.plots) plot.close();
  }

  /** @param {{ chart: Results, status: string, done: number, presenting: boolean }} data */
  update({ chart, status, done, presenting }) {
    this.frame.classList.toggle("presenting", presenting);
    this.chart = chart;
    this.status.textContent = status;
    this.progress.value = done;
    const shape = JSON.stringify([chart.inRows, chart.methods, chart.panels.map((panel) => panel.title)]);
    if (shape !== this.shape) this.arrange();
    this.shape = shape;
    this.draw();
    this.tell(this.hovered);
  }

  arrange() {
    const { panels, methods, inRows } = this.chart;
    this.close();
    this.singled = this.hovered = null;
    this.menu.hidden = true;
    this.plots = panels.map(() => this.newPlot());
    const columns = panels.length <= 4 ? panels.length : panels.length % 3 ? 4 : 3;
    this.panels.style.setProperty("--columns", String(columns));
    this.panels.classList.toggle("rows", inRows);
    this.panels.replaceChildren(...this.plots.map((plot) => plot.element));
    this.legend.replaceChildren(...(inRows ? [] : methods.map((method) => this.legendEntry(method))));
  }

  newPlot() {
    const plot = new MeanPlot("experiment");
    plot.canvas.onpointermove = (event) => {
      this.tell(plot.pointNear(event));
      plot.canvas.style.cursor = this.hovered ? "pointer" : "";
    };
    plot.canvas.onpointerleave = () => this.tell(null);
    plot.canvas.onclick = (event) => this.offer(plot.pointNear(event), event);
    return plot;
  }

  /** @param {MethodLook} method */
  legendEntry(method) {
    const line = this.plots[0].stroke("M0 9H40", { ...method, width: 2 });
    const sample = svg("svg", { viewBox: "0 0 40 18" }, line, symbolAt(20, 9, 6, method));
    const onclick = () => {
      this.singled = this.singled === method.id ? null : method.id;
      for (const other of this.legend.children) other.ariaPressed = String(other === button && !!this.singled);
      this.draw();
    };
    const look = { title: "Highlight this method", "aria-pressed": "false" };
    const button = html("button", { ...look, onclick }, sample, method.name);
    return button;
  }

  /** @param {Mean | null} point */
  tell(point) {
    this.hovered = point;
    const panels = this.chart.panels;
    const paired = panels.some((panel) => panel.scalings.length > 1);
    const flagged = panels.some((panel) => panel.points.some((each) => each.losses));
    this.readout.textContent = point
      ? `${point.name}: ${point.value}${point.losses && ` (${point.losses})`}`
      : `${paired ? "Filled points are raw data, and hollow ones standardized. " : ""}${flagged ? "! means that some runs failed or timed out. " : ""}${HINT}`;
  }

  /** @param {Mean | null} point @param {MouseEvent} event */
  offer(point, { clientX, clientY }) {
    this.menu.hidden = !point;
    if (!point) return;
    const buttons = point.repeats.map(({ seed, label }) =>
      html("button", { onclick: () => this.send("open", { ...point.run, seed }) }, label),
    );
    const close = html("button", { onclick: () => (this.menu.hidden = true) }, "Close");
    this.menu.replaceChildren(html("b", {}, point.name), "Open one repeat on the Solver page:", ...buttons, close);
    const room = this.frame.getBoundingClientRect();
    this.menu.style.left = `${clamp(clientX - room.left + 12, 0, room.width - this.menu.offsetWidth)}px`;
    this.menu.style.top = `${clamp(clientY - room.top, 0, room.height - this.menu.offsetHeight)}px`;
    buttons[0].focus({ preventScroll: true });
  }

  draw() {
    this.chart.panels.forEach((panel, index) => {
      const chart = this.chart.inRows ? this.rows(panel) : this.lines(panel);
      this.plots[index].draw({ title: panel.title, legend: false, inRows: this.chart.inRows, ...chart });
    });
  }

  // `spare` leaves room for labels beyond the largest value.
  /** @param {Panel} panel @param {number} spare @returns {Axis} */
  valueAxis({ points }, spare) {
    const { log, label } = this.chart;
    const known = points.filter((point) => point.mean != null);
    const most = Math.max(...known.map((point) => point.mean + (point.error ?? 0)), log ? 0.01 : 1);
    if (!log) return { label, min: -0.03 * most, max: most * (1 + spare) };
    const min = 0.7 * Math.min(...known.map((point) => point.mean), most / 100);
    return { label, log, min, max: most * (most / min) ** spare };
  }

  /** @param {Mean} point */
  marker(point) {
    const look = this.chart.methods.find((method) => method.id === point.method);
    return { ...look, point, error: point.error, flagged: !!point.losses, faded: this.fades(point.method) };
  }

  fades(method) {
    return this.singled != null && this.singled !== method;
  }

  /** @param {Panel} panel */
  rows(panel) {
    const methods = this.chart.methods.map((method) => method.id);
    const paired = panel.scalings.length > 1;
    const x = this.valueAxis(panel, paired ? 0.06 : 0.16);
    const row = (point) => -methods.indexOf(point.method);
    const markers = panel.points.map((point) => {
      const hollow = paired && point.scaling === "standardized";
      const y = row(point) + (paired ? (hollow ? -0.17 : 0.17) : 0);
      const label = point.mean == null ? point.losses : paired || this.plots.length > 1 ? "" : point.value;
      return { ...this.marker(point), x: point.mean ?? x.min, y, hollow, label };
    });
    const marks = this.chart.methods.map((method, index) => ({ value: -index, label: method.name }));
    const empty = panel.points.find((point) => point.method === this.chart.baseline && point.mean != null);
    const rules = empty ? [{ x: empty.mean }] : [];
    return { x, y: { min: 0.4 - methods.length, max: 0.6, marks }, markers, rules };
  }

  /** @param {Panel} panel */
  lines(panel) {
    const { sizes, points } = panel;
    const methods = this.chart.methods;
    const y = this.valueAxis(panel, 0.05);
    const span = sizes.at(-1) - sizes[0] || 1;
    // Each method stands a little aside, so that equal means and their bars stay visible.
    const aside = (id) => (methods.findIndex((each) => each.id === id) - (methods.length - 1) / 2) * 0.008 * span;
    const place = (point) => point.p + aside(point.method);
    const markers = points.map((point) => ({ ...this.marker(point), x: place(point), y: point.mean ?? 0.9 * y.max }));
    const series = methods.map((method) => ({
      ...method,
      width: 2,
      faded: this.fades(method.id),
      points: points.filter((point) => point.method === method.id).map((point) => [place(point), point.mean]),
    }));
    const marks = sizes.length > 6 ? null : sizes.map((value) => ({ value, label: String(value) }));
    const x = { label: "variables p", min: sizes[0] - 0.09 * span, max: sizes.at(-1) + 0.09 * span, marks };
    const label = this.plots.length > 4 ? y.label.split(" (")[0] : y.label;
    return { x, y: { ...y, label }, series, markers };
  }
}

export default keep(Experiment);
