"""The methods that return PAGs, and what takes their results."""

import json
import math
from functools import partial
from itertools import combinations, product

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import dagviz
from dagviz import Covariance, Graph, InputError, Knowledge, compare, fit
from dagviz.cli import main
from dagviz.experiments.contenders import contender_named
from dagviz.graphs.graph import on_variables
from dagviz.graphs.marks import edge_texts
from dagviz.models.families import LINEAR
from dagviz.scores.ricf import fit_ancestral
from dagviz.solvers.methods import methods_of
from tests.ancestral import CIRCLE, HEAD, TAIL, as_networkx, mag_by_definition, pag_of_class, whole_class
from tests.test_hidden_check import SAMPLES, hidden_model, observed_rows, proven_confounding

SEM, DIAGRAM = proven_confounding()
ROWS = observed_rows(SEM, 4, 2000)
TRUE_EDGES = ["a o→ b", "b ↔ c", "d o→ c"]


def is_mag(marks):
    """By the definition: it is the MAG of the DAG that has a node for each two-headed edge."""
    graph = as_networkx(marks)
    dag = nx.to_numpy_array(graph) != 0
    return nx.is_directed_acyclic_graph(graph) and np.array_equal(mag_by_definition(dag, len(marks)), marks)


def score_of(correlation, n, marks):
    edges = np.count_nonzero(marks) / 2 + ((marks == HEAD) & (marks.T == HEAD)).sum() / 8
    return fit_ancestral(correlation, marks).loss + math.log(n) / n * edges


@pytest.mark.slow
def test_no_mag_on_four_variables_scores_better():
    mags = []
    for ends in product([(0, 0), (HEAD, TAIL), (TAIL, HEAD), (HEAD, HEAD)], repeat=6):
        marks = np.zeros((4, 4), int)
        for (i, j), pair in zip(combinations(range(4), 2), ends, strict=True):
            marks[i, j], marks[j, i] = pair
        mags += [marks] if is_mag(marks) else []
    for data in (
        ROWS[:200],
        *(observed_rows(hidden_model(seed, 4, 3, 0.15)[0], 4, 200) for seed in range(2)),
    ):
        score = partial(score_of, np.corrcoef(data.T), 200)
        assert score(fit(data, "ancestral").mag.marks) == pytest.approx(min(map(score, mags)), abs=1e-4)


def test_a_population_gives_the_true_pag():
    for seed in range(8):
        sem, _ = hidden_model(seed, 6, 2, 0.2)
        result = fit(Covariance(sem.covariance()[:6, :6]), "ancestral")
        assert np.array_equal(
            result.graph.marks, pag_of_class(whole_class(mag_by_definition(sem.weights != 0, 6)))
        )
        assert result.graph.kind == "pag" and not result.certified


def test_neither_units_nor_the_order_of_columns_matter():
    for seed in range(4):
        rows, rng = observed_rows(hidden_model(seed, 9, 4, 0.2)[0], 9, 150), np.random.default_rng(seed)
        other = (rows * 10.0 ** rng.uniform(-3, 3, 9)).iloc[:, rng.permutation(9)]
        first, second = (fit(each, "ancestral", effort=0.2).graph for each in (rows, other))
        assert np.array_equal(first.marks, on_variables(second, first.names).marks)


def test_knowledge_is_obeyed_and_settles_only_what_all_obeying_members_share():
    settled = 0
    for seed in range(12):
        rows, rng = observed_rows(hidden_model(seed, 5, 2, 0.25)[0], 5, 500), np.random.default_rng(seed)
        a, b, c, d, e = rng.permutation(rows.columns).tolist()
        knowledge = Knowledge([(a, e)][: seed % 2], [(c, d), (d, c)], [[a, b], [c]])
        result, rules = fit(rows, "ancestral", knowledge=knowledge), knowledge.constraints(list(rows))
        assert is_mag(result.mag.marks) and rules.admit(result.mag.arrows)
        members = whole_class(result.mag.marks.astype(int))
        shared = pag_of_class(np.array([each for each in members if rules.admit(each.T == TAIL)]))
        claimed = result.with_knowledge.marks
        assert ((claimed == shared) | (claimed == CIRCLE)).all()
        assert np.array_equal(result.graph.marks, pag_of_class(members))
        settled += (claimed != result.graph.marks).sum()
    assert settled > 12


def test_knowledge_conflicts_with_an_arrow_and_never_with_a_hidden_cause():
    assert not fit(ROWS, "ancestral", knowledge=Knowledge(forbidden=[("b", "c"), ("c", "b")])).conflicts
    admissions = dagviz.preset("admissions")
    rows = pd.DataFrame(admissions.sample(2000), columns=admissions.names)
    result = fit(rows, "ancestral", knowledge=Knowledge(forbidden=[("score", "grant")]))
    assert "score → grant, but the knowledge rules that arrow out" in result.conflicts[0]


@pytest.mark.parametrize("method", ["ancestral", pytest.param("fci", marks=pytest.mark.slow)])
def test_a_result_is_a_pag_and_passes_for_nothing_else(method):
    result = fit(ROWS, method)
    assert edge_texts(result.graph) == TRUE_EDGES and compare(result, DIAGRAM).shd == 0
    assert "a PAG with 3 edges" in repr(result) and "3 edges" in result.summary()
    assert list(result.to_frame().edge) == ["o→", "↔", "o→"] and "<svg" in result._repr_html_()
    assert dagviz.check_fit(result, ROWS).p_value == pytest.approx(dagviz.check_fit(DIAGRAM, ROWS).p_value)
    for name in ("weights", "cpdag", "pdag", "unthresholded"):
        with pytest.raises(InputError, match=f"no .{name}"):
            getattr(result, name)
    for use in (result.to_networkx, lambda: fit(ROWS, "order-search", start=result.graph)):
        with pytest.raises(InputError, match="hidden causes"):
            use()
    assert method not in methods_of(LINEAR)
    with pytest.raises(InputError, match=f"cannot use the method '{method}'"):
        contender_named(method, LINEAR)
    with pytest.raises(InputError, match="cannot use rows from experiments"):
        fit(ROWS, method, conditions=np.arange(2000) % 2, targets={1: ["a"]})


@pytest.mark.slow
def test_fci_is_causal_learns():
    from causallearn.search.ConstraintBased.FCI import fci

    for seed in range(4):
        rows = observed_rows(hidden_model(seed, 7, 3, 0.2)[0], 7, 500)
        theirs = fci(rows.to_numpy(), alpha=0.01, show_progress=False)[0].graph
        ours = fit(rows, "fci", alpha=0.01).graph.marks
        assert np.array_equal(ours == HEAD, theirs.T == 1) and np.array_equal(ours != 0, theirs != 0)
        assert np.array_equal(ours == TAIL, (theirs.T == -1) & (theirs == 1))


def test_a_learner_may_not_return_a_pag():
    with pytest.raises(InputError, match="cannot stand for hidden causes"):
        fit(ROWS, lambda rows: fit(rows, "ancestral"))


def test_options_blanks_progress_and_stop():
    gappy, frames = ROWS.mask(np.random.default_rng(0).random(ROWS.shape) < 0.1), []
    assert edge_texts(fit(gappy, "ancestral", missing="em", progress=frames.append).graph) == TRUE_EDGES
    done = [frame.done for frame in frames]
    assert done == sorted(done) and done[-1] == 1 and len(done) > 5
    assert not fit(ROWS, "ancestral", lam=2, delta=1).graph.marks.any()
    assert fit(ROWS[["a"]], "ancestral").graph.kind == "pag"
    for rows in (ROWS, gappy):
        stopped = fit(rows, "ancestral", missing="em", stop=lambda: True)
        assert stopped.status == "stopped" and stopped.graph.kind == "pag"
    with pytest.raises(InputError, match="30"):
        fit(Covariance(np.eye(31), 100), "ancestral")


def test_the_bootstrap_and_the_scale_check_count_marks():
    shares = dagviz.bootstrap(ROWS, 5, "ancestral")
    assert min(shares.two_headed[1, 2], shares.partly_directed[0, 1], shares.partly_directed[3, 2]) > 0.7
    kinds = shares.to_frame().drop(columns=["source", "target", "adjacent"])
    assert kinds.sum(axis=1).tolist() == pytest.approx(shares.to_frame().adjacent.tolist())
    assert "<svg" in shares._repr_html_() and "100%" in fit(ROWS, "ancestral").figure(shares).svg
    with pytest.raises(InputError, match="of PAGs"):
        fit(ROWS).figure(shares)
    check = dagviz.check_scale_invariance("ancestral", ROWS)
    assert check.invariant and np.array_equal(check.original, dagviz.pag(DIAGRAM).marks)
    assert "<svg" in check._repr_html_()


def test_compare_makes_both_sides_pags():
    for same in (DIAGRAM, dagviz.mag(DIAGRAM), dagviz.pag(DIAGRAM), SEM):
        assert compare(same, DIAGRAM).shd == compare(DIAGRAM, same).shd == 0
    # a → b → c ← d has the PAG a o–o b o→ c ←o d, with two of the truth's four arrowheads.
    dag = pd.DataFrame(0, list("dcba"), list("dcba"))
    dag.loc["a", "b"] = dag.loc["b", "c"] = dag.loc["d", "c"] = 1
    found = compare(dag, DIAGRAM)
    assert (found.shd, found.f1, found.arrow_precision, found.arrow_recall) == pytest.approx((2, 1, 1, 0.5))
    assert "<svg" in found._repr_html_()
    # No model has these marks, and FCI may still return them.
    unsound = dagviz.pag(DIAGRAM).marks.copy()
    unsound[2, 1] = CIRCLE
    assert compare(Graph(list("abcd"), unsound), DIAGRAM).shd == 1


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    ROWS.to_csv("rows.csv", index=False)
    dagviz.write_graph(DIAGRAM, "truth.dagitty")

    def run(line, *more):
        code, printed = main([*line.split(), *map(str, more)]), capsys.readouterr()
        return printed.err if code else json.loads(printed.out) if "--json" in line else printed.out

    return run


def test_the_command_prints_a_pag_in_words_and_as_json(command):
    line = "fit rows.csv --method ancestral --reference truth.dagitty --check --effect a b --bootstrap 2"
    printed = command(f"{line} --out found.dagitty")
    assert "b and c share a hidden cause" in printed and "reference's PAG is 0" in printed
    assert "cannot identify" in printed and edge_texts(dagviz.read_graph("found.dagitty")) == TRUE_EDGES
    report = command(f"{line} --json")
    assert [" ".join(link.values()) for link in report["pag"]] == TRUE_EDGES
    assert report["edges"] is report["cpdag"] is report["pdag"] is None
    assert report["check"]["df"] == 3 and report["effect"]["groups"] == []
    assert "allows for such causes" in command("fit rows.csv --method fci --posterior")


def test_a_reference_is_compared_as_a_pag_if_either_side_has_hidden_causes(command):
    dagviz.write_graph(SEM, "whole.dot")
    assert command("fit rows.csv --method ancestral --reference whole.dot --json")["reference"]["shd"] == 0
    compared = command("fit rows.csv --reference truth.dagitty --json")["reference"]
    assert compared["compared"] == "pag" and len(compared["extra"]) == 1


def test_the_command_checks_diagrams_with_latent_nodes(command):
    assert "do not refute" in command("check truth.dagitty rows.csv")
    files = [SAMPLES / f"questions/frontdoor.{extension}" for extension in ("dagitty", "csv")]
    report = command("check --json --effect tutoring grade", *files)
    assert report["check"]["df"] == 0 and report["effect"]["rule"] == "front door"


def test_an_unbounded_interval_is_null_in_json(command, tmp_path):
    (tmp_path / "weak.dagitty").write_text("dag { a -> d -> c  d <-> c }")
    line = "check weak.dagitty rows.csv --effect d c"
    assert "interval is unbounded" in command(line)
    (group,) = command(f"{line} --json")["effect"]["groups"]
    assert group["low"] is group["high"] is None
