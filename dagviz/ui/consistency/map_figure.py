"""The map over (λ, δ), as SVG whose cells can be clicked."""

import math
from collections.abc import Callable

import numpy as np

from dagviz.demonstrations.penalty_map import STEPS_A_DECADE, OptimumKind, PenaltyMap
from dagviz.figures import panels
from dagviz.figures.drawing import Drawing
from dagviz.figures.style import BLUE, GREEN, GREY, ORANGE
from dagviz.figures.svg import graph_svg
from dagviz.scores.edge_count import proof_condition
from dagviz.verdicts.account import Outcome
from dagviz.verdicts.penalty_sentences import HEADLINES
from dagviz.words import count, number

# Each region has a colour, and a mark for those who cannot tell the colours apart.
_REGIONS = {
    OptimumKind.MINIMAL: ("simplest", GREEN, ""),
    OptimumKind.SHRUNK: ("weights shrunk", BLUE, "M4 5h7"),
    OptimumKind.TOO_SPARSE: ("too few edges", GREY, "M7 5h2"),
    OptimumKind.OTHER: ("other graphs", ORANGE, "M5 2l6 6m0-6l-6 6"),
}
_TONES = {OptimumKind.MINIMAL: "good", OptimumKind.SHRUNK: ""}
_CELL_WIDTH, _CELL_HEIGHT, _LEFT, _TOP, _BOTTOM = 16, 9, 78, 38, 50
_LINE = 'fill="none" stroke="currentColor" stroke-width="2.5"'


def map_figure(
    grid: PenaltyMap,
    lam: float,
    delta: float,
    here: Outcome,
    ties: int,
    draw: Callable[[np.ndarray], Drawing],
) -> str:
    """The map, beside the optimum at the user's point."""
    shown = (
        f"This is one of {count(ties)} graphs that tie." if ties > 1 else "No other graph ties with this one."
    )
    proof = (
        "No graph scores better." if here.certified else proof_condition(lam, delta, grid.certificate_bound)
    )
    unfaithful = (
        " Some simplest graphs lie outside the true class." if here.minimal and not here.in_mec else ""
    )
    note = f"{shown} {proof}{unfaithful}"
    tone = _TONES.get(here.verdict, "bad")
    card = panels.card(graph_svg(draw(here.weights != 0)), HEADLINES[here.verdict], note, tone)
    # Any narrower, and the map's type could not be read on a projector.
    room = "flex:3 1 26rem;min-width:min(600px,100%)"
    return panels.row([f'<div style="{room}">{map_svg(grid, lam, delta)}</div>', card], height=32)


def map_svg(grid: PenaltyMap, lam: float, delta: float) -> str:
    """A cell's `data-pick` is "λ,δ"."""
    width, height = len(grid.deltas) * _CELL_WIDTH, len(grid.lams) * _CELL_HEIGHT
    box = f"{-_LEFT} {-_TOP} {width + _LEFT + 14} {height + _TOP + _BOTTOM}"
    x, y = _x(grid, delta), _y(grid, lam)
    inside = 0 <= x <= width and 0 <= y <= height
    x, y = min(max(x, 0), width), min(max(y, 0), height)
    point = (
        f'<circle class="your-point" cx="{x:.1f}" cy="{y:.1f}" r="9" fill="var(--paper, white)" '
        'stroke="currentColor" stroke-width="4"/>'
    ) + _label(
        x - 15 if x > 220 else x + 15, max(y + 6, 18), "you" if inside else "you, off the map", x > 220
    )
    return (
        f'<svg viewBox="{box}" style="display:block;width:100%;max-height:58vh" font-size="19" role="img" '
        f'fill="currentColor" aria-label="Which graph scores best at each λ and δ">{_cells(grid)}'
        f'<g pointer-events="none">{_axes(grid, height)}{_legend()}'
        f'<svg width="{width}" height="{height}">{_guarantees(grid, height)}</svg>{point}</g></svg>'
    )


def _x(grid: PenaltyMap, delta: float) -> float:
    return (STEPS_A_DECADE * math.log10(delta / grid.deltas[0]) + 0.5) * _CELL_WIDTH


def _y(grid: PenaltyMap, lam: float) -> float:
    return (STEPS_A_DECADE * math.log10(grid.lams[-1] / lam) + 0.5) * _CELL_HEIGHT


def _label(x: float, y: float, text: str, before: bool = False) -> str:
    return (
        f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{"end" if before else "start"}" font-weight="650" '
        f'stroke="var(--paper, white)" stroke-width="4" stroke-linejoin="round" '
        f'paint-order="stroke">{text}</text>'
    )


def _cells(grid: PenaltyMap) -> str:
    size, parts = f'width="{_CELL_WIDTH}" height="{_CELL_HEIGHT}"', []
    lams, deltas = grid.lams[::-1].tolist(), grid.deltas.tolist()
    for verdict, (_, colour, mark) in _REGIONS.items():
        parts.append(
            f'<pattern id="region-{verdict:d}" {size} patternUnits="userSpaceOnUse">'
            f'<rect {size} fill="{colour}" '
            f'opacity="0.55"/><path d="{mark}" stroke="currentColor" opacity="0.5"/></pattern>'
            f'<g fill="url(#region-{verdict:d})" shape-rendering="crispEdges">'
        )
        parts += [
            f'<rect x="{column * _CELL_WIDTH}" y="{row * _CELL_HEIGHT}" {size} '
            f'data-pick="{lams[row]:g},{deltas[column]:g}"/>'
            for row, column in np.argwhere(grid.verdicts[::-1] == verdict).tolist()
        ]
        parts.append("</g>")
    return "".join(parts)


def _legend() -> str:
    parts, x = [], 0.0
    for verdict, (name, _, _) in _REGIONS.items():
        parts.append(f'<rect x="{x}" y="-27" width="32" height="18" fill="url(#region-{verdict:d})"/>')
        parts.append(f'<text x="{x + 38}" y="-12">{name}</text>')
        x += _CELL_WIDTH * math.ceil(4.5 + 0.5 * len(name))
    return "".join(parts)


def _axes(grid: PenaltyMap, height: float) -> str:
    def decades(values: np.ndarray) -> list[float]:
        return values[::STEPS_A_DECADE].tolist()

    across = [f'<text x="{_x(grid, at):.0f}" y="{height + 22}">{at:g}</text>' for at in decades(grid.deltas)]
    down = [f'<text x="-8" y="{_y(grid, at) + 6:.0f}">{at:g}</text>' for at in decades(grid.lams)]
    middle = len(grid.deltas) * _CELL_WIDTH / 2
    return (
        f'<g text-anchor="middle">{"".join(across)}<g font-weight="650" font-size="22">'
        f'<text x="{middle}" y="{height + 44}">δ</text><text x="-64" y="{height / 2 + 6}">λ</text></g></g>'
        f'<g text-anchor="end">{"".join(down)}</g>'
    )


def _guarantees(grid: PenaltyMap, height: float) -> str:
    """The line δ = τ, and the line above which the optimum is certified."""
    parts = []
    if (bound := grid.certificate_bound) > 0:
        ends = [(_x(grid, at), _y(grid, at * bound)) for at in (grid.deltas[0] / 2, grid.deltas[-1] * 2)]
        parts.append(
            f'<path d="M{ends[0][0]:.1f} {ends[0][1]:.1f}L{ends[1][0]:.1f} {ends[1][1]:.1f}" {_LINE}/>'
        )
    if bound * grid.deltas[0] < grid.lams[-1]:
        parts.append(
            _label(10, 26, f"no better graph was missed {'above the solid line' if bound else 'anywhere'}")
        )
    if math.isfinite(grid.tau):
        x = _x(grid, grid.tau)
        parts.append(f'<path d="M{x:.1f} 0V{height}" {_LINE} stroke-dasharray="7 5"/>')
        beside = min(max(x, 0), len(grid.deltas) * _CELL_WIDTH)
        parts.append(_label(beside + (-8 if x > 120 else 8), height - 12, f"τ = {number(grid.tau)}", x > 120))
    return "".join(parts)
