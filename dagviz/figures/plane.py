"""Small plots as SVG, which paint at once where plotly would remount."""

from collections.abc import Sequence
from html import escape
from typing import NamedTuple

import numpy as np

from dagviz.figures.geometry.scene import FONT
from dagviz.figures.style import BLUE, GREY, INK, sized
from dagviz.words import number

MOST_DOTS = 1000
_LINE = 22
_LONGEST_TITLE = 26


class Curve(NamedTuple):
    label: str
    heights: np.ndarray
    colour: str
    dash: str = ""


def scatter(x: np.ndarray, y: np.ndarray, x_title: str, y_title: str) -> str:
    """The first rows, for their shape alone: the axes have no scale."""
    left, width, height = 28, 250, 220
    across, up = (0.03 + 0.94 * (v[:MOST_DOTS] - v.min()) / (np.ptp(v) or 1) for v in (x, y))
    dots = "".join(
        f"M{left + a * width:.0f} {(1 - b) * height:.0f}h.1" for a, b in zip(across, up, strict=True)
    )
    parts = [
        f'<rect x="{left}" width="{width}" height="{height}" rx="5" fill="{GREY}" opacity=".1"/>',
        f'<path d="{dots}" stroke="{BLUE}" stroke-width="3" stroke-linecap="round" opacity=".75"/>',
        text(left + width / 2, height + 20, _cut(x_title)),
        f'<g transform="rotate(-90)">{text(-height / 2, 18, _cut(y_title))}</g>',
    ]
    return svg(left + width, height + 26, parts, f"{y_title} against {x_title}")


def curves(grid: np.ndarray, lines: Sequence[Curve], x_title: str) -> str:
    """On an even grid, under a legend."""
    width, height, top = 340, 150, _LINE * len(lines) + 6
    tallest, across = max(line.heights.max() for line in lines), np.linspace(4, width - 4, len(grid))
    parts = [f'<path d="M0 {top + height}H{width}" stroke="{GREY}"/>']
    for row, line in enumerate(lines):
        up = top + height * (1 - line.heights / tallest)
        steps = "L".join(f"{x:.1f} {y:.1f}" for x, y in zip(across, up, strict=True))
        look = f'fill="none" stroke="{line.colour}" stroke-width="3" stroke-dasharray="{line.dash}"'
        parts.append(f'<path d="M{steps}M4 {_LINE * row + 10}h36" {look}/>')
        parts.append(text(48, _LINE * row + 16, line.label, "start"))
    for place, anchor in ((0, "start"), (len(grid) // 2, "middle"), (-1, "end")):
        parts.append(text(across[place], top + height + 19, number(grid[place], 2), anchor))
    parts.append(text(width / 2, top + height + 40, x_title))
    return svg(width, top + height + 46, parts, f"Distributions of {x_title}")


def _cut(title: str) -> str:
    half = _LONGEST_TITLE // 2
    return title if len(title) <= _LONGEST_TITLE else f"{title[:half]}…{title[1 - half :]}"


def text(x: float, y: float, words: str, anchor: str = "middle") -> str:
    place = f'x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}"'
    return f'<text class="ink-text" {place} fill="{INK}">{escape(words)}</text>'


def svg(width: int, height: int, parts: list[str], label: str) -> str:
    head = f'{sized(width, height)} role="img" aria-label="{escape(label)}" font-size="{FONT}"'
    return f'<svg xmlns="http://www.w3.org/2000/svg" {head}>{"".join(parts)}</svg>'
