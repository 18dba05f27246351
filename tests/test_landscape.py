from itertools import product

import numpy as np
import pytest

from dagviz import quasi_mcp
from dagviz.demonstrations.landscape import Landscape, four_landscapes, pair_covariance
from dagviz.models.covariance import Covariance
from dagviz.models.families import LINEAR
from dagviz.models.presets import preset
from dagviz.solvers.methods import methods_of

SOLVERS = methods_of(LINEAR)
TWO_NODES = Covariance(preset("two-nodes").covariance())


def by_definition(landscape, points):
    weights = np.zeros((len(points), 2, 2))
    weights[:, 0, 1], weights[:, 1, 0] = np.transpose(points)
    rest = np.eye(2) - weights
    residuals = np.einsum("nij,ik,nkj->nj", rest, landscape.data.matrix, rest)
    if landscape.likelihood:
        return (np.log(residuals) / 2 + quasi_mcp(points, landscape.lam, landscape.delta)).sum(axis=1)
    return (residuals / 2 + landscape.lam * np.abs(points)).sum(axis=1)


@pytest.mark.parametrize("seed", range(20))
@pytest.mark.slow
def test_scores_and_minima_agree_with_the_definition_on_a_dense_grid(seed):
    rng = np.random.default_rng(seed)
    rho = rng.uniform(-0.95, 0.95)
    data = Covariance([[1, rho], [rho, 1]]).rescaled(rng.uniform(0.5, 2, 2))
    for _, landscape in four_landscapes(data, SOLVERS["notears"], *10 ** rng.uniform(-1, 0.4, 2)):
        points = rng.normal(size=(5, 2))
        np.testing.assert_allclose(list(map(landscape.score, points)), by_definition(landscape, points))
        dips = []
        for direction in np.diag(landscape.units):
            line = np.arange(-10000, 10001)[:, None] / 10000 * direction
            scores = by_definition(landscape, line)
            dips += map(tuple, line[1:-1][(scores[1:-1] < scores[:-2]) & (scores[1:-1] < scores[2:])])
        expected = {point for point in dips if any(point) or dips.count(point) == 2}
        found = [minimum.point for minimum in landscape.minima()]
        np.testing.assert_allclose(sorted(found), sorted(expected), atol=1e-3)


def test_the_likelihood_ties_both_directions_and_least_squares_follows_the_units():
    def best(landscape):
        return sorted(minimum.point for minimum in landscape.minima() if minimum.is_global)

    np.testing.assert_allclose(best(Landscape(TWO_NODES, 0.4, 0.2)), [(-0.5, 0), (0, -1)])
    np.testing.assert_allclose(best(Landscape(TWO_NODES, 0)), [(0, -1)])
    np.testing.assert_allclose(best(Landscape(TWO_NODES.rescaled(np.array([1, 4])), 0)), [(-2, 0)])
    assert len(best(Landscape(TWO_NODES.standardized(), 0))) == 2


@pytest.mark.parametrize("solver", ["notears", "dagma"])
def test_the_solver_goes_from_its_start_to_a_marked_minimum(solver):
    for _, landscape in four_landscapes(TWO_NODES, SOLVERS[solver], 0.4, 0.2):
        for start in product((-1.2, -0.3, 0.9), repeat=2):
            path = landscape.descend(start, SOLVERS[solver])
            assert tuple(path.points[0]) == start and len(path.points) > 3
            assert path.status == "converged" and landscape.reached(path)


def test_under_a_heavy_h_dagma_keeps_to_the_axis_beside_its_start():
    landscape = Landscape(TWO_NODES.standardized(), 0.4, 0.2)
    for start, axis in (((-1.0, -0.1), 0), ((-0.1, -1.0), 1)):
        end = landscape.descend(start, SOLVERS["dagma"], h_weight=100).points[-1]
        np.testing.assert_allclose(end, -np.eye(2)[axis] / np.sqrt(2), atol=0.01)


def test_a_pair_keeps_its_order_and_an_independent_one_has_no_edge():
    data = Covariance(preset("collider").covariance())
    assert pair_covariance(data, 2, 0).matrix.tolist() == [[9, 2], [2, 1]]
    for _, landscape in four_landscapes(pair_covariance(data, 0, 1), SOLVERS["dagma"], 0.4, 0.2):
        assert [minimum.point for minimum in landscape.minima()] == [(0, 0)]
