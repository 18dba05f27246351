// One side of the player: the graph, the weight matrix and the curves at a given frame.
import { html, short, svg } from "./dom.js";
import { edgeShape, nodeShape, weightStyle } from "./graph.js";
import { Curves } from "./player-curves.js";

const MOST_EDGES = 400;
const FAINTEST = 0.02;

export class Stage {
  constructor() {
    this.frames = [];
    this.title = html("b");
    this.phase = html("span", { class: "phase" });
    this.graph = svg("svg", { class: "dag graph", role: "img", "text-anchor": "middle" });
    this.matrix = svg("svg", { class: "dag matrix", role: "img", "aria-label": "Weights", "text-anchor": "middle" });
    this.curves = new Curves();
    const pictures = html("div", { class: "pictures" }, this.graph, this.matrix);
    const caption = html("figcaption", {}, this.title, this.phase);
    this.element = html("figure", { class: "card stage" }, caption, pictures, this.curves.element);
  }

  close() {
    this.curves.close();
  }

  receive(side, { scene, price }) {
    if (this.side?.run !== side.run) this.frames = [];
    if (side.first <= this.frames.length) this.frames.splice(side.first, Infinity, ...side.frames);
    Object.assign(this, { side, scene, price, shown: null });
    this.graph.setAttribute("viewBox", `0 16 ${scene.width} ${scene.height - 32}`);
    this.graph.setAttribute("aria-label", `${side.title}: the current graph`);
  }

  // A strip of this side's phases, on a timeline of `length` frames.
  track(length) {
    const phases = [];
    for (const { phase } of this.frames) {
      if (phases.at(-1)?.name === phase) phases.at(-1).frames += 1;
      else phases.push({ name: phase, frames: 1 });
    }
    const span = ({ name, frames }) => {
      const share = (100 * frames) / length;
      const label = share > name.length * 1.2 ? name : (name.match(/\d+/)?.[0] ?? "");
      return html("span", { class: name.split(" ")[0], title: name, style: `width:${share}%` }, label);
    };
    return html("div", { class: "track" }, html("i", {}, this.side.title), html("div", {}, phases.map(span)));
  }

  draw(position) {
    const index = Math.min(position, this.frames.length - 1);
    if (this.shown === index) return;
    this.shown = index;
    const frame = this.frames[index] ?? { phase: "starting", cells: [], weights: [] };
    const pair = frame.delta ? `: λ = ${short(frame.lam)}, δ = ${short(frame.delta)}` : "";
    this.phase.textContent = frame.phase + pair;
    const ending = index === this.frames.length - 1 && this.side.ending;
    this.title.textContent = this.side.title + (ending ? `: ${ending}` : "");
    this.drawGraph(frame);
    this.drawMatrix(frame);
    this.curves.draw(this.frames, index, this.side, this.price);
  }

  drawGraph({ cells, weights, threshold }) {
    const { nodes } = this.scene;
    const p = nodes.length;
    const count = Math.min(MOST_EDGES, weights.filter((weight) => Math.abs(weight) >= Math.min(FAINTEST, threshold)).length);
    const drawn = new Set(cells.slice(0, count));
    const edges = cells.slice(0, count).map((cell, k) => {
      const [i, j] = [Math.floor(cell / p), cell % p];
      const kept = Math.abs(weights[k]) >= threshold;
      const style = { ...weightStyle(weights[k]), opacity: kept ? 1 : 0.3, curve: drawn.has(j * p + i) ? 22 : 0 };
      return edgeShape(nodes, nodes[i], nodes[j], { ...style, label: null });
    });
    this.graph.replaceChildren(...edges.map((edge) => edge.line).reverse(), ...nodes.map(nodeShape));
  }

  drawMatrix({ cells, weights }) {
    const { nodes } = this.scene;
    const p = nodes.length;
    const margin = p <= 12 ? 36 : 0;
    const size = (240 - margin) / p;
    const [x, y] = [(j) => margin + j * size, (i) => margin * 0.7 + i * size];
    const parts = [svg("rect", { x: x(0), y: y(0), width: p * size, height: p * size, rx: 4, style: "fill:var(--panel)" })];
    const lines = p <= 12 ? nodes.map((_, k) => `M${x(k)} ${y(0)}V${y(p)}M${x(0)} ${y(k)}H${x(p)}`) : [];
    const grid = svg("path", { d: lines.join(""), "stroke-width": 2, style: "stroke:var(--paper)" });
    const text = (left, top, words, font) =>
      svg("text", { class: "ink-text", x: left, y: top + font / 3, "font-size": font }, words);
    const largest = Math.max(1, Math.abs(weights[0] ?? 0) / 2);
    cells.forEach((cell, k) => {
      const [i, j, weight] = [Math.floor(cell / p), cell % p, weights[k]];
      const opacity = Math.min(1, Math.sqrt(Math.abs(weight) / largest)) * (p <= 6 ? 0.55 : 1);
      const fill = `fill:${weightStyle(weight).colour}`;
      // Negative weights are round, so that colour is not the only cue.
      parts.push(svg("rect", { x: x(j), y: y(i), width: size, height: size, rx: weight < 0 ? size / 2 : 0, opacity, style: fill }));
      if (p <= 6 && Math.abs(weight) >= 0.005) {
        parts.push(text(x(j + 0.5), y(i + 0.5), short(Number(weight.toFixed(2)), 2), Math.min(20, size * 0.37)));
      }
    });
    nodes.forEach(({ label }, k) => {
      if (!margin) return;
      const font = Math.min(18, size * 0.6);
      parts.push(text(x(k + 0.5), y(0) - 12, label.slice(0, 3), font), text(16, y(k + 0.5), label.slice(0, 3), font));
    });
    this.matrix.setAttribute("viewBox", `0 0 240 ${y(p)}`);
    this.matrix.replaceChildren(...parts, grid);
  }
}
