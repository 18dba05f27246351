"""What release 0.1.0 promised, and the files that it saved. Nothing here may be changed or removed."""

import csv
import inspect
import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import dagviz
from dagviz import cli
from tests.release.dashboard import open_address, open_file

SAVED = Path(__file__).with_name("0.1.0")
LINKS = json.loads((SAVED / "links.json").read_text(encoding="utf-8"))
NAMES = ("rain", "größe", "a b", "yield")
EDGES = ((0, 1, 0.8), (0, 2, -0.7), (1, 3, 1.2), (2, 3, 0.5))
SIGNATURES = {
    "Covariance": lambda matrix, n=None, names=None: 0,
    "EquivalenceClass": lambda covariance, names=None, *, n=None, alpha=None, threshold=None: 0,
    "Knowledge": lambda required=(), forbidden=(), tiers=(), closed_tiers=(): 0,
    "LinearSEM": lambda weights, noise_variances, names=None: 0,
    "LogisticSEM": lambda weights, names=None: 0,
    "NeuralSEM": lambda graph, noise_variances, names=None, seed=0: 0,
    "Table": lambda values, names, notes=(), sample_size=None: 0,
    "bootstrap": lambda data, resamples=100, method="auto", model="linear", seed=0: 0,
    "cpdag": lambda weights: 0,
    "fit": lambda data, method="auto", model="linear", seed=0: 0,
    "markov_class": lambda weights: 0,
    "markov_class_size": lambda weights: 0,
    "optimal_dags": lambda data, *, price=None, lam=None, delta=None: 0,
    "preset": lambda name: 0,
    "quasi_mcp": lambda t, lam, delta: 0,
    "random_sem": lambda p, k, kind="ER", seed=0: 0,
    "read_graph": lambda path, *, format=None, transpose=False: 0,
    "read_knowledge": lambda path: 0,
    "read_table": lambda path, *, columns=None, log=(), decimal=None, header=None, n=None: 0,
    "shd": lambda a, b: 0,
    "write_graph": lambda graph, path, format=None: 0,
}
PATH = {
    "l1": 0.02,
    "threshold": 0.2,
    "h_weight": 1,
    "h_growth": 10,
    "h_tolerance": 1e-5,
    "max_iterations": 50,
}
ROUNDS = {"lam": 0.1, "delta": 0.2, "decay": 0.8, "tolerance": 0.01, "max_rounds": 2}
START = {"start": np.zeros((3, 3))}
FITS = [
    ("linear", "auto", {"price": 0.02}),
    ("linear", "exact", {"price": 0.02}),
    ("linear", "exact", {"lam": 4, "delta": 0.01}),
    ("linear", "order-search", {"price": 0.02, "effort": 0.5} | START),
    ("linear", "order-search", {"lam": 4, "delta": 0.01}),
    *(("linear", name, PATH | START) for name in ("dagma", "notears")),
    *(("linear", name, PATH | START | ROUNDS) for name in ("logll-dagma", "logll-notears")),
    ("linear", "golem", {"l1": 0.01, "h_weight": 5, "threshold": 0.2, "max_iterations": 50} | START),
    ("linear", "varsort", {}),
    ("linear", "pc", {"alpha": 0.01}),
    ("linear", "ges", {}),
    *(("logistic", name, PATH | START | {"intercepts": True}) for name in ("dagma", "notears")),
    *(("logistic", name, PATH | START | ROUNDS) for name in ("auto", "logll-dagma", "logll-notears")),
    ("neural", "dagma", PATH | {"units": 3, "l2": 0.001}),
    *(("neural", name, PATH | ROUNDS | {"units": 3}) for name in ("auto", "logll-dagma")),
]


@pytest.mark.parametrize("name", SIGNATURES)
def test_arguments_keep_their_names_places_and_defaults(name):
    assert name in dagviz.__all__
    now = inspect.signature(getattr(dagviz, name)).parameters
    released = inspect.signature(SIGNATURES[name]).parameters
    for place, old in enumerate(released.values()):
        assert old.default is old.empty or now[old.name].default == old.default
        assert old.kind == old.KEYWORD_ONLY or (list(now)[place], now[old.name].kind) == (old.name, old.kind)
    added = [new for new in now.values() if new.name not in released and new.kind != new.VAR_KEYWORD]
    assert all(new.default is not new.empty for new in added)


def test_models_and_their_seeded_data():
    presets = "diamond two-nodes chain fork collider collider-unequal-noise cancelling-triangle"
    for name in (*presets.split(), "unfaithful-one-class", "unfaithful-two-classes"):
        sem = dagviz.preset(name)
        assert sem.covariance() @ sem.precision() == pytest.approx(np.eye(len(sem.names)))
    sem = open_file(SAVED / "scenario.json")[0].diagram.sem
    table = dagviz.read_table(SAVED / "table.csv")
    assert sem.sample(n=120, seed=1) == pytest.approx(table.values, abs=1e-4)
    assert (table.names, table.sample_size, list(table.notes)) == (NAMES, None, [])
    assert np.count_nonzero(dagviz.random_sem(10, 2, "ER").weights) == 20
    assert np.count_nonzero(dagviz.random_sem(10, 1, "SF").weights) in (9, 10)
    assert set(dagviz.LogisticSEM(sem.weights).sample(n=50, seed=1).flat) == {0, 1}
    neural = dagviz.NeuralSEM(sem.weights, sem.noise_variances)
    assert neural.predict(neural.sample(n=5, seed=1)).shape == (5, 4)
    assert dagviz.quasi_mcp(np.array([0.1, 3]), 0.4, 0.2) == pytest.approx([0.03, 0.04])
    assert issubclass(dagviz.InputError, ValueError)


def test_graphs_and_equivalence():
    sem = dagviz.preset("diamond")
    assert dagviz.markov_class_size(sem.weights) == len(list(dagviz.markov_class(sem.weights))) == 3
    assert dagviz.shd(dagviz.cpdag(sem.weights), sem.weights) == 2
    assert len(list(dagviz.optimal_dags(dagviz.Covariance(sem.covariance(), 1000)))) == 3
    members = dagviz.EquivalenceClass(sem.covariance())
    assert members.member(order=[0, 1, 2, 3]).weights == pytest.approx(sem.weights)
    assert (len(list(members.members())), len(list(members.minimal())), members.min_edges) == (21, 3, 4)
    assert len(members.minimal_classes) == 1 and members.minimal_classes_complete and not members.warning
    assert sum(members.orders_by_edge_count.values()) == 24 and 0 < members.tau < 0.8


@pytest.mark.parametrize(
    "extension", ["csv", "dot", "gv", "gml", "graphml", "dagitty"], ids="graph.{}".format
)
def test_graph_files(tmp_path, extension):
    graph = dagviz.read_graph(SAVED / "truth.dot")
    assert [(i, j, graph.weights[i, j]) for i, j in np.argwhere(graph.weights)] == list(EDGES)
    dagviz.write_graph(graph, tmp_path / f"graph.{extension}")
    again = dagviz.read_graph(tmp_path / f"graph.{extension}")
    assert np.array_equal(again.aligned(NAMES) != 0, graph.weights != 0)
    assert all(
        hasattr(again, name) for name in ("names", "positions", "noise_variances", "notes", "weighted")
    )


def test_a_tetrad_file(tmp_path):
    sem = dagviz.preset("diamond")
    dagviz.write_graph(sem, tmp_path / "graph.txt")
    assert np.array_equal(dagviz.read_graph(tmp_path / "graph.txt").aligned(sem.names) != 0, sem.weights != 0)


@pytest.mark.parametrize(("model", "method", "options"), FITS)
def test_every_method_and_option(model, method, options):
    sem, frames = dagviz.preset("chain"), []
    data = (dagviz.LogisticSEM(sem.weights) if model == "logistic" else sem).sample(200)
    common = {"names": ("a", "b", "c"), "progress": frames.append, "stop": lambda: False}
    if method not in ("pc", "ges"):
        common["knowledge"] = dagviz.Knowledge(required=[("a", "b")], tiers=[["a"], ["b", "c"]])
    result = dagviz.fit(data, method, model, 1, **common, **options)
    assert result.names == ("a", "b", "c") and result.method != "auto" and result.message
    assert result.weights.shape == result.cpdag.shape == result.unthresholded.shape == (3, 3)
    assert result.status in ("converged", "not converged") and result.certified in (True, False)
    assert all(edge.reason in ("threshold", "cycle") for edge in result.dropped)
    assert all(frame.phase and 0 <= frame.done <= 1 and hasattr(frame, "weights") for frame in frames)
    if model == "linear":
        assert np.isfinite(result.score)
    else:
        assert result.score is None and result.predict(data).shape == data.shape


def test_the_bootstrap():
    knowledge = dagviz.read_knowledge(SAVED / "tiers.txt")
    shares = dagviz.bootstrap(dagviz.read_table(SAVED / "table.csv"), 10, knowledge=knowledge)
    assert (shares.names, shares.resamples, shares.failed, list(shares.notes)) == (NAMES, 10, 0, [])
    assert shares.adjacent == pytest.approx(shares.directed + shares.directed.T + shares.undirected)


def holds(now, released):
    """Whether `now` has all that `released` has. Keys may be added, and sentences reworded."""
    if isinstance(released, dict):
        worded = ("message", "notes", "warnings")
        return all(key in now and (key in worded or holds(now[key], old)) for key, old in released.items())
    if isinstance(released, list):
        return len(now) == len(released) and all(map(holds, now, released))
    return now == pytest.approx(released)


def test_fit_prints_the_same_json(capsys, monkeypatch):
    monkeypatch.chdir(SAVED)
    command = "fit table.csv --json --knowledge tiers.txt --reference truth.dot --bootstrap 10 --seed 3"
    assert cli.main(command.split()) == 0
    assert holds(
        json.loads(capsys.readouterr().out), json.loads(Path("fit.json").read_text(encoding="utf-8"))
    )


@pytest.mark.parametrize(
    "flags",
    [
        "--columns rain yield --header --decimal . --standardize --price 0.02 --out graph.svg",
        "--method logll-dagma --model linear --lam 0.3 --delta 0.1 --threshold 0.2 --out graph.tex",
        "--method order-search --reference truth.dot --out graph.html",
        "--reference matrix.csv --transpose --out graph.gml",
    ],
)
def test_the_flags_of_fit(flags, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(SAVED, tmp_path / "copy"))
    Path("matrix.csv").write_text(
        f"{','.join(NAMES)}\n0,0,0,0\n1,0,0,0\n1,0,0,0\n0,1,1,0\n", encoding="utf-8"
    )
    assert cli.main(["fit", "table.csv", *flags.split()]) == 0
    assert "yield" in Path(flags.split()[-1]).read_text(encoding="utf-8")


def test_the_flags_of_fit_for_other_tables(tmp_path, capsys):
    def fitted(values, *flags, header=""):
        np.savetxt(tmp_path / "t.csv", values, delimiter=",", header=header, comments="")
        assert cli.main(["fit", str(tmp_path / "t.csv"), "--json", *flags]) == 0
        return json.loads(capsys.readouterr().out)

    sem = dagviz.preset("collider")
    assert fitted(sem.covariance(), "--n", "500", header="a,b,c")["n"] == 500
    assert len(fitted(np.exp(sem.sample(500)), "--no-header", "--log", *sem.names)["edges"]) == 2
    binary = dagviz.LogisticSEM(sem.weights).sample(500)
    assert fitted(binary, "--model", "logistic", "--intercepts")["model"] == "logistic"
    assert cli.main(["fit", str(tmp_path / "absent.csv")]) == 2


def test_an_experiment_resumes_its_saved_results_and_repeats_them(tmp_path):
    def run(out):
        grid = "--p 5 --k 1 --graph ER SF --scaling raw standardized --methods auto empty exact-population"
        rest = "--size classroom --model linear --repeats 2 --n 200 --seed 4 --time-limit 30 --jobs 1"
        assert cli.main(["experiment", "raw", *grid.split(), *rest.split(), "--out", str(out)]) == 0
        with open(out, encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))

    with open(SAVED / "results.csv", encoding="utf-8-sig", newline="") as file:
        saved = list(csv.DictReader(file))
    assert len(saved) == 24 and holds(run(shutil.copy(SAVED / "results.csv", tmp_path)), saved)
    steady = [{key: row[key] for key in row if key not in ("seconds", "versions")} for row in saved]
    assert holds(run(tmp_path / "fresh.csv"), steady)


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ([], "--port --no-browser --share"),
        (["experiment"], "--scheduler exact raw standardized scaling neural logistic time"),
    ],
)
def test_the_other_flags(command, words, capsys):
    with pytest.raises(SystemExit, match="0"):
        cli.main([*command, "--help"])
    printed = capsys.readouterr().out
    assert [word for word in words.split() if word not in printed] == []


def is_the_saved_model(scenario):
    drawn = scenario.diagram
    assert (drawn.names, drawn.edges, drawn.noise_variances) == (NAMES, EDGES, (1, 0.5, 2, 1))
    assert drawn.positions == ((0.5, 0), (0, 0.5), (1, 0.5), (0.5, 1))
    return (scenario.family, scenario.n, scenario.seed, scenario.lam, scenario.delta) == (
        "linear",
        300,
        7,
        0.5,
        0.05,
    )


def test_the_scenario_file_opens_whole():
    scenario, page = open_file(SAVED / "scenario.json")
    assert is_the_saved_model(scenario) and page == "solver"
    saved = json.loads((SAVED / "scenario.json").read_text(encoding="utf-8"))["settings"]
    assert len(saved) > 10 and {key: scenario.setting(key) for key in saved} == saved


@pytest.mark.parametrize("saved", LINKS, ids=[saved["page"] for saved in LINKS])
def test_a_link_opens_its_page_with_every_control_as_saved(saved, monkeypatch):
    scenario, values = open_address(monkeypatch, saved["page"], saved["link"])
    assert is_the_saved_model(scenario)
    assert json.loads(json.dumps({key: values.get(key) for key in saved["controls"]})) == saved["controls"]
