import csv
import io
import subprocess
import sys
from itertools import permutations

import numpy as np
import pytest
from scipy import stats

import dagviz
from dagviz import InputError
from dagviz.cli import main
from dagviz.experiments import runner, trial
from dagviz.experiments.contenders import all_contenders
from dagviz.experiments.cost import estimated_seconds
from dagviz.experiments.given import Given, GivenGraph
from dagviz.experiments.presets import PRESETS, SIZES, choose_grid
from dagviz.experiments.run import Run
from dagviz.experiments.summary import summarize
from dagviz.experiments.tables import markdown
from dagviz.io.results import ResultsFile, parse_results, results_csv
from dagviz.models.families import family_named
from dagviz.ui.experiments.charts import experiment_chart
from tests.shared import ROOT

pytestmark = pytest.mark.slow

SAMPLE = ROOT / "tests" / "samples" / "results-v1.csv"
SMALL = choose_grid("exact", p=[5], k=[1], repeats=3, methods=["auto", "dagma", "empty"])
COMMAND = ["experiment", "exact", "--p", "5", "--k", "1", "--repeats", "3", "--jobs", "1"]
COMMAND += ["--methods", "auto", "dagma", "empty"]
RUN = Run("linear", "ER", 1.0, 5, 1000, "raw", "dagma", 3)


def outcomes(records):
    return sorted((record.run, record.status, record.shd, record.edges) for record in records)


@pytest.fixture(scope="module")
def records():
    return list(runner.in_processes(SMALL.runs(), SMALL.time_limit, 1))


@pytest.mark.parametrize(
    ("model", "method", "scaling"),
    [("linear", "dagma", "raw"), ("linear", "dagma", "standardized"), ("logistic", "logll-dagma", "raw")],
)
def test_a_run_is_the_fit_that_a_user_would_make(model, method, scaling):
    sem = family_named(model).paper_sem(6, 2, "SF", 4)
    rows = family_named(model).model(sem, 4).sample(500, 4)
    result = dagviz.fit(stats.zscore(rows) if scaling == "standardized" else rows, method, model, seed=4)
    record = trial.perform(Run(model, "SF", 2.0, 6, 500, scaling, method, 4), 60)
    assert record.shd == dagviz.shd(result.cpdag, dagviz.cpdag(sem.weights))
    assert (record.edges, record.true_edges) == (np.count_nonzero(result.weights), 12)


def test_population_runs_do_not_depend_on_the_sample_size():
    sem = trial.true_model(RUN)
    result = dagviz.fit(dagviz.Covariance(sem.covariance()), "logll-dagma", seed=RUN.seed)
    for n in (6, 1000):
        record = trial.perform(RUN._replace(method="logll-population", n=n), 60)
        assert record.shd == dagviz.shd(result.cpdag, dagviz.cpdag(sem.weights))


def mean_shd_over_sparsest_orders(covariance, truth):
    graphs = set()
    for order in permutations(range(len(truth))):
        graph = np.zeros(truth.shape, dtype=bool)
        for place, node in enumerate(order[1:], 1):
            before = list(order[:place])
            slopes = np.linalg.solve(covariance[np.ix_(before, before)], covariance[before, node])
            graph[before, node] = np.abs(slopes) > 1e-9
        graphs.add(tuple(graph.flat))
    fewest = min(map(sum, graphs))
    sparsest = [np.reshape(graph, truth.shape) for graph in graphs if sum(graph) == fewest]
    return np.mean([dagviz.shd(dagviz.cpdag(graph), dagviz.cpdag(truth)) for graph in sparsest])


def test_the_references_agree_with_brute_force():
    sem = trial.true_model(RUN)
    sample = np.cov(sem.sample(RUN.n, RUN.seed).T)
    for method, covariance in (("exact-sample", sample), ("exact-population", sem.covariance())):
        expected = mean_shd_over_sparsest_orders(covariance, sem.weights)
        assert trial.perform(RUN._replace(method=method), 60).shd == pytest.approx(expected)
    assert trial.perform(RUN._replace(method="empty"), 60).shd == np.count_nonzero(sem.weights)


def test_exact_population_averages_over_members_when_classes_tie():
    # Two paths from X1 to X4 cancel, so a second Markov class is as sparse as the true one.
    weights = np.zeros((4, 4))
    weights[0, 1] = weights[1, 2] = weights[2, 3] = 1
    weights[0, 3] = -1
    sem = dagviz.LinearSEM(weights, np.ones(4))
    given = Given(GivenGraph.of(sem, "cancelling"))
    expected = mean_shd_over_sparsest_orders(sem.covariance(), weights)
    assert expected > 0
    run = RUN._replace(p=4, method="exact-population")
    assert trial.perform(run, 60, given=given).shd == pytest.approx(expected)


def test_results_do_not_depend_on_the_workers(records):
    assert outcomes(runner.in_processes(SMALL.runs(), 60, 2)) == outcomes(records)
    assert outcomes(runner.in_threads(SMALL.runs()[::-1], 60, 3, lambda: False)) == outcomes(records)


def test_a_dask_cluster_gives_the_same_results(records, tmp_path):
    distributed = pytest.importorskip("distributed")
    local = {"host": "127.0.0.1", "protocol": "tcp", "scheduler_port": 0, "dashboard_address": None}
    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, processes=False, **local) as cluster:
        assert main([*COMMAND, "--scheduler", cluster.scheduler_address, "--out", str(tmp_path / "r")]) == 0
        assert sum(worker.state.executed_count for worker in cluster.workers.values()) >= len(records)
    assert outcomes(parse_results((tmp_path / "r").read_bytes())) == outcomes(records)


def test_cancelling_records_no_run_that_it_cut_short():
    seen = []
    for record in runner.in_threads(SMALL.runs(), 60, 2, lambda: len(seen) >= 2):
        seen.append(record)
    assert [record.status for record in seen] == ["converged"] * 2


def test_lost_runs_are_counted_wherever_a_mean_is_shown(records, monkeypatch):
    finished = [record for record in records if record.run.method == "dagma"]
    late = trial.perform(RUN, 1e-9)
    monkeypatch.setattr(trial, "fit", lambda *arguments, **options: 1 / 0)
    broken = trial.perform(RUN._replace(seed=4), 60)
    assert (late.status, late.shd, broken.status, broken.shd) == ("timed out", None, "failed", None)
    assert "ZeroDivisionError" in broken.message

    together, distances = [*finished, late, broken], [record.shd for record in finished]
    (cells,) = summarize(together).values()
    assert cells["dagma"].estimate("shd") == pytest.approx((np.mean(distances), stats.sem(distances)))
    assert "(1 of 5 timed out, 1 of 5 failed)" in markdown(together)
    (point,) = experiment_chart([RUN], together, "shd")["panels"][0]["points"]
    assert point["losses"] == "1 of 5 timed out, 1 of 5 failed"


def test_a_time_out_is_repeated_only_under_a_longer_limit(records):
    late = records[0]._replace(status="timed out", shd=None)
    assert runner.remaining(SMALL.runs(), SMALL.time_limit, [late, *records[1:]]) == []
    assert runner.remaining(
        SMALL.runs(), SMALL.time_limit, [late._replace(time_limit=1.0), *records[1:]]
    ) == [late.run]


def test_the_command_resumes_after_a_torn_line(records, tmp_path, capsys):
    file = tmp_path / "results.csv"
    kept = results_csv(records[:4])
    file.write_text(results_csv(records[:5])[: len(kept) + 30])
    assert main([*COMMAND, "--out", str(file)]) == 0
    printed = capsys.readouterr()
    assert "4 are already" in printed.err and "9/9" in printed.err
    assert printed.out.splitlines()[:5] == markdown(records).splitlines()[:5]
    assert parse_results(file.read_bytes())[:4] == records[:4]
    assert file.read_text().count("\n") == 1 + len(records)
    assert outcomes(parse_results(file.read_bytes())) == outcomes(records)


def test_a_file_cut_at_any_byte_resumes(records, tmp_path):
    file, awkward = tmp_path / "results.csv", records[1]._replace(message='=1, "δ"')
    content = results_csv([records[0], awkward]).encode()
    for end in range(len(content) + 1):
        file.write_bytes(content[:end])
        resumed = ResultsFile(file)
        for record in [records[0], awkward][len(resumed.saved) :]:
            resumed.add(record)
        resumed.finish()
        assert file.read_bytes() == content
    assert parse_results(content) == [records[0], awkward]


def test_version_1_files_stay_readable():
    saved = parse_results(SAMPLE.read_bytes())
    rows = list(csv.DictReader(io.StringIO(SAMPLE.read_text())))
    assert [(r.run.method, r.run.seed, r.status, r.shd) for r in saved] == [
        (row["method"], int(row["seed"]), row["status"], float(row["shd"]) if row["shd"] else None)
        for row in rows
    ]
    assert saved[0].run == Run("linear", "ER", 1.0, 5, 1000, "raw", "auto", 0)
    assert "numpy=" in saved[0].versions and saved[-1].status == "timed out"


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("\n1,linear", "\n4,linear", "Line 2 has the format version '4'"),
        ("\n1,linear", "\n2,linear", "no column 'weight_low'"),
        (",auto,", ",<b>,", "'method' in line 2"),
        (",1000,", ",many,", "'n' in line 2"),
        (",raw,", ",", "Line 2 has 16 cells"),
        ("format_version", "x", "not a file of dagviz results"),
        (",shd,", ",distance,", "no column 'shd'"),
    ],
)
def test_damaged_results_are_refused_by_place(old, new, complaint):
    with pytest.raises(InputError, match=complaint):
        parse_results(SAMPLE.read_text().replace(old, new, 1).encode())


@pytest.mark.parametrize(
    ("flags", "complaint"),
    [
        ("figure-9", "The preset must be one of"),
        ("exact --p 21", "at most 20 variables"),
        ("--model neural --methods pc", "A method for the neural model"),
        ("logistic --scaling standardized", "cannot be standardized"),
        ("--n 10", "more rows than variables"),
        ("--p 5 5", "listed twice"),
        ("--repeats 100000", "the limit is 100,000"),
        ("--time-limit nan", "The time limit"),
        ("--jobs 0", "--jobs"),
        ("exact", "is not a results file"),
    ],
)
def test_the_command_refuses_in_one_line_and_spares_other_files(flags, complaint, tmp_path, capsys):
    file = tmp_path / "data.csv"
    file.write_text("a,b\n1,2")
    assert main(["experiment", *flags.split(), "--out", str(file)]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert complaint in line and file.read_text() == "a,b\n1,2"


@pytest.mark.parametrize("name", PRESETS)
def test_every_preset_has_a_chart_and_a_smaller_classroom_size(name):
    classroom, paper = (choose_grid(name, size) for size in SIZES)
    small, large = (estimated_seconds(grid.runs(), grid.time_limit, 2) for grid in (classroom, paper))
    assert small < min(large, 60)
    chart = experiment_chart(paper.runs(), [], PRESETS[name].measure)
    assert [method["name"] for method in chart["methods"]] == [
        each.label for name, each in all_contenders().items() if name in paper.methods
    ]
    assert len({method["symbol"] for method in chart["methods"]}) == len(paper.methods)


def test_the_command_line_loads_no_heavy_package_before_it_needs_it():
    check = (
        "import sys, dagviz.cli; dagviz.cli._parser(); "
        "sys.exit(bool({'numba', 'pandas', 'scipy'} & {*sys.modules}))"
    )
    assert subprocess.run([sys.executable, "-c", check], cwd=ROOT).returncode == 0
