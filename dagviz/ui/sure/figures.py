"""The page's two charts. They are plain markup, which paints at once under a moving slider."""

from collections.abc import Sequence

import numpy as np

from dagviz.figures import plane
from dagviz.figures.markup import Markup
from dagviz.figures.style import BLUE, GREEN, GREY, ORANGE, PURPLE
from dagviz.inference.posterior.classes import LikelyClass
from dagviz.inference.posterior.effect import PosteriorEffect
from dagviz.words import chance, number

_MOST_SLICES, _LEAST_LABELLED = 40, 0.06
_WIDTH, _MARGIN, _TOP, _AXIS, _BINS = 460, 12, 46, 150, 48
_CUT_TAILS = 0.002, 0.998


def shares_bar(classes: Sequence[LikelyClass], true: Sequence[int]) -> Markup:
    """All the probability from left to right: a block for each class, and a slice for each of its DAGs."""

    def block(place: int, likely: LikelyClass) -> str:
        slices = likely.size if likely.size and likely.size <= _MOST_SLICES * likely.probability else 1
        label = f"{place + 1}{'✓' if place in true else ''}" if likely.probability >= _LEAST_LABELLED else ""
        look = f'class="{"true" if place in true else ""}" style="width:{likely.probability:.2%}"'
        return f"<div {look}><span>{label}</span><p>{'<i></i>' * slices}</p></div>"

    summary = ", ".join(f"class {k + 1}: {chance(each.probability)}" for k, each in enumerate(classes))
    blocks = "".join(block(place, likely) for place, likely in enumerate(classes))
    return Markup(f'<div class="shares" role="img" aria-label="{summary}">{blocks}</div>')


def effect_distribution(
    effect: PosteriorEffect, single: Sequence[tuple[float, float]], true: float | None
) -> str:
    """Bars of probability, with no effect as a bar of its own, above the intervals."""
    marks = [0.0, *np.quantile(effect.values, _CUT_TAILS), *np.ravel(single), true or 0.0]
    low, high = (min(marks), max(marks)) if np.ptp(marks) else (-1.0, 1.0)
    step = (_WIDTH - 2 * _MARGIN) / _BINS

    def x(value: float) -> float:
        return _MARGIN + (_WIDTH - 2 * _MARGIN) * (value - low) / (high - low)

    shares = np.histogram(effect.values[effect.values != 0], _BINS, (low, high))[0]
    # Thin bars would vanish beside the one at 0, so the tallest stands for them all.
    shares = shares * (1 - effect.zero) / max(shares.max(), 1)
    unit = (_AXIS - _TOP) / max(1 - effect.zero, effect.zero)

    def bar(left: float, width: float, share: float, colour: str) -> str:
        size = f'width="{width:.1f}" height="{share * unit:.1f}"'
        return f'<rect x="{left:.1f}" y="{_AXIS - share * unit:.1f}" {size} fill="{colour}"/>'

    def interval(ends: tuple[float, float], y: int, colour: str) -> str:
        look = f'stroke="{colour}" stroke-width="8" stroke-linecap="round"'
        return f'<path d="M{x(ends[0]):.1f} {y}H{x(ends[1]):.1f}h.1" {look}/>'

    ticks = _ticks(low, high)
    parts = [bar(_MARGIN + k * step, step - 1, share, BLUE) for k, share in enumerate(shares) if share]
    parts += [
        bar(x(0) - 4, 8, effect.zero, ORANGE),
        _label(x(0), _TOP - 7, f"No effect: {'certain' if effect.ruled_out else chance(effect.zero)}"),
        f'<path d="M0 {_AXIS}H{_WIDTH}" stroke="{GREY}"/>',
        *(_label(x(tick), _AXIS + 21, number(tick)) for tick in ticks),
        f'<path d="{"".join(f"M{x(tick):.1f} {_AXIS}v5" for tick in ticks)}" stroke="{GREY}"/>',
        plane.text(0, _AXIS + 46, "95% interval from all graphs", "start"),
        interval((effect.low, effect.high), _AXIS + 58, BLUE),
        plane.text(0, _AXIS + 86, "From the learned graph alone", "start"),
        *(interval(ends, _AXIS + 98, PURPLE) for ends in single),
    ]
    if true is not None:
        # In pieces, so that it crosses no text.
        pieces = (_TOP, _AXIS), (_AXIS + 50, _AXIS + 67), (_AXIS + 90, _AXIS + 107)
        line = "".join(f"M{x(true):.1f} {top}V{bottom}" for top, bottom in pieces)
        parts.append(f'<path d="{line}" stroke="{GREEN}" stroke-width="3" stroke-dasharray="7 3"/>')
        parts.append(_label(x(true), 16, f"True effect, dashed: {number(true)}"))
    return plane.svg(_WIDTH, _AXIS + 110, parts, effect.verdict)


def _label(x: float, y: float, text: str) -> str:
    half = 4.5 * len(text)
    return plane.text(min(max(x, half), _WIDTH - half), y, text)


def _ticks(low: float, high: float) -> np.ndarray:
    """Up to seven round numbers. 0 is one of them, since it lies in the range."""
    least = (high - low) / 6
    steps = 10 ** np.floor(np.log10(least)) * np.array([1, 2, 5, 10])
    step = steps[steps >= least][0]
    return step * np.arange(np.ceil(low / step), np.floor(high / step) + 1) + 0.0
