"""What release 0.2.0 added to 0.1.0, and the files that it saved. Nothing here may be changed or removed."""

import csv
import inspect
import json
import shutil
import tomllib
from pathlib import Path
from types import SimpleNamespace

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import dagviz
from dagviz import cli
from tests.phone import Phone
from tests.release import dashboard
from tests.release.test_0_1_0 import NAMES, holds, is_the_saved_model

SAVED = Path(__file__).with_name("0.2.0")
COURSE, TABLE = SAVED / "course.toml", SAVED.with_name("0.1.0") / "table.csv"
LINKS, EXERCISES = (json.loads((SAVED / f"{name}.json").read_bytes()) for name in ("links", "exercises"))
CHAIN = dagviz.preset("chain")
SIGNATURES = {
    "check_fit": lambda graph, data, *, missing=None, adjust_for=(): 0,
    "check_scale_invariance": lambda method, data, seed=0, model="linear": 0,
    "compare": lambda estimate, truth: 0,
    "cpdag": lambda weights, targets=(): 0,
    "effects": lambda graph, data, cause, outcome, *, missing=None, adjust_for=(): 0,
    "r2_sortability": lambda data, graph: 0,
    "random_sem": lambda p, k, *, weight_range=(0.5, 1.5), equal_noise=False: 0,
    "read_graph": lambda path, *, dag=True: 0,
    "read_knowledge": lambda path, *, edges=None: 0,
    "read_table": lambda path, *, exclude=(), sep=None, encoding=None, sheet=None, categories=False: 0,
    "varsortability": lambda data, graph: 0,
}
LEARNERS = """
import numpy as np

def steady(rows):
    return np.eye(rows.shape[1], k=1)

def by_variance(rows):
    return rows.var(axis=0)[:, None] < rows.var(axis=0) - 1e-9 * rows.var(axis=0)

def broken(rows):
    raise RuntimeError("no graph")

generator = np.random.default_rng(0)

def at_random(rows):
    return np.triu(generator.random((rows.shape[1],) * 2) < 0.5, 1)
"""


def arrows(matrix):
    return [tuple(pair) for pair in np.argwhere(matrix).tolist()]


def written(folder, name, text):
    (folder / name).write_text(text, encoding="utf-8")
    return folder / name


def printed(command, capsys, code=0):
    assert cli.main([*command.split(), "--json"]) == code
    return json.loads(capsys.readouterr().out)


def without(keys, document):
    """The document with these keys left out, at any depth."""
    if isinstance(document, dict):
        return {key: without(keys, value) for key, value in document.items() if key not in keys}
    return [without(keys, item) for item in document] if isinstance(document, list) else document


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """A copy of the saved files, as the current folder."""
    monkeypatch.chdir(copy := shutil.copytree(SAVED, tmp_path / "copy"))
    for name in ("table.csv", "truth.dot"):
        shutil.copy(TABLE.with_name(name), copy)
    return copy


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


def test_new_models_and_noises():
    for name in ("admissions", "ice-cream", "coffee"):
        assert "X1" not in dagviz.preset(name).names
    for noise in ("gaussian", "uniform", "laplace", "skewed"):
        assert np.cov(CHAIN.sample(50_000, 0, noise=noise).T) == pytest.approx(CHAIN.covariance(), rel=0.05)
    sem = dagviz.random_sem(10, 2, "SF-in", weight_range=(2, 3), equal_noise=True)
    sizes = np.abs(sem.weights[sem.weights != 0])
    assert len(sizes) == 17 and 2 <= sizes.min() <= sizes.max() <= 3 and set(sem.noise_variances) == {1}
    standardized = dagviz.random_sem(5, 1, internally_standardized=True)
    assert np.diag(standardized.covariance()) == pytest.approx(np.ones(5))


def test_comparing_graphs():
    assert arrows(dagviz.cpdag(CHAIN.weights, targets=[[1]])) == [(0, 1), (1, 2)]
    found = dagviz.compare(np.array([[0, 0, 1], [0, 0, 0], [0, 0, 0]]), dagviz.preset("collider"))
    assert (found.shd, found.precision, found.recall, found.f1) == pytest.approx((2, 1, 0.5, 2 / 3))
    assert (found.arrow_precision, found.arrow_recall, found.arrow_f1) == (1, 0, 0)
    rows = CHAIN.sample(500)
    assert dagviz.varsortability(rows * [1, 10, 100], CHAIN) == 1 >= dagviz.r2_sortability(rows, CHAIN) >= 0
    assert dagviz.varsortability(rows, np.zeros((3, 3))) is None


def test_every_kind_of_graph_argument():
    frame = pd.DataFrame(CHAIN.weights, CHAIN.names, CHAIN.names)
    digraph, result = nx.DiGraph([("X2", "X3"), ("X1", "X2")]), dagviz.fit(CHAIN.sample(1000))
    for graph in (CHAIN.weights, frame, frame.iloc[::-1, [1, 0, 2]], digraph, CHAIN, result):
        assert dagviz.compare(graph, CHAIN).shd == 0 and dagviz.markov_class_size(graph) == 3
    assert arrows(dagviz.cpdag(frame.iloc[:, [1, 0, 2]])) == [(0, 1), (0, 2), (1, 0), (2, 0)]


@pytest.mark.parametrize(
    ("model", "method", "options"),
    [
        ("linear", "rotation", {"price": 0.02, "effort": 0.5}),
        ("linear", "rotation", {"lam": 4, "delta": 0.01}),
        ("linear", "r2sort", {}),
        ("neural", "basis", {}),
    ],
)
def test_new_methods(model, method, options):
    knowledge = dagviz.Knowledge(tiers=[["X1"], ["X2"], ["X3"]])
    result = dagviz.fit(CHAIN.sample(500), method, model, knowledge=knowledge, **options)
    assert result.method == method and result.weights[0, 1] and not np.tril(result.weights).any()


def test_a_result_and_its_figure(tmp_path):
    rows, knowledge = CHAIN.sample(1000), dagviz.Knowledge(required=[("X1", "X2")])
    result, shares = dagviz.fit(rows, knowledge=knowledge), dagviz.bootstrap(rows, 3, knowledge=knowledge)
    assert arrows(result.pdag) == [(0, 1), (1, 2)] and len(arrows(result.cpdag)) == 4
    assert list(result.warnings) == [] and dagviz.__version__ in result.summary()
    assert shares.by_knowledge[0, 1] == 1 and dagviz.bootstrap(rows, 2).by_knowledge is None
    figure = result.figure(shares=shares)
    assert "<svg" in figure.svg and "tikzpicture" in figure.tikz and figure.caption
    figure.save(tmp_path / "figure.svg")
    assert "X3" in (tmp_path / "figure.svg").read_text(encoding="utf-8")


def test_in_a_notebook():
    rows, graph = CHAIN.sample(300), dagviz.read_graph(TABLE.with_name("truth.dot"))
    for each in (CHAIN, dagviz.LogisticSEM(CHAIN.weights), graph, result := dagviz.fit(rows)):
        frame, names = each.to_frame(), list(each.names)
        assert list(frame) == list(frame.index) == names and np.array_equal(frame, each.weights)
        assert np.array_equal(nx.to_numpy_array(each.to_networkx(), names), each.weights)
        assert "<svg" in each._repr_html_()
    for report, columns in [
        (dagviz.EquivalenceClass(CHAIN.covariance()), "cpdag edges dags"),
        (dagviz.bootstrap(rows, 2), "source target adjacent forward backward undirected"),
        (dagviz.check_fit(result, rows), "source target estimate std_error low high p_value"),
        (dagviz.effects(result, rows, "X1", "X3"), "effect low high members adjust_for"),
        (dagviz.compare(result, CHAIN), "of precision recall f1"),
        (dagviz.check_scale_invariance("exact", rows), "units fits changed"),
    ]:
        assert set(columns.split()) <= set(report.to_frame()) and report._repr_html_()


@pytest.mark.parametrize(
    "option", [{"missing": "drop"}, {"missing": "em"}, {"adjust_for": ["site"]}], ids=str
)
def test_blanks_and_adjustment(option):
    frame = pd.DataFrame(CHAIN.sample(2000), columns=CHAIN.names)
    if "missing" in option:
        frame.iloc[::10, 0] = np.nan
        with pytest.raises(dagviz.InputError):
            dagviz.fit(frame)
    else:
        site = np.arange(2000) % 3
        frame = frame.add(5 * site, axis=0).assign(site=site)
    assert dagviz.compare(dagviz.fit(frame, **option), CHAIN).shd == 0
    assert dagviz.bootstrap(frame, 2, **option).adjacent[0, 1] == 1
    assert dagviz.check_scale_invariance("exact", frame, **option).invariant
    assert dagviz.check_fit(CHAIN, frame, **option).df == 1
    assert dagviz.effects(CHAIN, frame, "X2", "X3", **option).values == pytest.approx([0, 1], abs=0.1)


def test_effects_and_the_model_check():
    rows = CHAIN.sample(5000)
    found = dagviz.effects(CHAIN, rows, "X2", "X3")
    slope, frame = np.polyfit(rows[:, 1], rows[:, 2], 1)[0], found.to_frame()
    assert found.regression == pytest.approx(slope) and found.values == pytest.approx([0, slope], abs=0.05)
    assert list(frame["members"]) == [1, 2] and frame["adjust_for"][0] is None
    check = dagviz.check_fit(np.zeros((3, 3)), rows)
    assert check.chi2 == pytest.approx(-5000 * np.log(np.linalg.det(np.corrcoef(rows.T))), rel=1e-3)
    assert (check.df, len(check.coefficients), len(check.independences)) == (3, 0, 3)
    assert check.p_value < 1e-6 and check.verdict


@pytest.mark.parametrize("method", ["exact", "order-search"])
def test_rows_from_experiments(method):
    frame = pd.read_csv(SAVED / "experiment.csv")
    for data, conditions in [(frame, "cond"), (frame[["a", "b", "c"]], list(frame["cond"]))]:
        result = dagviz.fit(data, method, conditions=conditions, targets={"drug": ["b"]})
        assert arrows(result.pdag) == [(0, 1), (1, 2)]


def test_your_own_learner():
    def joined(rows):
        return (np.abs(np.corrcoef(rows.T)) > 0.3) & ~np.eye(3, dtype=bool)

    def by_variance(rows):
        return np.triu(np.ones((3, 3)), 1) * (rows[:, 0].std() < 2 * rows[:, 1].std())

    rows = dagviz.preset("collider").sample(1000)
    result = dagviz.fit(rows, joined)
    assert result.method == "joined" and np.array_equal(result.cpdag, joined(rows))
    assert dagviz.bootstrap(rows, 2, joined).resamples == 2
    assert dagviz.check_scale_invariance(joined, rows).factors is None
    check = dagviz.check_scale_invariance(by_variance, rows)
    assert check.invariant is False and check.summary() and check.original.any() and not check.changed.any()
    assert not by_variance(rows * check.factors).any()
    with pytest.raises(dagviz.InputError):
        dagviz.fit(rows, lambda rows: np.ones((2, 2)))


def test_the_new_options_of_tables(tmp_path):
    path = tmp_path / "table.txt"
    lines = "žena|ward|x|y|z", "yes|A|3.1|1|2", "no|B||5|4", "yes|C|2.2|2|9", "no|A|1.0|7|1"
    path.write_text("\n".join(lines), encoding="cp1250")
    options = {"sep": "|", "encoding": "cp1250", "exclude": ["z"], "categories": True}
    table = dagviz.read_table(path, **options)
    assert (table.names, list(table.categories)) == (("žena", "x", "y"), ["ward"])
    assert table.values[:, 0].tolist() == [1, 1, 0] and isinstance(table.adjusted_for(["ward"]), dagviz.Table)
    assert np.isnan(dagviz.read_table(path, missing="em", **options).values[1, 1])
    assert len(dagviz.read_table(path, missing="drop", **options).values) == 3
    with pd.ExcelWriter(path := tmp_path / "book.xlsx") as book:
        for sheet in ("first", "second"):
            pd.DataFrame(CHAIN.sample(9), columns=[sheet, "b", "c"]).to_excel(
                book, sheet_name=sheet, index=False
            )
    assert {dagviz.read_table(path, sheet=sheet).names[0] for sheet in ("second", 1)} == {"second"}


@pytest.mark.parametrize(
    "format", ["dagitty", "tetrad", "dot", "gml", "graphml", "bnlearn", "edges", "matrix"]
)
def test_graph_formats(format, tmp_path):
    sem, path = dagviz.preset("diamond"), tmp_path / "graph"
    dagviz.write_graph(sem, path, format)
    assert arrows(dagviz.read_graph(path, format=format).aligned(sem.names)) == arrows(sem.weights)
    if format not in ("gml", "bnlearn"):
        dagviz.write_graph(SimpleNamespace(weights=dagviz.cpdag(sem), names=sem.names), path, format)
        assert dagviz.compare(dagviz.read_graph(path, dag=False), sem).shd == 0
        with pytest.raises(dagviz.InputError):
            dagviz.read_graph(path)


def test_a_read_graph_keeps_its_marks_and_is_cut_to_the_data(tmp_path):
    graph = dagviz.read_graph(written(tmp_path, "g", "dag { a [exposure] u [latent] a -> b u -> b }"))
    assert arrows(graph.aligned(["b", "a"])) == [(1, 0)] and "u" in str(graph.alignment_notes(["b", "a"]))
    dagviz.write_graph(graph, path := tmp_path / "again.dagitty")
    assert all(mark in path.read_text(encoding="utf-8") for mark in ("exposure", "latent"))
    cycle = dagviz.read_graph(written(tmp_path, "g", "digraph { a -> b; b -> c; c -> a }"), dag=False)
    assert arrows(cycle.weights) == [(0, 1), (1, 2), (2, 0)]


def test_lists_of_edges_as_knowledge():
    forbidden = dagviz.read_knowledge(SAVED / "forbidden.csv", edges="forbidden")
    both = forbidden.with_edges_of(dagviz.read_knowledge(SAVED / "required.csv", edges="required"))
    assert (list(both.required), list(both.forbidden)) == ([("rain", "größe")], [("a b", "rain")])
    assert list(both.restricted_to(["rain", "größe"]).forbidden) == []


def test_fit_prints_the_same_json(folder, capsys):
    knowledge = "--forbid forbidden.csv --require required.csv"
    now = printed(
        f"fit table.csv {knowledge} --reference truth.dot --bootstrap 5 --check --effect rain yield", capsys
    )
    saved = json.loads(Path("fit.json").read_bytes())
    assert 0.5 < now["check"]["p_value"] < 0.9 and now["check"]["verdict"] and now["effect"]["verdict"]
    # That p-value was too low in small samples, and may be corrected.
    del saved["check"]["p_value"]
    # So were the intervals too narrow, by the difference between the normal law and Student's.
    for group, released in zip(now["effect"]["groups"], saved["effect"]["groups"], strict=True):
        assert (group["low"], group["high"]) == pytest.approx(
            (released.pop("low"), released.pop("high")), rel=0.01
        )
    assert now["summary"] and holds(now, without({"summary", "verdict"}, saved))
    now = printed("fit experiment.csv --conditions cond --target drug b", capsys)
    assert holds(now, without({"summary"}, json.loads(Path("fit-experiment.json").read_bytes())))


def test_the_kinds_of_reference(folder, capsys):
    for text, kind, compared in [
        ("pdag { a -- b b -- c }", "cpdag", "cpdag"),
        ("digraph { a -> b; b -> c; c -> a }", "cyclic", "adjacencies"),
    ]:
        written(folder, "reference.txt", text)
        reference = printed("fit experiment.csv --reference reference.txt", capsys)["reference"]
        assert (reference["kind"], reference["compared"]) == (kind, compared)


def test_the_flags_for_tables(folder, capsys):
    frame = pd.read_csv("experiment.csv").assign(site=list("xyz") * 80)
    frame.iloc[::20, 0] = np.nan
    frame.to_csv("bars.txt", sep="|", index=False, encoding="utf-16")
    frame.to_excel("book.xlsx", sheet_name="rows", index=False)
    for file in ("bars.txt --sep | --encoding utf-16", "book.xlsx --sheet rows"):
        reading = f"{file} --exclude c --categories cond"
        assert printed(f"check-scale {reading} --method exact", capsys)["names"] == ["a", "b", "cond"]
        for flags in ("--missing em", "--missing drop --adjust-for site"):
            assert printed(f"fit {reading} {flags}", capsys)["names"] == ["a", "b", "cond"]


def test_check_scale_prints_the_same_json(folder, capsys):
    now = printed("check-scale table.csv --method exact --method varsort --model linear --seed 1", capsys, 1)
    assert all(check["summary"] for check in now["checks"])
    assert holds(now, without({"summary"}, json.loads(Path("check-scale.json").read_bytes())))
    assert len(printed("check-scale --method exact", capsys)["names"]) == 10


@pytest.mark.parametrize(
    ("learners", "code"),
    [("steady", 0), ("at_random steady", 3), ("at_random by_variance", 1), ("by_variance broken", 2)],
)
def test_the_exit_codes_of_check_scale(learners, code, folder, capsys):
    written(folder, "mine.py", LEARNERS)
    flags = " ".join(f"--learner mine:{name}" for name in learners.split())
    checks = printed(f"check-scale table.csv {flags}", capsys, code)["checks"]
    assert [bool(check["error"]) for check in checks] == [name == "broken" for name in learners.split()]


def test_a_named_learner_and_the_new_flags_of_experiment(folder, capsys):
    written(folder, "mine.py", LEARNERS)
    assert len(printed("fit table.csv --learner mine:steady", capsys)["edges"]) == len(NAMES) - 1
    grid = (
        "--p 4 --k 1 --graph SF-in --scaling raw --repeats 1 --jobs 1 --methods r2sort --learner mine:steady"
    )
    draws = "--weight-range 0.1 0.5 --equal-noise --internally-standardized"
    assert cli.main(f"experiment {grid} {draws} --out runs.csv".split()) == 0
    assert set(pd.read_csv("runs.csv")["method"]) == {"r2sort", "mine:steady"}


def test_the_flags_for_a_class(capsys):
    with pytest.raises(SystemExit, match="0"):
        cli.main(["--help"])
    assert {"--course", "--votes", "--url", "--learner"} <= set(capsys.readouterr().out.split())


@pytest.mark.parametrize("saved", LINKS, ids=[saved["page"] for saved in LINKS])
def test_a_link_opens_its_page_with_every_control_as_saved(saved, monkeypatch):
    scenario, values = dashboard.open_address(monkeypatch, saved["page"], saved["link"])
    assert is_the_saved_model(scenario)
    assert json.loads(json.dumps({key: values.get(key) for key in saved["controls"]})) == saved["controls"]


def test_the_course_opens_whole():
    assert holds(dashboard.course_fields(COURSE), tomllib.loads(COURSE.read_text(encoding="utf-8")))
    scenario, page, answer, explanation = dashboard.lesson(COURSE, "wet-grass")
    assert (page, answer, scenario.n, scenario.seed, scenario.lam, scenario.delta) == (
        "paths",
        "b",
        500,
        3,
        0.5,
        0.05,
    )
    assert scenario.diagram.edges == ((0, 2, 2), (1, 2, 2)) and "−0.8" in explanation
    assert [scenario.setting(f"paths.{key}") for key in ("first", "second", "given")] == [0, 1, (2,)]
    assert dashboard.lesson(COURSE, "binary")[0].family == "logistic"
    assert dashboard.lesson(COURSE, "many-dags")[2:] == ("many", "5 DAGs, and 3 are Markov equivalent.")


def test_every_fact_can_be_quoted():
    facts = dashboard.lesson(COURSE, "facts")[3].split(" | ")
    assert len(facts) == 29 and all(fact and "{" not in fact and "[" not in fact for fact in facts)
    assert facts[:6] == ["1", "5", "1", "2", "3", "0.222"]


@pytest.mark.parametrize("name", EXERCISES)
def test_a_saved_seed_gives_the_same_exercise(name):
    assert dashboard.exercise(COURSE, name) == EXERCISES[name]


def test_the_draft_opens_whole():
    text = (SAVED / "draft.json").read_text(encoding="utf-8")
    (kept, complete), saved = dashboard.open_draft(text), json.loads(text)
    assert holds(kept, without({"version"}, saved))
    assert complete == [entry["id"] for entry in saved["lesson"] if entry["id"] != "unfinished"]


def test_the_votes_open_whole(folder):
    with dashboard.teaching(COURSE, folder / "votes.sqlite") as (lecturer, address):
        with open("tallies.csv", encoding="utf-8", newline="") as file:
            assert holds(lecturer.tallies(), list(csv.DictReader(file)))
        assert lecturer.held() & {"wet-grass", "arrows", "harvest", "twins"} == {"harvest", "twins"}
        phone = Phone(address)
        phone.cookie = f"dagviz_student={'a' * 32}"
        view = phone.view()
        assert (view["answer"], view["open"], view["lab"]["experiments"][0][0]) == ("1>0 2>1 3>0", True, 2)
        rows = list(csv.reader(phone.request("/data.csv")[1].decode("utf-8-sig").splitlines()))
    assert rows[0] == ["crop", "roots", "soil", "weather", "condition"] and len(rows) == 4001
    assert (rows[1][-1], rows[-1][-1]) == ("observation", "set soil")
    assert [float(rows[1][0]), float(rows[-1][0])] == pytest.approx([0.04414213376, -1.81471093252])


def test_the_addresses_under_join(tmp_path):
    with dashboard.teaching(COURSE, tmp_path / "votes.sqlite") as (lecturer, address):
        phone = Phone(address)
        assert {phone.request(path)[0] for path in ("", "/page.js", "/page.css", "/icon.svg")} == {200}
        assert 300 <= phone.request("/")[0] < 400 and phone.cookie.startswith("dagviz_student=")
        lecturer.ask("harvest")
        view = phone.view()
        assert phone.request(f"/view?known={view['stamp']}")[0] == 204
        assert phone.act(view["round"], test=[0, 1])[1]["tested"]
        assert [phone.act(view["round"], experiment=node)[0] for node in (0, 1)] == [200, 422]
        assert phone.act(view["round"], answer="1>0")[1]["answer"] == "1>0" and "result" not in phone.view()
        lecturer.reveal()
        assert phone.view()["result"] and not phone.view()["open"]
