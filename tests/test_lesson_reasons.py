"""The reasons that the lessons give, and the tasks that they set, against brute force."""

from dataclasses import replace
from itertools import permutations, product

import numpy as np
import pytest
from scipy.optimize import minimize

import dagviz
from dagviz.demonstrations.landscape import Landscape, four_landscapes
from dagviz.lessons.facts import FACTS
from dagviz.lessons.reading import built_in
from dagviz.models.diagram import preset_diagram
from dagviz.models.families import LINEAR
from dagviz.models.study import Study
from dagviz.solvers.methods import methods_of
from dagviz.solvers.rotation.factor import likelihood
from tests.brute_force import (
    all_dags,
    class_key,
    exact_covariance,
    exact_members,
    exact_regression,
    key,
    matrix,
)

pytestmark = pytest.mark.slow

SET_UPS = {lesson.id: lesson.set_up for lesson in built_in().lessons}


def told(name):
    return {key: str(value).replace("−", "-") for key, value in FACTS[name](SET_UPS[name]).values.items()}


def population(name):
    sem = SET_UPS[name].diagram.sem
    return exact_covariance(sem.weights, sem.noise_variances)


def true_class(name):
    return class_key(key(SET_UPS[name].diagram.sem.weights))


def penalty(weights, lam, delta):
    size = np.minimum(np.abs(weights), delta)
    return (lam * (size - size**2 / (2 * delta))).sum()


def residuals(covariance, weights):
    rest = np.eye(len(weights)) - weights
    return np.diag(rest.T @ covariance @ rest)


def score(covariance, weights, lam, delta):
    return np.log(residuals(covariance, weights)).sum() / 2 + penalty(weights, lam, delta)


def refit(covariance, edges):
    weights = np.zeros_like(covariance)
    for child in range(len(weights)):
        parents = [i for i, j in edges if j == child]
        weights[parents, child] = np.linalg.solve(covariance[parents][:, parents], covariance[parents, child])
    return weights


def best_graph(covariance, lam, delta):
    """Every DAG, with its weights descended from their least-squares values."""
    found = {}
    for edges in all_dags(len(covariance)):
        weights, mask = refit(covariance, edges), matrix(edges, len(covariance))

        def value(free, weights=weights, mask=mask):
            weights[mask] = free
            return score(covariance, weights, lam, delta)

        lowest = minimize(value, weights[mask], method="Powell").fun if edges else value([])
        found[edges] = round(lowest, 6), len(edges)
    return min(found, key=found.get)


def test_the_extra_edge_comes_from_the_common_effect():
    facts, covariance = told("order"), population("order")
    assert (facts["extra"], facts["effect"], facts["cause"]) == ("X3 and X2", "X4", "X1")
    slope = {
        given: exact_regression(covariance, 1, {2, *given})[0].get(2, 0) for given in [(), (0,), (3,), (0, 3)]
    }
    # The common cause alone would join them with the opposite sign.
    assert slope[3,] < 0 < slope[()] and slope[0, 3] < 0 and slope[0,] == 0
    for order in permutations(range(4)):
        first, later = sorted((1, 2), key=order.index)
        joined = first in exact_regression(covariance, later, order[: order.index(later)])[0]
        assert joined == (order[3] != 3 or order[2] == 0)


def test_faithfulness_suffices_for_the_mec_and_is_not_needed():
    members = exact_members(population("minimal"))[0]
    assert {edges for edges in members if len(edges) == min(map(len, members))} == {
        edges for edges in all_dags(4) if class_key(edges) == true_class("minimal")
    }
    assert (
        FACTS["minimal"](replace(SET_UPS["minimal"], diagram=preset_diagram("unfaithful-one-class"))).answer
        == "mec"
    )


def test_the_paths_cancel_and_only_exactly():
    facts, sem = told("faithfulness"), SET_UPS["faithfulness"].diagram.sem
    assert float(facts["direct"]) == -float(facts["indirect"]) != 0 == population("faithfulness")[0, 2]
    assert frozenset({(0, 1), (2, 1)}) in exact_members(population("faithfulness"))[0]
    assert facts["sparsest"] == "X1 → X2, X3 → X2"
    for edge in key(sem.weights):
        moved = sem.weights + 0.01 * matrix([edge], 3)
        assert min(map(len, exact_members(exact_covariance(moved, sem.noise_variances))[0])) == 3


def test_l1_takes_smaller_weights_and_quasi_mcp_joins_it_as_delta_grows():
    set_up, members = SET_UPS["l1"], [weights for weights, _ in exact_members(population("l1"))[0].values()]
    by_l1 = min(members, key=lambda weights: np.abs(weights).sum())
    sparse = [weights for weights in members if np.count_nonzero(weights) == 2]
    assert np.count_nonzero(by_l1) == 3 and np.abs(by_l1).max() <= min(
        np.abs(w[w != 0]).min() for w in sparse
    )
    assert set_up.delta < float(told("l1")["tau"]) == pytest.approx(np.abs(by_l1[by_l1 != 0]).min(), abs=1e-3)
    for weights in members:
        price = float(told("l1")["price"]) * np.count_nonzero(weights)
        assert penalty(weights, set_up.lam, set_up.delta) == pytest.approx(price)
    at_the_end = min(members, key=lambda weights: penalty(weights, set_up.lam, 2))
    assert np.abs(at_the_end).sum() == pytest.approx(np.abs(by_l1).sum())


def test_the_optimum_outlasts_tau_and_a_high_price_removes_true_edges():
    facts = {name: float(value) for name, value in told("delta").items()}
    covariance = population("delta").astype(float)
    for delta in (facts["small_delta"], facts["last_right"]):
        assert class_key(best_graph(covariance, facts["lam"], delta)) == true_class("delta")
    assert len(best_graph(covariance, facts["lam"], facts["first_wrong"])) == 3
    assert len(best_graph(covariance, facts["high_lam"], facts["small_delta"])) < 2
    worth = np.log(covariance[1, 1]) / 2  # of X1 → X2, whose noise variance is 1
    assert facts["high_lam"] * facts["small_delta"] / 2 > worth


def test_least_squares_prefers_its_wrong_graph_and_the_likelihood_only_shifts():
    facts, raw = told("units"), Study(SET_UPS["units"]).covariance
    found = [key(dagviz.fit(data, "dagma").weights) for data in (raw, raw.standardized())]
    assert class_key(found[0]) == true_class("units") != class_key(found[1])
    losses = {}
    for edges in all_dags(4):
        before, after = (residuals(each, refit(each, edges)) for each in (raw.matrix, raw.correlation))
        assert np.log(after / before).sum() / 2 == pytest.approx(float(facts["shift"]), abs=0.005)
        losses[edges] = after.sum() / 2
    assert losses[found[1]] == pytest.approx(float(facts["found_loss"]), abs=0.005)
    assert losses[found[0]] == pytest.approx(float(facts["true_loss"]), abs=0.005)
    assert losses[found[1]] < min(
        losses[edges] for edges in losses if class_key(edges) == true_class("units")
    )


def test_the_descent_is_stuck_by_its_own_score_and_order_search_frees_it():
    set_up = SET_UPS["optimum"]
    data, truth = Study(set_up).table.standardized().covariance, key(set_up.diagram.sem.weights)
    descent = dagviz.fit(data, "logll-dagma")
    assert best_graph(data.matrix, set_up.lam, set_up.delta) == truth
    leads = [
        score(data.matrix, descent.unthresholded, *pair)
        - score(data.matrix, refit(data.matrix, truth), *pair)
        for pair in ((set_up.lam * 0.8**k, set_up.delta * 0.8**k) for k in range(4))
    ]
    assert min(leads) > 0 and leads[0] == pytest.approx(float(told("optimum")["own_lead"]), abs=0.001)
    assert len(key(descent.weights)) == 3  # so the threshold lost nothing
    assert key(dagviz.fit(data, "order-search", start=descent.weights).weights) == truth


def test_the_way_through_cycles_is_level_and_a_heavy_h_keeps_dagma_on_its_side():
    set_up = SET_UPS["turning"]
    pair = dagviz.Covariance(set_up.diagram.sem.covariance())
    landscape = Landscape(pair, set_up.lam, set_up.delta)
    curve = landscape.level_curve()
    assert curve[[0, -1]] == pytest.approx(np.array([[-0.5, 0], [0, -1]])) and curve[1:-1].all()
    losses = [likelihood(pair.matrix, np.array([[0, forward], [backward, 0]])) for forward, backward in curve]
    assert losses == pytest.approx([np.linalg.slogdet(pair.matrix)[1] / 2] * len(curve))
    barrier = likelihood(pair.matrix, np.zeros((2, 2))) - losses[0]
    assert FACTS["turning"](set_up).values["barrier"] == f"{barrier:.3g}"
    # A click lands only roughly on a best point, which is −0.71 in standardized weights.
    dagma = methods_of(LINEAR)["dagma"]
    for _, panel in four_landscapes(pair, dagma, set_up.lam, set_up.delta):
        for axis, along, across in product((0, 1), (-1, -0.45), (-0.1, 0.1)):
            start = panel.units * np.roll([along, across], axis)
            assert panel.reached(panel.descend(tuple(start), dagma, h_weight=100)).point[axis] != 0
