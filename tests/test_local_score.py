"""A local score is written once, and both searches take it."""

import math
from functools import cache

import numpy as np
import pytest

from dagviz import Covariance, InputError, cpdag, random_sem, shd
from dagviz.graphs.constraints import Constraints
from dagviz.graphs.dag import bits, find_cycle, to_parents
from dagviz.graphs.subsets import empty_table
from dagviz.models.preparation import prepared
from dagviz.models.table import as_covariance
from dagviz.scores.edge_count import edge_count_score
from dagviz.scores.gaussian import GaussianScore
from dagviz.scores.local import LocalScore
from dagviz.scores.quasi_mcp import QuasiMcpScore
from dagviz.solvers.exact.search import ExactSearch
from dagviz.solvers.order_search.annealing import Annealing
from tests.brute_force import all_dags, matrix


class CellMeans(LocalScore):
    """The toy: a variable has its own mean for each pattern of its parents' signs, and pays for each."""

    def __init__(self, rows, most_parents=None):
        n, p = rows.shape
        super().__init__(tuple(f"V{i}" for i in range(p)), math.log(n) / (2 * n), most_parents)
        self.rows = rows

    def cost(self, node, parents):
        if (size := 2 ** parents.bit_count()) > len(self.rows) / 10:
            return math.inf
        values, chosen = self.rows[:, node], list(bits(parents))
        cells = (self.rows[:, chosen] > 0) @ (1 << np.arange(len(chosen)))
        means = np.bincount(cells, values) / np.maximum(np.bincount(cells), 1)
        return math.log(np.var(values - means[cells])) / 2 + self.price * size


class OneAtATime(LocalScore):
    """Hides another score's fast paths."""

    def __init__(self, score):
        super().__init__(score.names, score.price)
        self.score = score

    def cost(self, node, parents):
        return self.score.cost(node, parents)


def exact_search(score, constraints):
    return finished(ExactSearch(score, constraints))


def order_search(score, constraints, start=None, effort=1):
    start = constraints.required if start is None else start
    return finished(Annealing(score, constraints, start, np.random.default_rng(0), effort))


def finished(search):
    done = list(search.steps())
    assert done == sorted(done) and 0 <= done[0] <= done[-1] <= 1
    return search


def total(score, dag):
    return sum(score.cost(node, parents) for node, parents in enumerate(to_parents(dag)))


def knowledge(p):
    constraints = Constraints.none(p)
    constraints.required[3, 0], constraints.allowed[1, 2], constraints.allowed[0, 3] = True, False, False
    return constraints


def with_experiments(p, seed):
    labels, targets = ["seen"] * 150 + ["a"] * 100 + ["b"] * 50, {"a": ["X1"], "b": ["X2", "X3"]}
    return prepared(
        random_sem(p, 1, seed=seed).sample(300, seed), conditions=labels, targets=targets
    ).covariance


@pytest.mark.parametrize("search", [exact_search, order_search])
@pytest.mark.parametrize("seed", range(12))
def test_both_searches_find_the_best_of_all_dags_under_a_toy_score(search, seed):
    # Sixty rows make three parents cost infinity.
    rows = random_sem(4, 1 + seed % 2 / 2, seed=seed).sample(60 if seed % 4 == 3 else 400, seed)
    score = CellMeans(rows, most_parents=1 if seed % 4 == 2 else None)
    score.cost, score.tie_order = cache(score.cost), lambda: np.random.default_rng(seed).permutation(4)
    constraints = knowledge(4) if seed % 3 == 0 else Constraints.none(4)

    def admitted(dag):
        return constraints.admit(dag) and dag.sum(axis=0).max() <= score.most_parents

    dags = [matrix(edges, 4) != 0 for edges in all_dags(4)]
    least = min(total(score, dag) for dag in dags if admitted(dag))
    found = search(score, constraints)
    assert len(dags) == 543 and admitted(found.best_dag()) and not find_cycle(found.best_dag())
    assert [found.best_score, total(score, found.best_dag())] == pytest.approx([least, least], abs=1e-9)


@pytest.mark.parametrize("search", [exact_search, order_search])
@pytest.mark.parametrize(("n", "most_parents"), [(400, 2), (60, None)])
def test_required_parents_that_the_score_cannot_fit_are_refused(search, n, most_parents):
    constraints = Constraints.none(4)
    constraints.required[:3, 3] = True
    with pytest.raises(InputError, match=r"'V0'.* as parents of 'V3'"):
        search(CellMeans(random_sem(4, 1).sample(n), most_parents), constraints)


def test_order_search_leaves_a_start_that_the_score_cannot_fit():
    score, free = CellMeans(random_sem(5, 1).sample(60)), Constraints.none(5)
    found = order_search(score, free, start=np.triu(np.ones((5, 5), dtype=bool), 1))
    assert found.best_score == pytest.approx(exact_search(score, free).best_score)


@pytest.mark.parametrize("seed", range(3))
def test_the_gaussian_table_holds_the_costs_and_they_sum_to_the_edge_count_score(seed):
    data, rng = with_experiments(6, seed), np.random.default_rng(seed)
    score, order, tables = GaussianScore(data, 0.02), rng.permutation(6), (empty_table(6), empty_table(6))
    for each, table in zip((score, OneAtATime(score)), tables, strict=True):
        list(each.fill(table, order, knowledge(6)))
    np.testing.assert_allclose(*tables, atol=1e-10)
    dag = np.triu(rng.random((6, 6)) < 0.5, 1)
    assert total(score, dag) == pytest.approx(edge_count_score(data, dag, 0.02))


def test_quasi_mcp_costs_less_than_the_full_price_only_for_small_weights():
    data = as_covariance(random_sem(4, 1).sample(300))
    full = GaussianScore(data, 0.4 * 0.2 / 2)
    score, slopes = QuasiMcpScore(full, 0.4, 0.2), data.matrix / np.diag(data.matrix)[:, None]
    pairs = np.argwhere(~np.eye(4, dtype=bool)).tolist()
    cheaper = [score.cost(j, 1 << i) < full.cost(j, 1 << i) - 1e-12 for i, j in pairs]
    assert cheaper == [abs(slopes[i, j]) < 0.2 for i, j in pairs] and len(set(cheaper)) == 2


@pytest.mark.parametrize("seed", range(4))
def test_order_search_without_its_fast_path_reaches_the_gaussian_optimum(seed):
    score, constraints = GaussianScore(with_experiments(9, seed), 0.02), knowledge(9)
    found = order_search(OneAtATime(score), constraints)
    assert found.best_score == pytest.approx(exact_search(score, constraints).best_score, abs=1e-8)


@pytest.mark.slow
def test_order_search_takes_more_variables_than_a_machine_word_has_bits():
    sem = random_sem(70, 1)
    score = OneAtATime(GaussianScore(Covariance(sem.covariance()), 1e-4))
    found = order_search(score, Constraints.none(70), effort=0.01)
    assert shd(cpdag(found.best_dag()), cpdag(sem.weights)) == 0
