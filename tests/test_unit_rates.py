from threading import Event

import numpy as np
import pytest
from streamlit.testing.v1 import AppTest

from dagviz import Table, preset
from dagviz.demonstrations import unit_rates, units
from dagviz.models.diagram import Diagram
from dagviz.models.scenario import Scenario
from dagviz.models.study import Study, Upload
from dagviz.solvers.monitor import Monitor
from dagviz.ui import show, warm_up
from dagviz.ui.scale import rates
from tests.shared import ROOT

COLLIDER = Scenario(Diagram.of(preset("collider")))


def last_rates(study, factors_of, samples=3):
    return list(unit_rates.running_rates(study, factors_of, samples))[-1]


def test_only_a_change_of_units_is_counted():
    turned = last_rates(Study(COLLIDER), units.reversing_factors)
    assert (turned.samples, turned.changed["varsort"], turned.changed["auto"]) == (3, 3, 0)
    assert not any(last_rates(Study(COLLIDER), lambda _: np.ones(3)).changed.values())


def test_samples_are_fresh_and_those_that_cannot_be_fitted_are_counted_apart():
    seen = []
    rows = np.random.default_rng(0).normal(size=(30, 2))
    rows[:, 1] = np.arange(30) == 0
    study = Study(COLLIDER, Upload("rare.csv", Table(rows, ("a", "b"))))
    found = last_rates(study, lambda data: seen.append(data.scales[0]) or np.ones(2), 10)
    assert found.failed and found.samples + found.failed == 10
    assert len({*seen, study.covariance.scales[0]}) == found.samples + 1


def test_a_sample_that_is_stopped_does_not_count():
    stopped = Event()
    tallies = unit_rates.running_rates(
        Study(COLLIDER), units.reversing_factors, 5, Monitor(stop=stopped.is_set)
    )
    assert next(tallies).samples == 1
    stopped.set()
    assert not list(tallies)


def test_larger_problems_get_fewer_samples():
    counts = [unit_rates.sample_count(p, 1000) for p in (4, 40, 200)]
    assert counts[0] == unit_rates.MOST_SAMPLES > counts[1] >= counts[2] == unit_rates.FEWEST_SAMPLES


@pytest.mark.slow
def test_the_cards_come_first_and_the_count_can_be_stopped_and_begun_again(monkeypatch):
    pictures, go = {}, Event()

    def held_back(*arguments):
        go.wait(60)
        return unit_rates.running_rates(*arguments)

    def press(start):
        next(button for button in app.button if button.label.startswith(start)).click().run()

    monkeypatch.setattr(warm_up, "begin", lambda: None)
    monkeypatch.setattr(show, "picture", lambda key, markup, *_: pictures.update({key: markup}))
    monkeypatch.setattr(rates, "running_rates", held_back)
    monkeypatch.setattr(rates, "sample_count", lambda *_: 2)
    app = AppTest.from_file(str(ROOT / "app.py"), default_timeout=200)
    app.session_state.scenario = COLLIDER.with_setting("scale.units", "reverse")
    app.session_state.upload = Upload("own.csv", Table(preset("collider").sample(500), ("a", "b", "c")))
    app.switch_page("pages/scale.py").run()
    assert pictures["scale-grid"].count("No other resamples counted yet.") == len(units.COMPARED)
    first = app.session_state.jobs["scale-rates"]
    press("Stop counting")
    assert first.cancelled
    go.set()
    press("Count on 2 resamples")
    assert app.session_state.jobs["scale-rates"].finished.wait(100) and not app.run().exception
    assert "Changes on 2 of 2 other resamples." in pictures["scale-grid"]
    assert "Changes on 0 of 2 other resamples." in pictures["scale-grid"]
    assert any("2 resamples of your rows" in caption.value for caption in app.caption)
