// One side of the player: the graph, the weight matrix and the curves at a given frame.
import { html, short, svg } from "./dom.js";
import { edgeShape, nodeShape, weightStyle } from "./graph.js";
import { saveButton } from "./picture-save.js";
import { Curves } from "./player-curves.js";
import { drawMatrix } from "./player-matrix.js";

const MOST_EDGES = 400;
const MOST_DETAILED = 25;
const FAINTEST = 0.02;

export class Stage {
  constructor(save) {
    this.frames = [];
    this.title = html("b");
    this.phase = html("span", { class: "phase" });
    this.graph = svg("svg", { class: "dag graph", role: "img", "text-anchor": "middle" });
    this.matrix = svg("svg", { class: "dag matrix", role: "img", "aria-label": "Weights", "text-anchor": "middle" });
    this.curves = new Curves();
    const pictures = html("div", { class: "pictures" }, this.graph, this.matrix);
    const caption = html("figcaption", {}, this.title, this.phase);
    this.save = saveButton(pictures, "Save this frame's graph and weights", () => save(this.shown));
    this.element = html("figure", { class: "card stage" }, caption, html("div", { class: "saves" }, this.save), pictures, this.curves.element);
  }

  close() {
    this.curves.close();
  }

  receive(side, { scene, price, status }) {
    this.save.hidden = Boolean(status);
    this.save.classList.toggle("large-graph", scene.nodes.length > 12);
    if (this.side?.run !== side.run) this.frames = [];
    if (side.first <= this.frames.length) this.frames.splice(side.first, Infinity, ...side.frames);
    if (JSON.stringify(scene) !== JSON.stringify(this.scene)) {
      this.graph.replaceChildren((this.edges = svg("g")), ...scene.nodes.map(nodeShape));
    }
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
    drawMatrix(this.matrix, this.scene.nodes, frame);
    this.curves.draw(this.frames, index, this.side, this.price);
  }

  drawGraph({ cells, weights, threshold }) {
    const { nodes } = this.scene;
    const p = nodes.length;
    const visible = weights.filter((weight) => Math.abs(weight) >= Math.min(FAINTEST, threshold)).length;
    const shown = cells.slice(0, Math.min(MOST_EDGES, visible));
    const drawn = new Set(shown);
    const edges = shown.map((cell, k) => {
      const [i, j] = [Math.floor(cell / p), cell % p];
      const opacity = Math.abs(weights[k]) >= threshold ? 1 : 0.3;
      return [nodes[i], nodes[j], { ...weightStyle(weights[k]), opacity, label: null, curve: drawn.has(j * p + i) ? 22 : 0 }];
    });
    const lines = p > MOST_DETAILED ? plainEdges(edges) : edges.map((edge) => edgeShape(nodes, ...edge).line).reverse();
    this.edges.replaceChildren(...lines);
  }
}

// Straight and in a few paths, since an element for each edge would stall the browser.
function plainEdges(edges) {
  const paths = new Map();
  for (const [a, b, { colour, opacity, width }] of edges) {
    const length = Math.hypot(b.x - a.x, b.y - a.y) || 1;
    const [ux, uy] = [(b.x - a.x) / length, (b.y - a.y) / length];
    const [x, y] = [b.x - ux * b.rx, b.y - uy * b.ry];
    const wing = (side) => `M${Math.round(x - 16 * ux + side * uy)} ${Math.round(y - 16 * uy - side * ux)}L${x | 0} ${y | 0}`;
    const style = `fill:none;stroke:${colour};stroke-opacity:${opacity};stroke-width:${Math.round(width)}`;
    paths.set(style, `${paths.get(style) ?? ""}M${a.x | 0} ${a.y | 0}L${x | 0} ${y | 0}${wing(8)}${wing(-8)}`);
  }
  return [...paths].map(([style, d]) => svg("path", { style, d }));
}
