import { clamp, html, keep, short } from "../web/dom.js";
import { PenaltyRow } from "../web/penalty-row.js";
import { penaltyShapes } from "./penalty-shapes.js";
import { Plot } from "../web/plot.js";
/** @import { Send } from "../web/dom.js" */
/** @import { PenaltyRowData } from "../web/penalty-row.js" */

/**
 * @typedef {PenaltyRowData & { taus: Record<string, number>, weights: [string, number][], zoom: boolean,
 *   rivals: string[], shapes: { gamma: number, a: number }, scaling: string }} CurveData
 */

const MOST_LABELS = 12;
// Larger weights stand at the chart's edge, or they would squeeze the curve's bend out of sight.
const WIDEST_WEIGHT = 5;

class PenaltyCurve {
  /** @type {Send} */ send;

  constructor(root) {
    this.row = new PenaltyRow((...message) => this.send(...message), () => this.draw());
    this.plots = ["penalty", "derivative", "thresholding"].map((name) => new Plot(name));
    root.append(this.row.element, html("div", { class: "charts" }, this.plots.map((plot) => plot.element)));
  }

  close() {
    for (const plot of this.plots) plot.close();
  }

  /** @param {CurveData} data */
  update(data) {
    this.data = data;
    this.row.update(data);
    const tau = data.taus[data.scaling];
    this.row.delta.mark(tau ? [{ value: tau, label: `τ = ${short(tau)}, the smallest weight of any equivalent model` }] : []);
    this.draw();
  }

  // During a drag the axes only grow: if they followed the curve, it would seem to stand still.
  fitAxes(curves) {
    const { lam, delta } = this.row.pair;
    const bend = Math.max(delta, Math.sqrt(lam * delta));
    const widest = Math.min(WIDEST_WEIGHT, Math.max(1, ...this.data.weights.map(([, weight]) => Math.abs(weight))));
    const plateau = Math.max(...curves.map(({ penalty }) => Math.min(penalty.plateau, penalty.value(widest + bend))));
    const needed = { reach: 1.1 * bend, height: 1.05 * plateau, slope: 1.05 * lam };
    if (this.row.moving && this.axes) {
      for (const name in needed) this.axes[name] = Math.max(this.axes[name], needed[name]);
    } else {
      const reach = this.data.zoom ? 2 * bend : Math.max(1.2 * widest, 1.3 * bend);
      this.axes = { reach, height: 1.5 * plateau, slope: 1.5 * lam };
    }
    return this.axes;
  }

  weightMarkers(penalty, reach) {
    const { weights } = this.data;
    return weights.map(([edge, weight]) => {
      const [x, hint] = [clamp(weight, -reach, reach), `${edge} = ${short(weight)}`];
      const label = weights.length <= MOST_LABELS && (x === weight ? edge : hint);
      return { x, y: penalty.value(weight), colour: "var(--ink)", hollow: x !== weight, label, hint };
    });
  }

  draw() {
    const { rivals, shapes, weights } = this.data;
    const { delta } = this.row.pair;
    const all = penaltyShapes(this.row.pair, shapes);
    const curves = ["quasi", ...rivals].map((key) => all[key]);
    const { reach, height, slope } = this.fitAxes(curves);
    const lines = (rule, mirrored = false) =>
      curves.map(({ look, penalty }) => {
        const sizes = penalty.sizes(reach);
        const inputs = mirrored ? [...sizes.map((size) => -size).reverse(), 0, ...sizes] : sizes;
        return { ...look, points: inputs.map((t) => [t, penalty[rule](t)]) };
      });
    const bent = { bands: [{ from: -delta, to: delta, colour: "var(--blue)" }], rules: [{ x: delta, label: "δ" }] };
    const unchanged = { colour: "var(--grey)", width: 1, points: [[0, 0], [reach, reach]] };
    const [values, derivative, thresholding] = this.plots;
    values.draw({
      title: "The penalty on one weight",
      x: { label: weights.length ? `weight t (dots: the model's weights)` : "weight t", min: -reach, max: reach },
      y: { label: "penalty p(t)", min: 0, max: height },
      series: lines("value", true),
      markers: this.weightMarkers(all.quasi.penalty, reach),
      ...bent,
    });
    derivative.draw({
      title: "Its pull towards 0",
      x: { label: "weight t", min: 0, max: reach },
      y: { label: "slope of p(t)", min: 0, max: slope },
      series: lines("derivative"),
      legend: false,
      ...bent,
    });
    thresholding.draw({
      title: "What it leaves of a weight",
      x: { label: "weight without the penalty", min: 0, max: reach },
      y: { label: "weight with the penalty", min: 0, max: reach },
      series: [unchanged, ...lines("threshold")],
      legend: false,
      ...bent,
    });
  }
}

export default keep(PenaltyCurve);
