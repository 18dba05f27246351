"""The pictures of the Minimality page. `draw` turns a graph or a model into a Drawing on placed nodes."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from dagviz.equivalence.faithfulness import Faithfulness, Finding, SampleFaithfulness
from dagviz.equivalence.minimality import Comparison, MinimalClass
from dagviz.figures import panels
from dagviz.figures.drawing import Drawing
from dagviz.figures.svg import graph_svg
from dagviz.graphs.cpdag import cpdag
from dagviz.models.linear import LinearSEM
from dagviz.words import count, number

Draw = Callable[..., Drawing]
Graphs = Sequence[LinearSEM | np.ndarray]
_MOST_CLASSES = 3


class Group(NamedTuple):
    title: str
    size: str
    examples: Graphs
    tone: str
    total: int


def comparison(found: Comparison) -> list[Group]:
    """The graphs that are minimal, in the MEC, or both. Several minimal classes are drawn apart."""

    def group(title: str, examples: Graphs, tone: str, total: int) -> list[Group]:
        return [Group(title, count(total, "graph"), examples, tone, total)] if total else []

    groups = group("Minimal, and in the MEC", found.both, "good", found.n_both)
    if len(found.classes) > 1:
        others = [c for c in found.classes if not c.is_true]
        first = 2 if found.n_both else 1
        groups += _by_class(others, found.minimal_only, "Minimal, but in class", "bad", first)
    else:
        groups += group("Minimal, but not in the MEC", found.minimal_only, "bad", found.n_minimal_only)
    groups += group("In the MEC, but not minimal", found.mec_only, "bad", found.n_mec_only)
    return groups


def minimal_alone(found: Comparison) -> list[Group]:
    return _by_class(found.classes, [*found.both, *found.minimal_only], "Class", "", 1)


def thinned(groups: Sequence[Group], most: int) -> list[Group]:
    """With `most` examples between them, though each keeps one."""
    return [group._replace(examples=group.examples[: max(1, most // len(groups))]) for group in groups]


def side_by_side(groups: Sequence[Group], draw: Draw, height: int) -> str:
    return panels.row((_gallery(group, draw) for group in groups), height)


def _by_class(
    classes: Sequence[MinimalClass], members: Sequence[LinearSEM], title: str, tone: str, first: int
) -> list[Group]:
    patterns = [cpdag(member.weights) for member in members]
    groups = []
    for place, found in enumerate(classes[:_MOST_CLASSES], first):
        pattern = cpdag(found.dag)
        inside = [m for m, own in zip(members, patterns, strict=True) if np.array_equal(own, pattern)]
        shown: Graphs = inside[: 6 if len(classes) == 1 else 2] or [found.dag]
        groups.append(
            Group(f"{title} {place}", f"a class of {count(found.size, 'graph')}", shown, tone, found.size)
        )
    return groups


def _gallery(group: Group, draw: Draw) -> str:
    title, size, examples, tone, total = group
    cards = [panels.card(graph_svg(draw(example)), tone=tone) for example in examples]
    note = size + (f", {len(examples)} shown" if len(examples) < total else "")
    share = min(len(cards), 3) if len(cards) != 4 else 2
    return panels.gallery(cards or [panels.sentence("Not drawn")], title, note, width=8.5, share=share or 0.5)


def classes_note(found: Comparison) -> str:
    """Sentences if the minimal members span several classes, or fill theirs only in part."""
    hidden = sum(not c.is_true for c in found.classes) > _MOST_CLASSES
    classes = f"{'' if found.counts_exact else 'at least '}{len(found.classes)} Markov equivalence classes"
    span = f"The minimal members fall into {classes}. {'The first few are shown. ' if hidden else ''}"
    partial = found.n_both + found.n_minimal_only < sum(c.size for c in found.classes)
    gaps = "Some graphs of a class are missing, because the rule for zeros runs other tests in each order."
    return ((span if len(found.classes) > 1 else "") + (gaps if partial else "")).strip()


def minimal_classes(found: Comparison, draw: Draw) -> list[str]:
    """A card with the CPDAG of each of the first two classes of minimal members."""
    return [
        panels.card(
            graph_svg(draw(cpdag(c.dag))),
            "Minimal, and the MEC" if c.is_true else "Minimal, but not the MEC",
            f"{count(c.size, 'graph')}, which differ on the plain lines" if c.size > 1 else "1 graph",
            "good" if c.is_true else "bad",
        )
        for c in found.classes[:2]
    ]


def independences(report: Faithfulness | SampleFaithfulness, names: Sequence[str]) -> str:
    def cells(finding: Finding) -> tuple[str, str, str]:
        return (
            finding.statement.text(names),
            "yes" if finding.separated else "no",
            number(finding.correlation)
            + (" ≈ 0" if finding.vanishes and finding.correlation != 0 else "")
            + (" ✗ mismatch" if finding.mismatch else (" ✓" if finding.separated else "")),
        )

    def saved(finding: Finding) -> tuple[str, str, float, str]:
        in_graph = "d-separated" if finding.separated else "connected"
        return (
            finding.statement.text(names),
            in_graph,
            finding.correlation,
            "yes" if finding.mismatch else "no",
        )

    tones = ["bad" if f.mismatch else "good" if f.separated else "" for f in report.findings]
    header = "Independence (⊥)", "Graph implies it?", "Partial correlation"
    file = [("Statement", "Graph", "Partial correlation", "Mismatch"), *map(saved, report.findings)]
    return panels.text_table(header, map(cells, report.findings), tones, file)


def beside_table(cards: Sequence[str], table: str) -> str:
    """Side by side, or one above the other where the screen is narrow."""
    parts = (panels.row(cards, 30), 1.3), (table, 1)
    halves = [panels.box(part, style=f"flex:{share} 1 22rem;min-width:0") for part, share in parts]
    return panels.box(panels.row(halves, 30), kind="short")
