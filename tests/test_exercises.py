"""Exercises and their marks, against networkx's d-separation and all DAGs of up to five nodes."""

import io
import re
from dataclasses import replace
from functools import cache
from itertools import combinations

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import stats

import dagviz
from dagviz.errors import InputError
from dagviz.lessons.exercises import task_of
from dagviz.lessons.hidden_model import weakest_clue
from dagviz.lessons.prose import as_text
from dagviz.lessons.reading import built_in
from dagviz.lessons.tasks import edges_text, graph_of
from dagviz.models.diagram import Diagram, preset_diagram
from tests.brute_force import all_dags, class_key, key


def task(kind, seed=0, **changes):
    return task_of(replace(built_in().named(kind), seed=seed, **changes))


def digraph(edges, p):
    graph = nx.DiGraph(list(edges))
    graph.add_nodes_from(range(p))
    return graph


@cache
def independences(edges, p):
    graph = digraph(edges, p)
    return frozenset(
        (frozenset(pair), frozenset(given))
        for pair in combinations(range(p), 2)
        for size in range(p - 1)
        for given in combinations(set(range(p)) - set(pair), size)
        if nx.is_d_separator(graph, {pair[0]}, {pair[1]}, set(given))
    )


def evidence_allows(answer, truth, p, targets):
    """By the definition: the same independences when observed, and under each experiment."""
    cuts = (
        [frozenset(edge for edge in dag if edge[1] != target) for dag in (answer, truth)]
        for target in (None, *targets)
    )
    return all(independences(ours, p) == independences(theirs, p) for ours, theirs in cuts)


def check_feedback(said, answer, truth, p, targets):
    """Each sentence's claim is true."""
    assert said
    for sentence in said:
        if found := re.search(r"X(\d) and X(\d) are independent(.*?), (?:but|which) (they|your)", sentence):
            given = frozenset(int(node) - 1 for node in re.findall(r"X(\d)", found[3]))
            claim = frozenset((int(found[1]) - 1, int(found[2]) - 1)), given
            holds = claim in independences(answer, p), claim in independences(truth, p)
            assert holds == ((True, False) if found[4] == "they" else (False, True)), sentence
        if found := re.match(r"(The edge|Your experiment refutes) X(\d) → X(\d)", sentence):
            i, j = int(found[2]) - 1, int(found[3]) - 1
            assert (i, j) in answer - truth and ((j, i) in truth) == found[1].endswith("refutes"), sentence
            assert (j, i) not in truth or {i, j} & set(targets)
        assert re.match("Your graph says|The edge|Your experiment refutes", sentence)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(80))
def test_marking_agrees_with_brute_force(seed):
    rng, p = np.random.default_rng(seed), 2 + seed % 4
    # Half are the exercise's own, and half a lecturer's: sparse, dense or in pieces.
    own = Diagram.of(dagviz.random_sem(p, rng.uniform(0.3, 2), seed=seed)) if seed % 8 < 4 or p == 2 else None
    hidden = task("find-graph", seed, variables=p, model=own)
    truth, dags = key(graph_of(hidden.solution.answer, p)), all_dags(p)
    targets = rng.permutation(p)[: rng.integers(3)].tolist()
    same_pairs = [
        dag for dag in dags if len(dag) == len(truth) and all(e in truth or e[::-1] in truth for e in dag)
    ]
    near = [dag for dag in dags if len(dag ^ truth) == 1]
    others = [dags[k] for k in rng.permutation(len(dags))[:40]]
    allowed = 0
    for answer in {*same_pairs, *near, *others}:
        text = hidden.checked(edges_text(answer))
        right = evidence_allows(answer, truth, p, targets)
        marked = hidden.is_right(text, targets)
        # Where part of the graph is too faint to show, more is right: see test_evidence.py.
        assert marked == right or (marked and hidden.caution())
        allowed += right
        if not marked:
            check_feedback(hidden.feedback(text, targets), answer, truth, p, targets)
    expected = f"one of the {allowed} DAGs" if allowed > 1 else "the only DAG"
    assert expected in hidden.feedback(hidden.solution.answer, targets)[0] or (own and hidden.caution())


@pytest.mark.parametrize("p", range(3, 9))
def test_a_random_hidden_model_can_be_found_from_its_download(p):
    hidden = task("find-graph", p, variables=p, experiments=2)
    rows = pd.read_csv(io.StringIO(hidden.csv([1, 0])))
    assert rows.condition.value_counts().to_dict() == {"observation": 2000, "set X2": 2000, "set X1": 2000}
    found = dagviz.fit(rows, conditions="condition", targets={"set X1": ["X1"], "set X2": ["X2"]})
    assert hidden.is_right(edges_text(key(found.weights)), [0, 1]) and not hidden.caution()
    # Variances that grow along the arrows would give the order away.
    assert np.allclose(rows[:2000].drop(columns="condition").var(), 1, atol=0.15)


def test_tests_and_experiments_are_those_of_the_download():
    hidden = task("find-graph", model=preset_diagram("chain"))
    rows = pd.read_csv(io.StringIO(hidden.csv([1])))
    seen, done = (rows[rows.condition == label] for label in ("observation", "set X2"))
    left = [seen[name] - np.polyval(np.polyfit(seen.X2, seen[name], 1), seen.X2) for name in ("X1", "X3")]
    r, p = (f"{value:.2g}".replace("-", "−") for value in stats.pearsonr(*left))
    assert hidden.test([0, 2, 1]) == f"X1 and X3 given X2: no dependence seen (r = {r}, p = {p})"
    assert hidden.test([0, 2]).startswith("X1 and X3: dependent")
    assert hidden.experiment(1) == f"Setting X2 moves X3 (r = {done.X2.corr(done.X3):.2g}), and not X1."


def test_the_author_is_warned_of_a_model_that_data_cannot_show():
    caution = task("find-graph", model=preset_diagram("cancelling-triangle")).caution()
    assert "X1 and X3 look independent, though an edge joins them" in caution
    # The chain's weakest is X1 with X2 given X3: 1/√3 · 1/√(4/3).
    assert weakest_clue(dagviz.preset("chain")) == pytest.approx(0.5)


@pytest.mark.parametrize("answer", ["0>1 1>0", "0>0", "0>9", "0-1", "0>1 1>2 2>0", None, ["0>1"], "٠>١"])
def test_what_is_no_dag_on_the_variables_is_refused(answer):
    with pytest.raises(InputError):
        task("find-graph").checked(answer)


@pytest.mark.parametrize("nodes", [[0], [0, 0], [0, 1, 1], [0, 4], [0, -1], [0, True], "01", [0, 1.0]])
def test_a_test_of_no_two_variables_is_refused(nodes):
    with pytest.raises(InputError):
        task("find-graph").test(nodes)


@pytest.mark.slow
@pytest.mark.parametrize("p", range(3, 9))
def test_equivalent_or_not(p):
    answers = set()
    for seed in range(8):
        asked = task("equivalent", seed, variables=p)
        first, second = (key(drawing.graph) for _, drawing in asked.figures)
        assert first != second and nx.is_directed_acyclic_graph(digraph(second, p))
        assert asked.is_right("yes", ()) == (independences(first, p) == independences(second, p))
        answers.add(asked.solution.answer)
    assert answers == {"yes", "no"}


@pytest.mark.parametrize("p", range(3, 6))
def test_compelled_edges(p):
    for seed in range(5):
        asked = task("compelled", seed, variables=p)
        shown = key(asked.figures[0][1].graph)
        alike = [dag for dag in all_dags(p) if len(dag) == len(shown) and class_key(dag) == class_key(shown)]
        fixed = frozenset.intersection(*alike)
        assert asked.is_right(edges_text(fixed), ()) and (p == 3 or set() < fixed < shown)
        said = asked.feedback(asked.checked(edges_text(shown - fixed)), ())
        assert [" is compelled" in line for line in said] == [edge in fixed for edge in sorted(shown)]


@pytest.mark.slow
@pytest.mark.parametrize("p", range(3, 9))
def test_open_or_blocked(p):
    answers = set()
    for seed in range(8):
        asked = task("open-path", seed, variables=p)
        path, given = (
            [int(k) - 1 for k in re.findall(r"X(\d)", part)] for part in as_text(asked.question).split("open")
        )
        graph = digraph(key(asked.figures[0][1].graph), p)
        passes = [
            bool({node, *nx.descendants(graph, node)} & set(given))
            if graph.has_edge(before, node) and graph.has_edge(after, node)
            else node not in given
            for before, node, after in zip(path, path[1:], path[2:], strict=False)
        ]
        assert passes and asked.is_right("open", ()) == all(passes)
        answers.add(asked.solution.answer)
    assert answers == {"open", "blocked"}
