import numpy as np
import pytest

from dagviz import EquivalenceClass, cpdag, random_sem
from dagviz.equivalence.catalogue import catalogue, sample_catalogue
from dagviz.equivalence.scoreboard import scoreboard
from dagviz.models.covariance import Covariance
from dagviz.models.presets import PRESETS, preset
from dagviz.ui.penalty.podium import ranking, tie_sentence, verdict
from tests.shared import fraction, graph_text, worked_example


def board_of(sem, delta=0.2, listing=catalogue):
    data = Covariance(sem.covariance())
    return scoreboard(listing(EquivalenceClass(data)), data, sem.weights, 0.4, delta)


def texts(board, rows):
    return sorted(map(graph_text, board.members.weights()[rows]))


@pytest.mark.parametrize("name", PRESETS)
def test_worked_examples(name):
    sem, expected = preset(name), worked_example(name)
    board = board_of(sem, delta=0.99 * fraction(expected["tau"]))
    np.testing.assert_allclose(board.losses, np.log(sem.noise_variances).sum() / 2, atol=1e-12)
    for criterion, entry, factor in (
        ("l1", "smallest_l1_norm", 1),
        ("least-squares", "smallest_total_noise_variance", 2),
    ):
        assert factor * board.scores[criterion].min() == pytest.approx(fraction(expected[entry]["value"]))
        assert texts(board, board.winners(criterion)) == expected[entry]["graphs"]
    for criterion in ("edges", "quasi-mcp"):
        assert texts(board, board.winners(criterion)) == expected["minimal_graphs"]
        is_mec = expected["minimal_graphs"] == expected["markov_equivalence_class"]
        assert board.crowns_mec(criterion) == is_mec


def test_on_the_fork_quasi_mcp_crowns_the_mec_until_delta_is_too_large():
    small, past_tau, large = (board_of(preset("fork"), delta) for delta in (0.2, 1, 2))
    assert set(small.members.edge_counts[small.winners("l1")]) == {3}
    assert verdict(small, "l1")[0] == "✗ Not the true class"
    assert verdict(small, "quasi-mcp")[0] == "✓ Exactly the true class"
    assert verdict(past_tau, "quasi-mcp")[0] == "Only 2 of the true class's 3"
    assert large.winners("quasi-mcp").tolist() == large.winners("l1").tolist()
    assert small.ranks("edges").tolist() == [1, 1, 1, 4, 4]


@pytest.mark.parametrize("seed", range(8))
def test_the_mec_is_the_members_with_the_true_cpdag(seed):
    sem = random_sem(5, 1 + seed % 2, seed=seed)
    board = board_of(sem)
    expected = [np.array_equal(cpdag(weights), cpdag(sem.weights)) for weights in board.members.weights()]
    assert board.in_mec.tolist() == expected and sum(expected) == board.mec_size


def test_a_sample_of_orders_is_labelled_and_ties_too():
    board = board_of(random_sem(12, 1), listing=lambda eq: sample_catalogue(eq, 30))
    assert "models tried" in tie_sentence(board) and np.ptp(board.losses) < 1e-9
    assert {verdict(board, criterion) for criterion in board.scores} == {("Only the best of those tried", "")}


def test_without_a_true_graph_nothing_is_claimed_and_names_stay_text():
    data = Covariance(np.cov(preset("fork").sample(50).T), 50, ["<b>", "y", "z"])
    board = scoreboard(catalogue(EquivalenceClass(data)), data, None, 0.4, 0.2)
    assert len(board.winners("edges")) == 6 and verdict(board, "edges")[0] == "No true graph to compare with"
    table = ranking(board, "l1", data.names)
    assert "&lt;b&gt;" in table and "<b>" not in table
