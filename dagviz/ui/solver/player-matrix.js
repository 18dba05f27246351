// A frame's weight matrix. Negative weights are round, so that colour is not the only cue.
import { setViewBox, short, svg } from "../web/dom.js";
import { FONT, weightStyle } from "../web/graph.js";
/** @import { ParsedFrame } from "./player-stage.js" */

const MOST_NAMED = 16;
const NUMBERED_CELL = 46;
const WIDEST_NUMBERED = 305;

/** @param {string} name */
const emsOf = (name) => 0.54 * [...name].length + 0.14 * (name.match(/\p{Lu}(?=\p{Lu})/gu)?.length ?? 0);

/** @param {SVGSVGElement} canvas @param {string[]} names @param {ParsedFrame} frame */
export function drawMatrix(canvas, names, { cells, weights }) {
  const p = names.length;
  const named = p <= MOST_NAMED;
  const nameWidth = named ? FONT * Math.max(...names.map(emsOf)) + 6 : 0;
  const numbered = nameWidth + NUMBERED_CELL * p <= WIDEST_NUMBERED;
  const size = numbered ? NUMBERED_CELL : named ? Math.max(19, 130 / p) : 240 / p;
  const upright = nameWidth <= size;
  const [x, y] = [(j) => nameWidth + j * size, (i) => (upright ? Number(named) * 1.3 * FONT : nameWidth) + i * size];
  const texts = [];
  const write = (left, top, words, more) =>
    texts.push(svg("text", { class: "ink-text", x: left, y: top + FONT / 3, "font-size": FONT, ...more }, words));

  // Each cell is a stroke of no length, so that one path holds all cells of a shade.
  const shades = new Map();
  const largest = Math.max(1, Math.abs(weights[0] ?? 0) / 2);
  cells.forEach((cell, k) => {
    const [left, top, weight] = [x((cell % p) + 0.5), y(Math.floor(cell / p) + 0.5), weights[k]];
    const strength = Math.round(10 * Math.min(1, Math.sqrt(Math.abs(weight) / largest))) / 10;
    if (!strength) return;
    const style = `stroke:${weightStyle(weight).colour};stroke-opacity:${strength * (numbered ? 0.55 : 1)};stroke-linecap:${weight < 0 ? "round" : "square"}`;
    shades.set(style, `${shades.get(style) ?? ""}M${left.toFixed(1)} ${top.toFixed(1)}h0`);
    if (numbered && Math.abs(weight) >= 0.005) write(left, top, short(Number(weight.toFixed(2)), 2));
  });

  let grid = "";
  if (named) {
    names.forEach((name, k) => {
      const turned = { "text-anchor": "start", transform: `rotate(-90 ${x(k + 0.5)} ${y(0) - 4})` };
      write(x(k + 0.5), y(0) - (upright ? 12 : 4), name, { "data-column": k, ...(upright ? {} : turned) });
      write(x(0) - 4, y(k + 0.5), name, { "data-row": k, "text-anchor": "end" });
      grid += `M${x(k)} ${y(0)}V${y(p)}M${x(0)} ${y(k)}H${x(p)}`;
    });
  }
  setViewBox(canvas, [0, 0, x(p), y(p)]);
  canvas.replaceChildren(
    svg("rect", { x: x(0), y: y(0), width: p * size, height: p * size, rx: 4, style: "fill:var(--panel)" }),
    ...[...shades].map(([style, d]) => svg("path", { style, d, "stroke-width": size })),
    svg("path", { d: grid, "stroke-width": 2, style: "stroke:var(--paper)" }),
    ...texts,
  );
}
