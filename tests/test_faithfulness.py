from fractions import Fraction
from itertools import combinations

import networkx as nx
import numpy as np
import pytest

from dagviz import LinearSEM, random_sem
from dagviz.equivalence.cancellation import cancellations, telling_edge, weight_steps, with_weight
from dagviz.equivalence.faithfulness import check_faithfulness
from dagviz.graphs.dag import edges
from dagviz.models.presets import PRESETS, preset
from tests.brute_force import class_key, exact_covariance, exact_members, exact_regression
from tests.shared import worked_example


def small_integer_model(seed, p):
    """Weights of ±1 and ±2 cancel often."""
    rng = np.random.default_rng(seed)
    weights = np.triu(rng.choice([0, 0, 0, 1, -1, 1, -1, 2, -2], (p, p)), 1)
    order = rng.permutation(p)
    return LinearSEM(weights[np.ix_(order, order)], rng.choice([1, 2], p))


def all_statements(p):
    for i, j in combinations(range(p), 2):
        for size in range(p - 1):
            yield from ((i, j, given) for given in combinations(sorted(set(range(p)) - {i, j}), size))


def exact_squared_correlation(covariance, i, j, given):
    with_i, without = (exact_regression(covariance, j, before)[1] for before in ([*given, i], given))
    return 1 - with_i / without


@pytest.mark.parametrize("name", PRESETS)
def test_worked_examples_have_their_unfaithful_independences(name):
    sem = preset(name)
    mismatches = [f.statement for f in check_faithfulness(sem).findings if f.mismatch]
    named = [[sem.names[i], sem.names[j], [sem.names[k] for k in given]] for i, j, given in mismatches]
    assert named == worked_example(name)["unfaithful_independences"]


@pytest.mark.slow
def test_findings_agree_with_networkx_and_exact_fractions():
    unfaithful = 0
    for seed in range(24):
        sem = small_integer_model(seed, p := 3 + seed % 4)
        graph, covariance = nx.DiGraph(sem.weights), exact_covariance(sem.weights, sem.noise_variances)
        report = check_faithfulness(sem, most=1000)
        assert sorted(f.statement for f in report.findings) == sorted(all_statements(p))
        for (i, j, given), separated, correlation, _ in report.findings:
            exact = exact_squared_correlation(covariance, i, j, given)
            assert separated == nx.is_d_separator(graph, i, j, set(given))
            assert (correlation == 0) == (exact == 0)
            assert correlation**2 == pytest.approx(float(exact))
        assert [k for k, f in enumerate(report.findings) if f.mismatch] == list(range(report.n_unfaithful))
        misses = [abs(f.correlation) for f in report.findings if not f.separated]
        assert misses == sorted(misses)
        unfaithful += bool(report.n_unfaithful)
    assert unfaithful >= 5


@pytest.mark.slow
def test_cancellations_are_exact_and_none_is_missed():
    confirmed = 0
    for seed in range(8):
        sem = small_integer_model(seed, 4)
        for edge in edges(sem.weights):
            found = cancellations(sem, edge, most=100)
            for weight, statement in found:
                covariance = exact_covariance(with_weight(sem, edge, weight).weights, sem.noise_variances)
                assert exact_squared_correlation(covariance, *statement) < 1e-22
            generic = check_faithfulness(with_weight(sem, edge, np.pi)).n_unfaithful
            for weight in (-2, -1, -0.5, 0.5, 1, 2):
                cancels = check_faithfulness(with_weight(sem, edge, weight)).n_unfaithful > generic
                assert cancels == (weight in [c.weight for c in found])
                confirmed += cancels
    assert confirmed >= 10


def test_the_diamond_parts_from_its_class_on_the_suggested_edge():
    sem = preset("diamond")
    assert telling_edge(sem) == (0, 1)
    # Cov(X3, X4) = 1.2 (1.64 + 0.8 w) and Cov(X1, X4) = 1.2 (0.8 + w).
    assert cancellations(sem, (0, 1))[:2] == [(-2.05, (2, 3, ())), (-0.8, (0, 3, ()))]
    weights = np.array([[Fraction(str(w)) for w in row] for row in sem.weights.tolist()])
    weights[0, 1] = Fraction("-2.05")
    members, _ = exact_members(exact_covariance(weights, sem.noise_variances))
    assert len({class_key(graph) for graph in members if len(graph) == 4}) == 2


def test_a_tree_cannot_cancel():
    assert cancellations(preset("chain"), (0, 1)) == cancellations(preset("collider"), (0, 2)) == []


def test_findings_do_not_depend_on_units():
    sem, units = preset("unfaithful-one-class"), np.array([1e-5, 1, 1e4, 30])
    scaled = LinearSEM(sem.weights * units / units[:, None], sem.noise_variances * units**2)
    assert check_faithfulness(scaled).n_unfaithful == 1
    expected = [c.weight * units[3] / units[0] for c in cancellations(sem, (0, 3))]
    assert [c.weight for c in cancellations(scaled, (0, 3))] == pytest.approx(expected)


def test_large_models_limit_the_conditioning_sets():
    assert check_faithfulness(random_sem(11, 1)).set_limit is None
    report = check_faithfulness(random_sem(40, 1))
    assert (report.set_limit, report.n_statements, len(report.findings)) == (1, 780 * 39, 200)


@pytest.mark.parametrize("own", [1e-6, -0.8, 1e6])
def test_slider_steps_hold_the_exact_values(own):
    steps = weight_steps(own, [-own / 3])
    assert {own, -own / 3} < set(steps) and 0 not in steps and 15 < len(steps) < 45


def test_faint_edges_are_not_passed_off_as_cancellation():
    assert "a very weak edge" in check_faithfulness(LinearSEM(np.eye(3, k=1) * 1e-6, np.ones(3))).warning
    assert check_faithfulness(preset("cancelling-triangle")).warning is None
