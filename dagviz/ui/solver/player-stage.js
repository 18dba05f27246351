// One side of the player: the graph, the weight matrix and the curves at a given frame.
import { html, setViewBox, short, svg } from "../web/dom.js";
import { edgeShapes, graphCanvas, headPath, linePath, nodeShape, straightRoute, weightStyle } from "../web/graph.js";
import { saveButton } from "../web/picture-save.js";
import { Curves } from "./player-curves.js";
import { drawMatrix } from "./player-matrix.js";
/** @import { EdgeStyle, GraphNode, Route } from "../web/graph.js" */

/**
 * @typedef {{ phase: string, cells: number[], weights: string, threshold?: number, lam?: number, delta?: number,
 *   score?: number, loss?: number, h?: number, edgeCountScore?: number }} Frame
 * @typedef {Omit<Frame, "weights"> & { weights: number[] }} ParsedFrame
 * @typedef {{ run: unknown, sequel: unknown, title: string, first: number, frames: Frame[], stopped: boolean,
 *   ended: boolean, ending: string, optimum: number | null, proven: boolean }} Side
 * @typedef {{ box: number[], nodes: GraphNode[], routes: Record<string, Route> | null, shortNames: string[],
 *   matrix: boolean }} PlayerPlan
 * @typedef {{ sides: Side[], plan: PlayerPlan, price: number, status: string }} PlayerData
 */

const MOST_EDGES = 400;
const LANE = 3.5;
const FAINTEST = 0.02;

export class Stage {
  /** @type {Frame[]} */ frames;
  /** @type {Side} */ side;
  /** @type {PlayerPlan} */ plan;
  /** @type {number} */ price;

  constructor(save) {
    this.frames = [];
    this.title = html("b");
    this.phase = html("span", { class: "phase" });
    this.graph = graphCanvas({ class: "dag sized graph", role: "img" });
    this.matrix = svg("svg", { class: "dag sized matrix", role: "img", "aria-label": "Weights", "text-anchor": "middle" });
    this.curves = new Curves();
    const pictures = html("div", { class: "pictures" }, this.graph, this.matrix);
    const caption = html("figcaption", {}, this.title, this.phase);
    this.save = saveButton(pictures, "Save this frame's graph and weights", () => save(this.shown));
    this.element = html("figure", { class: "card stage" }, caption, html("div", { class: "saves" }, this.save), pictures, this.curves.element);
  }

  close() {
    this.curves.close();
  }

  /** @param {Side} side @param {PlayerData} data */
  receive(side, { plan, price, status }) {
    this.save.hidden = Boolean(status);
    this.save.classList.toggle("large-graph", plan.nodes.length > 12);
    if (this.side?.run !== side.run) this.frames = [];
    if (side.first <= this.frames.length) this.frames.splice(side.first, Infinity, ...side.frames);
    if (JSON.stringify(plan.nodes) !== JSON.stringify(this.plan?.nodes)) {
      this.graph.replaceChildren((this.edges = svg("g")), ...plan.nodes.map(nodeShape));
    }
    Object.assign(this, { side, plan, price, shown: null });
    setViewBox(this.graph, plan.box);
    this.matrix.toggleAttribute("hidden", !plan.matrix);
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
      // A letter takes about 1.2% of a wide screen's strip, and 2.6% of a phone's.
      const words = html("b", { class: share < label.length * 2.6 + 1 && "needs-room" }, label);
      return html("span", { class: name.split(" ")[0], title: name, style: `width:${share}%` }, words);
    };
    return html("div", { class: "track" }, html("i", {}, this.side.title), html("div", {}, phases.map(span)));
  }

  draw(position) {
    const index = Math.min(position, this.frames.length - 1);
    if (this.shown === index) return;
    this.shown = index;
    const frame = this.frames[index] ?? { phase: this.side.ended ? "no graph" : "starting", cells: [], weights: "" };
    const parsed = { ...frame, weights: frame.weights.match(/\S+/g)?.map(Number) ?? [] };
    const pair = frame.delta ? `: λ = ${short(frame.lam)}, δ = ${short(frame.delta)}` : "";
    this.phase.textContent = frame.phase + pair;
    const ending = index === this.frames.length - 1 && this.side.ending;
    this.title.textContent = this.side.title + (ending ? `: ${ending}` : "");
    this.drawGraph(parsed);
    drawMatrix(this.matrix, this.plan.shortNames, parsed);
    this.curves.draw(this.frames, index, this.side, this.price);
  }

  /** @param {ParsedFrame} frame */
  drawGraph({ cells, weights, threshold }) {
    const { nodes, routes } = this.plan;
    const p = nodes.length;
    const visible = weights.filter((weight) => Math.abs(weight) >= Math.min(FAINTEST, threshold)).length;
    const shown = cells.slice(0, Math.min(MOST_EDGES, visible));
    const drawn = new Set(shown);
    /** @type {[Route, EdgeStyle][]} */
    const edges = shown.map((cell, k) => {
      const [i, j] = [Math.floor(cell / p), cell % p];
      const route = routes?.[`${i},${j}`] ?? routes?.[`${j},${i}`]?.toReversed() ?? straightRoute(nodes[i], nodes[j]);
      const style = { ...weightStyle(weights[k]), opacity: Math.abs(weights[k]) >= threshold ? 1 : 0.3, ends: `${i},${j}` };
      return [drawn.has(j * p + i) ? inLane(route) : route, style];
    });
    const shapes = routes ? edges.map((edge) => edgeShapes(...edge)).reverse() : mergedShapes(edges);
    this.edges.replaceChildren(...shapes.map(({ line }) => line), ...shapes.map(({ head }) => head));
  }
}

// Two opposite edges share a route, and each keeps to its right.
/** @param {Route} route */
function inLane(route) {
  const [[x, y], [endX, endY]] = [route[0], route.at(-1)];
  const step = LANE / Math.hypot(endX - x, endY - y);
  return route.map((point) => [point[0] + (y - endY) * step, point[1] + (endX - x) * step]);
}

// In a few paths, since an element for each of so many edges would stall the browser.
/** @param {[Route, EdgeStyle][]} edges */
function mergedShapes(edges) {
  const groups = new Map();
  for (const [route, { colour, opacity, width }] of edges) {
    const key = [colour, opacity, Math.round(width)].join();
    if (!groups.has(key)) groups.set(key, { colour, opacity, width: Math.round(width), routes: [] });
    groups.get(key).routes.push(route.map((point) => point.map(Math.round)));
  }
  return [...groups.values()].map(({ colour, opacity, width, routes }) => ({
    line: svg("path", { d: routes.map(linePath).join(""), style: `stroke:${colour};stroke-opacity:${opacity};stroke-width:${width}` }),
    head: svg("path", { d: routes.map((route) => headPath(route, width)).join(""), style: `fill:${colour};fill-opacity:${opacity}` }),
  }));
}
