import numpy as np

import dagviz
from dagviz.models.table import as_covariance
from dagviz.solvers.gradient.pruning import prune
from dagviz.verdicts.diagnosis import why_wrong

DIAMOND = dagviz.preset("diamond")


def test_a_right_result_needs_no_reason():
    data = as_covariance(DIAMOND.sample(1000))
    assert why_wrong(data, DIAMOND.weights, dagviz.fit(data).weights, "edge count") == []


def test_edges_lost_to_the_threshold_are_the_only_reason_when_restoring_them_mends_the_graph():
    dag, dropped = prune(DIAMOND.weights, 1.0)
    reasons = why_wrong(as_covariance(DIAMOND.sample(1000)), DIAMOND.weights, dag, "likelihood", dropped)
    assert reasons == ["The threshold removed 2 true edges that the solver had found. Try a lower threshold."]


def test_a_denser_member_is_a_stuck_search():
    dense = dagviz.EquivalenceClass(DIAMOND.covariance()).member([3, 2, 1, 0]).weights
    (reason,) = why_wrong(as_covariance(DIAMOND.sample(1000)), DIAMOND.weights, dense, "likelihood")
    assert reason.startswith("The search got stuck")


def test_a_wrong_optimum_is_too_little_data():
    weak = dagviz.LinearSEM(DIAMOND.weights / 20, np.ones(4))
    data = as_covariance(weak.sample(30))
    (reason,) = why_wrong(data, weak.weights, dagviz.fit(data).weights, "edge count")
    assert "the true graph scores worse" in reason and "too little data" in reason


def test_least_squares_is_not_called_stuck_where_it_prefers_the_wrong_graph():
    sem = dagviz.preset("collider-unequal-noise")
    eq = dagviz.EquivalenceClass(sem.covariance())
    best = min(eq.members(), key=lambda member: member.noise_variances.sum())
    (reason,) = why_wrong(
        dagviz.Covariance(sem.covariance(), 1000), sem.weights, best.weights, "least squares"
    )
    assert reason.startswith("The score is at fault")
