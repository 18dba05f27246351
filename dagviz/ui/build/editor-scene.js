// The canvas's shapes, as Python planned them. What has changed since is drawn plainly until the next plan comes.
// Items carry data-item, "2" for a node and "2,5" for the edge between two.
import { clamp, short, svg } from "../web/dom.js";
import { edgeShapes, labelShape, linePath, nodeShape, straightRoute, weightStyle } from "../web/graph.js";
/** @import { GraphNode, Point, Route } from "../web/graph.js" */
/** @import { Ends, ModelEdge, ModelNode } from "./editor-outbox.js" */

/**
 * @typedef {GraphNode & { handle: Point, noise?: Point }} PlannedNode
 * @typedef {{ route: Route, label?: Point }} PlannedEdge
 * @typedef {{ size: number[], margins: number[], nodes: PlannedNode[], edges: Record<string, PlannedEdge> }} CanvasPlan
 * @typedef {{ from: number, point?: Point }} Link
 */

const NEW_NODE = /** @type {PlannedNode} */ ({ rx: 19, ry: 19 });

/** @param {Ends} ends */
export const edgeItem = ({ from, to }) => `${Math.min(from, to)},${Math.max(from, to)}`;

export class Scene {
  /** @type {(GraphNode & ModelNode & { moved: boolean, handle: Point, noiseSpot?: Point })[]} */ nodes;

  // A node's `planned` is its number in the plan, and its `plannedPlace` the place that it had there.
  /** @param {ModelNode[]} nodes @param {CanvasPlan} plan */
  constructor(nodes, plan) {
    this.plan = plan;
    this.nodes = nodes.map((node) => {
      const shape = plan.nodes[node.planned] ?? NEW_NODE;
      const moved = String(node.place) !== String(node.plannedPlace);
      const [x, y] = moved ? this.pointOf(node.place) : [shape.x, shape.y];
      const follow = (spot) => spot && [spot[0] + x - shape.x, spot[1] + y - shape.y];
      return {
        ...shape,
        ...node,
        x,
        y,
        moved,
        lines: shape.name === node.name ? shape.lines : [node.name],
        handle: follow(shape.handle) ?? [x + shape.rx + 7, y],
        noiseSpot: follow(shape.noise),
      };
    });
  }

  pointOf(place) {
    const { margins, size } = this.plan;
    return place.map((share, axis) => (margins[axis] + share * (1 - 2 * margins[axis])) * size[axis]);
  }

  /** @param {Point} point */
  placeOf(point) {
    const { margins, size } = this.plan;
    const share = (value, axis) => (value / size[axis] - margins[axis]) / (1 - 2 * margins[axis]);
    return point.map((value, axis) => Number(clamp(share(value, axis), 0, 1).toFixed(4)));
  }

  // The nearest node within reach of the point, or -1.
  /** @param {Point} point */
  nodeAt([x, y]) {
    const reach = this.nodes.map((node) => Math.hypot((x - node.x) / (node.rx + 22), (y - node.y) / (node.ry + 18)));
    const nearest = Math.min(...reach);
    return nearest <= 1 ? reach.indexOf(nearest) : -1;
  }

  /** @param {ModelEdge[]} edges @param {string | null} selected @param {Link | null} link */
  shapes(edges, selected, link) {
    const item = (key, label, ...children) => {
      const role = { tabindex: 0, role: "button", "aria-label": label, "aria-pressed": String(key === selected) };
      return svg("g", { "data-item": key, ...role }, children);
    };
    const [lines, labels, heads] = [[], [], []];
    for (const edge of edges) {
      const [a, b] = [this.nodes[edge.from], this.nodes[edge.to]];
      const planned = this.plan.edges[`${a.planned},${b.planned}`];
      if (!planned && !edge.waiting) continue;
      const steady = planned && !a.moved && !b.moved;
      const route = steady ? planned.route : straightRoute(a, b);
      const style = { ...weightStyle(edge.weight), opacity: edge.waiting ? 0.45 : 1, ends: `${edge.from},${edge.to}` };
      const { line, head } = edgeShapes(route, style);
      lines.push(item(edgeItem(edge), `Edge ${a.name} → ${b.name}`, svg("path", { class: "reach", d: linePath(route) }), line));
      heads.push(head);
      if (planned?.label || edgeItem(edge) === selected) {
        labels.push(labelShape((steady && planned.label) || middle(route), style.label, style.colour));
      }
    }
    const nodes = this.nodes.map((node, index) => {
      if (node.noiseSpot) labels.push(labelShape(node.noiseSpot, `ω ${short(node.noise, 2)}`, "var(--grey)"));
      return item(String(index), `Node ${node.name}${node.hidden ? ", hidden" : ""}`, nodeShape(node), handle(node));
    });
    if (edges.length > lines.length) {
      const [width] = this.plan.size;
      const text = `${edges.length - lines.length} weaker edges are shown only in the Table view`;
      labels.push(labelShape([width / 2, width / 40], text, "var(--ink)", width / 45));
    }
    // Heads and the arrow being drawn take no pointer events.
    return [...lines, ...labels, ...nodes, ...heads, ...(link?.point ? [this.rubberBand(link)] : [])];
  }

  /** @param {Link} link */
  rubberBand({ from, point }) {
    const over = this.nodeAt(point);
    const end = (over !== from && this.nodes[over]) || { x: point[0], y: point[1], rx: 1, ry: 1 };
    const shapes = edgeShapes(straightRoute(this.nodes[from], end), { colour: "var(--green)", width: 3, dash: "3 5" });
    return svg("g", { "pointer-events": "none" }, Object.values(shapes));
  }
}

function middle(route) {
  const [a, b] = [route[Math.floor((route.length - 1) / 2)], route[Math.ceil((route.length - 1) / 2)]];
  return [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2];
}

function handle({ x, y, handle: spot }) {
  const turn = (Math.atan2(spot[1] - y, spot[0] - x) * 180) / Math.PI;
  return svg(
    "g",
    { class: "handle", transform: `translate(${spot}) rotate(${turn})` },
    svg("title", {}, "Drag to another node to add an edge"),
    svg("circle", { r: 15, class: "reach" }),
    svg("circle", { r: 9 }),
    svg("path", { d: "M-5 0H5M1-4L5 0L1 4" }),
  );
}
