// Draws a DAG by taps: first a cause, and then its effect. An edge is a key such as "0>2".
import { html, setViewBox, svg } from "./dom.js";
import { edgeShapes, graphCanvas, nodeShape } from "./graph.js";

const ends = (key) => key.split(">").map(Number);

export class Sketch {
  /** @type {number} */ cause = null;
  /** @type {string[]} */ edges = [];
  open = false;

  /** @param {any} plan @param {(edges: string[]) => void} change @param {(why: string) => void} refuse */
  constructor(plan, change, refuse) {
    this.plan = plan;
    this.change = change;
    this.refuse = refuse;
    this.lines = svg("g");
    this.nodes = plan.nodes.map((node, index) => {
      const onkeydown = (event) => ["Enter", " "].includes(event.key) && (event.preventDefault(), this.tap(index));
      const button = { role: "button", tabindex: 0, "aria-label": node.name, onclick: () => this.tap(index), onkeydown };
      return svg("g", button, nodeShape(node));
    });
    const canvas = graphCanvas({ class: "dag", role: "group", "aria-label": "Your graph" });
    setViewBox(canvas, plan.box);
    canvas.append(this.lines, ...this.nodes);
    this.hint = html("p", { class: "note" });
    this.words = html("p", { class: "note drawn", "aria-live": "polite" });
    this.element = html("div", { class: "card sketch" }, html("h3", {}, "Your graph"), this.hint, canvas, this.words);
  }

  name(node) {
    return this.plan.nodes[node].name;
  }

  tap(node) {
    if (!this.open) return;
    const cause = this.cause;
    this.cause = cause === null ? node : null;
    if (cause === null || cause === node) return this.update(this.edges, true);
    const key = `${cause}>${node}`;
    const others = this.edges.filter((each) => each !== key && each !== `${node}>${cause}`);
    if (this.edges.includes(key)) return this.change(others);
    if (!reaches(others, node, cause)) return this.change([...others, key]);
    this.update(this.edges, true);
    this.refuse(`${this.name(cause)} → ${this.name(node)} would close a cycle, which a DAG cannot have. Remove another arrow first.`);
  }

  /** @param {string[]} edges @param {boolean} open */
  update(edges, open) {
    this.edges = edges.filter((key) => Math.max(...ends(key)) < this.nodes.length);
    this.open = open;
    if (!open) this.cause = null;
    const shapes = this.edges.map(ends).map(([i, j]) => {
      const route = i < j ? this.plan.routes[`${i},${j}`] : [...this.plan.routes[`${j},${i}`]].reverse();
      return edgeShapes(route, { colour: "var(--ink)", width: 2.8, ends: `${i},${j}` });
    });
    this.lines.replaceChildren(...shapes.map(({ line }) => line), ...shapes.map(({ head }) => head));
    this.nodes.forEach((node, index) => node.setAttribute("aria-pressed", String(index === this.cause)));
    const start = "Tap a cause, then its effect. Do the same again to remove the arrow.";
    this.hint.textContent = !open ? "" : this.cause === null ? start : `Now tap an effect of ${this.name(this.cause)}.`;
    this.words.textContent = this.edges.map((key) => ends(key).map((node) => this.name(node)).join("\u00a0→\u00a0")).join(", ");
  }
}

function reaches(edges, from, to) {
  const reached = new Set([from]);
  for (const node of reached) for (const [i, j] of edges.map(ends)) if (i === node) reached.add(j);
  return reached.has(to);
}
