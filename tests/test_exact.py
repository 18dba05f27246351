import re
from collections import Counter
from functools import cache
from itertools import islice, permutations

import numpy as np
import pandas as pd
import pytest
from scipy.linalg import block_diag

from dagviz import Covariance, InputError, cpdag, fit, markov_class, preset, quasi_mcp, random_sem, shd
from dagviz.graphs.constraints import Constraints
from dagviz.graphs.dag import check_dag
from dagviz.models.presets import PRESETS
from dagviz.models.table import as_covariance
from dagviz.scores.edge_count import certificate_bound
from dagviz.solvers.exact.solver import exact, optimal_dags
from dagviz.solvers.monitor import Monitor
from tests.brute_force import all_dags, key, matrix
from tests.shared import graph_text, shared_file, worked_example


def solve(data, constraints=None, monitor=None, **options):
    return exact(data, constraints or Constraints.none(len(data.names)), monitor or Monitor(), **options)


def sample(p, seed, n=40):
    return as_covariance(random_sem(p, 1.3, seed=seed).sample(n, seed))


def best_of_all_dags(data, penalty, admit=lambda edges: True):
    p, covariance = len(data.names), data.matrix

    @cache
    def cost(j, parents):
        slopes = np.linalg.solve(covariance[np.ix_(parents, parents)], covariance[list(parents), j])
        return np.log(covariance[j, j] - slopes @ covariance[list(parents), j]) / 2 + penalty(slopes)

    scores = {
        edges: sum(cost(j, tuple(sorted(i for i, child in edges if child == j))) for j in range(p))
        for edges in filter(admit, all_dags(p))
    }
    least = min(scores.values())
    return {edges for edges, score in scores.items() if score < least + 1e-10}


def quasi_mcp_score(data, weights, lam, delta):
    errors = np.eye(len(weights)) - weights
    return np.log(np.diag(errors.T @ data.matrix @ errors)).sum() / 2 + quasi_mcp(weights, lam, delta).sum()


def best_on_a_grid(data, lam, delta):
    """Three variables: every order, with each weight on a grid that is also dense within ±δ."""
    axis = np.concatenate([np.linspace(-3, 3, 241), np.linspace(-delta, delta, 41)])

    @cache
    def cost(j, before):
        errors = np.zeros((len(axis) ** len(before), 3))
        for i, values in zip(before, np.meshgrid(*[axis] * len(before)), strict=True):
            errors[:, i] = values.ravel()
        charges = quasi_mcp(errors, lam, delta).sum(axis=1)
        errors[:, j] = -1
        return (np.log((errors @ data.matrix * errors).sum(axis=1)) / 2 + charges).min()

    return min(sum(cost(j, frozenset(o[:k])) for k, j in enumerate(o)) for o in permutations(range(3)))


@pytest.mark.parametrize(("p", "seed"), [(1, 0), (2, 0), (3, 0), *((4, seed) for seed in range(8)), (5, 0)])
def test_edge_count_optima_agree_with_all_dags(p, seed):
    data, price = sample(p, seed), [np.log(40) / 40, 0.01, 0.3][seed % 3]
    expected = best_of_all_dags(data, lambda slopes: price * len(slopes))
    options = {"price": price} if seed % 3 else {}
    result = solve(data, **options)
    assert key(result.weights) in expected
    assert Counter(map(key, optimal_dags(data, **options))) == Counter(expected)
    assert result.certified and result.status == "converged" and not result.dropped


@pytest.mark.parametrize("seed", range(8))
def test_certified_quasi_mcp_optima_agree_with_all_dags(seed):
    data = sample(4, seed).rescaled(np.array([1, 3, 0.5, 1]))
    ratio = 1.01 * certificate_bound(data)
    delta = np.sqrt(2 * [0.02, 0.2][seed % 2] / ratio)
    options = {"lam": ratio * delta, "delta": delta}
    expected = best_of_all_dags(data, lambda slopes: quasi_mcp(slopes, **options).sum())
    result = solve(data, **options)
    assert result.certified and key(result.weights) in expected
    assert Counter(map(key, optimal_dags(data, **options))) == Counter(expected)
    assert (np.abs(result.weights[result.weights != 0]) >= delta).all()


@pytest.mark.parametrize("share_of_bound", [1.01, 0.02])
def test_no_grid_point_beats_the_result_on_three_variables(share_of_bound):
    shrunk = 0
    for seed in range(10):
        data = sample(3, seed, n=20)
        ratio = share_of_bound * certificate_bound(data)
        delta = np.sqrt(2 * 0.1 / ratio)
        result = solve(data, lam=ratio * delta, delta=delta)
        assert result.certified == (share_of_bound > 1)
        found = quasi_mcp_score(data, result.weights, ratio * delta, delta)
        assert found <= best_on_a_grid(data, ratio * delta, delta) + 1e-9
        shrunk += not np.allclose(result.weights, data.regress(result.weights != 0)[0])
    assert bool(shrunk) == (share_of_bound < 1)


@pytest.mark.parametrize("p", [6, 13])
def test_an_uncertified_result_is_a_minimum_along_each_weight(p):
    data = sample(p, 1, n=200).standardized()
    result = solve(data, lam=0.2, delta=0.8)
    assert not result.certified and "a better one may exist" in result.message
    found = quasi_mcp_score(data, check_dag(result.weights), 0.2, 0.8)
    assert found < quasi_mcp_score(data, data.regress(result.weights != 0)[0], 0.2, 0.8) - 1e-4
    for edge in key(result.weights):
        for step in (-1e-4, 1e-4):
            assert found < quasi_mcp_score(data, result.weights + step * matrix([edge], p), 0.2, 0.8)


@pytest.mark.parametrize("name", PRESETS)
def test_the_population_optima_are_the_minimal_members(name):
    data, expected = Covariance(preset(name).covariance()), worked_example(name)["minimal_graphs"]
    for options in ({}, {"lam": 0.1, "delta": 1e-4}, {"lam": 1e-3, "delta": 1e-2}):
        assert sorted(map(graph_text, optimal_dags(data, **options))) == expected
        assert graph_text(solve(data, **options).weights) in expected


def test_ties_between_parent_sets_are_listed():
    # Three variables alike: at this price any two edges of the triangle will do, unless they collide.
    data = Covariance(np.eye(3) + 1)
    expected = best_of_all_dags(data, lambda slopes: 0.1 * len(slopes))
    assert len(expected) == 9 and Counter(map(key, optimal_dags(data, price=0.1))) == Counter(expected)
    free = Covariance(block_diag([[2, 1], [1, 2]], np.eye(2)))
    assert Counter(map(key, optimal_dags(free, price=0))) == Counter(best_of_all_dags(free, lambda _: 0))


def test_optimal_dags_are_lazy():
    assert [dag.sum() for dag in islice(optimal_dags(Covariance(np.eye(12) + 1)), 3)] == [66] * 3


def test_a_samples_optima_are_one_markov_class():
    rows = random_sem(14, 1, seed=2).sample(500)
    assert Counter(map(key, optimal_dags(rows))) == Counter(
        map(key, markov_class(fit(rows, "exact").weights))
    )


@pytest.mark.parametrize("data", [sample(8, 3), Covariance(preset("unfaithful-two-classes").covariance())])
def test_units_and_column_order_leave_the_cpdag_alone(data):
    rng, expected = np.random.default_rng(0), solve(data).cpdag
    for _ in range(10):
        order = np.ix_(*[rng.permutation(len(expected))] * 2)
        changed = Covariance(data.matrix[order], data.n).rescaled(10 ** rng.uniform(-6, 6, len(expected)))
        assert np.array_equal(solve(changed).cpdag, expected[order])


@pytest.mark.parametrize("seed", range(6))
def test_constraints_are_honoured(seed):
    rng, data = np.random.default_rng(seed), sample(4, seed)
    required = matrix([tuple(rng.permutation(4)[:2])], 4)
    constraints = Constraints((rng.random((4, 4)) < 0.6) & ~np.eye(4, dtype=bool) | required, required)
    expected = best_of_all_dags(
        data, lambda b: 0.05 * len(b), lambda edges: constraints.admit(matrix(edges, 4))
    )
    assert key(solve(data, constraints, price=0.05).weights) in expected
    assert key(solve(data, constraints, lam=1e4, delta=1e-5).weights) in expected
    assert constraints.admit(check_dag(solve(data, constraints, lam=0.5, delta=2).weights))


@pytest.mark.parametrize(
    ("file", "edges", "score", "pattern"),
    [
        ("marks/marks.csv", 5, -0.857200, "mec–vec mec–alg vec–alg alg–ana alg–sta"),
        (
            "sachs/sachs.observational.853.txt",
            8,
            -3.141513,
            "raf–mek plc–pip3 pip2–pip3 erk–akt erk–pka akt–pka p38→pkc jnk→pkc",
        ),
    ],
)
def test_known_optima(file, edges, score, pattern):
    result = fit(pd.read_csv(shared_file(f"data/{file}"), sep=r"[,\t]", engine="python"), "exact")
    expected = set()
    for a, mark, b in re.findall(r"(\w+)([–→])(\w+)", pattern):
        expected |= {(a, b), (b, a)} if mark == "–" else {(a, b)}
    assert {(result.names[i], result.names[j]) for i, j in key(result.cpdag)} == expected
    assert np.count_nonzero(result.weights) == edges and result.score == pytest.approx(score, abs=1e-6)


@pytest.mark.parametrize(
    ("file", "graph", "score", "distance"),
    [
        ("sachs/sachs.2005.continuous.txt", "sachs/sachs.2005.ground.truth.graph.txt", -5.622995, 36),
        ("causal-learn/data_linear_10.txt", "causal-learn/graph.10.txt", -8.171287, 0),
    ],
)
def test_known_optima_against_their_true_graphs(file, graph, score, distance):
    result = fit(pd.read_csv(shared_file(f"data/{file}"), sep="\t"), "exact")
    arrows = re.findall(r"(\w+) --> (\w+)", shared_file(f"data/{graph}").read_text())
    truth = matrix([tuple(map(result.names.index, arrow)) for arrow in arrows], len(result.names))
    assert np.count_nonzero(result.weights) == 30 and result.score == pytest.approx(score, abs=1e-6)
    assert shd(result.cpdag, cpdag(truth)) == distance


@pytest.mark.parametrize("options", [{}, {"lam": 0.4, "delta": 0.2}], ids=str)
def test_progress_and_stopping(options):
    data, frames = sample(9, 0), []
    result = solve(data, monitor=Monitor(frames.append), **options)
    shares = [frame.done for frame in frames]
    assert shares == sorted(shares) and (shares[0], shares[-1]) == (0, 1)
    assert np.array_equal(frames[-1].weights, result.weights)
    for last in range(1, len(frames)):
        seen = []
        stopped = solve(data, monitor=Monitor(seen.append, lambda s=seen, k=last: len(s) == k), **options)
        assert (stopped.status, stopped.certified, len(seen)) == ("stopped", False, last)


@pytest.mark.parametrize(
    ("p", "options", "cause"),
    [
        (21, {}, "at most 20"),
        (2, {"lam": 0.1}, "both lam and delta"),
        (2, {"price": 0.1, "lam": 0.1, "delta": 0.1}, "either"),
        (2, {"price": -1}, "price"),
        (2, {"lam": 0.1, "delta": 0}, "δ must be positive"),
    ],
)
def test_bad_options_are_refused_at_once(p, options, cause):
    for function in (solve, optimal_dags):
        with pytest.raises(InputError, match=cause):
            function(Covariance(np.eye(p)), **options)


def test_impossible_constraints_are_refused():
    data, both_ways = Covariance(np.eye(2)), ~np.eye(2, dtype=bool)
    with pytest.raises(InputError, match="cycle"):
        solve(data, Constraints(both_ways, both_ways))
    with pytest.raises(InputError, match="X1 → X2 is both required and forbidden"):
        solve(data, Constraints(np.tril(both_ways), np.triu(both_ways)))
