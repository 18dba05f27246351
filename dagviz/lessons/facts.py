"""For each built-in lesson, the right choice and the numbers of its explanation, as its page has them."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from dagviz.demonstrations.assumptions import LEVEL, residual_tests
from dagviz.demonstrations.consistency import Target
from dagviz.demonstrations.equal_fits import equal_fits
from dagviz.demonstrations.hidden_views import hidden_views
from dagviz.demonstrations.landscape import Landscape, pair_covariance
from dagviz.demonstrations.penalty_map import OptimumKind, penalty_map
from dagviz.demonstrations.units import standardizing_factors
from dagviz.equivalence.catalogue import catalogue
from dagviz.equivalence.equivalence_class import EquivalenceClass
from dagviz.equivalence.faithfulness import check_faithfulness
from dagviz.equivalence.minimality import compare
from dagviz.equivalence.regressions import VANISHING
from dagviz.equivalence.scoreboard import scoreboard
from dagviz.graphs.cpdag import cpdag
from dagviz.graphs.dag import edge_list_text, edges
from dagviz.graphs.marks import edge_texts
from dagviz.graphs.members import member_count, worst_cases
from dagviz.graphs.metrics import shd
from dagviz.inference.dependence import complete_values, partial_correlation
from dagviz.inference.effect_estimates import estimate_by
from dagviz.inference.posterior.weighing import posterior
from dagviz.inference.total_effects import effects, true_effect
from dagviz.models.covariance import Covariance
from dagviz.models.hidden import graph_with_hidden
from dagviz.models.scenario import Scenario
from dagviz.models.settings import (
    DATA_NOISE,
    EFFECTS_CAUSE,
    EFFECTS_OUTCOME,
    EQUIVALENCE_ORDER,
    SOLVER_METHOD,
)
from dagviz.models.study import Study
from dagviz.scores.edge_count import edge_count_score
from dagviz.scores.penalties import quasi_mcp
from dagviz.solvers.fit import fit
from dagviz.words import chance, count, listed, number, p_value


class Facts(NamedTuple):
    answer: str
    values: dict[str, object]


def _class_of(scenario: Scenario) -> EquivalenceClass:
    return EquivalenceClass(Study(scenario).population)


def _many_dags(scenario: Scenario) -> Facts:
    members, covariance = catalogue(_class_of(scenario)), scenario.diagram.sem.covariance()
    gap = max(np.abs(members.sem(row).covariance() - covariance).max() for row in range(len(members)))
    fewest, most = members.edge_counts.min(), members.edge_counts.max()
    answer = "one" if len(members) == 1 else "same-size" if fewest == most else "many"
    return Facts(answer, {"members": len(members), "fewest": fewest, "most": most, "gap": number(gap, 1)})


def _order(scenario: Scenario) -> Facts:
    eq, order = _class_of(scenario), scenario.setting(EQUIVALENCE_ORDER)
    truth, graph = scenario.diagram.sem.weights != 0, eq.member(order).weights != 0
    extra = edges(graph & ~(truth | truth.T))
    effects = {k for i, j in extra for k in order[: order.index(j)] if truth[i, k] and truth[j, k]}
    causes = {k for i, j in extra for k in order if truth[k, i] and truth[k, j]}
    members = catalogue(eq)
    fewest = members.edge_counts.min()
    return Facts(
        ("fewer", "same", "more")[np.sign(graph.sum() - truth.sum()) + 1],
        {
            "order": ", ".join(eq.names[node] for node in order),
            "edges": graph.sum(),
            "true_edges": truth.sum(),
            "extra": ", ".join(f"{eq.names[i]} and {eq.names[j]}" for i, j in extra),
            "effect": ", ".join(eq.names[node] for node in sorted(effects)),
            "cause": ", ".join(eq.names[node] for node in sorted(causes)),
            "best_orders": members.order_counts[members.edge_counts == fewest].sum(),
            "orders": members.total_orders,
            "fewest": fewest,
        },
    )


def _minimal(scenario: Scenario) -> Facts:
    eq = _class_of(scenario)
    found = compare(eq, scenario.diagram.sem.weights, most=0)
    return Facts(
        "other" if found.n_minimal_only else "truth" if found.n_both == 1 else "mec",
        {
            "minimal": found.n_both + found.n_minimal_only,
            "mec": found.n_both + found.n_mec_only,
            "both": found.n_both,
            "fewest": eq.min_edges,
        },
    )


def _faithfulness(scenario: Scenario) -> Facts:
    sem, eq = scenario.diagram.sem, _class_of(scenario)
    found = compare(eq, sem.weights, most=0)
    surprises = [each.statement.text(sem.names) for each in check_faithfulness(sem).findings if each.mismatch]
    return Facts(
        "beaten" if not found.n_both else "tied" if found.n_minimal_only else "alone",
        {
            "direct": number(sem.weights[0, 2]),
            "indirect": number(sem.weights[0, 1] * sem.weights[1, 2]),
            "independence": "; ".join(surprises),
            "sparsest": edge_list_text(found.classes[0].dag, sem.names),
            "fewest": eq.min_edges,
            "true_edges": len(scenario.diagram.edges),
        },
    )


def _l1(scenario: Scenario) -> Facts:
    members, truth = catalogue(_class_of(scenario)), scenario.diagram.sem.weights
    board = scoreboard(members, Study(scenario).population, truth, scenario.lam, scenario.delta)
    weights = members.weights()
    sizes, fewest = members.edge_counts[board.winners("l1")], members.edge_counts.min()

    def least_sum(norms: np.ndarray) -> str:
        member = np.abs(weights[norms.argmin()])
        return " + ".join(map(number, sorted(member[member > 0], reverse=True)))

    return Facts(
        "mec" if board.crowns_mec("l1") else "denser" if sizes.min() > np.count_nonzero(truth) else "part",
        {
            "l1_best": number(members.l1_norms.min()),
            "l1_best_sum": least_sum(members.l1_norms),
            "l1_sparse_sum": least_sum(np.where(members.edge_counts == fewest, members.l1_norms, np.inf)),
            "l1_edges": sizes.min(),
            "l1_sparse": number(members.l1_norms[members.edge_counts == fewest].min()),
            "fewest": fewest,
            "price": number(scenario.lam * scenario.delta / 2),
            "delta": number(scenario.delta),
            "tau": number(np.abs(weights[weights != 0]).min()),
            "winners": len(board.winners("quasi-mcp")),
            "in_mec": board.winners_in_mec("quasi-mcp"),
            "mec": board.mec_size,
        },
    )


def _delta(scenario: Scenario) -> Facts:
    grid = penalty_map(Target(scenario.diagram.sem))
    row = np.abs(np.log(grid.lams / scenario.lam)).argmin()
    right = np.isin(grid.verdicts[row], (OptimumKind.MINIMAL, OptimumKind.SHRUNK))
    first_wrong = grid.deltas[~right].min(initial=np.inf)
    last_right = grid.deltas[grid.deltas < first_wrong].max(initial=0)
    under_tau = np.searchsorted(grid.deltas, grid.tau) - 1
    too_high = grid.lams[grid.verdicts[:, under_tau] == OptimumKind.TOO_SPARSE]
    values = {
        "tau": grid.tau,
        "lam": grid.lams[row],
        "last_right": last_right,
        "first_wrong": first_wrong,
        "small_delta": grid.deltas[under_tau],
        "high_lam": too_high.min(initial=np.inf),
    }
    answer = "never" if right.all() else "later" if last_right > grid.tau else "at-once"
    return Facts(answer, {name: number(value) for name, value in values.items()})


def _units(scenario: Scenario) -> Facts:
    raw, truth = Study(scenario).covariance, scenario.diagram.sem.weights
    factors = standardizing_factors(raw)
    scaled = raw.rescaled(factors)
    squares = [fit(data, "dagma", seed=scenario.seed) for data in (raw, scaled)]
    optima = [fit(data, "exact") for data in (raw, scaled)]
    squares_change, likelihood_change = (shd(old.cpdag, new.cpdag) for old, new in (squares, optima))
    answers = "neither", "least-squares", "likelihood", "both"
    return Facts(
        answers[bool(squares_change) + 2 * bool(likelihood_change)],
        {
            "squares_change": count(squares_change, "pair"),
            "likelihood_change": count(likelihood_change, "pair"),
            "found_loss": number(scaled.regress(squares[1].weights)[1].sum() / 2),
            "true_loss": number(scaled.regress(truth)[1].sum() / 2),
            "shift": number(np.log(factors).sum()),
        },
    )


def _own_score(data: Covariance, weights: np.ndarray, scenario: Scenario) -> float:
    """The likelihood with quasi-MCP, which a LOGLL descent lowers."""
    unexplained = np.eye(len(weights)) - weights
    residuals = np.diag(unexplained.T @ data.matrix @ unexplained)
    return float(np.log(residuals).sum() / 2 + quasi_mcp(weights, scenario.lam, scenario.delta).sum())


def _optimum(scenario: Scenario) -> Facts:
    table, truth = Study(scenario).table, cpdag(scenario.diagram.sem.weights)
    raw, scaled, method = table.covariance, table.standardized().covariance, scenario.setting(SOLVER_METHOD)
    on_raw, descent = (
        fit(data, method, seed=scenario.seed, lam=scenario.lam, delta=scenario.delta)
        for data in (raw, scaled)
    )
    optimum = fit(scaled, "exact")
    descent_shd, optimum_shd = shd(descent.cpdag, truth), shd(optimum.cpdag, truth)
    lead = edge_count_score(scaled, descent.weights) - edge_count_score(scaled, optimum.weights)
    own_lead = _own_score(scaled, descent.unthresholded, scenario) - _own_score(
        scaled, optimum.weights, scenario
    )
    return Facts(
        ("both", "optimum", "descent", "neither")[bool(descent_shd) + 2 * bool(optimum_shd)],
        {
            "descent_shd": descent_shd,
            "raw_shd": shd(on_raw.cpdag, truth),
            "optimum_shd": optimum_shd,
            "lead": number(lead, 2),
            "own_lead": number(own_lead, 2),
        },
    )


def _turning(scenario: Scenario) -> Facts:
    pair = pair_covariance(Study(scenario).population, 0, 1)
    barrier, gap = -np.log1p(-(pair.correlation[0, 1] ** 2)) / 2, 0.0
    for forward, backward in Landscape(pair, scenario.lam, scenario.delta).level_curve():
        errors = np.array([[1, -forward], [-backward, 1]])
        noise, mixing = np.diag(np.diag(errors.T @ pair.matrix @ errors)), np.linalg.inv(errors)
        gap = max(gap, np.abs(mixing.T @ noise @ mixing - pair.matrix).max())
    return Facts(
        "dags" if barrier < 1e-12 else "cycles" if gap < 1e-9 else "none",
        {
            "barrier": number(barrier),
            "gap": number(gap, 1),
            "price": number(scenario.lam * scenario.delta / 2),
        },
    )


def _collider(scenario: Scenario) -> Facts:
    alone, given, below = (partial_correlation(Study(scenario).population, 0, 1, z) for z in ([], [2], [3]))
    values = {"alone": alone, "given": given, "descendant": below}
    answer = "none" if abs(given) < VANISHING else "positive" if given > 0 else "negative"
    return Facts(answer, {name: number(round(value, 9)) for name, value in values.items()})


def _effects(scenario: Scenario) -> Facts:
    sem, (cause, outcome) = scenario.diagram.sem, map(scenario.setting, (EFFECTS_CAUSE, EFFECTS_OUTCOME))
    found = effects(sem, Study(scenario).population, sem.names[cause], sem.names[outcome])
    return Facts(
        "several"
        if len(found.values) > 1
        else "regression"
        if np.isclose(found.values[0], found.regression)
        else "one",
        {
            "members": sum(group.members or 0 for group in found.groups),
            "values": listed([number(value) for value in found.values], "or"),
            "truth": number(true_effect(sem, cause, outcome)),
            "regression": number(found.regression),
        },
    )


def _experiment(scenario: Scenario) -> Facts:
    pattern = cpdag(scenario.diagram.sem)
    cases, degrees = worst_cases(pattern, scenario.diagram.names), (pattern | pattern.T).sum(axis=0)
    end, middle = (
        max(size for j, size in cases.items() if (degrees[j] > 1) == inner) for inner in (False, True)
    )
    answer = "same" if end == middle else "middle" if middle < end else "end"
    return Facts(answer, {"members": member_count(pattern), "middle": middle, "end": end})


def _noise(scenario: Scenario) -> Facts:
    truth = scenario.diagram.sem.weights != 0

    def tested(case: Scenario, dag: np.ndarray) -> float:
        return residual_tests(complete_values(Study(case).table, range(len(dag))), dag)[0].p_value

    right, wrong = tested(scenario, truth), tested(scenario, truth.T)
    gaussian = tested(scenario.with_setting(DATA_NOISE, None), truth.T)
    return Facts(
        "neither" if right < LEVEL else "truth" if wrong < LEVEL else "both",
        {"wrong": p_value(wrong), "right": p_value(right), "gaussian": p_value(gaussian)},
    )


def _sure(scenario: Scenario) -> Facts:
    pattern = cpdag(scenario.diagram.sem)

    def true_class(n: int) -> float:
        classes = posterior(Study(replace(scenario, n=n)).table, scenario.seed).classes
        return sum(each.probability for each in classes if np.array_equal(each.graph.pattern, pattern))

    few, many, members = true_class(scenario.n), true_class(100_000), member_count(pattern) or 1
    return Facts(
        "spread" if many < 0.5 else "certain" if members == 1 else "shared",
        {"few": chance(few), "many": chance(many), "members": members, "each": chance(many / members)},
    )


def _hidden(scenario: Scenario) -> Facts:
    study = Study(scenario)
    views = hidden_views(study)
    shared = [text for text in edge_texts(views.pag) if "↔" in text]
    false = count((views.best & (study.drawn.weights == 0)).sum(), "false edge")
    return Facts("hidden" if shared else "nothing", {"edge": listed(shared), "false": false})


def _instrument(scenario: Scenario) -> Facts:
    study, (cause, outcome) = Study(scenario), map(scenario.setting, (EFFECTS_CAUSE, EFFECTS_OUTCOME))
    data, (lottery,) = study.population, set(range(study.p)) - {cause, outcome}
    found = effects(graph_with_hidden(scenario.diagram, study.names, "the diagram"), data, cause, outcome)
    values = {
        "first": data.matrix[lottery, cause] / data.matrix[lottery, lottery],
        "second": data.matrix[lottery, outcome] / data.matrix[lottery, lottery],
        "effect": found.values[0],
        "regression": found.regression,
        "adjusted": estimate_by(data, cause, ((outcome, (cause, lottery)),))[0],
    }
    return Facts(found.rule, {name: number(value) for name, value in values.items()})


def _categories(scenario: Scenario) -> Facts:
    study = Study(scenario)
    members, outsider = equal_fits(study.table, study.family, study.drawn.weights != 0, most=100)
    tie = np.allclose([each.log_likelihood for each in members], members[0].log_likelihood, rtol=1e-9)
    values = {
        "fit": members[0].shown,
        "parameters": members[0].parameters,
        "members": len(members),
        "other": outsider.shown if outsider else "nothing",
    }
    return Facts("equal" if tie else "chance", values)


FACTS: dict[str, Callable[[Scenario], Facts]] = {
    "many-dags": _many_dags,
    "order": _order,
    "minimal": _minimal,
    "faithfulness": _faithfulness,
    "l1": _l1,
    "delta": _delta,
    "units": _units,
    "optimum": _optimum,
    "turning": _turning,
    "collider": _collider,
    "effects": _effects,
    "experiment": _experiment,
    "noise": _noise,
    "sure": _sure,
    "hidden": _hidden,
    "instrument": _instrument,
    "categories": _categories,
}
