"""`dagviz.experiment`: its runs are the fits that a user would make, on whatever graphs and methods."""

import os
import shutil
import sys
import threading
import time
from functools import partial
from types import ModuleType

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from markdown_it import MarkdownIt
from scipy import stats
from streamlit.testing.v1 import AppTest

import dagviz
from dagviz import InputError
from dagviz.cli import main
from dagviz.experiments.point import scenario_of
from dagviz.graphs.patterns import extend_to_dag
from dagviz.io.results import parse_results, results_csv
from dagviz.models.scenario import Scenario
from dagviz.models.study import Study
from dagviz.ui import warm_up
from tests.browser.driver import wait_until
from tests.shared import ROOT

pytestmark = pytest.mark.slow

SAMPLES = ROOT / "tests/samples"
WET = SAMPLES / "questions/wet.bif"
SHARES = ["precision", "recall", "arrow_precision", "arrow_recall"]
DIAMOND = dagviz.preset("diamond")
experiment = partial(dagviz.experiment, p=5, n=200, repeats=2, jobs=1, quiet=True)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def steady(frame):
    """Without the time, and in one order."""
    rows = frame.drop(columns="seconds").replace("", np.nan).round(9)
    order = ["graph", "n", "noise", "scaling", "method", "seed"]
    return rows.sort_values(order).reset_index(drop=True).convert_dtypes().astype(object)


def test_each_row_has_what_a_user_would_measure():
    methods = ["auto", ("dagma", {"threshold": 0.6}), "r2sort"]
    scalings = ["raw", "standardized", "internally standardized"]
    found = experiment(methods, ["SF2"], n=[40, 300], noise=["gaussian", "skewed"], scaling=scalings, seed=7)
    frame, best = found.to_frame(), {}
    assert len(frame) == 3 * 2 * 2 * 3 * 2 and frame.shd.nunique() > 3
    for row in frame.itertuples():
        internal = row.scaling == scalings[2]
        sem = dagviz.random_sem(5, 2, "SF", row.seed, internally_standardized=internal)
        rows = sem.sample(row.n, row.seed, row.noise)
        method, options = ("dagma", {"threshold": 0.6}) if "(" in row.method else (row.method, {})
        data = stats.zscore(rows) if row.scaling == "standardized" else rows
        result = dagviz.fit(data, method, seed=row.seed, **options)
        accuracy = dagviz.compare(result, sem)
        for measure in ("shd", *SHARES):
            assert getattr(row, measure) == getattr(accuracy, measure)
        assert row.score == pytest.approx(result.score)
        assert np.array_equal(found.learned(row.Index).marks, result.graph.marks)
        best.setdefault((row.n, row.noise, internal, row.seed), []).append((row.gap, result.score))
    for gaps, scores in (np.array(pairs).T for pairs in best.values()):
        assert gaps == pytest.approx(scores - scores.min(), abs=1e-8)


def test_every_method_is_scored_at_one_price_on_the_sample():
    methods = [("exact", {"price": 0.2}), "exact(lam=0.4, delta=0.2)", "rotation(price=0.001)", "pc"]
    found = experiment([*methods, "logll-population", "exact-population", "empty"], repeats=1)
    rows = stats.zscore(dagviz.random_sem(5, 2).sample(200))
    for row in found.to_frame().itertuples():
        dag = extend_to_dag(found.learned(row.Index).pattern)[0]
        residuals = [
            rows[:, j] - rows[:, dag[:, j]] @ np.linalg.lstsq(rows[:, dag[:, j]], rows[:, j])[0]
            for j in range(5)
        ]
        assert row.score == pytest.approx(
            np.log(np.var(residuals, 1)).sum() / 2 + dag.sum() * np.log(200) / 200
        )


def test_differences_are_paired_by_data_set():
    def moody(rows):
        if rows[0, 0] > 0:
            raise ValueError("a bad day")
        return np.zeros((5, 5))

    found = experiment({"ours": "auto", "sort": "r2sort", "moody": moody}, ["ER1"], repeats=12)
    wide = found.to_frame().pivot(index="seed", columns="method", values="shd")
    assert 1 < wide.moody.count() < 12
    for row in found.differences("sort").itertuples():
        paired = (wide[row.method] - wide.r2sort).dropna()
        expected = paired.mean(), stats.sem(paired), len(paired)
        assert (row.difference, row.standard_error, row.pairs) == pytest.approx(expected)
    assert f"(on {wide.moody.count()} of 12 data sets)" in found.summary() and "a bad day" in found.notes[0]
    with pytest.raises(InputError, match="because it failed"):
        found.learned(found.to_frame().query("status == 'failed'").index[0])


def test_a_function_that_hangs_or_crashes_loses_only_its_own_runs():
    methods = {"hangs": lambda _: time.sleep(1000), "crashes": lambda _: os._exit(7), "none": "empty"}
    frame = experiment(methods, time_limit=1, jobs=2).to_frame()
    assert frame.status.tolist() == ["timed out", "failed", "converged"] * 2
    assert "exit code 7" in frame.message[1] and frame.shd.isna().tolist() == [True, True, False] * 2


def test_a_function_never_passes_for_the_method_of_its_name():
    def dagma(rows):
        return np.zeros((5, 5))

    frame = experiment([dagma, "dagma"], out="runs.csv").to_frame()
    assert frame.method.tolist() == ["dagma (yours)", "dagma"] * 2 and (frame.edges[::2] == 0).all()
    assert steady(pd.read_csv("runs.csv")).equals(steady(frame))


def seen_by_a_function(graph, **options):
    """The data sets, in the order of their seeds."""

    def keep(rows):
        np.save(f"rows-{len(os.listdir())}.npy", rows)
        return np.zeros((rows.shape[1],) * 2)

    os.makedirs("seen"), os.chdir("seen")
    assert set(experiment([keep], [graph], **options).to_frame().status) == {"converged"}
    found = [np.load(name) for name in sorted(os.listdir())]
    os.chdir(".."), shutil.rmtree("seen")
    return found


@pytest.mark.parametrize(
    "model", [DIAMOND, dagviz.LogisticSEM(DIAMOND.weights), dagviz.NeuralSEM(DIAMOND, [1] * 4, seed=9)]
)
def test_a_model_makes_its_own_data(model):
    for seed, rows in enumerate(seen_by_a_function(model)):
        assert np.array_equal(rows, model.sample(200, seed))


def test_a_graph_keeps_its_weights_or_gets_new_ones_for_each_repeat():
    dag = DIAMOND.weights != 0

    def slopes(graph, **options):
        tables = seen_by_a_function(graph, n=50_000, equal_noise=True, **options)
        return [dagviz.Table(rows, DIAMOND.names).covariance.regress(dag)[0][dag] for rows in tables]

    first, second = slopes(nx.DiGraph(dag), weight_range=(2, 3))
    assert np.abs(np.abs([first, second]) - 2.5).max() < 0.55 and not np.allclose(first, second, atol=0.1)
    for found in slopes(0.7 * dag):
        assert found == pytest.approx(0.7, abs=0.03)
    for rows in seen_by_a_function(DIAMOND, n=50_000, scaling="internally-standardized"):
        assert rows.var(axis=0) == pytest.approx(1, abs=0.03)


def test_a_file_of_categories_keeps_them_unless_a_model_is_chosen():
    network = dagviz.read_model(WET)
    found = experiment(["auto", "dagma"], [WET, "ER1"], scaling=["raw", "standardized"], n=2000)
    wet = found.to_frame().query("graph == 'wet'")
    assert wet[["model", "method", "scaling"]].values.tolist() == [["categorical", "auto", "raw"]] * 2
    result = dagviz.fit(network.sample(2000, 0), model="categorical")
    assert wet.score.iloc[0] == pytest.approx(result.score) and "'DAGMA'" in found.notes[0]
    assert found.learned(wet.index[0]).names == network.names
    assert set(experiment(["dagma"], [WET], model="linear").to_frame().status) == {"converged"}
    both = experiment(
        ["auto"], ["ER1"], model=["linear", "logistic"], noise=["uniform", "laplace"], repeats=1
    )
    assert both.to_frame().noise.tolist() == ["uniform", "laplace", ""]


def test_rows_that_miss_a_rare_level_are_blamed_and_not_the_methods():
    rare = dagviz.CategoricalNetwork([[0]], ["comet"], [["no", "yes"]], [[1, 0]])
    (note,) = experiment(["auto", "exact"], [rare]).notes
    assert "auto (ours) and exact (ours)" in note and "'comet' happened never to vary" in note


def test_saved_runs_are_not_repeated_unless_their_graph_has_changed(tmp_path):
    def run(text):
        (tmp_path / "mine.dot").write_text(text)
        return experiment([("dagma", {"l1": 0.1, "threshold": 0.2})], ["mine.dot"], out="runs.csv").to_frame()

    first = run("digraph { a -> b -> c }")
    assert run("digraph {a->b; b->c}").equals(first)
    assert run("digraph { a -> b -> c; a -> c }").true_edges.tolist() == [3, 3]
    flags = ["--graph", "mine.dot", "--n", "200", "--repeats", "2", "--out", "runs.csv"]
    assert main(["experiment", *flags, "--methods", "dagma(threshold=.2,l1=0.10)"]) == 0
    assert len(pd.read_csv("runs.csv")) == 4


@pytest.mark.parametrize("version", [1, 2, 3])
def test_a_file_of_each_version_takes_new_runs_and_keeps_its_own(version):
    shutil.copy(SAMPLES / f"results-v{version}.csv", "runs.csv")
    before = pd.read_csv("runs.csv")
    experiment(["empty"], [DIAMOND], noise="laplace", out="runs.csv")
    after = pd.read_csv("runs.csv")
    kept = [column for column in before if column != "format_version"]
    pd.testing.assert_frame_equal(after[kept][: len(before)], before[kept], check_dtype=False)
    assert after.noise.tolist()[len(before) :] == ["laplace"] * 2


def test_version_3_files_stay_readable():
    text = (SAMPLES / "results-v3.csv").read_text("utf-8")
    saved = parse_results(text.encode())
    assert results_csv(saved) == text
    assert {"=mine, v2", "pc(alpha=0.01)"} < {record.run.method for record in saved}
    with pytest.raises(InputError, match="'learned' in line 2 has '1>99'"):
        parse_results(results_csv([saved[0]._replace(learned="1>99")]).encode())


def test_python_the_command_and_the_page_give_the_same_rows(monkeypatch):
    grid = {"p": (5,), "k": (1.0,), "noise": ("uniform", "skewed"), "scaling": ("raw", "standardized")}
    methods = ("auto", "dagma", "varsort")
    frame = experiment(
        methods, ["ER1"], noise=grid["noise"], scaling=grid["scaling"], seed=3, time_limit=20
    ).to_frame()

    flags = "--graph ER --repeats 2 --seed 3 --jobs 2 --out runs.csv --methods " + " ".join(methods)
    flags += "".join(f" --{axis} {' '.join(map(str, values))}" for axis, values in grid.items())
    assert main(["experiment", *flags.split(), "--n", "200", "raw"]) == 0
    assert steady(pd.read_csv("runs.csv")).equals(steady(frame))

    monkeypatch.setattr(warm_up, "begin", lambda: None)
    chosen = grid | {"preset": "own", "linear-methods": methods, "linear-n": 200, "repeats": 2, "seed": 3}
    app, scenario = AppTest.from_file(str(ROOT / "app.py"), default_timeout=200), Scenario()
    for key, value in chosen.items():
        scenario = scenario.with_setting(f"experiments.{key}", value)
    app.session_state.scenario = scenario
    app.switch_page("pages/experiments.py").run()
    next(button for button in app.button if button.label.startswith("Run")).click().run()
    kept = app.session_state.experiment_records
    wait_until(lambda: len(kept) == len(frame), "The page did not finish its runs.")
    with open("page.csv", "w", encoding="utf-8") as file:
        file.write(results_csv(kept.values()))
    assert steady(pd.read_csv("page.csv")).equals(steady(frame))


def test_a_point_opens_with_its_noise_and_its_scaling_or_says_why_not():
    methods = ["auto", "pc(alpha=0.2)"]
    experiment(methods, ["ER1", DIAMOND], noise="laplace", scaling="internally standardized", out="runs.csv")
    with open("runs.csv", "rb") as file:
        plain, optioned, own, *_ = (record.run for record in parse_results(file.read()))
    rows = dagviz.random_sem(5, 1, internally_standardized=True).sample(200, 0, "laplace")
    assert np.array_equal(Study(scenario_of(plain, Scenario())).table.values, rows)
    for run, cause in ((optioned, "options of its own"), (own, "does not hold the graph")):
        with pytest.raises(InputError, match=cause):
            scenario_of(run, Scenario())


LOCK = threading.Lock()


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ({"methods": [("pc", {"l1": 1})]}, "'pc' has no option 'l1'. It takes 'alpha'"),
        ({"methods": [("pc", {"alpha": 7})]}, "alpha must be between"),
        ({"methods": [("order-search", {"start": np.eye(5)})]}, "cannot give a method 'start'"),
        ({"methods": ["pc(alpha)"]}, "cannot be read"),
        ({"methods": [lambda _: 0, lambda _: 1]}, "'<lambda>' is listed twice"),
        ({"methods": {"locked": partial(print, LOCK)}}, "'locked' cannot be sent to another process"),
        ({"methods": ["dagma"], "graphs": [WET]}, "categorical model .* choose the model 'linear'"),
        ({"graphs": [WET], "scaling": "standardized"}, "are categories, and cannot be standardized"),
        ({"graphs": ["absent.dot"]}, "neither a file nor a kind of random graph"),
        ({"graphs": [np.ones((2, 2)) - np.eye(2)]}, "'graph 1' has undirected edges"),
        ({"graphs": {"ring": np.roll(np.eye(3), 1, 0)}}, "'ring' is not a DAG"),
        ({"graphs": [dagviz.Graph(["a", "b"], [[0, 2], [2, 0]])]}, "has hidden causes"),
        ({"graphs": [DIAMOND], "n": 4}, "too few for p = 4"),
        ({"model": "neural", "noise": "uniform"}, "Only the linear model has a choice of noise"),
        ({"out": "runs.xlsx"}, "cannot be saved as '.xlsx'"),
        ({"scheduler": 5}, "A scheduler is a Dask address"),
    ],
)
def test_bad_arguments_are_refused_before_any_run(arguments, complaint):
    with pytest.raises(InputError, match=complaint):
        experiment(**arguments)
    assert not os.listdir()


def test_a_dask_worker_may_die(tmp_path, monkeypatch):
    # A new worker imports the main module, and an earlier AppTest leaves app.py there.
    monkeypatch.setitem(sys.modules, "__main__", ModuleType("__main__"))
    distributed = pytest.importorskip("distributed")
    marker = str(tmp_path / "killed")

    def kills_once(rows):
        try:
            open(marker, "x").close()
        except FileExistsError:
            return np.triu(np.corrcoef(rows.T) > 0.5, 1)
        os.kill(os.getppid(), 9)  # the worker that waits for this function

    local = {"host": "127.0.0.1", "scheduler_port": 0, "dashboard_address": None, "threads_per_worker": 1}
    with distributed.LocalCluster(n_workers=2, **local) as cluster:
        before = set(cluster.scheduler.workers)
        found = experiment(["r2sort", kills_once], repeats=10, scheduler=cluster, out="runs.csv").to_frame()
        assert len(before - set(cluster.scheduler.workers)) == 1
    assert steady(found).equals(steady(experiment(["r2sort", kills_once], repeats=10).to_frame()))
    assert set(found.status) == {"converged"} and len(pd.read_csv("runs.csv")) == 20


def test_names_in_a_saved_file_stay_text_on_the_page(monkeypatch):
    monkeypatch.setattr(warm_up, "begin", lambda: None)
    name = "![x](y) | $a$"
    experiment({name: lambda _: np.zeros((4, 4)), "none": "empty"}, {name: DIAMOND}, out="runs.csv")
    app = AppTest.from_file(str(ROOT / "app.py"), default_timeout=200)
    app.session_state.scenario = Scenario().with_setting("experiments.preset", "file")
    with open("runs.csv", "rb") as file:
        app.session_state.opened_results = parse_results(file.read())
    app.switch_page("pages/experiments.py").run()
    tables = next(each.value for each in app.markdown if "standard error over" in each.value)
    shown = MarkdownIt("commonmark").enable("table").render(tables)
    assert not app.exception and f"<th>{name}</th>" in shown and "<img" not in shown
