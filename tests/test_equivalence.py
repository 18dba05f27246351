import subprocess
import sys
from collections import Counter
from itertools import islice, permutations
from math import factorial

import numpy as np
import pytest
from scipy.linalg import block_diag
from scipy.stats import norm

from dagviz import EquivalenceClass, InputError, LinearSEM, markov_class, preset, random_sem
from dagviz.equivalence.catalogue import catalogue, sample_catalogue
from dagviz.equivalence.minimality import compare
from dagviz.graphs.dag import from_parents, topological_order
from dagviz.graphs.random import random_dag
from dagviz.models.table import as_covariance
from tests.brute_force import class_key, exact_covariance, exact_members, key
from tests.shared import ROOT


def keys(models):
    """A Counter, so that a repeat shows."""
    return Counter(key(model.weights) for model in models)


def cancelling_sem(seed):
    """Weights of ±1 and small whole variances often cancel exactly."""
    rng = np.random.default_rng(seed)
    p = 3 + seed % 4
    dag = random_dag(p, rng.uniform(0.8, 2), "ER", rng)
    return LinearSEM(dag * rng.choice([-1, 1], dag.shape), rng.choice([1, 1, 2], p))


def check_against(eq, members, counts, truth):
    """Everything that the class reports, against what visiting every order found."""
    fewest = min(map(len, members))
    minimal = {edges for edges in members if len(edges) == fewest}
    assert keys(eq.members()) == Counter(set(members))
    assert keys(eq.minimal()) == Counter(minimal)
    assert eq.min_edges == fewest
    assert eq.orders_by_edge_count == Counter(len(edges) for edges in counts.elements())
    assert eq.tau == pytest.approx(min(abs(members[g][0][edge]) for g in members for edge in g))
    assert Counter(class_key(key(dag)) for dag in eq.minimal_classes) == Counter(set(map(class_key, minimal)))
    assert {key(dag) for dag in eq.minimal_classes} <= minimal

    listed = catalogue(eq)
    graphs = [key(from_parents(parents)) for parents in listed.parents]
    weights, noise = (np.array([members[graph][part] for graph in graphs]) for part in (0, 1))
    assert dict(zip(graphs, listed.order_counts, strict=True)) == counts
    assert listed.edge_counts.tolist() == [len(graph) for graph in graphs] == sorted(map(len, members))
    np.testing.assert_allclose(listed.weights(), weights, rtol=1e-7)
    np.testing.assert_allclose(listed.l1_norms, np.abs(weights).sum(axis=(1, 2)))
    np.testing.assert_allclose(listed.total_noise, noise.sum(axis=1))
    for sem in [*eq.minimal(), listed.sem(len(listed) // 2)]:
        np.testing.assert_allclose(sem.weights, members[key(sem.weights)][0], rtol=1e-7)
        np.testing.assert_allclose(sem.noise_variances, members[key(sem.weights)][1])

    mec, found = {key(dag) for dag in markov_class(truth)}, compare(eq, truth, most=1000)
    groups = minimal & mec, minimal - mec, mec - minimal
    assert (found.n_both, found.n_minimal_only, found.n_mec_only) == tuple(map(len, groups))
    assert (set(keys(found.both)), set(keys(found.minimal_only)), set(map(key, found.mec_only))) == groups
    assert found.counts_exact
    return minimal, mec


@pytest.mark.slow
def test_agrees_with_exact_fractions_over_all_orders():
    unfaithful = 0
    for sem in [*map(cancelling_sem, range(32)), *(random_sem(6, k, seed=1) for k in (0.5, 1, 2))]:
        reference = exact_members(exact_covariance(sem.weights, sem.noise_variances))
        minimal, mec = check_against(EquivalenceClass(sem.covariance()), *reference, sem.weights)
        unfaithful += minimal != mec
    assert unfaithful >= 5


@pytest.mark.parametrize("rule", [{"alpha": 0.01}, {"alpha": 0.3}, {"threshold": 0.25}], ids=str)
@pytest.mark.slow
def test_tests_and_thresholds_agree_with_regressions_on_the_rows(rule):
    n, p, broken_classes = 60, 5, 0
    for seed in range(4):
        sem = random_sem(p, 1.4, seed=seed)
        rows = sem.sample(n)
        rows -= rows.mean(axis=0)
        members, counts = {}, Counter()
        for order in permutations(range(p)):
            weights = np.zeros((p, p))
            for place, j in enumerate(order):
                precision = np.linalg.inv(rows[:, order[: place + 1]].T @ rows[:, order[: place + 1]])
                partial = np.abs(precision[-1] / np.sqrt(np.diag(precision) * precision[-1, -1]))[:-1]
                p_values = 2 * norm.sf(np.arctanh(partial) * np.sqrt(n - (place - 1) - 3))
                kept = p_values < rule["alpha"] if "alpha" in rule else partial >= rule["threshold"]
                parents = np.array(order[:place], dtype=int)[kept]
                weights[parents, j] = np.linalg.lstsq(rows[:, parents], rows[:, j])[0]
            members[key(weights)] = weights, (rows - rows @ weights).var(axis=0)
            counts[key(weights)] += 1
        eq = EquivalenceClass(as_covariance(rows), **rule)
        minimal, _ = check_against(eq, members, counts, sem.weights)
        broken_classes += any(key(g) not in minimal for dag in eq.minimal_classes for g in markov_class(dag))
    assert broken_classes


def test_a_survivor_whose_weight_then_vanishes_is_no_edge():
    # Given their four children, the independent X1 and X2 depend strongly on each other, but X1 on no child.
    weights = np.zeros((6, 6))
    weights[:2, 2:] = [[1], [5]]
    eq = EquivalenceClass(LinearSEM(weights, np.ones(6)).covariance(), threshold=0.6)
    assert not eq.member([1, 2, 3, 4, 5, 0]).weights[:, 0].any()
    assert set(keys(eq.members())) == set(map(key, catalogue(eq).weights()))
    assert eq.tau > 1e-3


def test_every_member_of_a_sample_is_complete():
    eq = EquivalenceClass(np.cov(preset("diamond").sample(100).T))
    assert eq.orders_by_edge_count == {6: 24}


def test_units_change_nothing_but_the_weights():
    sem, factors = random_sem(7, 1.5, seed=2), 10.0 ** np.array([-6, 6, 0, 3, -3, 6, -5])
    eq, scaled = (EquivalenceClass(sem.covariance() * np.outer(f, f)) for f in (np.ones(7), factors))
    assert scaled.orders_by_edge_count == eq.orders_by_edge_count
    assert keys(scaled.minimal()) == keys(eq.minimal()) and scaled.warning is None
    expected = eq.member(range(7)).weights * factors / factors[:, None]
    np.testing.assert_allclose(scaled.member(range(7)).weights, expected)


@pytest.mark.parametrize("p", [12, 20])
@pytest.mark.slow
def test_a_complete_graph_is_listed_lazily(p):
    eq = EquivalenceClass(np.eye(p) + 1)
    for models in (eq.members(), eq.minimal()):
        assert [len(edges) for edges in keys(islice(models, 5))] == [p * (p - 1) // 2] * 5
    found = compare(eq, np.triu(np.ones((p, p)), 1), most=3)
    assert (found.n_both, len(found.both)) == (factorial(p), 3)


def test_the_few_members_of_a_large_sparse_graph_are_exhausted():
    eq = EquivalenceClass(block_diag(np.eye(6), preset("collider").covariance(), np.eye(7), [[2, 1], [1, 2]]))
    assert (len(list(eq.members())), len(list(eq.minimal()))) == (5 * 2, 2)
    assert eq.orders_by_edge_count == {3: factorial(18) // 3, 4: factorial(18) * 2 // 3}


@pytest.mark.parametrize("p", [1, 4])
def test_without_edges(p):
    eq = EquivalenceClass(np.eye(p))
    assert (eq.tau, eq.min_edges, eq.orders_by_edge_count) == (np.inf, 0, {0: factorial(p)})
    assert len(list(eq.members())) == len(catalogue(eq)) == compare(eq, np.zeros((p, p))).n_both == 1


def test_a_faithful_models_minimal_members_are_its_markov_class():
    sem = random_sem(14, 2, seed=0)
    assert keys(EquivalenceClass(sem.covariance()).minimal()) == Counter(map(key, markov_class(sem.weights)))


def test_a_cut_list_of_classes_says_so():
    # Alike variables: the first four of an order are joined, and the later links are too weak.
    eq = EquivalenceClass(np.eye(10) + 1, threshold=0.24)
    assert len({class_key(key(dag)) for dag in eq.minimal_classes}) == 200
    assert not eq.minimal_classes_complete
    found = compare(eq, np.zeros((10, 10)))
    assert not found.counts_exact and "only 200" in found.verdict


@pytest.mark.parametrize("p", [3, 30])
def test_ill_conditioning_is_reported(p):
    assert "ill-conditioned" in EquivalenceClass(1 + 1e-10 * np.eye(p)).warning
    assert EquivalenceClass(1 + 1e-3 * np.eye(p)).warning is None


def test_a_member_of_a_large_model_by_names():
    sem = random_sem(70, 1, seed=1)
    eq = EquivalenceClass(sem.covariance())
    found = eq.member([sem.names[i] for i in topological_order(sem.weights)])
    np.testing.assert_allclose(found.weights, sem.weights, rtol=1e-7)
    np.testing.assert_allclose(eq.member(range(70)).precision(), sem.precision(), atol=1e-5)
    sample = sample_catalogue(eq, 15)
    assert np.array_equal(from_parents(sample.parents[3]), sample.sem(3).weights != 0)
    np.testing.assert_allclose(sample.weights()[3], sample.sem(3).weights)


def test_sampled_orders_estimate_the_full_catalogue():
    eq = EquivalenceClass(preset("diamond").covariance())
    full, sample = catalogue(eq), sample_catalogue(eq, 6000, seed=1)
    assert (full.sampled, full.total_orders, sample.sampled, sample.order_counts.sum()) == (
        False,
        24,
        True,
        6000,
    )
    rows = [sample.parents.tolist().index(parents) for parents in full.parents.tolist()]
    np.testing.assert_allclose(sample.order_counts[rows] / 6000, full.order_counts / 24, atol=0.015)
    for measure in ("edge_counts", "l1_norms", "total_noise"):
        np.testing.assert_allclose(getattr(sample, measure)[rows], getattr(full, measure))
    assert np.array_equal(sample.orders, sample_catalogue(eq, 6000, seed=1).orders)


def test_members_and_catalogues_load_only_numpy():
    script = """
import sys, dagviz
from dagviz.equivalence.catalogue import catalogue, sample_catalogue
eq = dagviz.EquivalenceClass(dagviz.preset("fork").covariance(), n=50, alpha=0.05)
eq.member([2, 1, 0]), eq.warning, catalogue(eq).weights(), sample_catalogue(eq, 5)
print(sorted({"numba", "networkx", "scipy", "pandas"} & set(sys.modules)))
"""
    assert subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True).strip() == "[]"


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: EquivalenceClass(np.eye(2), alpha=0.05), "needs the sample size"),
        (lambda: EquivalenceClass(np.eye(2), n=9, alpha=1), "between 0 and 1"),
        (lambda: EquivalenceClass(np.eye(2), n=9, alpha=0.1, threshold=0.1), "not both"),
        (lambda: EquivalenceClass(np.eye(2), threshold=-1), "threshold"),
        (lambda: EquivalenceClass(np.eye(2)).member([0, 0]), "'X1' twice"),
        (lambda: EquivalenceClass(np.eye(2)).member([0]), "leaves out 'X2'"),
        (lambda: EquivalenceClass(np.eye(2)).member([0, 2]), "between 0 and 1"),
        (lambda: EquivalenceClass(np.eye(2)).member(["X1", "Y"]), "'Y'"),
        (lambda: EquivalenceClass(np.eye(2)).member(3), "list of indices or names"),
        (lambda: EquivalenceClass(np.eye(19)).orders_by_edge_count, "at most 18"),
        (lambda: EquivalenceClass(np.eye(21)).members(), "at most 20"),
        (lambda: EquivalenceClass(np.eye(21)).tau, "at most 20"),
        (lambda: catalogue(EquivalenceClass(np.eye(10))), "at most 9"),
        (lambda: compare(EquivalenceClass(np.eye(2)), np.zeros((3, 3))), "3 nodes"),
    ],
)
def test_bad_input_is_refused(call, cause):
    with pytest.raises(InputError, match=cause):
        call()
