"""The paper's scale-free graphs, and the other ways to draw a model: in the library, files and pages."""

import json
import shutil

import numpy as np
import pytest
from streamlit.testing.v1 import AppTest

from dagviz import InputError, compare, fit, r2_sortability, random_sem, varsortability
from dagviz.cli import main
from dagviz.experiments.point import scenario_of
from dagviz.experiments.presets import choose_grid
from dagviz.experiments.summary import summarize
from dagviz.experiments.trial import true_model
from dagviz.io.results import parse_results, results_csv
from dagviz.models.diagram import Diagram
from dagviz.models.scenario import Scenario
from dagviz.ui import warm_up
from dagviz.ui.experiments.charts import browser_fields
from tests.shared import ROOT

SAMPLES = ROOT / "tests" / "samples"
ALL = {"weight_range": (0.3, 2.0), "equal_noise": True, "internally_standardized": True}
FLAGS = "--weight-range 0.3 2 --equal-noise --internally-standardized"


@pytest.mark.parametrize(("k", "edges"), [(0, 0), (0.5, 4), (1, 9), (2, 17), (4, 30), (50, 45)])
def test_each_new_node_of_sf_in_points_at_k_others(k, edges):
    dag = random_sem(10, k, "SF-in").weights != 0
    assert dag.sum() == edges and dag.sum(axis=1).max() <= np.ceil(k)


def test_hubs_are_effects_in_sf_in_and_causes_in_sf():
    effects, causes = (random_sem(100, 2, kind).weights != 0 for kind in ("SF-in", "SF"))
    assert effects.sum(axis=0).max() > 20 and causes.sum(axis=0).max() <= 3 < causes.sum(axis=1).max()


def test_the_options_change_weights_and_noise_on_the_same_graph():
    plain, sem = random_sem(30, 3), random_sem(30, 3, weight_range=(2, 3), equal_noise=True)
    sizes = np.abs(sem.weights[sem.weights != 0])
    assert np.array_equal(np.sign(sem.weights), np.sign(plain.weights))
    assert 2 <= sizes.min() < 2.1 and 2.9 < sizes.max() <= 3 and set(sem.noise_variances) == {1}


def test_an_iscm_is_what_standardizing_rows_node_by_node_gives():
    plain, iscm = random_sem(6, 2), random_sem(6, 2, internally_standardized=True)
    noise = np.random.default_rng(0).normal(size=(50_000, 6)) * np.sqrt(plain.noise_variances)
    rows = noise
    for _ in range(6):  # each pass settles one more generation
        rows = rows @ plain.weights + noise
        rows /= rows.std(axis=0)
    np.testing.assert_allclose(iscm.covariance(), np.cov(rows.T), atol=0.02)
    np.testing.assert_allclose(np.diag(random_sem(200, 8, **ALL).covariance()), 1)


def test_an_iscm_leaks_less_of_the_order():
    def mean(measure, **options):
        sems = [random_sem(20, 2, seed=seed, **options) for seed in range(20)]
        return np.mean([measure(sem.sample(500, seed), sem) for seed, sem in enumerate(sems)])

    for measure in (varsortability, r2_sortability):
        assert mean(measure) > 0.75 and abs(mean(measure, internally_standardized=True) - 0.5) < 0.15


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"weight_range": 2}, "two sizes"),
        ({"weight_range": (2, 1)}, "exceeds the largest"),
        ({"weight_range": (-1, 1)}, "The smallest weight"),
        ({"weight_range": (1, np.inf)}, "The largest weight"),
        ({"equal_noise": "no"}, "True or False"),
    ],
)
def test_bad_options_are_refused(options, complaint):
    for draw in (lambda: random_sem(5, 1, **options), lambda: choose_grid("raw", **options)):
        with pytest.raises(InputError, match=complaint):
            draw()


def test_a_family_takes_only_the_options_that_reach_its_data():
    assert set(true_model(choose_grid("neural", equal_noise=True).runs()[0]).noise_variances) == {1}
    with pytest.raises(InputError, match="does not apply to the logistic model"):
        choose_grid("logistic", internally_standardized=True)


def test_a_point_survives_the_browser_and_opens_its_own_model():
    run = choose_grid("exact", **ALL).runs()[0]
    assert json.loads(json.dumps(browser_fields(run))) == browser_fields(run)
    assert np.array_equal(scenario_of(run, Scenario()).diagram.sem.weights, random_sem(8, 2, **ALL).weights)


@pytest.mark.slow
def test_a_version_1_file_takes_variants_and_keeps_its_runs(tmp_path, capsys):
    file = tmp_path / "r.csv"
    shutil.copy(SAMPLES / "results-v1.csv", file)
    old = parse_results(file.read_bytes())

    def run(flags):
        command = f"experiment --p 6 --k 2 --graph SF-in --methods varsort --repeats 2 --jobs 1 {flags}"
        assert main([*command.split(), "--out", str(file)]) == 0
        return parse_results(file.read_bytes())

    saved = run(FLAGS)
    assert saved[:-2] == old and run(FLAGS) == saved
    assert "SF-in2 (weights 0.3 to 2, equal noise, iSCM)" in capsys.readouterr().out
    for seed, record in enumerate(saved[-2:]):
        sem = random_sem(6, 2, "SF-in", seed, **ALL)
        assert record.shd == compare(fit(sem.sample(1000, seed), "varsort"), sem).shd
    assert len(summarize(run(""))) == len(summarize(old)) + 2


def test_version_2_files_stay_readable():
    text = (SAMPLES / "results-v2.csv").read_text()
    saved = parse_results(text.encode())
    assert saved[0].run.variant.options == {} and saved[-1].run.variant.options == ALL
    assert parse_results(results_csv(saved).encode()) == saved
    assert [line[0] for line in results_csv([saved[0], saved[-1]]).splitlines()[1:]] == ["1", "2"]
    with pytest.raises(InputError, match="'equal_noise' in line 2"):
        parse_results(text.replace("False", "no", 1).encode())


@pytest.mark.slow
def test_build_draws_a_variant_and_data_measures_it(monkeypatch):
    monkeypatch.setattr(warm_up, "begin", lambda: None)
    app = AppTest.from_file(str(ROOT / "app.py"), default_timeout=200)
    app.session_state.scenario = start = Scenario().with_setting("data.view", "variances")
    app.run().switch_page("pages/build.py")

    def generate(**values):
        app.session_state["random-graph"] = True
        app.run()
        for name, value in values.items():
            (app.toggle if value is True else app.number_input)(f"build-{name.replace('_', '-')}").set_value(
                value
            )
        next(button for button in app.button if button.label == "Generate").click().run()
        assert not app.exception
        return app.session_state.scenario

    assert generate(weight_low=3.0).diagram == start.diagram
    scenario = generate(weight_low=0.3, weight_high=2.0, equal_noise=True, iscm=True)
    sem = random_sem(6, 1, **ALL)
    assert scenario.diagram == Diagram.of(sem)
    rows = sem.sample(scenario.n, scenario.seed)
    expected = [varsortability(rows, sem), 0.5, *[r2_sortability(rows, sem)] * 2]
    assert [metric.value for metric in app.switch_page("pages/data.py").run().metric] == [
        f"{x:.2f}" for x in expected
    ]
