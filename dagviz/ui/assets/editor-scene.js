// The canvas's geometry and shapes. Items carry data-item, "2" for a node and "2,5" for the edge between two.
import { clamp, short, svg } from "./dom.js";
import { edgeShape, labelShape, nodeShape, weightStyle } from "./graph.js";

const MARGINS = [0.16, 0.17];
const LONGEST_LABEL = 14;
const MOST_LABELS = 16;
const MOST_EDGES = 1000;

export const edgeItem = ({ from, to }) => `${Math.min(from, to)},${Math.max(from, to)}`;

export class Scene {
  // Shapes shrink as nodes are added, but margins are shares of the box, so no node moves on screen.
  constructor(nodes, box) {
    this.zoom = Math.min(1.15, box.height / 280, Math.sqrt((box.width * box.height) / (15000 * nodes.length))) || 1;
    this.size = [box.width / this.zoom, box.height / this.zoom];
    this.nodes = nodes.map((node) => {
      const letters = [...node.name];
      const label = letters.length > LONGEST_LABEL ? `${letters.slice(0, LONGEST_LABEL - 1).join("")}…` : node.name;
      const [x, y] = node.place.map((share, axis) => (MARGINS[axis] + share * (1 - 2 * MARGINS[axis])) * this.size[axis]);
      return { ...node, label, x, y, rx: Math.max(22, 8 + 5.2 * label.length), ry: 22 };
    });
  }

  placeOf(point) {
    const share = (value, axis) => (value / this.size[axis] - MARGINS[axis]) / (1 - 2 * MARGINS[axis]);
    return point.map((value, axis) => Number(clamp(share(value, axis), 0, 1).toFixed(4)));
  }

  // The nearest node within reach of the point, or -1.
  nodeAt([x, y]) {
    const reach = this.nodes.map((node) => Math.hypot((x - node.x) / (node.rx + 22), (y - node.y) / (node.ry + 14)));
    const nearest = Math.min(...reach);
    return nearest <= 1 ? reach.indexOf(nearest) : -1;
  }

  shapes(edges, selected, link) {
    const item = (key, label, ...children) => {
      const role = { tabindex: 0, role: "button", "aria-label": label, "aria-pressed": String(key === selected) };
      return svg("g", { "data-item": key, ...role }, children);
    };
    const labels = [];
    const strongest = () => edges.toSorted((a, b) => Math.abs(b.weight) - Math.abs(a.weight)).slice(0, MOST_EDGES);
    const lines = (edges.length > MOST_EDGES ? strongest() : edges).map((edge) => {
      const [a, b] = [this.nodes[edge.from], this.nodes[edge.to]];
      const shape = edgeShape(this.nodes, a, b, { ...weightStyle(edge.weight), opacity: edge.waiting ? 0.45 : 1 });
      shape.label.setAttribute("stroke-width", 12); // or the line shows above a decimal point
      if (edges.length <= MOST_LABELS || edgeItem(edge) === selected) labels.push(shape.label);
      return item(edgeItem(edge), `Edge ${a.name} → ${b.name}`, svg("path", { class: "reach", d: shape.path }), shape.line);
    });
    const nodes = this.nodes.map((node, index) => {
      if (this.nodes.length <= MOST_LABELS) {
        labels.push(labelShape(node.x, node.y + (node.place[1] < 0.5 ? -33 : 33), `ω ${short(node.noise, 2)}`, "var(--grey)", 15));
      }
      return item(String(index), `Node ${node.name}`, nodeShape(node), this.handle(node));
    });
    if (edges.length > MOST_EDGES) {
      const text = `${edges.length - MOST_EDGES} weaker edges are only in the table`;
      labels.push(labelShape(this.size[0] / 2, 20 / this.zoom, text, "var(--ink)", 16 / this.zoom));
    }
    // Nodes lie above edges. The arrow being drawn comes last, and takes no pointer events.
    return [...lines, ...nodes, ...labels, ...(link?.point ? [this.rubberBand(link)] : [])];
  }

  // On the side that faces away from the middle, where fewest arrowheads arrive.
  handle(node) {
    const side = node.place[0] < 0.45 ? -1 : 1;
    const tilt = 0.7 * (node.place[1] - 0.5);
    const [x, y] = [node.x + side * (node.rx + 10) * Math.cos(tilt), node.y + (node.ry + 10) * Math.sin(tilt)];
    return svg(
      "g",
      { class: "handle", transform: `translate(${x} ${y}) scale(${side} 1)` },
      svg("title", {}, "Drag to another node to add an edge"),
      svg("circle", { r: 15, class: "reach" }),
      svg("circle", { r: 9 }),
      svg("path", { d: "M-5 0H5M1-4L5 0L1 4" }),
    );
  }

  rubberBand({ from, point }) {
    const over = this.nodeAt(point);
    const end = (over !== from && this.nodes[over]) || { x: point[0], y: point[1], rx: 1, ry: 1 };
    const { line } = edgeShape([], this.nodes[from], end, { colour: "var(--green)", width: 3, dash: "3 5" });
    return svg("g", { "pointer-events": "none" }, line);
  }
}
