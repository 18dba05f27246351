"""The folded sections under the player. A closed one is neither computed nor sent."""

from collections.abc import Callable
from functools import partial

from dagviz.models.setting import Setting
from dagviz.models.settings import SOLVER_BOOTSTRAP, SOLVER_CHECK, SOLVER_FIGURE, SOLVER_SECTION
from dagviz.ui import controls, show, state
from dagviz.ui.solver import about, functions, results, takeaway
from dagviz.ui.solver.outcomes import outcomes
from dagviz.ui.solver.runs import Side
from dagviz.ui.solver.settings import SolverSettings


def _setting(name: str) -> Setting[bool]:
    """Those who bring data come for the result, and a link to a part of a section must show that part."""
    saved = state.scenario().saved
    asked = saved(SOLVER_BOOTSTRAP) or saved(SOLVER_CHECK) or saved(SOLVER_FIGURE)
    usual = {"optima": state.upload(), "takeaway": state.upload() or asked}
    return SOLVER_SECTION.of(name).with_default(bool(usual.get(name)))


def need_quasi_mcp() -> bool:
    """Whether an open section uses the quasi-MCP optimum, which each move of λ or δ must seek afresh."""
    return any(state.scenario().value(_setting(name)) for name in ("ended", "optima", "takeaway"))


def render(sides: list[Side], settings: SolverSettings, finished: bool) -> None:
    family = state.study().family
    sections: dict[str, tuple[str, Callable[[], None]]] = {
        "ended": ("Where the solver ended, and why", partial(results.endings, sides, settings))
    }
    if family.gaussian:
        sections["optima"] = "The best of all graphs", partial(results.optima, sides)
    elif not family.curved:
        sections["optima"] = "The best of all graphs", partial(results.logistic_optimum, sides, settings)
    if family.curved:
        sections["functions"] = "The fitted functions", partial(functions.render, sides)
    sections["takeaway"] = (
        "Take it away: save the graph, check it, or get the Python",
        lambda: takeaway.render(outcomes(sides, settings), settings.on_population),
    )
    for name, (label, draw) in sections.items():
        if (panel := controls.section(_setting(name), label)).open:
            with panel:
                if finished:
                    draw()
                else:
                    show.caption("This part appears when the search has ended.")
    if (panel := controls.section(_setting("details"), "Details")).open:
        with panel:
            about.render(settings.method)
