// Graphs that move are drawn here, in the visual language of figures/svg.py. A node is {name, label, x, y, rx, ry}.
import { short, svg } from "./dom.js";

function rim(node, x, y, gap) {
  const reach = Math.hypot((x - node.x) / (node.rx + gap), (y - node.y) / (node.ry + gap)) || 1;
  return [node.x + (x - node.x) / reach, node.y + (y - node.y) / reach];
}

function clearance(nodes, a, b, length) {
  if (nodes.length > 40) return 0;
  const [ux, uy] = [(b.x - a.x) / length, (b.y - a.y) / length];
  for (const node of nodes) {
    const along = ((node.x - a.x) * ux + (node.y - a.y) * uy) / length;
    const aside = (node.y - a.y) * ux - (node.x - a.x) * uy;
    const room = Math.hypot(node.rx * uy, node.ry * ux) + 7;
    if (along > 0.1 && along < 0.9 && Math.abs(aside) < room) {
      return (aside - (aside < 0 ? -room : room)) / (2 * along * (1 - along));
    }
  }
  return 0;
}

export const weightStyle = (weight) => ({
  colour: weight > 0 ? "var(--blue)" : "var(--orange)",
  width: 1.2 + (5.5 * Math.abs(weight)) / (Math.abs(weight) + 1.5),
  dash: weight > 0 ? null : "9 5",
  label: short(weight, 2),
});

export function labelShape(x, y, text, colour, size = 17) {
  const look = { "font-size": size, "font-weight": 600, "stroke-width": 7, "stroke-linejoin": "round" };
  return svg("text", { x, y: y + size / 3, ...look, style: `fill:${colour};stroke:var(--paper);paint-order:stroke` }, text);
}

// Returns the edge's group, its label, and its path for hit testing. `curve` parts two opposite edges.
export function edgeShape(nodes, a, b, { colour, width, dash, label, directed = true, curve = 0, opacity = 1 }) {
  const length = Math.hypot(b.x - a.x, b.y - a.y) || 1;
  const aside = (clearance(nodes, a, b, length) + curve) / length;
  const [cx, cy] = [(a.x + b.x) / 2 - aside * (b.y - a.y), (a.y + b.y) / 2 + aside * (b.x - a.x)];
  const [[sx, sy], [tx, ty]] = [rim(a, cx, cy, 1), rim(b, cx, cy, 2)];
  const head = directed ? (9 + 1.7 * width) / (Math.hypot(tx - cx, ty - cy) || 1) : 0;
  const [ux, uy] = [(tx - cx) * head, (ty - cy) * head];
  const [ex, ey] = [tx - ux, ty - uy];
  const path = `M${sx} ${sy}Q${cx} ${cy} ${ex} ${ey}`;
  const wings = [ex - 0.45 * uy, ey + 0.45 * ux, ex + 0.45 * uy, ey - 0.45 * ux].join(" ");
  const t = Math.hypot(tx - sx, ty - sy) > 125 ? 0.27 : 0.45;
  const along = (from, control, to) => (1 - t) ** 2 * from + 2 * t * (1 - t) * control + t * t * to;
  return {
    path,
    line: svg(
      "g",
      { class: "edge", opacity, style: `fill:${colour};stroke:${colour}` },
      svg("path", { d: path, fill: "none", "stroke-width": width, "stroke-dasharray": dash }),
      directed && svg("path", { d: `M${tx} ${ty}L${wings}Z`, stroke: "none" }),
    ),
    label: label && labelShape(along(sx, cx, ex), along(sy, cy, ey), label, colour),
  };
}

export const nodeShape = (node) =>
  svg(
    "g",
    { class: "node" },
    svg("title", {}, node.name),
    svg("ellipse", { cx: node.x, cy: node.y, rx: node.rx, ry: node.ry, "stroke-width": 2 }),
    svg("text", { x: node.x, y: node.y + 6, "font-size": 18, "font-weight": 600 }, node.label),
  );
