"""Where the descent ended, beside the global optima that the theorems speak of."""

from collections import Counter

import numpy as np
import streamlit as st

from dagviz.demonstrations.best_found import best_found
from dagviz.errors import MAX_SUBSET_VARIABLES
from dagviz.figures import panels
from dagviz.figures.drawing import MARKS
from dagviz.figures.svg import graph_svg
from dagviz.graphs.cpdag import cpdag
from dagviz.graphs.dag import edge_list_text, to_parents
from dagviz.graphs.meek import added_arrows, with_knowledge
from dagviz.graphs.metrics import shd
from dagviz.graphs.patterns import edge_differences
from dagviz.graphs.reference import opposition
from dagviz.inference.accuracy import arrow_source
from dagviz.scores.edge_count import certificate_bound, default_price, proof_condition
from dagviz.scores.tables import score_of
from dagviz.solvers.methods import EXACT, Method, rival_of
from dagviz.solvers.result import VISIBLE_WEIGHT, DroppedEdge, Result
from dagviz.ui import show, state, subject
from dagviz.ui.account import account, ask
from dagviz.ui.job_queue import Job
from dagviz.ui.solver.runs import Side, pruned
from dagviz.ui.solver.settings import SolverSettings, title_of
from dagviz.ui.source_controls import explain_rules, saved_zeros
from dagviz.verdicts.diagnosis import why_wrong
from dagviz.words import count, number


def endings(sides: list[Side], settings: SolverSettings) -> None:
    descents = [_descent(side, side.descent, side.method, settings) for side in sides]
    who = title_of(settings.method) if state.study().family.has_units else "each penalty"
    _row("descent", f"Where {who} ended", _legend(), descents)
    if (rival := rival_of(settings.method)) and sides[0].rival:
        rivals = [_descent(side, side.rival, rival, settings) for side in sides if side.rival]
        note = "For comparison, the same solver lowers the other score on the same data."
        _row("rival", f"Where {title_of(rival)} ended", note, rivals)
    if sequels := [_searched(side, side.sequel) for side in sides if side.sequel]:
        note = "Order search starts from the solver's graph, and tries other orders of the variables."
        _row("sequel", "After order search", note, sequels)
    proven = any(side.descent.result and side.descent.result.certified for side in sides)
    if not (sides[0].edge_count or proven):
        show.caption("A better graph may exist. The global optimum of a neural network's score is not known.")


def _legend() -> str:
    study = state.study()
    said = ["Each picture is a CPDAG: it has a line in place of each arrow that data cannot settle."]
    if study.reference:
        reversal = "" if study.reference.fault else "↺ marks a wrong direction, "
        said.append(f"{reversal}+ marks an extra edge, and − a missing one.")
    if study.knowledge:
        said.append(
            "Dashed green arrows follow from your background knowledge. It also decides which graph wins, so "
            "a solid arrow may rest on it too. “A figure for a paper” checks each arrow."
        )
    return " ".join(said)


def _with_experiments() -> None:
    if not (study := state.study()).experiments:
        return
    result = subject.learned_result()
    picture = graph_svg(state.drawing(result.cpdag, known=added_arrows(result.cpdag, result.pdag)))
    lines = [edge_list_text(result.pdag, study.names) if np.count_nonzero(result.weights) <= 12 else ""]
    if study.reference:
        opposed = study.reference.opposed(result.cpdag, result.pdag)
        lines.append(opposition(opposed, study.names, arrow_source(result.graph)))
    card = panels.described(
        picture, "All rows", count(np.count_nonzero(result.weights), "edge"), [*lines, result.message]
    )
    note = (
        "This search also uses the rows from your experiments. "
        "Observation alone could not settle the dashed green arrows."
    )
    _row("experiments", "With the experiments", note, [card])


def optima(sides: list[Side]) -> None:
    scenario, n = state.scenario(), sides[0].data.n if sides[0].data else None
    show.caption(_legend())
    _with_experiments()
    if searched := [_quasi_mcp(side, side.quasi_mcp) for side in sides if side.quasi_mcp]:
        pair = f"λ = {number(scenario.lam)}, δ = {number(scenario.delta)}"
        note = f"The paper's own score at {pair}, searched over every order of the variables."
        _row("quasi-mcp", "The quasi-MCP optimum", note, searched)
    price = f"log(n)/n = {number(default_price(n))}, for n = {n:,} rows" if n else number(default_price(n))
    if n and n != state.study().n:
        price += f", which is what your {state.study().n:,} count as (see the notes on Data)"
    note = (
        f"This score is the fit, plus a fixed price for each edge: {price}. Lower is better. "
        "Neither the sliders nor the units can change it."
    )
    if not searched:
        note += (
            f" With more than {MAX_SUBSET_VARIABLES} variables, an exact search would take too long. This is "
            "the best graph that order search found, and a better one may exist."
        )
    title = "The edge-count optimum" if searched else "The best known graph by edge count"
    # The sliders leave these cards as they are.
    cards = state.memo(
        "edge-count-cards",
        (tuple(side.edge_count for side in sides), state.positions()),
        lambda: [_searched(side, side.edge_count) for side in sides if side.edge_count],
    )
    _row("edge-count", title, note, cards)
    if n and not any(job.cancelled for side in sides for job in side.jobs):
        explain_rules(saved_zeros())


def logistic_optimum(sides: list[Side], settings: SolverSettings) -> None:
    """With the gap that each descent leaves, at the page's threshold."""
    study, job = state.study(), sides[0].edge_count
    if not (job and _has_graph(job)):
        return show.caption((job and job.error) or "The search was stopped before it had a graph.")

    def gaps() -> list[str]:
        score = score_of(study.table, study.family, intercepts=settings.options.get("intercepts", False))
        dags = {
            side.title: pruned(side.descent.result, settings.threshold)[0]
            for side in sides
            if side.descent.result
        }
        totals = {
            title: sum(score.cost(*each) for each in enumerate(to_parents(dag)))
            for title, dag in dags.items()
        }
        return [
            f"The descent with {title} "
            + (
                f"scores worse by {number(gap, 2)}."
                if (gap := round(total - job.result.score, 9)) > 0
                else "scores as well."
            )
            for title, total in totals.items()
        ]

    key = job, *(side.descent for side in sides), settings.threshold
    lines = [job.result.message, *state.memo("logistic-gaps", key, gaps)]
    card = _card(sides[0]._replace(title="Found by a search"), job.result.weights, None, lines)
    title = "The global optimum" if job.result.certified else "The best graph known"
    note = (
        "This score is the fit of the logistic regressions, plus a fixed price for each edge. Lower is "
        f"better. {_legend()}"
    )
    _row("edge-count", title, note, [card])


def _row(key: str, title: str, note: str, cards: list[str]) -> None:
    st.subheader(title, anchor=False)
    show.caption(note)
    show.picture(f"result-{key}", panels.row(cards, 30))


def _has_graph(job: Job) -> bool:
    return job.result is not None and (job.result.status != "stopped" or job.result.method != EXACT.name)


def _no_graph(side: Side, job: Job) -> str:
    return panels.card(panels.sentence(job.error or "Stopped before the search had a graph."), side.title)


def _descent(side: Side, job: Job, method: Method, settings: SolverSettings) -> str:
    if not _has_graph(job):
        return _no_graph(side, job)
    result, truth = job.result, state.study().reference
    dag, dropped = pruned(result, settings.threshold)
    status = "" if result.status == "stopped" else f"{result.status.capitalize()}. "
    lines = [status + result.message, _dropped_text(dropped, state.study().names)]
    if truth is not None and method.thresholded:
        before, after = (shd(truth.comparable(cpdag(g)), truth.pattern) for g in (pruned(result, 0)[0], dag))
        if before != after:
            lines.insert(0, f"The threshold took the SHD from {before} to {after}.")
    # At the sliders' price a graph may rightly differ from the best one at the default price.
    score = "likelihood" if "price" in method.options and settings.uses_sliders else method.minimises
    return _card(side, dag, None if result.status == "stopped" else score, lines, dropped, result.pattern)


def _dropped_text(dropped: tuple[DroppedEdge, ...], names: tuple[str, ...]) -> str:
    sentences = []
    for reason, opening in (("threshold", "Dropped by the threshold"), ("cycle", "Dropped to break a cycle")):
        if chosen := [edge for edge in dropped if edge.reason == reason]:
            named = [edge for edge in chosen if abs(edge.weight) >= VISIBLE_WEIGHT or reason == "cycle"][:8]
            if not named:  # only what the term for cycles had already crushed
                continue
            parts = [
                f"{names[edge.source]} → {names[edge.target]} ({number(edge.weight, 2)})" for edge in named
            ]
            if rest := chosen[len(named) :]:
                parts.append(f"{count(len(rest), 'weight')} of at most {number(abs(rest[0].weight), 1)}")
            sentences.append(f"{opening}: {', '.join(parts)}.")
    return " ".join(sentences)


def _quasi_mcp(side: Side, job: Job) -> str:
    if not (side.data and _has_graph(job)):
        return _no_graph(side, job)
    result, scenario = _optimum(side) or job.result, state.scenario()
    if result.certified:
        condition = proof_condition(scenario.lam, scenario.delta, certificate_bound(side.data))
        proof = f"This graph is proved best. {condition}"
    else:
        proof = result.message
    return _card(side, result.weights, "quasi-MCP", [proof])


def _optimum(side: Side) -> Result | None:
    """The quasi-MCP optimum as the other pages know it."""
    if not (side.data and side.quasi_mcp and _has_graph(side.quasi_mcp)):
        return None
    data, found, scenario = side.data, side.quasi_mcp.result, state.scenario()
    return state.memo(
        f"best-found-{side.title}",
        side.quasi_mcp,
        lambda: best_found(data, found, scenario.lam, scenario.delta, state.study().knowledge),
    )


def _reasons(side: Side, dag: np.ndarray, score: str, dropped: tuple[DroppedEdge, ...]) -> list[str]:
    study, pair = state.study(), (state.scenario().lam, state.scenario().delta)
    if study.truth is None or not side.data:
        return []
    optimum, best = _optimum(side), side.edge_count
    evidence = account().evidence(
        pair, optimum.weights if optimum else None, best.result.weights if best and _has_graph(best) else None
    )
    if score == "quasi-MCP" and account().has_target:
        scaling = side.title.lower()
        ideal = ask(
            f"ideal-{scaling}",
            pair,
            "Checking whether these λ and δ would work with endless data",
            lambda asked, watch: asked.outcome(asked.population, *pair, scaling, watch),
        )
        evidence = evidence._replace(pair_suits_population=ideal.minimal)
    evidence = evidence._replace(truth_is_class=study.truth_is_class)
    return why_wrong(side.data, study.truth, dag, score, dropped, evidence)


def _searched(side: Side, job: Job) -> str:
    if not _has_graph(job):
        return _no_graph(side, job)
    stopped = job.result.status == "stopped"
    line = f"{'Stopped early. ' if stopped else ''}Score {job.result.score:.6f}.".replace("-", "−")
    return _card(side, job.result.weights, None if stopped else "edge count", [line])


def _card(
    side: Side,
    dag: np.ndarray,
    score: str | None,
    lines: list[str],
    dropped: tuple[DroppedEdge, ...] = (),
    given: np.ndarray | None = None,
) -> str:
    pattern, truth = cpdag(dag) if given is None else given, state.study().reference
    rules = state.study().knowledge
    pdag = with_knowledge(pattern, rules.constraints(state.study().names)) if rules else pattern
    known = added_arrows(pattern, pdag)
    if truth is None:
        edges = np.count_nonzero(dag)
        listed = edge_list_text(pdag, state.study().names) if edges <= 12 else ""
        return panels.described(
            graph_svg(state.drawing(pattern, known=known)), side.title, count(edges, "edge"), [listed, *lines]
        )
    marks = Counter(edge_differences(truth.comparable(pattern), truth.pattern).values())
    wrong = [f"{marks[mark]} {mark}" for mark in MARKS if mark != "right" and marks[mark]]
    part, same = (" of adjacencies", "the same pairs") if truth.fault else ("", "the true CPDAG")
    headline = f"SHD {marks.total() - marks['right']}{part}: {', '.join(wrong) or same}"
    reasons = _reasons(side, dag, score, dropped) if score and wrong else []
    # Where only adjacencies count, a pair that both join is right whichever way it points.
    against = np.where(pattern | pattern.T, pattern, True) & truth.pattern if truth.fault else truth.pattern
    picture = graph_svg(state.drawing(pattern, against=against, known=known))
    return panels.described(picture, side.title, headline, [*reasons, *lines], "bad" if wrong else "good")
