"""A point opened from Experiments has the same SHD on the Solver page, whatever was set there before."""

import re
from dataclasses import replace

import pytest

from dagviz.experiments.contenders import contenders_of
from dagviz.experiments.point import point_in, scenario_of
from dagviz.experiments.run import Run
from dagviz.experiments.trial import perform
from dagviz.io.scenarios import link_text, parse_link
from dagviz.models.families import family_named
from dagviz.models.scenario import Scenario
from dagviz.models.settings import SOLVER_POINT
from dagviz.ui import show, warm_up
from tests.solver_page import solver_page

pytestmark = pytest.mark.slow

LEFT = Scenario(
    lam=3.0,
    delta=1.5,
    settings=(
        *(("presenter", True), ("solver.continue", True), ("solver.hold", True)),
        *(("solver.intercepts", True), ("solver.method", "notears"), ("solver.own-pair", True)),
        *(("solver.population", True), ("solver.steps", 10), ("solver.threshold", 0.95)),
    ),
)
SIZES = {"linear": (6, 300), "logistic": (4, 1000), "neural": (3, 40)}
RUNS = [
    Run(
        model,
        "ER",
        1.5,
        *SIZES[model],
        "standardized" if place % 2 and model != "logistic" else "raw",
        method,
        3,
    )
    for model in SIZES
    for place, method in enumerate(contenders_of(family_named(model)))
]
# Here the last digit of the correlations, from the rows or from their covariance, moves the SHD by 14.
DELICATE = Run("linear", "ER", 4.0, 20, 1000, "standardized", "logll-dagma", 0)


@pytest.mark.parametrize("run", [*RUNS, DELICATE], ids=lambda run: f"{run.model}-{run.method}-{run.p}")
def test_the_solver_page_shows_the_shd_of_the_experiment(run, monkeypatch):
    pictures = {}
    monkeypatch.setattr(show, "picture", pictures.__setitem__)
    monkeypatch.setattr(warm_up, "begin", lambda: None)
    opened = parse_link(link_text(scenario_of(run, LEFT)))
    solver_page(opened)
    side = point_in(opened).side
    card = rf"<h3>{side or '[^<]*'}</h3><strong>SHD ([\d.]+)"
    shown = re.search(card, pictures["result-descent" if side else "point"])[1]
    assert shown == f"{perform(run, 600).shd:g}" and opened.setting("presenter")


def test_the_point_ends_with_its_data_and_leaves_the_player_with_its_settings():
    opened = scenario_of(DELICATE, LEFT)
    assert point_in(opened.with_setting("solver.format", "dot")).side == "Standardized"
    assert point_in(opened.with_setting("solver.threshold", 0.5)).side is None
    assert point_in(replace(opened, lam=1.0)).side is None
    assert point_in(replace(opened, seed=1)) is None
    assert point_in(opened.with_setting(SOLVER_POINT, ("no such", *opened.setting(SOLVER_POINT)[1:]))) is None
