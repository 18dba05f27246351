import streamlit as st

from dagviz.errors import check_size
from dagviz.solvers.methods import GRADIENT_LIMIT
from dagviz.ui import controls, family_controls, shell, show, state
from dagviz.ui.penalty_controls import penalty_sliders
from dagviz.ui.solver import about, opened_point, player, runs, search, sections, verdict
from dagviz.ui.solver.settings import choose_settings

family = family_controls.chosen()
shell.begin_page(
    "Solver",
    "A solver takes small steps that lower a score, while it pushes the graph's cycles out. The theorems of "
    "Deng et al. (2024) are about the **global optimum**, the best of all graphs, and such a **descent** can "
    "stop short of it."
    if family.variables == "numbers"
    else "A solver looks for the graph with the lowest score. The theorems of Deng et al. (2024) are about "
    "the **global optimum**, the best of all graphs, and they hold for categories too.",
    *about.formula(family),
)
if state.study().has_categories:
    with controls.bar():
        family_controls.choose()
    search.render()
    show.end()
check_size(state.study().p, GRADIENT_LIMIT, "A gradient solver")
with (bar := controls.bar()):
    family_controls.choose()
    settings = choose_settings()
buttons = controls.bar("run", essential=True) if state.hidden("controls") else bar
point = opened_point.start()
sides = runs.start_sides(settings, sections.need_quasi_mcp())
if settings.uses_sliders:
    penalty_sliders()
if (finished := runs.finish_soon(sides)) and settings.continues:
    sides = runs.continued(sides, settings.threshold)
    finished = runs.finish_soon(sides)
with buttons:
    if finished:
        st.button("Start", type="primary", on_click=runs.restart, help="Run the solver again")
    else:
        st.button("Stop", type="primary", on_click=runs.stop, args=(sides, point))
opened_point.render(point)
player.render(sides, settings.threshold, live=not finished)
with st.container(key="verdict"):
    verdict.render(sides, settings)
sections.render(sides, settings, finished)
