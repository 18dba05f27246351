from functools import cache
from itertools import combinations, permutations, product

import numpy as np
import pytest
from scipy.interpolate import CubicSpline

from dagviz import InputError, Knowledge, cpdag, fit
from dagviz.experiments.presets import choose_grid
from dagviz.graphs.dag import find_cycle
from dagviz.models.families import NEURAL
from dagviz.models.scenario import Scenario
from dagviz.ui import show, warm_up
from tests.solver_page import solver_page


def rows_of(p, seed, n=300, k=1):
    return NEURAL.model(NEURAL.paper_sem(p, k, "ER", seed), seed).sample(n, seed)


def basis(rows, **options):
    return fit(rows, "basis", "neural", **options)


def natural_splines(x):
    """By SciPy. The outer knots are the extremes, so no row lies beyond them."""
    return CubicSpline(np.quantile(np.unique(x), np.linspace(0, 1, 5)), np.eye(5), bc_type="natural")(x)


def regression(rows, child, parents):
    """The cost and the fitted means, from the rows."""
    z, n = (rows - rows.mean(axis=0)) / rows.std(axis=0), len(rows)
    pairs = [np.c_[a * b, a * a * b, a * b * b] for a, b in combinations(z.T[list(parents)], 2)]
    design = np.hstack([np.ones((n, 1)), *(natural_splines(z[:, i]) for i in parents), *pairs])
    coefficients, _, rank, _ = np.linalg.lstsq(design, rows[:, child], rcond=1e-9)
    fitted = design @ coefficients
    share = np.var(rows[:, child] - fitted) / np.var(rows[:, child])
    return np.log(share) / 2 + (rank - 1) * np.log(n) / (2 * n), fitted


def dags(p):
    """Each as its variables' parents."""
    found = set()
    for order in permutations(range(p)):
        before = [sorted(order[: order.index(j)]) for j in range(p)]
        found |= set(product(*([s for k in range(p) for s in combinations(b, k)] for b in before)))
    return found


def parents_of(result):
    return tuple(tuple(np.flatnonzero(column).tolist()) for column in result.weights.T)


@pytest.mark.parametrize("seed", range(8))
def test_it_equals_brute_force(seed):
    p, informed = 3 + seed % 2, seed >= 6
    rows = rows_of(p, seed)
    if seed in (4, 5):
        rows[:, 0], rows[:, 1] = (
            rows[:, 0] > rows[0, 0],
            np.digitize(rows[:, 1], np.quantile(rows[:, 1], [0.3, 0.7])),
        )
    cost = cache(lambda child, parents: regression(rows, child, parents)[0])
    scores = {
        dag: sum(map(cost, range(p), dag))
        for dag in dags(p)
        if not informed or (2 in dag[0] and 1 not in dag[2])
    }
    knowledge = Knowledge(required=[("X3", "X1")], forbidden=[("X2", "X3")]) if informed else None
    frames = []
    result = basis(rows, knowledge=knowledge, progress=frames.append)
    assert (
        result.certified and "only for the spline score" in result.message and "4 parents" in result.message
    )
    assert [scores[parents_of(result)], frames[-1].score] == pytest.approx(
        [min(scores.values())] * 2, abs=1e-7
    )
    fitted = [regression(rows, j, parents)[1] for j, parents in enumerate(parents_of(result))]
    np.testing.assert_allclose(result.predict(rows), np.column_stack(fitted), atol=1e-6)


@pytest.mark.parametrize("seed", range(16))
def test_units_and_the_order_of_columns_change_nothing(seed):
    rng, rows = np.random.default_rng(seed), rows_of(6, seed, k=2)
    order, factors = rng.permutation(6), 10 ** rng.permutation([-4, 4, *rng.uniform(-4, 4, 4)])
    rows = 1.0 * (rows > rows.mean(axis=0)) if seed % 2 else rows
    before, after = basis(rows), basis((rows * factors)[:, order])
    block = np.ix_(order, order)
    assert np.array_equal(after.cpdag, before.cpdag[block])
    np.testing.assert_allclose(after.weights, (before.weights * factors / factors[:, None])[block], rtol=1e-4)


def test_it_orients_a_curve_and_weighs_it_by_its_slope():
    x, noise = np.random.default_rng(0).uniform(-1, 1, (2, 9000))
    weights = basis(np.c_[x * x + noise / 10, x]).weights
    assert weights == pytest.approx(np.array([[0, 0], [np.sqrt(np.mean((2 * x) ** 2)), 0]]), rel=0.05)


@pytest.mark.parametrize("n, p", [(2, 1), (3, 2), (7, 6), (13, 12), (40, 6)])
def test_few_rows_few_values_and_copies_still_give_a_dag(n, p):
    rows = np.random.default_rng(n).normal(size=(n, p))
    rows[:, 0] = np.arange(n) % 2
    rows[:, -1] = 3 * rows[:, 0]
    result = basis(rows)
    assert not find_cycle(result.weights) and np.isfinite(result.predict(rows)).all()
    assert n < 7 or ("half the rows" in result.message and cpdag(result.weights)[0, -1])


@pytest.mark.parametrize("frames_before_stop", [0, 1, 2])
def test_a_stopped_search_keeps_to_the_knowledge_and_claims_nothing(frames_before_stop):
    frames = []
    result = basis(
        rows_of(6, 1, k=2),
        knowledge=Knowledge(required=[("X1", "X2")]),
        progress=frames.append,
        stop=lambda: len(frames) >= frames_before_stop,
    )
    assert result.status == "stopped" and not result.certified and result.weights[0, 1]


def test_it_names_what_it_cannot_take():
    with pytest.raises(InputError, match="12"):
        basis(rows_of(13, 0))
    with pytest.raises(InputError, match=r"at most 4 parents.* 5 for 'X6'"):
        basis(rows_of(6, 0), knowledge=Knowledge(required=[(f"X{i}", "X6") for i in range(1, 6)]))


def test_the_neural_experiment_has_it_at_the_sizes_that_it_takes():
    assert (
        "basis" in choose_grid("neural").methods and "basis" in choose_grid("neural", "paper", p=[10]).methods
    )
    assert "basis" not in choose_grid("neural", p=[20]).methods
    assert choose_grid("neural", methods=["dagma"]).methods == ("dagma",)


@pytest.mark.slow
def test_the_solver_page_shows_both_scalings_and_the_functions(monkeypatch):
    shown = {}
    monkeypatch.setattr(warm_up, "begin", lambda: None)
    for name in ("picture", "chart"):
        monkeypatch.setattr(show, name, lambda key, content, *_: shown.update({key: content}))
    app = solver_page(Scenario(family="neural").with_setting("solver.method", "basis"))
    assert any("(ours)" in heading.value for heading in app.subheader)
    assert shown["result-descent"].count("optimal only for the spline score") == 2
    true, raw, standardized = (np.array(trace.y) for trace in shown["functions"].data[:3])
    assert raw == pytest.approx(standardized, abs=1e-5) and np.corrcoef(true, raw)[0, 1] > 0.95
