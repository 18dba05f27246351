"""The Scale invariance page's cards, and its findings in words."""

from collections.abc import Callable, Sequence

import numpy as np

from dagviz.demonstrations.units import COMPARED, LimitPoint, Shift, Sweep
from dagviz.figures import panels
from dagviz.figures.drawing import Drawing
from dagviz.figures.svg import graph_svg
from dagviz.graphs.dag import edges
from dagviz.solvers.methods import AUTO, EXACT
from dagviz.words import count, number

Draw = Callable[..., Drawing]
_RESIDUAL = "rⱼ is the variance of variable j that its parents leave unexplained."


def described(p: int) -> dict[str, tuple[str, str]]:
    """For each compared method, its title, and why units do or do not matter to it."""
    optimum = "Global optimum" if p <= EXACT.limit else "Best known"
    words = {
        "dagma": ("Least squares", "It adds up the residual variances, and those change with the units."),
        "varsort": (
            "VarSort",
            "It takes a variable with a smaller variance for the cause of one with a larger.",
        ),
        "logll-dagma": (
            "LOGLL by gradient",
            "The paper's solver lowers the likelihood loss by small steps. Where it starts, and which "
            "weights it counts as small, depend on the units.",
        ),
        "rotation": (
            "Rotation (ours)",
            "It also takes small steps, but sees only correlations, which have no units.",
        ),
        AUTO: (
            f"{optimum} (ours)",
            "It seeks the best likelihood, with a price for each edge. It sees only correlations, so units "
            "cannot change its graph.",
        ),
    }
    return {method: words[method] for method in COMPARED}


def glowing_pair(before: np.ndarray, after: np.ndarray, draw: Draw) -> list[str]:
    """Both graphs, aglow where they differ."""
    differs = before != after
    glow = frozenset(edges(differs | differs.T))
    return [graph_svg(draw(graph, glow=glow)) for graph in (before, after)]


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
    key = panels.card(panels.sentence(_RESIDUAL), tone="plain")
    return panels.box(panels.row([key, *cards], 23), shift_table(found), kind="columns")


def shift_graphs(found: Sequence[Shift], draw: Draw) -> str:
    """To go below the table, where the graphs are too wide for its columns."""
    cards = [panels.card(graph_svg(draw(shift.dag)), shift.title) for shift in found]
    return panels.sentence(_RESIDUAL) + panels.row(cards, 23)


def shift_table(found: Sequence[Shift]) -> str:
    def rows(loss: str, pairs: list[tuple[float, float]]) -> list[list[str]]:
        return [
            [loss, *(f"{number(old, 4)} → {number(new, 4)}" for old, new in pairs)],
            ["Its shift", *(signed(new - old) for old, new in pairs)],
        ]

    # Standardized, the graph with no edges has the likelihood 0, but for rounding error.
    rounded = [(round(old, 12), round(new, 12)) for old, new in (shift.likelihood for shift in found)]
    body = rows("Likelihood, ½ Σ log rⱼ", rounded)
    body += rows("Least squares, ½ Σ rⱼ", [shift.least_squares for shift in found])
    header = ["Old → new units", *(shift.title for shift in found)]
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
    shift = signed(float(np.log(factors).sum()))
    squares = "shifts alike too, this time" if _shifts_alike(found) else "shifts by different amounts"
    return f"Every graph's likelihood shifts by {shift}, so the best stays best. Least squares {squares}."


def flip_finding(found: Sweep, names: Sequence[str]) -> str:
    name, partner = names[found.variable], names[found.partner]
    if found.flip is None:
        return (
            f"On this sample, none of these factors makes least squares flip an arrow between {name} and "
            f"{partner}."
        )
    low, high = found.flip
    where = (
        f"about {number((low * high) ** 0.5)}"
        if high < 1.05 * low
        else f"a factor between {number(low)} and {number(high)}"
    )
    return (
        f"On this sample, least squares flips its arrow between {name} and {partner} when {name} is "
        f"multiplied by {where}. A factor of {number(found.equal_variance)} makes their variances equal."
    )


def proof_of(point: LimitPoint) -> str:
    return "proved best" if point.optimum.certified else "best found, not proved best"


def limit_cards(original: LimitPoint, point: LimitPoint, draw: Draw) -> str:
    old, new = glowing_pair(original.optimum.cpdag, point.optimum.cpdag, draw)
    title, tone = ("New units: changed", "bad") if point.change else ("New units: same", "good")
    return panels.row(
        [
            panels.card(old, "Original units", proof_of(original)),
            panels.card(new, title, proof_of(point), tone),
        ],
        30,
    )


def limit_finding(original: LimitPoint, point: LimitPoint, delta: float) -> str:
    under = f"{count(point.under_delta, 'weight')} under δ = {number(delta)}"
    if not point.change:
        same = "The best graph stayed the same on this sample."
        if point.under_delta:
            return f"{same} That is not guaranteed: it now has {under}, where edges cost less."
        return f"{same} No weight is under δ = {number(delta)}, so every edge pays the full price."
    changed = "The best graph changed on this sample."
    if point.under_delta:
        return f"{changed} The new one has {under}, where an edge costs less than its full price."
    if original.under_delta:
        return f"{changed} In the original units a weight was under δ, where edges cost less. Now none is."
    return f"{changed} No weight is under δ, so either the two graphs tie, or a search missed the best one."
