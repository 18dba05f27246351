"""The verdicts of all pages on random models, against each other and against every DAG."""

import math
from functools import cache
from itertools import combinations

import networkx as nx
import numpy as np
import pytest
from scipy.stats import norm

import dagviz
from dagviz.demonstrations import penalty_map, units
from dagviz.demonstrations.consistency import Target
from dagviz.demonstrations.penalty_map import OptimumKind
from dagviz.equivalence import catalogue
from dagviz.equivalence.scoreboard import CRITERIA, scoreboard
from dagviz.models.covariance import SCALINGS
from dagviz.models.diagram import Diagram, preset_diagram
from dagviz.models.scenario import Scenario
from dagviz.models.study import Study, Upload
from dagviz.scores.edge_count import quasi_mcp_score
from dagviz.ui.penalty.podium import verdict as podium_verdict
from dagviz.verdicts import minimality_sentences, penalty_sentences, standings
from dagviz.verdicts.account import Account
from dagviz.verdicts.diagnosis import why_wrong
from dagviz.verdicts.distribution import NO_TEST, Distribution, Population, Zeros
from dagviz.verdicts.small_enough import small_enough
from tests.brute_force import all_dags, class_key, exact_covariance, exact_members, key, matrix
from tests.shared import shared_file

pytestmark = pytest.mark.slow

SEEDS = range(120)


def account_of(sem, n=1000, seed=0):
    return Account(Study(Scenario(Diagram.of(sem), n=n, seed=seed)))


def random_account(seed):
    """Every third model has weights of ±1, so that paths can cancel."""
    rng = np.random.default_rng(seed)
    p = int(rng.choice([3, 4, 4, 5]))
    order, weights = rng.permutation(p), np.triu(rng.random((p, p)) < 0.6, 1) * rng.choice([-1.0, 1], (p, p))
    noise = np.ones(p)
    if seed % 3:
        weights, noise = weights * rng.uniform(0.2, 1.5, (p, p)), rng.uniform(0.1, 1, p)
    sem = dagviz.LinearSEM(weights[np.ix_(order, order)], noise)
    return account_of(sem, int(rng.choice([40, 1000, 10_000])), seed), rng


@cache
def parent_sets(p):
    return np.array([(1 << np.arange(p)) @ matrix(dag, p) for dag in all_dags(p)])


def best_dags(covariance, price, constraints=None):
    """Every DAG with the least ½ Σ log rⱼ + price · edges."""
    p = len(covariance)
    costs = np.full((p, 1 << p), np.inf)
    for j, subset in np.ndindex(costs.shape):
        inside = subset >> np.arange(p) & 1 == 1
        barred = (
            constraints and (inside & ~constraints.allowed[:, j] | ~inside & constraints.required[:, j]).any()
        )
        if not (inside[j] or barred):
            shared = covariance[inside, j]
            left = covariance[j, j] - shared @ np.linalg.solve(covariance[np.ix_(inside, inside)], shared)
            costs[j, subset] = math.log(left) / 2 + price * inside.sum()
    scores = costs[np.arange(p), parent_sets(p)].sum(axis=1)
    return {all_dags(p)[row] for row in np.flatnonzero(scores <= scores.min() + 1e-11)}


def exact_minimal(sem):
    members = exact_members(exact_covariance(sem.weights, sem.noise_variances))[0]
    return {graph for graph in members if len(graph) == min(map(len, members))}


def solver_reasons(account, data, dag, score, pair, suits=None):
    evidence = account.evidence(
        pair, account.sample.optimum(*pair).weights, account.sample.edge_count_optimum().weights
    )
    return " ".join(
        why_wrong(data, account.study.truth, dag, score, (), evidence._replace(pair_suits_population=suits))
    )


@pytest.mark.parametrize("seed", SEEDS)
def test_the_pages_agree_on_a_drawn_model(seed):
    account, rng = random_account(seed)
    population, sample, sem = account.population, account.sample, account.study.sem
    minimal, true_class = exact_minimal(sem), class_key(key(sem.weights))
    is_mec = {class_key(graph) for graph in minimal} == {true_class}

    members, found = standings.listed_members(population), population.comparison()
    faithful = minimality_sentences.faithfulness_verdict(population.faithfulness, found, False)
    assert {
        key(members.sem(row).weights) for row in np.flatnonzero(members.edge_counts == members.edge_counts[0])
    } == minimal
    assert (
        minimality_sentences.comparison_verdict(found, population, NO_TEST, False).tone == "good"
    ) == is_mec
    assert "population" in faithful.text and (is_mec or faithful.tone == "warn")

    small = small_enough(account)
    assert small.obstacle is None
    assert best_dags(population.data.matrix, small.lam * small.delta / 2) == minimal
    assert small.holds_on_sample == (best_dags(sample.data.matrix, small.lam * small.delta / 2) <= minimal)
    assert (
        "too small" in penalty_sentences.small_enough_sentence(small, sample.data.n)
    ) != small.holds_on_sample
    for scaling in SCALINGS:
        row = penalty_sentences.pair_verdicts(account, small.lam, small.delta, scaling)
        assert [each.holds for each in row] == [True, True, small.holds_on_sample]
        assert population.optimum(small.lam, small.delta, scaling).certified
        assert sample.optimum(small.lam, small.delta, scaling).certified
    board = standings.standings(population, members, small.lam, small.delta)
    assert board.crowns_mec("edges") == board.crowns_mec("quasi-mcp") == is_mec

    target, price = Target(sem), 10 ** rng.uniform(-3, 0)
    loose = 10 ** rng.uniform(-2, 0), 10 ** rng.uniform(-1.5, 0.3)
    for pair in ((small.lam, small.delta), (2 * price / 1e-5, 1e-5), loose):
        lam, delta = pair
        ideal, seen = (account.outcome(basis, *pair) for basis in (population, sample))
        _, on_population, on_sample = penalty_sentences.pair_verdicts(account, *pair, "raw")
        for basis, outcome, said in ((population, ideal, on_population), (sample, seen, on_sample)):
            assert said.holds == (key(outcome.weights) in minimal)
            assert ("a better one may exist" in said.text) != outcome.certified
            assert not outcome.certified or key(outcome.weights) in best_dags(
                basis.data.matrix, lam * delta / 2
            )

        # The Consistency map may miss the best graph outside the certificate, and must never beat it.
        cell = target.regressions.optima(lam, delta)
        lead = cell.score[0] - quasi_mcp_score(population.data, ideal.weights, lam, delta)
        assert lead > -1e-8 and (lead < 1e-8 or not ideal.certified)
        if lead < 1e-8:
            assert penalty_map._judge(target, cell, lam * delta / 2)[0] == ideal.verdict

        reasons = solver_reasons(account, sample.data, seen.weights, "quasi-MCP", pair, ideal.minimal)
        assert bool(reasons) == (class_key(key(seen.weights)) != true_class)
        assert not reasons or ("are too large" in reasons) != on_population.holds
        assert "stuck" not in reasons + solver_reasons(account, sample.data, seen.weights, "likelihood", pair)
        assert (
            units.limit_sweep(sample.data, 0, [], *pair)[1.0].optimum.cpdag.tolist()
            == dagviz.cpdag(seen.weights).tolist()
        )

    reasons = solver_reasons(account, sample.data, sample.edge_count_optimum().weights, "edge count", loose)
    assert "stuck" not in reasons and not ("unfaithful" in reasons and faithful.tone == "good")


def test_the_random_models_include_the_hard_cases():
    accounts = [random_account(seed)[0] for seed in SEEDS]
    assert sum(each.population.comparison().n_minimal_only > 0 for each in accounts) >= 10
    assert sum(not small_enough(each).holds_on_sample for each in accounts) >= 10


def random_knowledge(rng, names):
    pairs = [(names[i], names[j]) for i, j in combinations(rng.permutation(len(names)), 2)]
    required, barred, free = (pairs[k] for k in rng.permutation(len(pairs))[:3])
    forbidden = [barred, barred[::-1], free][: rng.integers(1, 4)]
    return dagviz.Knowledge([required][: rng.integers(2)], forbidden)


@pytest.mark.parametrize("informed", [False, True], ids=["no knowledge", "knowledge"])
@pytest.mark.parametrize("seed", SEEDS)
def test_the_pages_agree_on_an_upload(seed, informed):
    drawn, rng = random_account(seed)
    names, reference = drawn.study.names, drawn.study.truth
    knowledge = random_knowledge(rng, names) if informed else None
    rules = knowledge.constraints(names) if knowledge else None
    account = Account(
        Study(Scenario(), Upload("a.csv", drawn.study.table, reference=reference, knowledge=knowledge))
    )
    sample, data, small = account.sample, account.sample.data, small_enough(account)
    pair, best = (small.lam, small.delta), best_dags(data.matrix, math.log(data.n) / data.n, rules)
    assert small.obstacle and "simplest" not in penalty_sentences.sample_sentence(
        sample.optimum(*pair), sample
    )

    equivalents = list(dagviz.markov_class(reference))
    ruled_out = informed and not any(map(rules.admit, equivalents))
    for score, result in (("edge count", sample.edge_count_optimum()), ("quasi-MCP", sample.optimum(*pair))):
        assert key(result.weights) in best
        reasons = solver_reasons(account, data, result.weights, score, pair)
        assert "stuck" not in reasons and "prefer" not in reasons and ("rules out" in reasons) == ruled_out

    rescaled = units.fit_all(data.standardized(), knowledge=knowledge) if seed % 6 == 0 else {}
    limits = units.limit_sweep(data, 0, [100.0], *pair, knowledge=knowledge)
    assert key(limits[1.0].optimum.weights) in best and key(rescaled.get("auto", result).weights) in best
    for result in (*rescaled.values(), limits[100.0].optimum):
        assert not rules or rules.admit(result.weights)
        if "stuck" in solver_reasons(account, data, result.weights, "likelihood", pair):
            assert key(result.weights) not in best

    board = standings.standings(sample, standings.listed_members(sample), *pair)
    if len(key(reference)) < math.comb(len(names), 2):
        assert {podium_verdict(board, criterion)[0] for criterion in CRITERIA} == {
            "No verdict: all have every edge"
        }
    report = sample.independences(reference, Zeros(alpha=0.05))
    graph = nx.DiGraph(reference != 0)
    for finding in report.findings:
        first, second, given = finding.statement
        precision = np.linalg.inv(data.matrix[np.ix_(*[[first, second, *given]] * 2)])
        z = np.arctanh(precision[0, 1] / np.sqrt(precision[0, 0] * precision[1, 1])) * np.sqrt(
            data.n - len(given) - 3
        )
        assert finding.vanishes == (2 * norm.sf(abs(z)) > 0.05)
        assert finding.separated == nx.is_d_separator(graph, first, second, set(given))
    assert report.n_refuted + report.n_unseen == sum(finding.mismatch for finding in report.findings)
    assert minimality_sentences.reference_verdict(report, Zeros(alpha=0.05)).tone != "good"


@pytest.mark.parametrize(("p", "k"), [(4, 1), (6, 2)])
def test_small_enough_finds_e_min_on_the_papers_models(p, k):
    lowered = 0
    for seed in range(20):
        sem = dagviz.random_sem(p, k, seed=seed)
        small, target = small_enough(account_of(sem)), Target(sem)
        assert small.delta < target.tau and target.regressions.optima(small.lam, small.delta).equal(
            target.minimal
        )
        lowered += small.lam * small.delta / 2 < 0.99 * math.log(1000) / 1000
    assert lowered >= 6


def test_edges_that_are_each_worth_their_price_can_lose_together():
    on_population = penalty_sentences.pair_verdicts(
        Account(Study(Scenario(preset_diagram("diamond")))), 0.4, 0.63, "raw"
    )[1]
    cell = penalty_map.penalty_map(Target(dagviz.preset("diamond")))
    assert not on_population.holds
    assert cell.verdicts[cell.lams == 0.4, cell.deltas == 0.63] in (OptimumKind.TOO_SPARSE, OptimumKind.OTHER)


@pytest.mark.parametrize("seed", range(24))
def test_winners_found_by_search_are_those_of_the_full_list(seed, monkeypatch):
    sem = dagviz.random_sem(7, 1 + seed % 2, seed=seed)
    if seed % 3 == 0:
        sem = dagviz.LinearSEM(np.sign(sem.weights), np.ones(7))
    basis = Population(sem) if seed % 4 else Distribution(account_of(sem).sample.data, sem.weights)
    delta = (1e-3, 0.3, 2)[seed // 8]
    full = scoreboard(catalogue.catalogue(basis.members()), basis.data, sem.weights, 0.4, delta)
    monkeypatch.setattr(
        standings,
        "affordable_catalogue",
        lambda eq, seed, chosen: catalogue.sample_catalogue(eq, 3, seed, chosen),
    )
    board = standings.standings(basis, standings.listed_members(basis), 0.4, delta)
    for criterion in CRITERIA:
        assert board.scores[criterion].min() == pytest.approx(full.scores[criterion].min(), rel=1e-9)
        found, expected = board.all_winners(criterion), full.all_winners(criterion)
        assert found == expected if found.exact else 100 < found.total <= expected.total


@pytest.mark.parametrize("large_class", [False, True])
def test_the_scoreboard_crowns_the_mec_beyond_the_listed_sizes(large_class):
    # Two complete graphs on five nodes have 120² equivalent DAGs, far more than are listed.
    cliques = np.kron(np.eye(2), np.triu(np.random.default_rng(0).uniform(0.5, 1, (5, 5)), 1))
    population = Population(
        dagviz.LinearSEM(cliques, np.ones(10)) if large_class else dagviz.random_sem(12, 1)
    )
    members = standings.listed_members(population)
    board = standings.standings(population, members, 0.4, population.taus["raw"] / 2)
    assert members.edge_counts[0] == population.members().min_edges
    assert members.order_counts.sum() == members.total_orders
    assert {podium_verdict(board, key)[0] for key in ("edges", "quasi-mcp")} == {"✓ Exactly the true class"}


def test_a_gallery_under_a_test_starts_with_the_sparsest_members():
    sample, zeros = account_of(dagviz.random_sem(11, 2), n=200).sample, Zeros(alpha=0.01)
    assert standings.listed_members(sample, zeros).edge_counts[0] == sample.members(zeros).min_edges


def test_beyond_the_searches_nothing_is_claimed():
    account = account_of(dagviz.random_sem(21, 1))
    board = standings.standings(account.population, standings.listed_members(account.population), 0.4, 0.2)
    assert not account.has_target and small_enough(account).obstacle and board.in_mec.any()
    assert {podium_verdict(board, criterion)[1] for criterion in CRITERIA} == {""}


def test_the_marks_data_are_told_why_two_rules_part():
    sample = Distribution(dagviz.read_table(shared_file("data/marks/marks.csv")).covariance)
    by_score = np.count_nonzero(sample.edge_count_optimum().weights)
    note = minimality_sentences.rules_note(sample, Zeros(alpha=0.01), by_score)
    assert "find 4 edges" in note and "Scale invariance find 5." in note
