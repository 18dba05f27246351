"""DirectLiNGAM as a method, and causal-learn's own answers from a user's learner."""

import numpy as np
import pandas as pd
import pytest

import dagviz
from dagviz import InputError

pytestmark = pytest.mark.slow

SEM = dagviz.random_sem(5, 1, seed=3)
ROWS = SEM.sample(3000, 1, "uniform")
DIAMOND = dagviz.preset("diamond")


def direct_lingam(rows):
    from causallearn.search.FCMBased.lingam import DirectLiNGAM

    return DirectLiNGAM().fit(rows)


def test_lingam_finds_the_dag_itself_in_any_units():
    result = dagviz.fit(ROWS, "lingam")
    assert dagviz.markov_class_size(SEM) > 1
    assert np.array_equal(result.graph.arrows, SEM.weights != 0)
    np.testing.assert_allclose(result.weights, SEM.weights, atol=0.1)
    assert dagviz.compare(result, SEM).shd == 0 and "<svg" in result._repr_html_()
    rescaled = dagviz.fit(ROWS * [100, 1, 0.01, 3, 1] + 7, "lingam")
    assert np.array_equal(rescaled.weights != 0, result.weights != 0)


@pytest.mark.parametrize(
    ("data", "options", "complaint"),
    [
        (dagviz.Covariance(np.eye(2), 50), {}, "needs rows of data"),
        (ROWS[:6], {}, "at least 7 rows"),
        (pd.DataFrame({"a": ROWS[:, 0], "b": ROWS[:, 1].argsort() % 4}), {"ordinal": ["b"]}, "'b' is a rank"),
    ],
)
def test_lingam_refuses_what_shows_no_noise(data, options, complaint):
    with pytest.raises(InputError, match=complaint):
        dagviz.fit(data, "lingam", **options)


def test_a_learner_may_return_what_causal_learn_returns():
    from causallearn.search.ConstraintBased.PC import pc
    from causallearn.search.ScoreBased.GES import ges

    rows = DIAMOND.sample(5000)
    by_pc, by_ges = pc(rows, 0.01, show_progress=False), ges(rows)
    for answer in (by_pc, by_pc.G, by_pc.G.graph, by_ges, by_ges["G"]):
        found = dagviz.fit(rows, lambda _, answer=answer: answer).graph
        assert np.array_equal(found.pattern, dagviz.cpdag(DIAMOND))
    np.testing.assert_allclose(dagviz.fit(ROWS, direct_lingam).weights, SEM.weights, atol=0.1)


def test_weights_of_minus_one_stay_weights_and_a_pag_is_refused():
    from causallearn.search.ConstraintBased.FCI import fci

    rows, weights = DIAMOND.sample(500), np.diag([-1.0, 1, -1], k=1)
    assert np.array_equal(dagviz.fit(rows, lambda _: weights).weights, weights)
    with pytest.raises(InputError, match="circles"):
        dagviz.fit(rows, lambda rows: fci(rows, show_progress=False))
