"""A scatter matrix as SVG: one path for each panel paints many times faster than plotly's markers."""

from collections.abc import Mapping, Sequence
from html import escape

import numpy as np

from dagviz.figures.geometry.names import short_names
from dagviz.figures.geometry.scene import FONT
from dagviz.figures.style import BLUE, GREY, INK, sized
from dagviz.words import number

MAX_SCATTER_VARIABLES = 6
MAX_SCATTER_ROWS = 1000
_LEFT, _WIDTH, _HEIGHT, _GAP = 104, 540, 350, 8
_NAME_LENGTH, _LETTER_WIDTH = 10, 10


def scatter_matrix(values: np.ndarray, names: Sequence[str], levels: Mapping[str, Sequence[str]]) -> str:
    """Pairs below the diagonal, histograms on it and correlations above. Blanks are skipped.

    The columns in `levels` hold codes, which get no correlation.
    """
    p, labels = len(names), [levels.get(name, ()) for name in names]
    names = short_names(names, min(_NAME_LENGTH, _WIDTH // p // _LETTER_WIDTH))
    low, high = np.nanmin(values, axis=0), np.nanmax(values, axis=0)
    seen = ~np.isnan(values)
    shares = 0.04 + 0.92 * (values[:MAX_SCATTER_ROWS] - low) / (high - low)
    # Two-valued columns are jittered, or all their dots would coincide.
    binary = ((values == low) | (values == high) | ~seen).all(axis=0)
    shares[:, binary] = (
        0.55 * shares[:, binary] + np.random.default_rng(0).uniform(0.05, 0.4, shares.shape)[:, binary]
    )
    for j in (j for j in range(p) if labels[j]):
        spread = np.random.default_rng(j).uniform(0.15, 0.85, len(shares))
        shares[:, j] = (values[:MAX_SCATTER_ROWS, j] - low[j] + spread) / (high[j] - low[j] + 1)
    width, height = _WIDTH / p - _GAP, _HEIGHT / p - _GAP
    parts = []
    for row, column in np.ndindex(p, p):
        x, y = _LEFT + column * _WIDTH / p, row * _HEIGHT / p + 4
        parts.append(
            f'<rect x="{x:.0f}" y="{y:.0f}" width="{width:.0f}" height="{height:.0f}" rx="5" '
            f'fill="{GREY}" opacity=".1"/>'
        )
        if row > column:
            dots = _dots(x + shares[:, column] * width, y + (1 - shares[:, row]) * height)
            parts.append(
                f'<path d="{dots}" stroke="{BLUE}" stroke-width="2" stroke-linecap="square" opacity=".8"/>'
            )
        elif row < column:
            if labels[row] or labels[column]:
                continue
            pairs = values[:, [row, column]][seen[:, row] & seen[:, column]]
            with np.errstate(invalid="ignore", divide="ignore"):
                correlation = np.nan_to_num(np.corrcoef(pairs.T)[0, 1])
            r = number(round(float(correlation), 2))
            parts.append(_text(x + width / 2, y + height / 2 + 6, f"r = {r}"))
        else:
            bins = int(high[row] - low[row]) + 1 if labels[row] else 20
            counts = np.histogram(values[seen[:, row], row], bins)[0]
            step, tops = width / bins, counts / counts.max() * height * 0.9
            bars = "".join(
                f"M{x + (k + 0.5) * step:.1f} {y + height:.1f}v{-top:.1f}" for k, top in enumerate(tops)
            )
            parts.append(f'<path d="{bars}" stroke="{GREY}" stroke-width="{0.85 * step:.1f}"/>')
            name, ends = names[row], (number(low[row], 2), number(high[row], 2))
            if labels[row]:
                letters = max(int(width / 2 / _LETTER_WIDTH), 1)
                ends = labels[row][int(low[row])][:letters], labels[row][int(high[row])][:letters]
            parts += [
                _text(x + width / 2, _HEIGHT + 34, name),
                _text(x, _HEIGHT + 14, ends[0], "start"),
                _text(x + width, _HEIGHT + 14, ends[1], "end"),
                _text(_LEFT - 8, y + height / 2 + 6, name, "end"),
            ]
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" {sized(_LEFT + _WIDTH, _HEIGHT + 40)} '
        f'role="img" aria-label="Scatter matrix" font-family="sans-serif">{"".join(parts)}</svg>'
    )


def _dots(xs: np.ndarray, ys: np.ndarray) -> str:
    """One dot for each whole-numbered place, row by row, which a browser paints several times faster."""
    places = np.rint(ys) * (_LEFT + _WIDTH) + np.rint(xs)
    rows, columns = np.divmod(np.unique(places[~np.isnan(places)]).astype(int), _LEFT + _WIDTH)
    return "".join(map("M{} {}h0".format, columns.tolist(), rows.tolist()))


def _text(x: float, y: float, text: str, anchor: str = "middle") -> str:
    return (
        f'<text class="ink-text" x="{x:.0f}" y="{y:.0f}" font-size="{FONT}" text-anchor="{anchor}" '
        f'fill="{INK}">{escape(text)}</text>'
    )
