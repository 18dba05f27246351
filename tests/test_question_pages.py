"""Paths, Effects, Interventions and Assumptions say only what is true of the model that they show."""

import re
from itertools import islice

import networkx as nx
import numpy as np
import pytest

import dagviz
from dagviz.graphs.members import is_member, member_count
from dagviz.graphs.separation import path_edges, shortest_paths
from dagviz.models.diagram import Diagram, preset_diagram
from dagviz.models.scenario import Scenario
from dagviz.ui import state
from dagviz.ui.assumptions import shape
from dagviz.verdicts.path_sentences import reason
from dagviz.verdicts.refutations import refuted_edges, telling_members
from tests.test_verdict_pages import words  # noqa: F401

pytestmark = pytest.mark.slow
CHAIN = dagviz.LinearSEM(np.eye(10, k=1), [1] * 10)


@pytest.fixture
def page(words):  # noqa: F811
    """What a page says of a model or a preset. A keyword such as paths_given is the setting paths.given."""

    def read(name, model, n=1000, family="linear", **settings):
        diagram = preset_diagram(model) if isinstance(model, str) else Diagram.of(model)
        scenario = Scenario(diagram, n=n, family=family)
        for key, value in settings.items():
            scenario = scenario.with_setting(key.replace("_", "."), value)
        return words(name, scenario=scenario)

    return read


def test_every_open_path_glows_and_they_are_listed_first(page, monkeypatch):
    sem, glowing, drawing = dagviz.random_sem(10, 2, seed=2), [], state.drawing
    monkeypatch.setattr(state, "drawing", lambda dag, **kw: glowing.append(kw) or drawing(dag, **kw))
    dag, said = sem.weights != 0, page("paths", sem, paths_first=0, paths_second=9)
    paths = nx.all_simple_paths(nx.Graph(dag | dag.T), 0, 9)
    opened = [path for path in paths if reason(dag, path, [], sem.names)[0]]
    assert not {*map(tuple, opened)} <= {*islice(shortest_paths(dag, 0, 9), 8)}
    assert glowing[-1]["glow"] == {edge for path in opened for edge in path_edges(dag, path)}
    assert re.findall(r"<td>(Open|Blocked)\. ", said) == (["Open"] * len(opened) + ["Blocked"] * 8)[:8]


def test_only_independence_makes_faithfulness_fail(page):
    shared = dagviz.LinearSEM([[0, 0, 1, 1], [0, 0, 1, -1], [0] * 4, [0] * 4], [1] * 4)
    assert "faithfulness fails" in page("paths", shared, paths_first=2, paths_second=3)
    said = page("paths", shared, paths_first=2, paths_second=3, data_noise="uniform")
    assert "They are still dependent" in said and "faithfulness fails" not in said
    said = page("paths", "cancelling-triangle", paths_first=0, paths_second=2, data_noise="uniform")
    assert "faithfulness fails" in said


@pytest.mark.parametrize("settings", [{"effects_source": "sample"}, {"family": "logistic"}])
def test_an_estimate_is_not_called_the_truth(page, settings):
    said = page("effects", "chain", **settings)
    assert "the truth" not in said and "estimated with the true graph" in said


@pytest.mark.parametrize("graph", ["truth", "learned"])
def test_effects_keeps_the_dags_that_the_experiments_leave(page, graph):
    asked = {"effects_cause": 1, "effects_outcome": 2, "paths_graph": graph}
    said = page("effects", "chain", interventions_targets=(0,), **asked)
    assert re.search(r"Every DAG .* your experiment on X1 puts the effect of X2 on X3 at (1|0\.9)", said)


@pytest.mark.parametrize("seed", range(10))
def test_the_members_drawn_show_both_outcomes_of_an_experiment(seed):
    truth = (dagviz.random_sem(10, 1, seed=seed) if seed else CHAIN).weights != 0
    pdag = dagviz.cpdag(truth)
    for target in range(10):
        essential = dagviz.cpdag(truth, [[target]])
        drawn, size, left = telling_members(truth, pdag, essential, 4), *map(member_count, (pdag, essential))
        refuted = [bool(refuted_edges(dag, truth, [target])) for dag in drawn]
        assert (drawn[0] == truth).all() and all(is_member(dag, truth, pdag) for dag in drawn)
        assert len({dag.tobytes() for dag in drawn}) == min(size, 4)
        assert any(refuted) == (left < size) and refuted.count(False) >= min(left, 2)
        if size <= 4:
            assert np.array_equal(drawn, list(islice(dagviz.markov_class(truth), 4)))


def test_a_refuted_member_is_drawn_at_ten_nodes(page):
    assert "✗ Refuted" in page("interventions", CHAIN, interventions_targets=(8,))


@pytest.mark.parametrize("settings", [{"data_noise": "uniform"}, {"family": "neural"}])
def test_observation_leaves_the_whole_class_only_of_a_gaussian_model(page, settings):
    said = page("interventions", "chain", **settings)
    assert "observation leaves" not in said and "independences alone leave 3 DAGs" in said


def test_an_experiment_is_not_said_to_move_what_cancelling_paths_hold_still(page):
    said = page("interventions", "cancelling-triangle", interventions_targets=(0,))
    assert "X1 moves X3" not in said and "setting X1 does not move X3" in said


@pytest.mark.parametrize(("family", "why"), [("logistic", "only 0 or 1"), ("neural", "effects are curved")])
def test_a_truth_that_is_not_linear_is_told_why_it_fails(page, family, why):
    said = page("assumptions", "diamond", 5000, family)
    assert "speak against this DAG" in said and f"{why}. Even the true graph can therefore fail." in said


@pytest.mark.parametrize(
    ("n", "helps"), [(1000, (True, True)), (5000, (True, False)), (20_000, (False, False))]
)
def test_more_rows_are_advised_only_if_they_would_be_read(page, monkeypatch, n, helps):
    monkeypatch.setattr(shape, "direct_lingam", lambda *_: np.zeros((2, 2), bool))
    weak = dagviz.LinearSEM([[0, 0.001], [0, 0]], [1, 1])
    said = page("assumptions", weak, n, data_noise="uniform", assumptions_member=2, assumptions_lingam=True)
    assert ("as many as 20,000" in said, "as many as 5,000" in said) == helps
    assert said.count("a larger sample will not help") == helps.count(False)
