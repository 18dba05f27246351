// A side's three curves, drawn up to the current frame: the score, the measure of cycles h, and the gap to the optimum.
import { html, short } from "../web/dom.js";
import { Plot } from "../web/plot.js";
/** @import { Frame, Side } from "./player-stage.js" */

const LEAST_H = 1e-12;

// Phases of one kind minimise scores that can share an axis.
const kindOf = ({ phase }) => (phase === "result" ? "round" : phase.split(" ")[0]);

/** @param {(number | null)[]} values @returns {{ min?: number, max?: number }} */
function extent(values) {
  const known = values.filter((value) => value != null);
  return known.length ? { min: Math.min(...known), max: Math.max(...known) } : {};
}

export class Curves {
  constructor() {
    this.plots = { score: new Plot("score"), h: new Plot("acyclicity"), gap: new Plot("gap") };
    for (const [name, plot] of Object.entries(this.plots)) plot.element.classList.add(name);
    this.charts = html("div", { class: "curves" }, Object.values(this.plots).map((plot) => plot.element));
    this.readings = html("p", { class: "readings" });
    this.element = html("div", {}, this.charts, this.readings);
    this.fold(true);
  }

  // Folded, the curves give way to a line of their current values.
  /** @param {boolean} folded */
  fold(folded) {
    [this.charts.hidden, this.readings.hidden] = [folded, !folded];
  }

  close() {
    for (const plot of Object.values(this.plots)) plot.close();
  }

  /** @param {Frame[]} frames @param {number} index @param {Side} side @param {number} price */
  draw(frames, index, side, price) {
    const now = frames[index];
    const soFar = (values) => values.slice(0, index + 1).map((value, k) => (value == null ? null : [k + 1, value]));
    const titles = [];
    const curve = (name, title, values, y, colour, beside = []) => {
      if (!this.plots[name].element.hidden) titles.push(html("span", {}, title));
      if (this.charts.hidden) return;
      const points = soFar(values);
      this.plots[name].draw({
        title,
        x: { min: 1, max: Math.max(2, frames.length), integer: true },
        y,
        series: [...beside, { colour, points }],
        markers: points[index] ? [{ x: index + 1, y: values[index], colour }] : [],
      });
    };
    if (now?.loss == null) {
      const scores = frames.map((frame) => (kindOf(frame) === kindOf(now) ? frame.score : null));
      curve("score", `Score ${now?.score == null ? "" : short(now.score, 4)}`, scores, extent(scores), "var(--blue)");
    } else {
      // The level line is the likelihood, and the dotted one above it adds the penalty.
      const [losses, scores] = [frames.map((frame) => frame.loss), frames.map((frame) => frame.score)];
      const penalised = { colour: "var(--orange)", dash: "dot", points: soFar(scores) };
      const { min, max } = extent([...losses, ...scores]);
      curve("score", `Likelihood ${short(now.loss, 4)}`, losses, { min: min - (max - min) / 8, max }, "var(--blue)", [penalised]);
    }

    const cycles = frames.map((frame) => (frame.h == null ? null : Math.max(frame.h, LEAST_H)));
    const h = now?.h == null ? "" : short(now.h < LEAST_H ? 0 : now.h, 1);
    curve("h", `Cycles h ${h}`, cycles, { log: true, min: LEAST_H, max: Math.max(1, extent(cycles).max ?? 1) }, "var(--purple)");

    const gaps = frames.map(({ edgeCountScore }) =>
      edgeCountScore == null || side.optimum == null ? null : Math.max(0, edgeCountScore - side.optimum),
    );
    const gap = gaps[index] == null ? "…" : short(gaps[index] < 1e-9 ? 0 : gaps[index], 2);
    const title = `Gap ${side.proven ? "if stopped here" : "to best known"} ${gap}`;
    this.plots.gap.element.hidden = frames.length > 0 && frames[0].edgeCountScore == null;
    // On a log axis, since the first frames are far off. A closed gap lies on its floor.
    const floor = 10 ** Math.floor(Math.log10(price / 5));
    const lifted = gaps.map((value) => (value == null ? null : Math.max(value, floor)));
    curve("gap", title, lifted, { log: true, min: floor, max: Math.max(100 * floor, extent(gaps).max ?? 0) }, "var(--green)");
    this.readings.replaceChildren(...titles);
  }
}
