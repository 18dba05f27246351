"""The model check refutes a true graph, and an interval misses a true effect, as seldom as they say."""

import numpy as np
import pytest

import dagviz
from dagviz.graphs.dag import topological_order
from dagviz.inference.model_check import misfit_of
from dagviz.inference.total_effects import true_effect
from dagviz.models.conditions import experiment_rows
from dagviz.models.noise import NOISES


def weak_model(p, seed):
    return dagviz.random_sem(p, 1.5, seed=seed, weight_range=(0.2, 0.8))


@pytest.mark.slow
@pytest.mark.parametrize("noise", NOISES)
@pytest.mark.parametrize(("p", "n"), [(8, 25), (20, 100), (50, 200), (100, 500)])
def test_a_true_graph_is_refuted_in_2_to_8_percent_of_samples(p, n, noise):
    refuted = []
    for sem in (weak_model(p, seed) for seed in range(5 if p > 20 else 20)):
        dag = sem.weights != 0
        order = np.array(topological_order(dag))
        samples = [sem.sample(n, len(refuted) + draw, noise) for draw in range(100)]
        # The whole check spends its time on the tables, so it is only shown to agree.
        chances = [misfit_of(dagviz.Table(rows, None).covariance, dag, order).p_value for rows in samples]
        assert dagviz.check_fit(sem, samples[0]).p_value == pytest.approx(chances[0])
        refuted += [chance < 0.05 for chance in chances]
    assert 0.02 <= np.mean(refuted) <= 0.08


@pytest.mark.slow
@pytest.mark.parametrize("noise", NOISES)
def test_the_check_holds_its_level_with_experiments_and_adjustment(noise):
    refuted = []
    for seed in range(300):
        sem, rng = weak_model(6, seed % 10), np.random.default_rng(seed)
        rows = np.vstack(
            [sem.sample(40, seed, noise), *(experiment_rows(sem, j, 20, seed, noise) for j in (1, 4))]
        )
        sites = rng.integers(3, size=80)
        table = dagviz.Table(rows + rng.normal(size=(3, 6))[sites], None, categories={"site": sites})
        experiments = {"conditions": [""] * 40 + ["a"] * 20 + ["b"] * 20, "targets": {"a": "X2", "b": "X5"}}
        refuted.append(dagviz.check_fit(sem, table, adjust_for="site", **experiments).p_value < 0.05)
    assert 0.02 <= np.mean(refuted) <= 0.08


@pytest.mark.slow
@pytest.mark.parametrize("noise", NOISES)
@pytest.mark.parametrize(("p", "n"), [(6, 20), (30, 60)])
def test_the_interval_of_a_known_dag_covers_95_percent(p, n, noise):
    covered = []
    for sem in (weak_model(p, seed) for seed in range(4)):
        totals = np.linalg.inv(np.eye(p) - sem.weights)
        cause, outcome = np.argwhere(np.abs(totals - np.eye(p) - sem.weights) > 1e-9)[0].tolist()
        for _ in range(100):
            (group,) = dagviz.effects(
                sem, sem.sample(n, len(covered), noise), cause, outcome, known=True
            ).groups
            covered.append(group.low <= true_effect(sem, cause, outcome) <= group.high)
    assert 0.92 <= np.mean(covered) <= 0.98


def test_the_fit_indices_are_the_usual_ones():
    rows, sem = dagviz.preset("diamond").sample(300), dagviz.preset("diamond")
    graph = sem.weights.copy()
    graph[0, 1] = 0
    check, empty = dagviz.check_fit(graph, rows), -300 * np.linalg.slogdet(np.corrcoef(rows.T))[1]
    assert check.rmsea == pytest.approx(np.sqrt((check.chi2 / 3 - 1) / 300))
    assert check.cfi == pytest.approx(1 - (check.chi2 - 3) / (empty - 6))
    complete = dagviz.check_fit(np.triu(np.ones((4, 4)), 1), rows)
    assert (complete.rmsea, complete.cfi, complete.p_value) == (0, 1, 1)
