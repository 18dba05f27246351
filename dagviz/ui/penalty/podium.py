"""The scoreboard as HTML: each score's winners, and the ranking."""

from collections.abc import Callable
from html import escape

import numpy as np

from dagviz.equivalence.scoreboard import CRITERIA, Scoreboard
from dagviz.figures import panels
from dagviz.figures.drawing import Drawing
from dagviz.figures.markup import joined
from dagviz.figures.svg import graph_svg
from dagviz.graphs.dag import edge_list_text, from_parents
from dagviz.ui import projector
from dagviz.words import count, number

MAX_ROWS = 50
_MOST_LISTED_EDGES = 12
_MOST_LOSS_ERROR = 1e-6


def tie_sentence(board: Scoreboard) -> str:
    members, spread = board.members, float(np.ptp(board.losses))
    models = count(len(members), "model") + (" tried" if members.sampled else "")
    data = "the sample" if board.of_sample else "the population"
    if len(members) == 1:
        return f"Just {models} fits {data} exactly, so there is nothing to rank."
    if spread > _MOST_LOSS_ERROR:
        return (
            f"All {models} should fit {data} equally well, but rounding leaves a gap of {number(spread, 2)}."
        )
    return f"All {models} fit {data} equally well. Each score below picks its own winners."


def verdict(board: Scoreboard, criterion: str) -> tuple[str, str]:
    """How the winners stand to the MEC, and the tone of that."""
    if board.mec_size is None:
        return "No true graph to compare with", ""
    if (winners := board.all_winners(criterion)) is None:
        return "Only the best of those tried", ""
    total, inside, exact = winners
    p = board.members.orders.shape[1]
    if board.of_sample and not inside and board.members.edge_counts.min() == p * (p - 1) // 2:
        return "No verdict: all have every edge", ""
    truth = "reference class" if board.of_sample else "true class"
    if board.crowns_mec(criterion):
        return f"✓ Exactly the {truth}", "good"
    if not exact:
        return (
            (f"Those counted are in the {truth}", "")
            if inside == total
            else (f"✗ Graphs outside the {truth}", "bad")
        )
    if inside == total:
        return f"Only {count(inside)} of the {truth}'s {count(board.mec_size)}", ""
    if inside:
        return f"✗ {'The' if inside == board.mec_size else 'Part of the'} {truth}, and others", "bad"
    return f"✗ Not the {truth}", "bad"


def podium(board: Scoreboard, draw: Callable[[np.ndarray], Drawing]) -> str:
    drawn = _winners_drawn(board, draw)
    cards = panels.row(_column(board, criterion, drawn[criterion]) for criterion in CRITERIA)
    return joined([f"<h3>{escape(tie_sentence(board))}</h3>", cards])


def _winners_drawn(board: Scoreboard, draw: Callable[[np.ndarray], Drawing]) -> dict[str, list[Drawing]]:
    """For each score, as much of its winners as leaves the four cards in one row on a projector."""

    def drawings(criterion: str, most: int, weighted: bool) -> list[Drawing]:
        weights = [board.members.sem(row).weights for row in board.winners(criterion)[:most]]
        # Side by side there is no room for the weights.
        return [draw(matrix if weighted and len(weights) == 1 else matrix != 0) for matrix in weights]

    small = board.members.orders.shape[1] <= 6 and not drawings(next(iter(CRITERIA)), 1, False)[0].room
    ways = [(4, True), (1, True), (1, False)] if small else [(1, True)]
    options = [{criterion: drawings(criterion, *way) for criterion in CRITERIA} for way in ways]
    fitting = (
        each for each in options if small and projector.fit_in_a_row(card[:2] for card in each.values())
    )
    return next(fitting, options[0])


def _column(board: Scoreboard, criterion: str, shown: list[Drawing]) -> str:
    winners, p = board.winners(criterion), board.members.orders.shape[1]
    alone = len(shown) == 1
    graphs = joined(map(graph_svg, shown))
    height = 36 if len(shown) <= 2 else 18
    grid = f"display:grid;grid-template-columns:repeat({2 - alone},1fr);--graph-height:{height}vh"
    words, tone = verdict(board, criterion)
    body = (
        panels.box(graphs, style=f"flex:1;align-content:center;min-height:36vh;{grid}")
        + f'<strong style="text-align:center;font-size:1.15rem">{escape(words)}</strong>'
    )
    fewest, most = board.members.edge_counts[winners].min(), board.members.edge_counts[winners].max()
    edges = (f"{fewest} to " if fewest < most else "") + count(most, "edge")
    complete = " (all pairs)" if fewest == p * (p - 1) // 2 > 1 else ""
    total, _, exact = board.all_winners(criterion) or board.listed_winners(criterion)
    drawn = f" ({len(shown)} drawn)" if len(shown) < total else ""
    title = f"{CRITERIA[criterion]}: {number(float(board.scores[criterion].min()))}"
    return panels.card(
        body,
        title,
        f"{'At least ' if not exact else ''}{count(total, 'winner')}{drawn}, {edges}{complete}",
        tone,
    )


def ranking(board: Scoreboard, criterion: str, names: tuple[str, ...]) -> str:
    """The best members by one criterion, with each score and, in brackets, its rank."""
    ranks = {key: board.ranks(key) for key in CRITERIA}
    best = np.argsort(ranks[criterion], kind="stable")[:MAX_ROWS]

    def graph(row: int) -> str:
        if (edges := board.members.edge_counts[row]) > _MOST_LISTED_EDGES or not edges:
            return count(edges, "edge")
        return edge_list_text(from_parents(board.members.parents[row]), names)

    def cells(row: int) -> list[str]:
        scores = [f"{number(float(board.scores[key][row]), 4)} (#{ranks[key][row]:,})" for key in CRITERIA]
        inside = "unknown" if board.in_mec is None else "yes" if board.in_mec[row] else "no"
        return [graph(row), inside, number(round(float(board.losses[row]), 12), 4), *scores]

    def exact(row: int) -> list[object]:
        edges = edge_list_text(from_parents(board.members.parents[row]), names)
        figures = [column[key][row] for column in (board.scores, ranks) for key in CRITERIA]
        return [edges, cells(row)[1], board.losses[row], *figures]

    tones = [] if board.in_mec is None else ["good" if board.in_mec[row] else "" for row in best]
    header = ["Model", "In the class", "Misfit", *CRITERIA.values()]
    columns = [
        "Member",
        "In the MEC",
        "ℓₙ",
        *CRITERIA.values(),
        *(f"Rank by {title}" for title in CRITERIA.values()),
    ]
    return panels.text_table(header, map(cells, best), tones, [columns, *map(exact, best)])
