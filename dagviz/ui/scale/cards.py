"""The Scale invariance page's cards, and its findings in words."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from dagviz.demonstrations.unit_rates import Rates
from dagviz.demonstrations.units import COMPARED, LimitPoint, Shift, Sweep
from dagviz.figures import panels
from dagviz.figures.drawing import Drawing
from dagviz.figures.svg import graph_svg
from dagviz.graphs.dag import edges
from dagviz.graphs.metrics import shd
from dagviz.graphs.reference import Reference
from dagviz.solvers.methods import AUTO, EXACT
from dagviz.solvers.result import Result
from dagviz.words import count, number

Draw = Callable[..., Drawing]


def described(p: int) -> dict[str, tuple[str, str]]:
    """For each compared method, its title, and why units do or do not matter to it."""
    optimum = "Global optimum" if p <= EXACT.limit else "Best known"
    words = {
        "dagma": ("Least squares", "Its loss depends on the units."),
        "varsort": ("VarSort", "Sorts by variance; ties fall by chance."),
        "logll-dagma": ("LOGLL by gradient", "The paper's method. Its start, δ and threshold have units."),
        "rotation": ("Rotation (ours)", "A descent that sees only correlations."),
        AUTO: (f"{optimum} (ours)", "Invariant by construction: its score uses only correlations."),
    }
    return {method: words[method] for method in COMPARED}


def _differences(graph: np.ndarray, other: np.ndarray) -> frozenset[tuple[int, int]]:
    differs = graph != other
    return frozenset(edges(differs | differs.T))


def _pair(before: np.ndarray, after: np.ndarray, draw: Draw) -> list[str]:
    glow = _differences(before, after)
    return [graph_svg(draw(graph, glow=glow)) for graph in (before, after)]


def grid(
    before: Mapping[str, Result],
    after: Mapping[str, Result],
    truth: Reference | None,
    draw: Draw,
    rates: Rates,
    noun: str,
) -> str:
    cards = []
    for method, (title, reason) in described(len(before[AUTO].names)).items():
        old, new = before[method].cpdag, after[method].cpdag
        change = shd(old, new)
        lines = [_rate(rates, method, noun), reason]
        details = f"{count(change, 'pair')} of nodes changed. " if change > 0 and truth is None else ""
        if truth is not None:
            first, then = (shd(truth.comparable(found), truth.pattern) for found in (old, new))
            details = f"{'Adjacencies' if truth.fault else 'Pairs'} wrong: {first}, then {then}."
        lines.append(details.strip())
        if {before[method].status, after[method].status} != {"converged"}:
            lines.append("It did not converge.")
        sides = zip(_pair(old, new, draw), ("original", "rescaled"), strict=True)
        body = panels.row((panels.card(svg, note=note, tone="plain") for svg, note in sides), 16)
        headline, tone = ("changed", "bad") if change else ("same", "good")
        if not change and rates.samples and rates.changed[method]:
            headline, tone = "same, on this sample", ""
        cards.append(panels.described(body, title, headline, lines, f"{tone} paired"))
    return panels.box(*cards, kind="paired-cards")


def _rate(rates: Rates, method: str, noun: str) -> str:
    if not rates.samples:
        return f"No {noun}s counted yet."
    return f"Changes on {rates.changed[method]} of {count(rates.samples, noun)}."


def factor_list(names: Sequence[str], factors: np.ndarray, most: int = 6) -> str:
    moved = [f"{name} × {number(s)}" for name, s in zip(names, factors, strict=True) if abs(s - 1) > 1e-9]
    return (
        ", ".join(moved[:most]) + (f" and {len(moved) - most} more" if len(moved) > most else "") or "all 1"
    )


def signed(value: float, digits: int = 4) -> str:
    return "0" if abs(value) < 1e-12 else ("+" if value > 0 else "") + number(value, digits)


def shift_cards(found: Sequence[Shift], draw: Draw) -> str:
    """The graphs, each above its column of losses."""
    cards = [panels.card(graph_svg(draw(shift.dag))) for shift in found]
    key = panels.card(
        panels.sentence("rⱼ is the variance of variable j that its parents leave."), tone="plain"
    )
    return panels.box(panels.row([key, *cards], 23), _shift_table(found), kind="columns")


def _shift_table(found: Sequence[Shift]) -> str:
    def rows(loss: str, pairs: list[tuple[float, float]]) -> list[list[str]]:
        return [
            [loss, *(f"{number(old, 4)} → {number(new, 4)}" for old, new in pairs)],
            ["shift", *(signed(new - old) for old, new in pairs)],
        ]

    body = rows("Likelihood, ½ Σ log rⱼ", [shift.likelihood for shift in found])
    body += rows("Least squares, ½ Σ rⱼ", [shift.least_squares for shift in found])
    header = ["Original → rescaled", *(shift.title for shift in found)]
    losses = [
        f"{loss}, {units}" for loss in ("Likelihood", "Least squares") for units in ("original", "rescaled")
    ]
    exact = [(shift.title, *shift.likelihood, *shift.least_squares) for shift in found]
    tones = ["", "good", "", "" if _shifts_alike(found) else "bad"]
    return panels.text_table(header, body, tones, [("Graph", *losses), *exact])


def _shifts_alike(found: Sequence[Shift]) -> bool:
    moves = [shift.least_squares[1] - shift.least_squares[0] for shift in found]
    return bool(np.ptp(moves) <= 1e-12 * max(max(shift.least_squares) for shift in found))


def shift_finding(found: Sequence[Shift], factors: np.ndarray) -> str:
    return (
        "On the sample, every graph's likelihood shifts by "
        f"Σ log sⱼ = {signed(float(np.log(factors).sum()))}, so their ranking stays. "
    ) + (
        "Here least squares shifts alike too, to within rounding."
        if _shifts_alike(found)
        else "Least squares shifts by different amounts."
    )


def flip_finding(found: Sweep, names: Sequence[str]) -> str:
    name, partner = names[found.variable], names[found.partner]
    if found.flip is None:
        return f"On the sample, none of these factors makes least squares flip {name} — {partner}."
    low, high = found.flip
    where = (
        f"about {number((low * high) ** 0.5)}" if high < 1.05 * low else f"{number(low)} to {number(high)}"
    )
    return (
        f"On the sample, least squares flips its arrow between {name} and {partner} when {name} is "
        f"multiplied by {where}. Their variances are equal at {number(found.equal_variance)}."
    )


def limit_cards(original: LimitPoint, point: LimitPoint, draw: Draw) -> str:
    graphs = _pair(original.optimum.cpdag, point.optimum.cpdag, draw)
    old, new = ("certified" if each.optimum.certified else "best found" for each in (original, point))
    title, tone = ("Rescaled: changed", "bad") if point.change else ("Rescaled: same", "good")
    return panels.row([panels.card(graphs[0], "Original", old), panels.card(graphs[1], title, new, tone)], 30)


def limit_finding(original: LimitPoint, point: LimitPoint, delta: float) -> str:
    under = f"{count(point.under_delta, 'weight')} under δ = {number(delta)}"
    if not point.change:
        if point.under_delta:
            return f"The CPDAG is the same on this sample, though with {under} nothing guarantees it."
        return (
            f"The CPDAG is the same on this sample: no weight is under δ = {number(delta)}, so all pay alike."
        )
    changed = "The CPDAG changed on this sample"
    if point.under_delta:
        return f"{changed}. The new optimum has {under}, where an edge costs less than its full price."
    if original.under_delta:
        return f"{changed}, with no weight under δ now: the original fit was the one that δ affected."
    return f"{changed}, though neither fit has a weight under δ: the two tie, or one is only the best found."
