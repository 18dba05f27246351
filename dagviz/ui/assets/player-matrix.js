// A frame's weight matrix. Negative weights are round, so that colour is not the only cue.
import { short, svg } from "./dom.js";
import { weightStyle } from "./graph.js";

// Three characters. A closing number stays, since it is often all that tells two names apart.
function abbreviate(label) {
  const [, stem, number] = label.match(/^(.*?)(\d{0,2})$/s);
  return [...stem].slice(0, 3 - number.length).join("") + number;
}

export function drawMatrix(canvas, nodes, { cells, weights }) {
  const p = nodes.length;
  const [named, numbered] = [p <= 12, p <= 6];
  const margin = named ? 36 : 0;
  const size = (240 - margin) / p;
  const [x, y] = [(j) => margin + j * size, (i) => margin * 0.7 + i * size];
  const texts = [];
  const write = (left, top, words, font) =>
    texts.push(svg("text", { class: "ink-text", x: left, y: top + font / 3, "font-size": font }, words));

  // Each cell is a stroke of no length, so that one path holds all cells of a shade.
  const shades = new Map();
  const largest = Math.max(1, Math.abs(weights[0] ?? 0) / 2);
  cells.forEach((cell, k) => {
    const [left, top, weight] = [x((cell % p) + 0.5), y(Math.floor(cell / p) + 0.5), weights[k]];
    const strength = Math.round(10 * Math.min(1, Math.sqrt(Math.abs(weight) / largest))) / 10;
    if (!strength) return;
    const style = `stroke:${weightStyle(weight).colour};stroke-opacity:${strength * (numbered ? 0.55 : 1)};stroke-linecap:${weight < 0 ? "round" : "square"}`;
    shades.set(style, `${shades.get(style) ?? ""}M${left.toFixed(1)} ${top.toFixed(1)}h0`);
    if (numbered && Math.abs(weight) >= 0.005) write(left, top, short(Number(weight.toFixed(2)), 2), Math.min(20, size * 0.37));
  });

  let grid = "";
  if (named) {
    nodes.forEach(({ label }, k) => {
      const font = Math.min(18, size * 0.6);
      write(x(k + 0.5), y(0) - 12, abbreviate(label), font);
      write(16, y(k + 0.5), abbreviate(label), font);
      grid += `M${x(k)} ${y(0)}V${y(p)}M${x(0)} ${y(k)}H${x(p)}`;
    });
  }
  canvas.setAttribute("viewBox", `0 0 240 ${y(p)}`);
  canvas.replaceChildren(
    svg("rect", { x: x(0), y: y(0), width: p * size, height: p * size, rx: 4, style: "fill:var(--panel)" }),
    ...[...shades].map(([style, d]) => svg("path", { style, d, "stroke-width": size })),
    svg("path", { d: grid, "stroke-width": 2, style: "stroke:var(--paper)" }),
    ...texts,
  );
}
