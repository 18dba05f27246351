import streamlit as st

from dagviz.errors import check_size
from dagviz.solvers.methods import GRADIENT_LIMIT
from dagviz.ui import controls, family_controls, shell, state
from dagviz.ui.penalty_controls import penalty_sliders
from dagviz.ui.solver import functions, opened_point, player, results, runs, takeaway
from dagviz.ui.solver.about import about
from dagviz.ui.solver.settings import choose_settings

shell.begin_page(
    "Solver",
    "Gradient descent lowers the score while it drives h(B), a measure of cycles, to zero. "
    "The theorems speak of the **global** optimum, and say nothing of where a descent stops.",
    r"\min_B\ \tfrac12\textstyle\sum_j \log r_j(B) + \sum_{ij} p(B_{ij}) \ \text{ s.t. } h(B)=0",
)
family = state.study().family
check_size(state.study().p, GRADIENT_LIMIT, "A gradient solver")
with (bar := controls.bar()):
    settings = choose_settings()
    st.space("stretch")
buttons = controls.bar("run", essential=True) if state.hidden("controls") else bar
if settings.uses_sliders:
    penalty_sliders()
point = opened_point.start()
sides = runs.start_sides(settings)
if (finished := runs.finish_soon(sides)) and settings.continues:
    sides = runs.continued(sides, settings.threshold)
    finished = runs.finish_soon(sides)
with buttons:
    if finished:
        st.button("Start", type="primary", on_click=runs.restart, help="Run the solver again")
    else:
        st.button("Stop", type="primary", on_click=runs.stop, args=(sides, point))
opened_point.render(point)
results.learner_failures(sides)
player.render(sides, settings.threshold, live=not finished)
if description := about(settings.method):
    st.markdown(description)
if finished:
    results.render(sides, settings)
    if family.curved:
        functions.render(sides)
    takeaway.render(sides, settings)
if not family.gaussian:
    family_controls.general_theorem()

st.subheader("Why h(B) = 0 means acyclic", anchor=False)
words, symbols = st.columns([3, 2], vertical_alignment="center")
words.markdown(
    "Square every weight to get $A = B \\circ B$. Then $(A^k)_{jj}$ adds up the walks of $k$ steps from "
    "$j$ back to $j$, and no term is negative, so nothing cancels: it is zero just when there is no such "
    "walk. Both functions sum these over all $j$ and $k$, so they vanish just when there is no cycle. "
    "While $h > 0$ the score, built on each variable's residual variance $r_j$, is no likelihood, and can "
    "lie below the optimum."
)
symbols.latex(
    r"\begin{aligned} \text{NOTEARS: } & \operatorname{tr} e^{A} - p = \textstyle\sum_{k\ge1} "
    r"\operatorname{tr}(A^k)/k! \\ \text{DAGMA: } & -\log\det(I - A/s) = \textstyle\sum_{k\ge1} "
    r"\operatorname{tr}(A^k)/(k s^k) \end{aligned}"
)
