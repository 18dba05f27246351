from itertools import combinations

import networkx as nx
import numpy as np
import pytest

import dagviz
from dagviz.graphs.dag import topological_order
from dagviz.scores.edge_count import edge_count_score
from dagviz.solvers.rotation.blocks import choose_block, with_parents
from dagviz.solvers.rotation.factor import triangular
from dagviz.solvers.rotation.rounding import prune, straighten
from dagviz.solvers.rotation.search import Rotation
from dagviz.solvers.rotation.turning import penalty, slopes, turn
from dagviz.ui.solver.replay import GraphScores, Replay, still_of
from tests.shared import shared_file


def sample(p, k, seed):
    return dagviz.random_sem(p, k, seed=seed).sample(1000, seed)


@pytest.mark.parametrize("width", [0.02, 0.3])
def test_the_slopes_agree_with_finite_differences(width):
    columns = np.random.default_rng(0).normal(0, 0.2, (4, 7))
    pairs = np.empty((2, 4, 4))
    slopes(columns, width, np.empty((3, 4, 7)), pairs)
    for k, j in combinations(range(4), 2):
        ahead, behind = columns.copy(), columns.copy()
        turn(ahead, j, k, 1e-6)
        turn(behind, j, k, -1e-6)
        difference = (penalty(ahead, width) - penalty(behind, width)) / 2e-6
        assert pairs[0, j, k] - pairs[0, k, j] == pytest.approx(difference, rel=1e-5)


def test_the_likelihood_stays_level_while_the_penalty_falls():
    rows, frames = sample(8, 2, 1), []
    result = dagviz.fit(rows, "rotation", progress=frames.append)
    turning = [frame for frame in frames if frame.phase == "rotate"]
    perfect = np.linalg.slogdet(np.corrcoef(rows.T))[1] / 2
    assert [frame.loss for frame in turning] == pytest.approx([perfect] * len(turning), abs=1e-8)
    assert turning[0].h > 0 and turning[-1].score < turning[0].score
    assert np.count_nonzero(turning[-1].weights) < 0.7 * np.count_nonzero(turning[0].weights)
    assert frames[-1].score == pytest.approx(result.score) and frames[-1].done == 1
    assert np.array_equal(result.weights, dagviz.fit(rows, "rotation").weights)


@pytest.mark.parametrize("seed", range(6))
def test_neither_units_nor_the_order_of_columns_matter(seed):
    rng = np.random.default_rng(seed)
    rows = sample(p := int(rng.integers(4, 15)), rng.choice([1, 2, 3]), seed)
    shuffle = rng.permutation(p)
    # With so little effort the search ends short of the optimum, which would hide a different path.
    plain = dagviz.fit(rows, "rotation", effort=0.05)
    other = dagviz.fit((rows * 10 ** rng.uniform(-4, 4, p))[:, shuffle], "rotation", effort=0.05)
    assert np.array_equal(other.cpdag, plain.cpdag[np.ix_(shuffle, shuffle)])


def test_it_reaches_the_exact_optimum_of_small_models():
    samples = [sample(7, 2, seed) for seed in range(8)]
    gaps = np.array(
        [dagviz.fit(rows, "rotation").score - dagviz.fit(rows, "exact").score for rows in samples]
    )
    assert gaps.min() > -1e-9 and np.count_nonzero(gaps > 1e-9) <= 1


@pytest.mark.parametrize("name", ["diamond", "collider", "cancelling-triangle", "unfaithful-one-class"])
def test_on_a_population_it_finds_the_fewest_edges(name):
    population = dagviz.Covariance(dagviz.preset(name).covariance())
    found = dagviz.fit(population, "rotation").weights
    assert np.count_nonzero(found) == dagviz.EquivalenceClass(population).min_edges


def test_it_reaches_the_known_optimum_on_marks():
    table = dagviz.read_table(shared_file("data/marks/marks.csv"))
    assert dagviz.fit(table, "rotation").score == pytest.approx(-0.857200, abs=1e-6)


def test_a_pair_sets_the_price_and_knowledge_binds():
    rows = sample(7, 2, 3)
    dear = dagviz.fit(rows, "rotation", lam=1, delta=0.4)
    assert np.array_equal(dear.cpdag, dagviz.fit(rows, "exact", price=0.2).cpdag) and not dear.certified
    known = dagviz.Knowledge(required=[("X1", "X2")], tiers=[["X7", "X6"], ["X1", "X2", "X3"], ["X4"]])
    ours, best = (dagviz.fit(rows, method, knowledge=known) for method in ("rotation", "exact"))
    assert known.constraints(ours.names).admit(ours.weights) and ours.score == pytest.approx(best.score)


@pytest.mark.parametrize("frames_allowed", [1, 26])
def test_a_stopped_run_gives_a_dag(frames_allowed):
    frames = []
    result = dagviz.fit(
        sample(10, 2, 0), "rotation", progress=frames.append, stop=lambda: len(frames) >= frames_allowed
    )
    assert result.status == "stopped" and frames[-1].done < 1
    assert result.weights.any() and nx.is_directed_acyclic_graph(nx.DiGraph(result.weights))


def test_no_path_leaves_a_block_and_comes_back():
    rng = np.random.default_rng(0)
    for seed in range(30):
        dag = dagviz.random_sem(12, 2, seed=seed).weights != 0
        inside, below = choose_block(dag, np.array(topological_order(dag)), seed % 12, 5, rng)
        graph, block = nx.DiGraph(dag), set(np.flatnonzero(inside))
        after, before = (
            block.union(*(walk(graph, node) for node in block)) for walk in (nx.descendants, nx.ancestors)
        )
        assert after & before == block and after == set(np.flatnonzero(below)) and len(block) <= 5


def test_a_block_may_take_a_parent_that_the_graph_lacks_but_no_descendant():
    weights = np.zeros((5, 5))
    weights[[0, 1, 2], [2, 2, 3]] = 1
    mixing = np.linalg.inv(np.eye(5) - weights)
    correlation, dag, order = dagviz.Covariance(mixing.T @ mixing).correlation, weights != 0, np.arange(5)
    dag[0, 2] = False
    variables, first = with_parents(correlation, dag, order, order == 2, np.isin(order, [2, 3]), 0.01)
    assert variables.tolist() == [1, 0, 2] and first == 2


def test_a_replayed_block_ends_on_the_graph_that_was_kept():
    correlation, rules = np.corrcoef(sample(12, 4, 0).T), np.ones((12, 12), np.uint8)
    search, again = (Rotation(correlation, rules, 0.007, np.random.default_rng(0)) for _ in range(2))
    for each in (search, again):
        spin = each.whole()
        each.settle(spin, spin.start)
    gains = 0
    for _ in range(30):
        # One block with no patience left, as in `settle`.
        _, spin = search.reheat(1, 1, 1, np.inf)
        *_, factor = again.turned(spin, [3, 10])
        before = again.score
        again.settle(spin, factor)
        assert np.array_equal(again.dag, search.dag)
        gains += again.score < before - 1e-6
    assert gains


def test_on_dense_graphs_it_scores_as_well_as_order_search():
    samples = [
        dagviz.random_sem(20, 4, kind, s).sample(1000, s) for kind in ("ER", "SF-in") for s in range(8)
    ]
    gaps = np.array([dagviz.fit(rows, "rotation").score - dagviz.fit(rows).score for rows in samples])
    assert np.count_nonzero(gaps > np.log(1000) / 1000 / 2) <= 4


def test_a_triangular_factor_gives_back_its_model():
    sem = dagviz.random_sem(8, 2, seed=2)
    data, order = dagviz.Covariance(sem.covariance()), np.array(topological_order(sem.weights))
    square = np.ix_(order, order)
    factor = triangular(data.correlation, order, 0)
    assert factor.slopes() == pytest.approx(
        data.standardized().regress(sem.weights != 0)[0][square], abs=1e-8
    )
    rules, found = np.ones((8, 8), np.uint8), np.empty(8, np.int64)
    straighten(factor.columns[::-1].copy(), rules, found)
    square, dag, costs = np.ix_(order[found], order[found]), np.zeros((8, 8), bool), np.zeros(8)
    prune(data.correlation[square], rules, 0, 1e-6, dag, costs)
    assert np.array_equal(dag, sem.weights[square] != 0)
    assert costs.sum() == pytest.approx(edge_count_score(data, sem.weights, 1e-6))


def test_the_players_gap_is_the_same_in_all_units():
    raw, gaps = dagviz.Table(dagviz.random_sem(6, 2, seed=1).sample(500), None), []
    for table in (raw, raw.standardized()):
        frames, replay = [], Replay(GraphScores(table.covariance), 0.3)
        dagviz.fit(table, "rotation", effort=0.2, progress=frames.append)
        replay.catch_up([still_of(frame, thresholded=False) for frame in frames])
        gaps.append([frame["edgeCountScore"] for frame in replay.frames])
    assert gaps[0] == pytest.approx(gaps[1]) and len(set(gaps[0])) > 1
