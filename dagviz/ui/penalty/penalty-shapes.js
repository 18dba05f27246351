import { clamp } from "../web/dom.js";
/** @import { Pair } from "../web/penalty-row.js" */

// A penalty that is 0 at 0, and level + slope·s + bend·s² on each piece, s being |t| less the piece's start.
class PiecewisePenalty {
  // Each stretch is [length, slope at its start, slope at its end]. A flat piece follows the last.
  constructor(stretches, jump = 0) {
    let [start, level] = [0, jump];
    this.pieces = [...stretches, [Infinity, 0, 0]].map(([length, slope, last]) => {
      const piece = { start, length, level, slope, bend: (last - slope) / (2 * length) };
      start += length;
      level += (length * (slope + last)) / 2;
      return piece;
    });
    this.pieces = this.pieces.filter((piece) => Number.isFinite(piece.start));
  }

  // The height of the flat part, which ℓ1 lacks.
  get plateau() {
    const last = this.pieces.at(-1);
    return last.slope ? null : last.level;
  }

  pieceAt(size) {
    return this.pieces.findLast((piece) => piece.start <= size);
  }

  value(t) {
    const { start, level, slope, bend } = this.pieceAt(Math.abs(t));
    const s = Math.abs(t) - start;
    return t === 0 ? 0 : level + slope * s + bend * s * s;
  }

  derivative(size) {
    const { start, slope, bend } = this.pieceAt(size);
    return slope + 2 * bend * (size - start);
  }

  // argmin over b of ½(b − z)² + p(b), for z ≥ 0: at the start of a piece, or at the bottom of a convex one.
  threshold(z) {
    const cost = (b) => (b - z) ** 2 / 2 + this.value(b);
    const candidates = this.pieces.flatMap(({ start, length, slope, bend }) =>
      1 + 2 * bend > 0 ? [start, start + clamp((z - start - slope) / (1 + 2 * bend), 0, length)] : [start],
    );
    return candidates.reduce((best, b) => (cost(b) < cost(best) ? b : best));
  }

  // Positive sizes up to `reach`, with enough of them on every piece however short it is.
  sizes(reach) {
    const spread = (from, to, count) => Array.from({ length: count }, (_, k) => from + ((to - from) * (k + 1)) / count);
    const bent = this.pieces.filter((piece) => piece.bend).flatMap((p) => spread(p.start, p.start + p.length, 24));
    return [reach * 1e-9, ...spread(0, reach, 300), ...bent.filter((size) => size < reach)].sort((a, b) => a - b);
  }
}

/** @param {Pair} pair @param {{ gamma: number, a: number }} shapes */
export function penaltyShapes({ lam, delta }, { gamma, a }) {
  const curve = (name, colour, dash, stretches, jump) => ({
    look: { name, colour: `var(--${colour})`, dash, width: dash === "solid" ? 4.5 : 3 },
    penalty: new PiecewisePenalty(stretches, jump),
  });
  return {
    quasi: curve("quasi-MCP", "blue", "solid", [[delta, lam, 0]]),
    l0: curve("ℓ0", "ink", "dot", [], (lam * delta) / 2),
    l1: curve("ℓ1", "orange", "dash", [[Infinity, lam, lam]]),
    scad: curve("SCAD", "green", "dashdot", [[lam, lam, lam], [(a - 1) * lam, lam, 0]]),
    mcp: curve("MCP", "purple", "longdash", [[gamma * lam, lam, 0]]),
  };
}
