// Draws the graphs that move. Python lays them out (figures/live.py): a point is [x, y], and a
// route is its points: rim, neck, three for each cubic curve, and rim.
import { short, svg } from "./dom.js";

/**
 * @typedef {number[]} Point
 * @typedef {Point[]} Route
 * @typedef {{ x: number, y: number, rx: number, ry: number }} Ellipse
 * @typedef {Ellipse & { name: string, lines: string[], hidden?: boolean }} GraphNode
 * @typedef {{ colour: string, width: number, dash?: string, opacity?: number, ends?: string }} EdgeStyle
 */

export const FONT = 17;
const LINE_HEIGHT = 19;
const HEAD_LENGTH = 14;

export const graphCanvas = (attributes) =>
  svg("svg", { "text-anchor": "middle", "font-size": FONT, "font-weight": 600, ...attributes });

// For an edge that has no route: one that is being drawn or dragged, or one of very many.
/** @param {Ellipse} a @param {Ellipse} b */
export function straightRoute(a, b) {
  const length = Math.hypot(b.x - a.x, b.y - a.y) || 1;
  const [ux, uy] = [(b.x - a.x) / length, (b.y - a.y) / length];
  const rim = (node) => 1.5 + 1 / (Math.hypot(ux / node.rx, uy / node.ry) || 1);
  const steps = [rim(a), rim(a) + HEAD_LENGTH, length - rim(b) - HEAD_LENGTH, length - rim(b)];
  return steps.map((step) => [a.x + step * ux, a.y + step * uy]);
}

// As the `d` of a path, up to the arrowhead.
/** @param {Route} route */
export function linePath([rim, neck, ...rest]) {
  const curves = rest.slice(0, -1);
  return curves.length > 1 ? `M${rim}L${neck}C${curves.join(" ")}` : `M${rim}L${curves[0]}`;
}

/** @param {Route} route @param {number} width */
export function headPath(route, width) {
  const [[x, y], tip] = route.slice(-2);
  const spread = (8.5 + 1.3 * width) / 2 / HEAD_LENGTH;
  const [dx, dy] = [(y - tip[1]) * spread, (tip[0] - x) * spread];
  return `M${tip}L${[x + dx, y + dy]} ${[x - dx, y - dy]}Z`;
}

/** @type {(weight: number) => EdgeStyle & { label: string }} */
export const weightStyle = (weight) => ({
  colour: weight > 0 ? "var(--blue)" : "var(--orange)",
  width: 1.2 + (5.5 * Math.abs(weight)) / (Math.abs(weight) + 1.5),
  dash: weight > 0 ? null : "9 5",
  label: short(weight, 2),
});

/** @param {Point} point @param {string} text @param {string} colour */
export function labelShape([x, y], text, colour, size = FONT) {
  // The outline is wide, or a line would show above a decimal point.
  const look = { "font-size": size, "stroke-width": 0.55 * size, "stroke-linejoin": "round" };
  return svg("text", { x, y: y + size / 3, ...look, style: `fill:${colour};stroke:var(--paper);paint-order:stroke` }, text);
}

// The line and the head apart, so that heads can lie above every line and label.
/** @param {Route} route @param {EdgeStyle} style @returns {{ line: SVGElement, head: SVGElement }} */
export function edgeShapes(route, { colour, width, dash, opacity = 1, ends }) {
  const common = { "data-edge": ends, opacity };
  const stroke = { fill: "none", "stroke-width": width, "stroke-dasharray": dash, style: `stroke:${colour}` };
  return {
    line: svg("g", { class: "edge", ...common }, svg("path", { d: linePath(route), ...stroke })),
    head: svg("path", { class: "head", ...common, d: headPath(route, width), style: `fill:${colour}` }),
  };
}

/** @param {GraphNode} node */
export function nodeShape({ name, lines, x, y, rx, ry, hidden }) {
  const top = y + FONT / 3 - (LINE_HEIGHT * (lines.length - 1)) / 2;
  return svg(
    "g",
    { class: "node" },
    svg("title", {}, hidden ? `${name} (hidden)` : name),
    svg("ellipse", { cx: x, cy: y, rx, ry, "stroke-width": 2, "stroke-dasharray": hidden ? "6 4" : null }),
    svg("text", {}, lines.map((line, row) => svg("tspan", { x, y: top + LINE_HEIGHT * row }, line))),
  );
}
