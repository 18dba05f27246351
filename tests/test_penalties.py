import numpy as np
import pytest
from scipy.integrate import quad

from dagviz import InputError, LinearSEM, random_sem
from dagviz.figures.penalty_verdicts import certificate_verdict, price_verdict, tau_verdict
from dagviz.models.covariance import Covariance
from dagviz.models.diagram import preset_diagram
from dagviz.models.presets import PRESETS
from dagviz.scores.edge_count import edge_count_score, small_enough_pair
from dagviz.scores.guarantees import removed_edges, standardized_weights, tau_of
from dagviz.scores.penalties import l0, l1, mcp, quasi_mcp, scad
from tests.shared import fraction, worked_example

LAM, DELTA = 0.4, 0.2


def population(sem):
    return Covariance(sem.covariance(), None, sem.names)


@pytest.mark.parametrize(
    ("penalty", "knots", "slopes"),
    [
        (lambda t: quasi_mcp(t, LAM, DELTA), [0, DELTA], [LAM, 0]),
        (lambda t: l1(t, LAM), [0, 1], [LAM, LAM]),
        (lambda t: mcp(t, LAM), [0, 3 * LAM], [LAM, 0]),
        (lambda t: scad(t, LAM), [0, LAM, 3.7 * LAM], [LAM, LAM, 0]),
    ],
    ids=["quasi-MCP", "l1", "MCP", "SCAD"],
)
def test_a_penalty_is_the_integral_of_its_slope(penalty, knots, slopes):
    for size in np.linspace(0, 2, 17):
        area = quad(np.interp, 0, size, args=(knots, slopes), points=knots)[0]
        assert penalty([-size, size]) == pytest.approx([area, area])


def test_l0_is_the_limit_of_a_small_delta():
    weights = [-3, -0.01, 0, 0.01, 3]
    assert l0(weights, 0.04) == pytest.approx(quasi_mcp(weights, 0.08 / 1e-6, 1e-6))


@pytest.mark.parametrize("penalty", [l0, l1, mcp, scad])
def test_a_negative_strength_is_refused(penalty):
    with pytest.raises(InputError):
        penalty(1, -0.1)


@pytest.mark.parametrize("name", PRESETS)
def test_tau_is_that_of_the_worked_examples(name):
    tau = tau_of(population(preset_diagram(name).sem))
    assert tau == pytest.approx(fraction(worked_example(name)["tau"]))
    assert [tau_verdict(tau, delta).holds for delta in (0.99 * tau, tau)] == [True, False]


def test_standardized_weights_are_regressions_on_the_correlation():
    sem = random_sem(7, 2)
    assert standardized_weights(sem) == pytest.approx(
        population(sem).standardized().regress(sem.weights != 0)[0]
    )


@pytest.mark.parametrize("price", [0.01, 0.3, 1])
@pytest.mark.parametrize("seed", range(4))
def test_for_a_small_delta_an_edge_goes_if_the_edge_count_score_gains(seed, price):
    sem = random_sem(6, 2, seed=seed)
    data, dag = population(sem), sem.weights != 0
    expected = set()
    for i, j in np.argwhere(dag):
        without = dag.copy()
        without[i, j] = False
        if edge_count_score(data, without, price) < edge_count_score(data, dag, price):
            expected.add((i, j))
    for scaled in (data, data.standardized()):
        assert set(removed_edges(scaled, dag, 2 * price / 1e-6, 1e-6)) == expected


def test_a_weight_under_delta_does_not_pay_the_full_price():
    # The edge gains ½ log(1.04) = 0.0196, and the likelihood's slope at 0 is 0.2 / 1.04 = 0.192.
    sem = LinearSEM([[0, 0.2], [0, 0]], [1, 1], ["rain", "mud"])
    assert price_verdict(population(sem), sem.weights != 0, 0.18, 2).holds
    assert price_verdict(population(sem), sem.weights != 0, 0.2, 2) == (False, "The price removes rain → mud")


def test_only_the_small_enough_pair_is_certified_on_the_diamond():
    data = Covariance(preset_diagram("diamond").sem.covariance(), 1000)
    for scaled in (data, data.standardized()):
        assert certificate_verdict(scaled, *small_enough_pair(data)).holds
        assert not certificate_verdict(scaled, LAM, DELTA).holds
