"""A question's tallies as pictures. Nothing in them marks what is right until a solution is given."""

from dataclasses import replace

import numpy as np

from dagviz.classroom.tally import Tally, vote_label
from dagviz.figures import panels
from dagviz.figures.drawing import Drawing
from dagviz.figures.markup import Markup
from dagviz.figures.svg import graph_svg
from dagviz.lessons import formula_styles
from dagviz.lessons.find_graph import FindGraph
from dagviz.lessons.prose import as_html, as_text
from dagviz.lessons.tasks import Solution
from dagviz.ui import projector
from dagviz.words import count

_MOST_CLASSES = 3
_FULL_WIDTH = 8
_GRAPH_HEIGHT = 280
_CLASS_MEANING = (
    "A Markov equivalence class holds the DAGs that fit the same data. A line may point either way."
)
_WORDY, _MOST_LETTERS_BESIDE_A_GRAPH = 250, 700


def tally_figure(tallies: dict[int, Tally], solution: Solution | None) -> Markup:
    """`tallies` are by the vote's number, the latest last."""
    *_, latest = tallies.values()
    if isinstance(latest.task, FindGraph):
        return _drawn(latest.task, tallies, solution)
    figures = solution.figures if solution and solution.figures else latest.task.figures
    if _letters(latest) > _MOST_LETTERS_BESIDE_A_GRAPH:
        figures = ()
    cards = [panels.card(_fitted(drawing, 2 + len(figures)), title) for title, drawing in figures]
    return panels.box(_bars(tallies, solution), *cards, kind="row", style="--graph-height:40vh")


def _letters(tally: Tally) -> int:
    return sum(len(as_text(text)) for text in tally.task.choices.values())


def _fitted(drawing: Drawing, across: float) -> Markup:
    return graph_svg(projector.fitted(drawing, across, _GRAPH_HEIGHT))


def _bars(tallies: dict[int, Tally], solution: Solution | None) -> str:
    *_, latest = tallies.values()
    rows = []
    for key, text in latest.task.choices.items():
        right = bool(solution and key in solution.answer.split())
        bars = []
        for place, tally in tallies.items():
            votes, share = tally.choices[key], tally.choices[key] / max(len(tally.ballots), 1)
            words = vote_label(place, tallies) + f"{votes} ({share:.0%})"
            kind = "latest" if tally is latest else "earlier"
            bars.append(
                f'<div class="bar {kind}"><i style="width:{share:.1%}"></i><span>{words}</span></div>'
            )
        cells = f"<p>{'✓ ' if right else ''}{as_html(text)}</p>{panels.box(*bars)}"
        rows.append(f'<div class="{"right" if right else ""}" data-choice="{key}">{cells}</div>')
    style = f"<style>{formula_styles.rules()}</style>" if formula_styles.has_formula("".join(rows)) else ""
    letters = _letters(latest)
    kind = "crowded wordy" if letters > _MOST_LETTERS_BESIDE_A_GRAPH else "wordy" if letters > _WORDY else ""
    return panels.box(style, *rows, kind=f"bars {kind}".strip())


def _drawn(task: FindGraph, tallies: dict[int, Tally], solution: Solution | None) -> Markup:
    place, latest = list(tallies.items())[-1]
    p, voters = len(task.names), len(latest.ballots)
    chosen, widths, labels = latest.edges(p), np.zeros((p, p)), {}
    for (i, j), times in chosen.items():
        if (times, i < j) > (against := chosen.get((j, i), 0), j < i):
            widths[i, j] = _FULL_WIDTH * ((times + against) / voters) ** 2
            labels[i, j] = f"{times}" + (f" ↺{against}" if against else "")
    title = "Edges chosen" + (f" in vote {place}" if place > 1 else "")
    votes = replace(task.drawing(widths), labels=labels)
    cards = [panels.card(graph_svg(votes), title, "↺ counts votes for the opposite arrow.", "accent")]
    (_, model), (_, truth) = solution.figures if solution else (("", None),) * 2
    classes = latest.classes(p)
    others = [each for each in classes if not (truth and np.array_equal(each[0], truth.graph))]
    true = [(truth.graph, voters - sum(times for _, times in others))] if truth else []
    shown = (true + others)[: _MOST_CLASSES - bool(solution)]
    across = projector.across_beside(votes, max(len(shown) + bool(model), 1))
    if model:
        cards.append(panels.card(_fitted(model, across), "The hidden model"))
    for position, (pattern, times) in enumerate(shown):
        words = (
            _marked(times, latest.right_in_class(pattern), true_class=position == 0)
            if solution
            else (f"{count(times, 'vote is', 'votes are')} in this class", "", "")
        )
        cards.append(panels.card(_fitted(task.drawing(pattern), across), *words))
    said = [_CLASS_MEANING] if shown and not solution else []  # the explanation says it too
    if rest := len(true + others) - len(shown):
        said.append(f"The export, under More, has {count(rest, 'more class', 'more classes')}.")
    return panels.row(cards, 36) + (panels.sentence(" ".join(said)) if said else "")


def _marked(votes: int, right: int, true_class: bool) -> tuple[str, str, str]:
    """A class's heading, note and tone. A mark in the heading holds for every vote in the class."""
    wrong, inside = votes - right, f"{count(votes, 'vote is', 'votes are')} in this class"
    name = "Its Markov equivalence class" if true_class else "Another class"
    if not votes:
        return name, "No vote is in this class.", ""
    if true_class and not wrong:
        return f"✓ {name}", f"{inside}.", "good"
    if not true_class and not right:
        return f"✗ {name}", f"{inside}.", "bad"
    marks = {
        "✓ {} right" + ("" if true_class else " by the voter's own evidence"): right,
        "✗ {} wrong" + (" by the voter's own experiment" if true_class else ""): wrong,
    }
    return name, f"{inside}: {', '.join(text.format(n) for text, n in marks.items() if n)}.", ""
