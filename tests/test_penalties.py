import numpy as np
import pytest
from scipy.integrate import quad

from dagviz import InputError, random_sem
from dagviz.models.covariance import Covariance
from dagviz.models.diagram import preset_diagram
from dagviz.models.linear import standardized_weights
from dagviz.models.presets import PRESETS
from dagviz.models.scenario import Scenario
from dagviz.models.study import Study
from dagviz.scores.edge_count import small_enough_pair
from dagviz.scores.penalties import l1, quasi_mcp
from dagviz.verdicts.account import Account
from dagviz.verdicts.distribution import tau_of
from dagviz.verdicts.penalty_sentences import certificate_verdict, pair_summary, pair_verdicts, tau_verdict
from tests.shared import fraction, worked_example

LAM, DELTA = 0.4, 0.2


def population(sem):
    return Covariance(sem.covariance(), None, sem.names)


@pytest.mark.parametrize(
    ("penalty", "knots", "slopes"),
    [
        (lambda t: quasi_mcp(t, LAM, DELTA), [0, DELTA], [LAM, 0]),
        (lambda t: l1(t, LAM), [0, 1], [LAM, LAM]),
    ],
    ids=["quasi-MCP", "l1"],
)
def test_a_penalty_is_the_integral_of_its_slope(penalty, knots, slopes):
    for size in np.linspace(0, 2, 17):
        area = quad(np.interp, 0, size, args=(knots, slopes), points=knots)[0]
        assert penalty([-size, size]) == pytest.approx([area, area])


def test_a_negative_strength_is_refused():
    with pytest.raises(InputError, match="λ must be at least 0"):
        quasi_mcp(1, -0.1, DELTA)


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


def test_only_the_small_enough_pair_is_certified_on_the_diamond():
    data = Covariance(preset_diagram("diamond").sem.covariance(), 1000)
    for scaled in (data, data.standardized()):
        assert certificate_verdict(scaled, *small_enough_pair(data)).holds
        assert not certificate_verdict(scaled, LAM, DELTA).holds


@pytest.mark.parametrize("scaling", ["raw", "standardized"])
def test_the_delta_that_the_verdict_asks_for_makes_the_search_sure(scaling):
    account = Account(Study(Scenario()))

    def summary(delta):
        return pair_summary(account, LAM, delta, scaling, pair_verdicts(account, LAM, delta, scaling))

    needed = float(summary(DELTA).split("λ, under ")[1].split(". ")[0])
    assert "only if δ is small" in summary(1.01 * needed)
    assert "only if δ is small" not in summary(0.99 * needed)
