"""RICF, and the model check of graphs with hidden causes."""

from dataclasses import replace

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import stats

import dagviz
from dagviz import Covariance, Graph, InputError, LinearSEM, check_fit
from dagviz.graphs.graph import graph_of
from dagviz.models.noise import NOISES
from dagviz.scores.ricf import fit_ancestral
from tests.ancestral import HEAD, TAIL, mag_by_definition, random_hidden_dag
from tests.shared import ROOT

SAMPLES = ROOT / "tests/samples"


def hidden_model(seed, observed, hidden, density):
    """A model, and its diagram, in which the last nodes are latent."""
    rng = np.random.default_rng(seed)
    dag = random_hidden_dag(rng, observed, hidden, density)
    sem = LinearSEM(dag * rng.uniform(0.5, 1.5, dag.shape) * rng.choice([-1, 1], dag.shape), [1] * len(dag))
    return sem, diagram_of(sem, observed)


def diagram_of(sem, observed):
    roles = tuple((node, "latent") for node in range(observed, len(sem.names)))
    return replace(graph_of(sem.weights != 0, sem.names), roles=roles)


def proven_confounding():
    """a → b ↔ c ← d, by the hidden u."""
    weights = np.zeros((5, 5))
    weights[0, 1] = weights[3, 2] = weights[4, 1] = weights[4, 2] = 1
    sem = LinearSEM(weights, [1] * 5, list("abcdu"))
    return sem, diagram_of(sem, 4)


def observed_rows(sem, observed, n, seed=0, noise="gaussian"):
    return pd.DataFrame(sem.sample(n, seed, noise)[:, :observed], columns=sem.names[:observed])


@pytest.mark.parametrize("case", list(pd.read_csv(SAMPLES / "ricf/ggm.csv").itertuples()), ids=lambda c: c[0])
def test_the_fit_and_the_check_agree_with_ggm(case):
    cells = np.array([each.split() for each in (case.arrows, case.spouses, case.correlation, case.fitted)])
    arrows, spouses, correlation, wanted = cells.astype(float).reshape(4, -1, round(cells.shape[1] ** 0.5))
    marks = (HEAD * (arrows + spouses) + TAIL * arrows.T).astype(int)
    found = fit_ancestral(correlation, marks)
    total = np.linalg.inv(np.eye(len(marks)) - found.weights)
    assert found.converged and total.T @ found.errors @ total == pytest.approx(wanted, abs=1e-5)
    assert case.n * (2 * found.loss - np.linalg.slogdet(correlation)[1]) == pytest.approx(case.deviance, 1e-6)
    # ggm also fits graphs that are not maximal, whose further constraints are no independences.
    if np.array_equal(dagviz.mag(graph := Graph(None, marks)).marks, marks):
        check = check_fit(graph, Covariance(correlation, case.n))
        assert check.df == case.df and check.chi2 == pytest.approx(case.deviance, 1e-6)


def test_each_pair_that_can_be_separated_gets_one_true_independence():
    for seed in range(25):
        sem, diagram = hidden_model(seed, 6, 3, 0.25)
        check = check_fit(diagram, Covariance(sem.covariance()[:6, :6], 1000))
        apart = np.triu(mag_by_definition(sem.weights != 0, 6) == 0, 1).sum()
        pairs = {frozenset(row[1:3]) for row in check.independences.itertuples()}
        assert check.df == apart == len(pairs) == len(check.independences) and check.chi2 < 1e-6
        for row in check.independences.itertuples():
            assert nx.is_d_separator(sem.to_networkx(), row.first, row.second, set(row.given))


def test_a_weight_is_given_only_where_the_regression_finds_the_true_one():
    given = withheld = 0
    for seed in range(40):
        sem, diagram = hidden_model(seed, 6, 3, 0.3)
        # What reaches one observed variable from another, directly or through hidden ones alone.
        through = np.linalg.inv(np.eye(3) - sem.weights[6:, 6:])
        true = sem.weights[:6, :6] + sem.weights[:6, 6:] @ through @ sem.weights[6:, :6]
        check = check_fit(diagram, Covariance(sem.covariance()[:6, :6], 1000))
        known = ~np.isnan(check.weights)
        assert check.weights[known] == pytest.approx(true[known], abs=1e-8)
        assert len(check.coefficients) == np.count_nonzero(check.weights[known])
        given, withheld = given + len(check.coefficients), withheld + (~known).sum()
    assert given > 80 and withheld > 20


def test_a_diagram_its_mag_and_its_pag_get_one_test_in_any_order_of_the_columns():
    sem, diagram = proven_confounding()
    rows = observed_rows(sem, 4, 300)
    own = check_fit(diagram, rows)
    assert own.df == 3 and own.p_value > 0.05 and len(own.coefficients) == 2
    for graph in (dagviz.mag(diagram), dagviz.pag(diagram)):
        check = check_fit(graph, rows[list("dbac")] * [1, 100, 0.01, -3])
        assert check.p_value == pytest.approx(own.p_value, abs=1e-6)
        assert check.coefficients.empty and "No weights are given" in " ".join(check.notes)
    assert "<svg" in own._repr_html_()


def test_a_missing_arrow_is_found():
    sem, diagram = proven_confounding()
    weights = sem.weights.copy()
    weights[0, 3] = 0.5
    check = check_fit(diagram, observed_rows(LinearSEM(weights, [1] * 5, sem.names), 4, 300))
    assert check.p_value < 1e-6 and set(check.independences.iloc[0][:2]) == {"a", "d"}


def test_the_front_door_has_nothing_to_refute():
    rows = pd.read_csv(SAMPLES / "questions/frontdoor.csv")
    check = check_fit(dagviz.read_graph(SAMPLES / "questions/frontdoor.dagitty"), rows)
    assert (check.df, check.p_value) == (0, 1) and "cannot refute" in check.verdict
    design = np.column_stack([rows.practice, rows.tutoring, np.ones(len(rows))])
    assert check.coefficients.set_index("target").estimate["grade"] == pytest.approx(
        np.linalg.lstsq(design, rows.grade, rcond=None)[0][0]
    )


def test_adjustment_is_kept_and_experiments_are_refused():
    sem, diagram = proven_confounding()
    rows, site = observed_rows(sem, 4, 400), np.arange(400) % 2
    shifted = rows.add(3 * site, axis=0).assign(site=site)
    assert (
        check_fit(diagram, shifted).p_value
        < 1e-6
        < 0.01
        < check_fit(diagram, shifted, adjust_for="site").p_value
    )
    with pytest.raises(InputError, match="hidden causes cannot be tested on rows from experiments"):
        check_fit(diagram, rows, conditions=site, targets={1: ["a"]})


@pytest.mark.slow
@pytest.mark.parametrize(
    "observed, n, noise, blank",
    [(6, 15, "gaussian", 0), (15, 30, "gaussian", 0), (6, 150, "gaussian", 0.15)]
    + [(8, 100, noise, 0) for noise in NOISES if noise != "gaussian"],
)
def test_true_diagrams_are_refuted_at_the_stated_level(observed, n, noise, blank):
    chances, failures = [], 0
    for seed in range(250):
        sem, diagram = hidden_model(seed, observed, observed // 2, 1 / observed)
        rows = observed_rows(sem, observed, n, seed, noise)
        rows = rows.mask(np.random.default_rng([seed, 1]).random(rows.shape) < blank)
        check = check_fit(diagram, rows, missing="em" if blank else None)
        if check.df and check.mixed_graph:
            chances.append(check.p_value)
            failures += check.independences["rejected"].any()
    fewest, most = stats.binom.interval(0.995, len(chances), 0.05)
    assert len(chances) > 180 and np.less(chances, 0.05).sum() <= most and failures <= most
    # With blanks the test errs on the safe side.
    assert blank or (np.less(chances, 0.05).sum() >= fewest and 0.44 < np.mean(chances) < 0.56)
