import re
from itertools import count, pairwise, product

import numpy as np
import pandas as pd
import pytest

from dagviz import Covariance, InputError, cpdag, fit, preset, random_sem, read_table, shd
from dagviz.graphs.constraints import Constraints
from dagviz.graphs.dag import find_cycle
from dagviz.graphs.random import random_dag
from dagviz.models.table import as_covariance
from dagviz.scores.edge_count import edge_count_score
from dagviz.scores.gaussian import GaussianScore
from dagviz.solvers.exact.solver import exact
from dagviz.solvers.monitor import Monitor
from dagviz.solvers.order_search.solver import order_search
from dagviz.solvers.order_search.tables import OWN, Tables, load, toggle
from tests.shared import shared_file

DIAMOND = preset("diamond").sample(1000)


def sample(p, k=2, kind="ER", seed=0):
    return as_covariance(random_sem(p, k, kind, seed).sample(1000, seed))


def test_sweeps_agree_with_least_squares():
    rng = np.random.default_rng(0)
    values = rng.standard_normal((60, 9)) @ rng.standard_normal((9, 9))
    values = (values - values.mean(axis=0)) / values.std(axis=0)
    score = GaussianScore(Covariance(np.corrcoef(values.T)), 0.01)
    tables = Tables.empty(score, np.arange(9), Constraints.none(9), 0.01)
    load(tables, 0, np.zeros((1, 10), dtype=np.uint32), 0)
    chosen = set()
    for parent in rng.integers(1, 9, 80).tolist():
        toggle(tables, 0, parent)
        chosen ^= {parent}
        parents = sorted(chosen)
        slopes = np.linalg.lstsq(values[:, parents], values[:, 0], rcond=None)[0]
        residual = (values[:, 0] - values[:, parents] @ slopes).var()
        own = tables.rows[tables.row_ids[0, OWN]]
        np.testing.assert_allclose(own[[0, *parents]], [residual, *slopes], atol=1e-8)


def test_it_nearly_always_finds_the_exact_optimum():
    gaps = []
    for p, k, kind, seed in product((2, 5, 9, 13), (1, 2), ("ER", "SF"), range(50, 54)):
        data = sample(p, k, kind, seed)
        gaps.append(fit(data, "order-search").score - fit(data, "exact").score)
    assert min(gaps) > -1e-9 and np.mean(np.array(gaps) < 1e-7) >= 0.95


def test_a_population_gives_its_markov_class():
    sem = random_sem(30, 2, seed=1)
    assert np.array_equal(fit(Covariance(sem.covariance())).cpdag, cpdag(sem.weights))


@pytest.mark.parametrize("method", ["auto", "order-search"])
@pytest.mark.parametrize(
    "file, edges, score",
    [
        ("marks/marks.csv", 5, -0.857200),
        ("sachs/sachs.observational.853.txt", 8, -3.141513),
        ("sachs/sachs.2005.continuous.txt", 30, -5.622995),
        ("causal-learn/data_linear_10.txt", 30, -8.171287),
    ],
)
def test_the_known_optima_of_public_data(method, file, edges, score):
    result = fit(read_table(shared_file(f"data/{file}")), method)
    assert np.count_nonzero(result.weights) == edges and result.score == pytest.approx(score, abs=1e-6)


def test_auto_recovers_causal_learns_graph():
    result = fit(pd.read_csv(shared_file("data/causal-learn/data_linear_10.txt"), sep="\t"))
    truth = np.zeros((20, 20))
    for tail, head in re.findall(
        r"(\w+) --> (\w+)", shared_file("data/causal-learn/graph.10.txt").read_text()
    ):
        truth[result.names.index(tail), result.names.index(head)] = 1
    assert shd(result.cpdag, cpdag(truth)) == 0


@pytest.mark.parametrize("p, method, certified", [(16, "exact", True), (17, "order-search", False)])
def test_auto_is_exact_while_that_is_instant(p, method, certified):
    result = fit(sample(p))
    assert (result.method, result.certified, result.status) == (method, certified, "converged")


@pytest.mark.parametrize(
    "p, kind, effort", [(10, "ER", None), (25, "SF", 1), (60, "SF", 0.05), (60, "ER", 0.05)]
)
def test_auto_ignores_units_and_column_order(p, kind, effort):
    # A slight effort leaves the search short of the optimum, where only the same path gives the same graph.
    rng, options = np.random.default_rng(p), {"effort": effort} if effort else {}
    values, order = random_sem(p, 4, kind).sample(1000), rng.permutation(p)
    changed = (values * rng.choice([-1, 1], p) * 10 ** rng.uniform(-6, 6, p))[:, order]
    assert np.array_equal(fit(changed, **options).cpdag, fit(values, **options).cpdag[np.ix_(order, order)])


def test_the_seed_decides_the_path_and_watching_does_not():
    data = sample(40, 4, "SF")
    first = fit(data, seed=1, effort=0.05).weights
    assert np.array_equal(first, fit(data, seed=1, effort=0.05, progress=id, stop=lambda: False).weights)
    assert not np.array_equal(first, fit(data, seed=2, effort=0.05).weights)


@pytest.mark.parametrize("p", [4, 40])
def test_frames_lead_from_the_start_to_the_result_in_steps(p):
    data, frames = as_covariance(DIAMOND) if p == 4 else sample(p), []
    start = np.eye(p, k=-1)
    result = fit(data, "order-search", start=start, progress=frames.append)
    assert np.array_equal(frames[0].weights != 0, start) and np.array_equal(
        frames[-1].weights, result.weights
    )
    assert len(frames) <= 30 and len({round(frame.score, 6) for frame in frames}) >= 3
    assert all(b.score <= a.score + 1e-9 and a.done <= b.done <= 1 for a, b in pairwise(frames))
    for frame in frames:
        assert frame.phase == "order search" and not find_cycle(frame.weights)
        assert frame.score == pytest.approx(edge_count_score(data, frame.weights))
        np.testing.assert_allclose(frame.weights, data.regress(frame.weights)[0])


@pytest.mark.parametrize("checks", [0, 35, 60, 10**6])
def test_the_result_is_no_worse_than_the_start_whenever_it_stops(checks):
    data = sample(30, 4, "SF")
    for start in (fit(data).weights, np.triu(np.ones((30, 30)), 1), np.zeros((30, 30))):
        calls = count()
        result = fit(data, start=start, effort=0.01, stop=lambda calls=calls: next(calls) >= checks)
        assert result.score <= edge_count_score(data, start) + 1e-9 and not find_cycle(result.weights)
        assert result.status == ("converged" if checks == 10**6 else "stopped")
        assert next(calls) <= checks + 1


def test_constraints_hold_and_their_optimum_is_found():
    found = []
    for seed in range(20):
        rng, data = np.random.default_rng(seed), sample(8, seed=seed)
        required = random_dag(8, 0.5, "ER", rng)
        constraints = Constraints((rng.random((8, 8)) < 0.7) & ~np.eye(8, dtype=bool) | required, required)
        start = random_dag(8, 2, "ER", rng) if seed % 2 else None
        frames = []
        result = order_search(data, constraints, Monitor(frames.append), rng=rng, start=start)
        assert all(constraints.admit(shown.weights) for shown in [*frames, result])
        assert not find_cycle(result.weights)
        found.append(result.score < exact(data, constraints, Monitor()).score + 1e-7)
    assert np.mean(found) >= 0.9


def test_lam_and_delta_set_the_price():
    data = sample(22)
    result = fit(data, lam=0.5, delta=0.5)
    assert np.array_equal(result.weights, fit(data, price=0.125).weights) and "λδ/2" in result.message
    assert np.count_nonzero(result.weights) < np.count_nonzero(fit(data).weights)


def test_extreme_prices_give_a_perfect_fit_or_no_edges():
    data = sample(18)
    free = fit(data, lam=0, delta=1, effort=0.1).weights
    assert edge_count_score(data, free, 0) == pytest.approx(np.linalg.slogdet(data.correlation)[1] / 2)
    assert not fit(data, price=1e50).weights.any()


@pytest.mark.parametrize(
    "options, message",
    [
        ({"start": np.ones((4, 4)) - np.eye(4)}, "cycle X"),
        ({"start": np.zeros((3, 3))}, "start is a matrix for 3 variables"),
        ({"effort": 0}, "effort must be between"),
        ({"lam": 0.4}, "both lam and delta"),
        ({"price": 0.1, "lam": 0.4, "delta": 0.2}, "either a price"),
    ],
)
def test_bad_options_are_refused(options, message):
    with pytest.raises(InputError, match=message):
        fit(DIAMOND, "order-search", **options)
