from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from dagviz import Covariance, InputError, Knowledge, LogisticSEM, Table, bootstrap, preset

DATA = preset("diamond").sample(1000)


def test_a_large_sample_gives_the_true_cpdag_nearly_always():
    before = DATA.copy()
    shares = bootstrap(pd.DataFrame(DATA, columns=list("abcd")), 50)
    assert (shares.names, shares.resamples, shares.failed, shares.notes) == (tuple("abcd"), 50, 0, ())
    assert np.argwhere(shares.directed > 0.5).tolist() == [[1, 3], [2, 3]]
    assert np.argwhere(shares.undirected > 0.5).tolist() == [[0, 1], [0, 2], [1, 0], [2, 0]]
    np.testing.assert_allclose(shares.adjacent, shares.directed + shares.directed.T + shares.undirected)
    assert np.array_equal(shares.adjacent, shares.adjacent.T) and np.array_equal(DATA, before)


@pytest.mark.slow
def test_shares_and_failures_match_all_possible_resamples():
    rows = np.array([[0, 0.3], [1, 2.1], [2.2, 1.2], [3.1, 4], [4.5, 2.9]])
    # Two distinct rows lie on a line. Otherwise the edge is worth its price if −½ log(1 − r²) exceeds it.
    usable = [draw for draw in product(range(5), repeat=5) if len(set(draw)) > 2]
    gains = np.array([-np.log(1 - np.corrcoef(rows[list(draw)].T)[0, 1] ** 2) / 2 for draw in usable])
    shares = bootstrap(rows, 1500)
    assert shares.resamples + shares.failed == 1500 and f"{shares.failed} of 1500" in shares.notes[0]
    assert shares.failed / 1500 == pytest.approx(1 - len(usable) / 5**5, abs=0.03)
    assert shares.undirected[0, 1] == pytest.approx((gains > np.log(5) / 5).mean(), abs=0.05)


@pytest.mark.slow
def test_a_covariance_matrix_is_redrawn_as_a_gaussian_sample_would_be():
    # For independent variables, r² follows Beta(½, (n − 2)/2).
    shares = bootstrap(Covariance(np.diag([1e-6, 1e6]), 6), 1500)
    assert shares.adjacent[0, 1] == pytest.approx(stats.beta(0.5, 2).sf(1 - 6 ** (-2 / 6)), abs=0.04)
    assert "Wishart" in shares.notes[0] and "n = 6" in shares.notes[0]
    assert bootstrap(Table(np.eye(1), ("a",), sample_size=5), 2).adjacent.tolist() == [[0]]


def test_the_seed_decides_the_resamples():
    first, again, other = (bootstrap(DATA[:20], 30, seed=seed).adjacent for seed in (1, 1, 2))
    assert np.array_equal(first, again) and not np.array_equal(first, other)


def test_options_reach_every_fit():
    knowledge = Knowledge(required=[("a", "d")], forbidden=[("a", "b"), ("b", "a")])
    shares = bootstrap(DATA, 5, "order-search", names="abcd", knowledge=knowledge)
    assert (shares.adjacent[0, 3], shares.adjacent[0, 1]) == (1, 0)
    assert not bootstrap(DATA, 5, price=10).adjacent.any()
    assert "2 of 2 fits did not converge" in bootstrap(DATA, 2, "dagma", max_iterations=1).notes[0]
    binary = LogisticSEM([[0, 2], [0, 0]]).sample(1000)
    assert bootstrap(binary, 2, model="logistic").adjacent[0, 1] == 1


def test_progress_and_stop():
    frames = []
    shares = bootstrap(DATA, 10, progress=frames.append, stop=lambda: len(frames) == 3)
    assert [frame.done for frame in frames] == [0.1, 0.2, 0.3]
    assert shares.resamples == 3 and shares.adjacent.max() == 1
    assert shares.notes == ("Stopped after 3 of 10 resamples.",)

    answers = iter([False, True])
    interrupted = bootstrap(DATA, 10, stop=lambda: next(answers))
    assert (interrupted.resamples, interrupted.failed) == (0, 0) and not interrupted.adjacent.any()


@pytest.mark.parametrize(
    "data, arguments, message",
    [
        (DATA, {"resamples": 0}, "resamples must be between 1 and 10000"),
        (DATA, {"lamda": 1}, "no option 'lamda'"),
        (DATA, {"progress": 1}, "progress must be a function"),
        (DATA[:, [0, 1, 0]], {}, "^'X3' duplicates"),
        (Covariance(np.eye(2)), {}, "needs a sample size"),
        (Covariance(np.eye(2), 9), {"model": "neural"}, "needs rows"),
        (np.random.default_rng(0).normal(size=(16, 15)), {}, "No resample could be fitted"),
    ],
)
def test_refusals(data, arguments, message):
    with pytest.raises(InputError, match=message):
        bootstrap(data, **arguments)
