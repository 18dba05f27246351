"""The check of scale invariance, on learners whose answer is known."""

import json

import numpy as np
import pytest

import dagviz
from dagviz import check_scale_invariance
from dagviz.cli import main
from tests import learners
from tests.shared import ROOT

ROWS = dagviz.random_sem(5, 1.5, seed=2).sample(300)


def tossing(rng):
    return lambda rows: np.triu(rng.random((rows.shape[1],) * 2) < 0.5, 1)


@pytest.mark.slow
def test_it_catches_variance_sorting_with_units_that_repeat_the_change():
    found = check_scale_invariance(learners.by_variance, ROWS)
    assert found.invariant is False and not np.array_equal(found.original, found.changed)
    assert np.array_equal(found.original, dagviz.cpdag(learners.by_variance(ROWS)))
    assert np.array_equal(found.changed, dagviz.cpdag(learners.by_variance(ROWS * found.factors)))
    assert found._repr_html_().count("<figure") == 2


def test_the_smallest_change_is_close_to_the_true_boundary():
    def learn(rows):
        return np.eye(5, k=1) * (rows[:, 0].std() < 3 * ROWS[:, 0].std())

    factors = check_scale_invariance(learn, ROWS).factors
    assert 3 <= factors[0] < 3.15 and (factors[1:] == 1).all()


def test_it_passes_correlations_and_claims_no_proof():
    found = check_scale_invariance(learners.by_correlation, ROWS)
    assert found.invariant is True and found.factors is None and found.original.any()
    assert "evidence, and no proof" in found.summary()
    table = found.to_frame().set_index("units")
    assert {"unchanged", "standardized", "variances reversed"} < set(table.index) and not table.changed.any()


@pytest.mark.parametrize("seed", range(8))
def test_coin_tosses_are_not_blamed_on_units(seed):
    rows = ROWS[:, : 2 + seed % 4]
    assert check_scale_invariance(tossing(np.random.default_rng(seed)), rows).invariant is None


def test_a_little_randomness_does_not_hide_a_large_effect():
    rng = np.random.default_rng(0)

    def learn(rows):
        graph = learners.by_covariance(rows)
        graph[0, 1] = rng.random() < 0.5
        return graph

    found = check_scale_invariance(learn, ROWS)
    assert found.invariant is False and "also varies" in found.summary()


def test_a_named_method_takes_a_covariance_matrix():
    assert check_scale_invariance("exact", dagviz.Covariance(np.cov(ROWS.T), 300)).invariant is True


def test_a_stop_gives_no_verdict_and_a_failure_names_the_units():
    frames = []
    found = check_scale_invariance(learners.ring, ROWS, progress=frames.append, stop=lambda: len(frames) > 6)
    assert found.invariant is None and "stopped" in found.summary()
    with pytest.raises(dagviz.InputError, match=r"returned None.*all × 1000"):
        check_scale_invariance(lambda rows: np.zeros((5, 5)) if rows.std() < 100 else None, ROWS)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("functions", "code", "verdicts"),
    [
        (["by_correlation"], 0, [True]),
        (["by_coin"], 3, [None]),
        (["by_covariance", "ring"], 1, [False, True]),
        (["exits", "by_covariance"], 2, ["failed", False]),
    ],
)
def test_the_exit_code_serves_ci(functions, code, verdicts, monkeypatch, capsys):
    monkeypatch.chdir(ROOT)
    assert (
        main(["check-scale", "--json", *(f"--learner=tests.learners:{name}" for name in functions)]) == code
    )
    checks = json.loads(capsys.readouterr().out)["checks"]
    assert [check.get("invariant", "failed") for check in checks] == verdicts


def test_the_command_reads_a_table_and_prints_both_graphs(tmp_path, capsys):
    np.savetxt(tmp_path / "t.csv", ROWS, delimiter=",")
    assert main(["check-scale", str(tmp_path / "t.csv"), "--method", "dagma", "--method", "exact"]) == 1
    out = capsys.readouterr().out
    assert "dagma: depends on the units" in out and "Changed units: " in out and "exact: no change" in out
    assert main(["check-scale"]) == 2
