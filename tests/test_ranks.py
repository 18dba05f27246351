"""Ranks in the linear model: their correlations against lavaan's, and the levels of what is claimed."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import dagviz
from dagviz.models.column_checks import column_warnings
from dagviz.models.conditions import experiment_rows
from dagviz.models.polychoric import Rank, influence
from dagviz.models.preparation import arranged, prepared
from tests.kinds_of_data import CUTS, STRONG_CHAIN, ranked, standardized

SAMPLES = Path(__file__).parent / "samples"
ROWS, LAVAAN = (pd.read_csv(SAMPLES / "ranks" / name) for name in ("rows.csv", "lavaan.csv"))
RANKS = ["five", "three", "two"]


def covariance_of(frame, ranks):
    return arranged(frame, ordinal=ranks).covariance


@pytest.mark.parametrize("pair", list(LAVAAN.itertuples()), ids=lambda pair: f"{pair.first}-{pair.second}")
def test_covariances_and_their_errors_are_lavaans(pair):
    data = covariance_of(ROWS, RANKS)
    i, j = data.names.index(pair.first), data.names.index(pair.second)
    assert data.matrix[i, j] == pytest.approx(pair.covariance, rel=2e-3)
    if pair.first in RANKS:
        standard = (ROWS - ROWS.mean()) / ROWS.std(ddof=0)
        ends = [Rank.of(ROWS[name]) if name in RANKS else standard[name].to_numpy() for name in pair[1:3]]
        shares = influence(*ends, data.correlation[i, j])
        if pair.second not in RANKS:
            shares += data.correlation[i, j] * (ends[1] ** 2 - 1) / 2
        assert shares.std() * data.scales[j] / len(ROWS) ** 0.5 == pytest.approx(pair.error, rel=0.12)


def test_only_the_order_of_levels_counts_and_not_that_of_columns():
    data = covariance_of(ROWS, RANKS)
    other = covariance_of(ROWS.assign(five=-np.exp(ROWS["five"])).iloc[:, ::-1], RANKS)
    signs = np.array([-1, 1, 1, 1, 1])
    assert other.matrix[::-1, ::-1] == pytest.approx(data.matrix * np.outer(signs, signs), rel=1e-6)
    assert other.n == data.n < len(ROWS)


def test_an_outlier_or_an_empty_cell_leaves_a_correlation_finite():
    frame, ranks = ranked(dagviz.LinearSEM(np.diag([20.0, 20.0], 1), np.ones(3)), 3000, 0, every=2)
    frame.loc[0] = 0, 9.0, 4
    strong = covariance_of(frame, ranks).correlation[np.triu_indices(3, 1)]
    assert ((strong > 0.9) & (strong < 1)).all()
    nested = pd.DataFrame({"a": [0] * 30 + [1] * 30, "b": [0] * 50 + [1] * 10})
    assert 0.5 < covariance_of(nested, ["a", "b"]).correlation[0, 1] < 0.9


def test_impossible_correlations_are_repaired_and_the_notes_say_so():
    frame, ranks = ranked(dagviz.random_sem(12, 2, seed=0), 80, 0, levels=3)
    table = prepared(frame, ordinal=ranks)
    assert np.linalg.eigvalsh(table.covariance.matrix).min() > 0
    assert np.diag(table.covariance.matrix) == pytest.approx(1)
    assert "not positive definite" in table.notes[-1]
    assert "underlying Gaussian variable" in table.notes[-2]


def test_what_ranks_cannot_do_is_refused_by_name():
    blank = ROWS.assign(x=ROWS["x"].mask(ROWS.index < 9))
    with pytest.raises(dagviz.InputError, match=r"EM .* 'five' is a rank"):
        dagviz.fit(blank, ordinal="five", missing="em")
    with pytest.raises(dagviz.InputError, match=r"adjust_for.* 'five' is a rank"):
        dagviz.fit(ROWS, ordinal="five", adjust_for="two")
    assert "1,191 rows count as" in " ".join(dagviz.fit(blank, ordinal="five", missing="drop").warnings)


def test_likert_words_give_a_chain_and_a_result_remembers_their_order():
    frame = pd.read_csv(SAMPLES / "questions" / "likert-words.csv")
    result = dagviz.fit(frame, "exact", ordinal=list(frame))
    assert np.argwhere(np.triu(result.weights + result.weights.T)).tolist() == [[0, 1], [1, 2]]
    check = dagviz.check_fit(result, frame)
    assert (check.model, check.n, check.indices) == ("linear", len(frame), "")
    assert check.p_value > 0.05
    assert "nan" not in " ".join(check._display().sentences).lower().split()
    verdict = dagviz.effects(result, frame, "stress", "fatigue").verdict
    assert "the rank fatigue, in standard deviations" in verdict


def test_few_values_are_no_fault_in_a_rank_and_else_point_to_ranks():
    assert column_warnings(arranged(ROWS, ordinal=RANKS)) == []
    assert "(the option ordinal)" in column_warnings(dagviz.Table(ROWS, tuple(ROWS)))[-1]


@pytest.mark.slow
def test_a_strong_chain_cut_to_five_levels_seldom_gains_an_edge():
    samples = [ranked(STRONG_CHAIN, 2000, seed) for seed in range(40)]
    edges = [np.count_nonzero(dagviz.fit(rows, "exact", ordinal=ranks).weights) for rows, ranks in samples]
    assert min(edges) == 2
    assert edges.count(3) <= 4
    assert np.count_nonzero(dagviz.fit(samples[0][0], "exact").weights) == 3


@pytest.mark.slow
@pytest.mark.parametrize(("p", "n", "levels", "every"), [(4, 80, 5, 2), (10, 200, 3, 1)])
def test_the_check_and_its_intervals_keep_their_levels(p, n, levels, every):
    refuted, failed, covered = [], [], []
    for seed in range(60):
        sem = standardized(dagviz.random_sem(p, 1, seed=seed))
        frame, ranks = ranked(sem, n, seed, levels, every)
        check = dagviz.check_fit(sem, frame, ordinal=ranks)
        refuted.append(check.p_value < 0.05)
        failed += list(check.independences["p_value"] < 0.05)
        truth = sem.weights.T[sem.weights.T != 0]
        covered += list((check.coefficients["low"] <= truth) & (truth <= check.coefficients["high"]))
    assert sum(refuted) <= 8
    assert 0.01 < np.mean(failed) < 0.08
    assert np.mean(covered) > 0.91


@pytest.mark.slow
def test_effects_and_the_posterior_cover_the_hidden_variables_effect():
    truth, covered = np.prod(np.diag(standardized(STRONG_CHAIN).weights, 1)), []
    for seed in range(40):
        frame, ranks = ranked(STRONG_CHAIN, 150, seed)
        known = dagviz.effects(STRONG_CHAIN, frame, "X1", "X3", ordinal=ranks, known=True).groups[0]
        weighed = dagviz.posterior(frame, ordinal=ranks, draws=500).effect("X1", "X3")
        covered.append([each.low <= truth <= each.high for each in (known, weighed)])
    assert np.sum(covered, axis=0).min() >= 35


def test_an_experiment_directs_the_edges_among_ranks():
    sem = standardized(STRONG_CHAIN)
    hidden = np.vstack([sem.sample(1000), experiment_rows(sem, 1, 1000, 0, "gaussian")])
    frame = pd.DataFrame(np.digitize(hidden, CUTS[5]), columns=sem.names)
    options = {"conditions": np.repeat(["seen", "set"], 1000), "targets": {"set": ["X2"]}}
    result = dagviz.fit(frame, "exact", ordinal=sem.names, **options)
    assert result.weights == pytest.approx(sem.weights, abs=0.04)
    with pytest.raises(dagviz.InputError, match="passes through the rank 'X2'"):
        dagviz.effects(result, frame, "X1", "X3")
