"""The posterior against every DAG weighed one by one."""

from collections import defaultdict
from functools import cache
from itertools import combinations, product

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import dagviz
from dagviz.graphs.meek import with_knowledge
from dagviz.inference.posterior.draws import classify, packed
from dagviz.inference.posterior.weighing import weigh
from dagviz.models.conditions import experiment_rows
from dagviz.models.preparation import arranged
from dagviz.models.table import as_covariance
from dagviz.solvers.monitor import UNWATCHED

KNOWLEDGE = dagviz.Knowledge(required=[("X1", "X3")], forbidden=[("X4", "X2"), ("X2", "X1"), ("X1", "X2")])


@cache
def every_dag(p):
    pairs = np.array(list(combinations(range(p), 2)))
    ways = np.array(list(product(range(3), repeat=len(pairs))))
    graphs = np.zeros((len(ways), p, p), dtype=int)
    graphs[:, pairs[:, 0], pairs[:, 1]], graphs[:, pairs[:, 1], pairs[:, 0]] = ways == 1, ways == 2
    return graphs[~np.linalg.matrix_power(graphs, p).any(axis=(1, 2))].astype(bool)


def weak_model(p, seed, k=1):
    sem, rng = dagviz.random_sem(p, k, seed=seed), np.random.default_rng(seed)
    return dagviz.LinearSEM(np.sign(sem.weights) * rng.uniform(0.1, 0.8, (p, p)), np.ones(p))


def one_by_one(rows, set_in_row, knowledge):
    """Each class's DAGs and probability, from plain regressions. A class is known by what defines it."""
    n, p = rows.shape

    @cache
    def log_weight(j, parents):
        own = rows[set_in_row != j]
        design = np.column_stack([np.ones(len(own)), own[:, list(parents)]])
        residuals = own[:, j] - design @ np.linalg.lstsq(design, own[:, j])[0]
        return -len(own) / 2 * np.log(residuals.var()) - len(parents) * np.log(n) / 2

    classes, targets = defaultdict(list), sorted(set(set_in_row) - {-1})
    rules = (knowledge or dagviz.Knowledge()).constraints([f"X{j + 1}" for j in range(p)])
    for dag in filter(rules.admit, every_dag(p)):
        parents, joined = [tuple(np.flatnonzero(column)) for column in dag.T], dag | dag.T
        colliders = [(a, j, b) for j in range(p) for a, b in combinations(parents[j], 2) if not joined[a, b]]
        key = joined.tobytes(), tuple(colliders), tuple(parents[j] for j in targets)
        classes[key].append((dag, sum(map(log_weight, range(p), parents))))
    top = max(members[0][1] for members in classes.values())
    weights = np.array([sum(np.exp(weight - top) for _, weight in members) for members in classes.values()])
    patterns = np.array([np.any([dag for dag, _ in members], axis=0) for members in classes.values()])
    return patterns, [len(members) for members in classes.values()], weights / weights.sum()


@pytest.mark.parametrize("exact", [True, False], ids=["exact", "chains"])
@pytest.mark.parametrize(
    ("p", "knowledge", "experiment"),
    [
        (4, None, False),
        (4, KNOWLEDGE, False),
        (4, None, True),
        pytest.param(5, None, False, marks=pytest.mark.slow),
        (5, KNOWLEDGE, True),
    ],
)
def test_it_agrees_with_every_dag_weighed_one_by_one(p, knowledge, experiment, exact):
    sem = weak_model(p, seed=p + experiment)
    rows, set_in_row, options = sem.sample(80, 1), np.full(80, -1), {}
    if experiment:
        rows = np.vstack([rows, experiment_rows(sem, 1, 40, 1, "gaussian")])
        set_in_row = np.repeat([-1, 1], [80, 40])
        options = {"conditions": set_in_row, "targets": {1: ["X2"]}}
    data = as_covariance(arranged(rows, **options))
    found = weigh(data, 0, None, 20_000 if exact else 8000, knowledge, UNWATCHED, exact=exact)
    patterns, sizes, probabilities = one_by_one(rows, set_in_row, knowledge)
    turned, error = patterns.transpose(0, 2, 1), 0.015 if exact else 0.03
    for ours, marks in [
        (found.adjacent, patterns | turned),
        (found.directed, patterns & ~turned),
        (found.undirected, patterns & turned),
    ]:
        assert ours == pytest.approx(np.tensordot(probabilities, marks, 1), abs=error)
    best = np.sort(probabilities)[::-1][: len(found.classes)]
    assert [each.probability for each in found.classes] == pytest.approx(best, abs=1e-9 if exact else error)
    for graph, size, probability in found.classes:
        (place,) = np.flatnonzero((patterns == graph.pattern).all(axis=(1, 2)))
        assert size == sizes[place] and probability == pytest.approx(probabilities[place], abs=error)
    assert found.exact == exact and found.mixed and (found.without_knowledge is None) == (knowledge is None)


def test_the_likeliest_classes_are_found_when_the_draws_repeat_none():
    rows = weak_model(4, 2).sample(12, 0)
    best = np.sort(one_by_one(rows, np.full(12, -1), None)[2])[::-1][:10]
    assert [each.probability for each in dagviz.posterior(rows, draws=100).classes] == pytest.approx(best)


@pytest.mark.parametrize("seed", range(4))
def test_each_draw_gets_the_class_that_the_library_gives_it(seed):
    rng, p = np.random.default_rng(seed), 11
    dags = [dagviz.random_sem(p, 1 + k % 3, seed=100 * seed + k).weights != 0 for k in range(40)]
    for dag in dags:
        shown = dag & (rng.random((p, p)) < 0.1 * seed)
        knowledge = dagviz.Knowledge(required=[(f"X{i + 1}", f"X{j + 1}") for i, j in np.argwhere(shown)])
        expected = with_knowledge(dagviz.cpdag(dag), knowledge.constraints([f"X{j + 1}" for j in range(p)]))
        parents = packed(dag.T[None])
        classify(parents, shown, patterns := parents.copy())
        assert np.array_equal(patterns, packed(expected.T[None]))


def test_with_no_doubt_of_the_graph_an_effect_has_the_interval_of_its_regression():
    sem = dagviz.preset("chain")
    rows = sem.sample(30, 2) * [1, 10, 100]
    known = dagviz.Knowledge(required=[("X1", "X2"), ("X2", "X3")], forbidden=[("X1", "X3")])
    found = dagviz.posterior(rows, knowledge=known, draws=100_000)
    line = stats.linregress(rows[:, 1], rows[:, 2])
    ends = line.slope + line.stderr * stats.t.ppf([0.025, 0.975], 28)
    direct, backwards = found.effect("X2", "X3"), found.effect("X3", "X1")
    assert [direct.low, direct.high] == pytest.approx(ends, abs=0.05 * line.stderr) and direct.zero == 0
    first = stats.linregress(rows[:, 0], rows[:, 1]).slope
    assert found.effect("X1", "X3").values.mean() == pytest.approx(first * line.slope, rel=0.01)
    assert (backwards.low, backwards.high, backwards.zero) == (0, 0, 1)
    assert backwards.verdict.startswith("Your background knowledge rules out any effect of X3 on X1.")


def test_a_zero_is_put_down_to_the_knowledge_only_if_that_forces_it():
    data = dagviz.Covariance(dagviz.preset("collider").covariance(), 10**9)
    found = dagviz.posterior(data, knowledge=dagviz.Knowledge(tiers=[["X1"], ["X2", "X3"]]))
    assert "rules out any effect of X3 on X1" in found.effect("X3", "X1").verdict
    assert "most likely 0, or too small for these rows" in found.effect("X3", "X2").verdict


@pytest.mark.parametrize("seed", range(3))
def test_an_effect_adds_up_all_directed_paths(seed):
    sem = dagviz.random_sem(10, 2, seed=seed)
    pairs = [(sem.names[i], sem.names[j]) for i, j in np.argwhere(sem.weights)]
    known = dagviz.Knowledge(required=pairs)
    found = dagviz.posterior(dagviz.Covariance(sem.covariance(), 10**12), knowledge=known, draws=100)
    totals = np.linalg.inv(np.eye(10) - sem.weights)
    for i, j in np.argwhere(~np.eye(10, dtype=bool)).tolist():
        assert found.effect(sem.names[i], sem.names[j]).values == pytest.approx(totals[i, j], abs=1e-3)


@pytest.mark.parametrize("n", [10**4, 10**6, 10**9])
def test_the_mass_gathers_on_the_true_class_and_never_on_one_member(n):
    sem = dagviz.random_sem(8, 2, seed=1)
    found = dagviz.posterior(dagviz.Covariance(sem.covariance(), n))
    graph, size, probability = found.classes[0]
    assert np.array_equal(graph.pattern, dagviz.cpdag(sem)) and size == dagviz.markov_class_size(sem) > 1
    assert 1 - 50 / n**0.5 < probability <= 1
    assert found.undirected[graph.undirected].min() > probability - 0.02


@pytest.mark.parametrize("p", [7, pytest.param(18, marks=pytest.mark.slow)])
def test_units_and_the_order_of_columns_change_nothing(p):
    sem, rng = weak_model(p, 3), np.random.default_rng(0)
    frame = pd.DataFrame(sem.sample(200, 3), columns=sem.names)
    order, factors = rng.permutation(p), 2.0 ** rng.integers(-9, 9, p)
    plain = dagviz.posterior(frame, draws=400)
    changed = dagviz.posterior((frame * factors).iloc[:, order], draws=400)
    assert changed.directed == pytest.approx(plain.directed[np.ix_(order, order)])
    i, j = np.argwhere(sem.weights)[0]
    old, new = (each.effect(sem.names[i], sem.names[j]) for each in (plain, changed))
    assert new.values == pytest.approx(old.values * factors[j] / factors[i])
    assert not np.array_equal(dagviz.posterior(frame, 1, draws=400).adjacent, plain.adjacent)


@pytest.mark.parametrize("p", [6, 20])
def test_it_shows_progress_and_stops(p):
    rows, done = weak_model(p, 0).sample(100), []
    with pytest.raises(dagviz.InputError, match="was stopped"):
        dagviz.posterior(rows, progress=lambda frame: done.append(frame.done), stop=lambda: len(done) > 2)
    assert done == sorted(done) and 0 < done[-1] < 1


@pytest.mark.parametrize(
    ("data", "options", "words"),
    [
        (np.zeros((5, 101)), {}, "at most 100"),
        (dagviz.Covariance(np.eye(2)), {}, "needs a sample size"),
        (dagviz.Covariance(np.eye(2), 10), {"lam": 1}, "no option 'lam'"),
        (dagviz.Covariance(np.eye(2), 10), {"price": 0}, "The price"),
    ],
)
def test_refusals(data, options, words):
    with pytest.raises(dagviz.InputError, match=words):
        dagviz.posterior(data, **options)


def test_one_variable_has_one_graph():
    assert [each[1:] for each in dagviz.posterior(dagviz.Covariance([[2.0]], 10)).classes] == [(1, 1.0)]


@pytest.mark.slow
def test_chains_that_are_too_short_say_so():
    found = dagviz.posterior(dagviz.random_sem(40, 3).sample(100), draws=100)
    assert not (found.exact or found.mixed) and "not mixed" in repr(found)
    assert found.notes[0].startswith("Do not rely") and found.notes[0] in found.effect("X1", "X2").notes
