"""`compare`, against gadjid and scikit-learn."""

import gadjid
import networkx as nx
import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import precision_recall_fscore_support

from dagviz import InputError, compare, cpdag, fit, markov_class, preset, random_sem


def pattern_by_listing(dag):
    return np.any(list(markov_class(dag)), axis=0)


def for_gadjid(pattern):
    return ((pattern & ~pattern.T) + 2 * np.triu(pattern & pattern.T)).astype(np.int8)


@pytest.mark.parametrize("seed", range(20))
def test_the_figures_equal_those_of_peers(seed):
    truth = random_sem(7, 1.5, seed=seed).weights
    estimate = (
        truth * (np.random.default_rng(seed).random((7, 7)) < 0.7)
        if seed % 2
        else random_sem(7, 1, seed=99).weights
    )
    found, true = pattern_by_listing(estimate), pattern_by_listing(truth)
    adjacencies, arrows = (
        precision_recall_fscore_support(
            part(true).ravel(), part(found).ravel(), average="binary", zero_division=1
        )[:3]
        for part in (lambda g: g | g.T, lambda g: g & ~g.T)
    )
    for report in (compare(estimate, truth), compare(found, truth), compare(estimate, true)):
        assert report.shd == gadjid.shd(for_gadjid(true), for_gadjid(found))[1]
        assert (report.precision, report.recall, report.f1) == pytest.approx(adjacencies)
        assert (report.arrow_precision, report.arrow_recall, report.arrow_f1) == pytest.approx(arrows)


def test_equivalent_graphs_agree_however_much_is_oriented():
    for estimate in ([[0, 0, 0], [1, 0, 0], [0, 1, 0]], [[0, 1, 0], [1, 0, 1], [0, 0, 0]]):
        report = compare(estimate, [[0, 1, 0], [0, 0, 1], [0, 0, 0]])
        assert (report.shd, report.f1, report.arrow_f1, report.notes) == (0, 1, 1, ())
    empty = compare(np.zeros((3, 3)), preset("collider"))
    assert (empty.shd, empty.precision, empty.recall, empty.f1) == (2, 1, 0, 0)


def test_labels_are_matched_by_name():
    sem = preset("diamond")
    frame = pd.DataFrame(sem.weights, sem.names, sem.names).iloc[::-1, [3, 0, 2, 1]]
    result = fit(pd.DataFrame(sem.sample(1000), columns=sem.names).iloc[:, ::-1], "r2sort")
    assert compare(frame, sem).shd == compare(sem, nx.DiGraph(frame)).shd == 0
    assert np.array_equal(compare(result, sem).estimate, cpdag(result.weights[::-1, ::-1]))


def test_a_pattern_that_fits_no_dag_is_compared_as_given():
    report = compare(nx.cycle_graph(4), nx.path_graph(4))
    assert (report.shd, report.precision, report.recall) == (1, 0.75, 1)
    assert report.to_frame().set_index("of").loc["adjacencies", "precision"] == 0.75
    assert "no Markov class" in report._repr_html_()


@pytest.mark.parametrize(
    ("estimate", "complaint"),
    [
        (np.roll(np.eye(3), 1, axis=1), "The estimate is neither a DAG nor a CPDAG.*cycle"),
        (np.eye(3), "cycle X. → X."),
        (np.zeros((2, 2)), "estimate has 2 variables, and 3 are needed"),
        (np.full((3, 3), np.nan), "The estimate"),
        (nx.DiGraph([("X1", "X2"), ("X2", "z")]), "lacks 'X3' and also has 'z'"),
    ],
)
def test_refusals_name_the_graph(estimate, complaint):
    with pytest.raises(InputError, match=complaint):
        compare(estimate, preset("chain"))
