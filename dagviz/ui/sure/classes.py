"""The likeliest Markov classes, as shares of one bar and as cards."""

from typing import Any, NamedTuple

import numpy as np

from dagviz.figures import panels
from dagviz.figures.markup import joined
from dagviz.figures.svg import graph_svg
from dagviz.graphs.cpdag import cpdag
from dagviz.graphs.meek import added_arrows
from dagviz.graphs.members import is_member, one_member
from dagviz.graphs.patterns import pattern_of
from dagviz.inference.posterior.classes import LikelyClass
from dagviz.inference.posterior.exact import MAX_EXACT_VARIABLES
from dagviz.inference.posterior.report import Posterior
from dagviz.models.study import Study
from dagviz.solvers.monitor import Monitor
from dagviz.ui import projector, show, state
from dagviz.ui.sure import figures, weighed
from dagviz.verdicts.account import Account
from dagviz.words import chance, count, number

_MOST_CARDS, _LEAST_SHOWN, _LEAST_IN_A_BAR = 4, 1e-4, 0.01
_FEWEST_VARIABLES_FOR_FEWER_CARDS = 7, 21
_DRAWS_IF_EXACT = 2000
"""The draws then only find the classes, and do not decide their probabilities."""
_BAR = (
    "The bar holds all the probability: a block for each likely class, cut into a slice for each of its "
    "DAGs where there is room. Any grey rest belongs to all other classes."
)


class Ranking(NamedTuple):
    found: Posterior
    true: list[int]
    """The places of the true graph's class. Experiments or knowledge can split a reference CPDAG's."""


def render(bar: Any) -> None:
    weighed.choose_rows(bar)
    found, true = weighed.weigh("likely-classes", None, _rank)
    places = _places(len(found.classes), true)
    has_bar = _together(found.classes) >= _LEAST_IN_A_BAR
    with show.main_figure():
        weighed.answer(found, f"{found.verdict} {_about_the_truth(found.classes, true)}".strip())
        if places:
            cards = [_card(found.classes, place, place in true, len(places)) for place in places]
            shares = [figures.shares_bar(found.classes, true)] if has_bar else []
            show.picture("likely-classes", joined([*shares, panels.row(cards, 30)]))
    if places:
        show.caption(_legend(true, has_bar))
    weighed.details(
        found,
        "The DAGs of one class fit any sample equally well, and have the same number of edges. So they have "
        "the same score, and share the class's probability equally, however many rows there are.",
        "Class 1 need not be the learned graph, which is the one graph that a search picks from the rows. To "
        "keep false edges out, that search charges twice this page's price for an edge. Neither price "
        "depends on λ or δ. Also, a class's probability is the sum over its DAGs, which favours large ones.",
    )


def _rank(asked: Account, monitor: Monitor) -> Ranking:
    exact = asked.study.p <= MAX_EXACT_VARIABLES
    found = asked.posterior(monitor, _DRAWS_IF_EXACT) if exact else asked.posterior(monitor)
    return Ranking(found, [k for k, each in enumerate(found.classes) if _holds_truth(each, asked.study)])


def _holds_truth(likely: LikelyClass, study: Study) -> bool:
    if study.truth is None:
        return False
    truth, pattern = study.truth != 0, likely.graph.pattern
    if not np.array_equal(truth | truth.T, pattern | pattern.T):
        return False
    member = one_member(pattern)
    if study.truth_is_class:
        return np.array_equal(pattern_of(member), pattern_of(truth))
    return is_member(truth, member, pattern)


def _places(listed: int, true: list[int]) -> list[int]:
    """The likeliest, of which the last gives way to the true class."""
    fewer = sum(state.study().p >= least for least in _FEWEST_VARIABLES_FOR_FEWER_CARDS)
    most = min(_MOST_CARDS - fewer, 2 if projector.crowded() else _MOST_CARDS, listed)
    return [*range(most - 1), true[0]] if true and true[0] >= most else list(range(most))


def _about_the_truth(classes: tuple[LikelyClass, ...], true: list[int]) -> str:
    if state.study().truth is None or not classes:
        return ""
    graph = f"The {weighed.truth_word()} graph"
    if not true:
        listed = "the likeliest class" if len(classes) == 1 else f"the {len(classes)} likeliest classes"
        together = _together(classes)
        little = f", but that says little: their share is {_percent(together)}" if together < 0.5 else ""
        return f"{graph} is not in {listed}{little}."
    if true[0] == 0:
        return f"{graph} is in the likeliest class."
    probability = _percent(classes[true[0]].probability)
    return f"{graph} is not in the likeliest class, but in class {true[0] + 1}, with {probability}."


def _together(classes: tuple[LikelyClass, ...]) -> float:
    return sum(each.probability for each in classes)


def _percent(probability: float) -> str:
    """With decimals under 1%, where whole percentages would show all the cards alike."""
    if probability < _LEAST_SHOWN:
        return f"under {_LEAST_SHOWN:.2%}"
    return f"{number(100 * probability, 2)}%" if probability < 0.01 else chance(probability)


def _by_data(likely: LikelyClass) -> np.ndarray:
    """The class without the arrows that only knowledge gives."""
    study = state.study()
    if not study.knowledge:
        return likely.graph.pattern
    return cpdag(
        one_member(likely.graph.pattern), study.experiments.targets.values() if study.experiments else ()
    )


def _card(classes: tuple[LikelyClass, ...], place: int, true: bool, across: int) -> str:
    likely = classes[place]
    pattern = _by_data(likely)
    known = added_arrows(pattern, likely.graph.pattern)
    drawing = projector.drawer(across, 250)(pattern, known=known, against=_by_data(classes[0]))
    title = f"Class {place + 1}: {_percent(likely.probability)}"
    if true:
        title += f" ✓ {weighed.truth_word()}"
    if likely.size is None:
        note = "Too many DAGs to count"
    elif likely.size == 1 or likely.probability < _LEAST_SHOWN:
        note = count(likely.size, "DAG")
    else:
        note = f"{count(likely.size, 'DAG')}, {_percent(likely.probability / likely.size)} each"
    return panels.card(graph_svg(drawing), title, note, "good" if true else "")


def _legend(true: list[int], has_bar: bool) -> str:
    study = state.study()
    sentences = [
        _BAR if has_bar else "",
        f"✓ marks the class of the {weighed.truth_word()} graph." if true else "",
        "In a card, a line with no arrowhead points either way. The marks show how a class differs from "
        "class 1: + is an extra edge, − is a missing one, and ↺ is an edge whose direction differs.",
        "Single edges can be much surer than a whole class: see Edges.",
        "Dashed green arrows follow from your knowledge." if study.knowledge else "",
        "" if study.upload else "Raise “Rows n” to see the probability gather. Chance can cause a dip.",
    ]
    return " ".join(filter(None, sentences))
