"""The edges of a file that are no plain arrows: which of them go together, and the marks that they give."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from dagviz.errors import InputError, quoted
from dagviz.graphs.marks import CIRCLE, HEAD, TAIL

AS_REFERENCE = (
    "Unchanged, it can serve as a reference graph: on the Data page, with --reference, or with dag=False."
)
CIRCLED = ("partly directed", "unoriented")
_SIGNS = {"directed": "→", "undirected": "—", "bidirected": "↔", "partly directed": "o→", "unoriented": "o–o"}
_ENDS = {
    "directed": (TAIL, HEAD),
    "bidirected": (HEAD, HEAD),
    "partly directed": (CIRCLE, HEAD),
    "unoriented": (CIRCLE, CIRCLE),
}
_MOST_SHOWN = 8


class FoundEdge(NamedTuple):
    source: str
    target: str
    kind: str
    """As a `Mark` has it."""
    where: str
    sign: str = ""

    def __str__(self) -> str:
        return f"{self.source[:60]} {self.sign[:40] or _SIGNS[self.kind]} {self.target[:60]}"


def of_kind(found: Sequence[FoundEdge], *kinds: str) -> list[FoundEdge]:
    return [edge for edge in found if edge.kind in kinds]


def refuse_unreadable(found: Sequence[FoundEdge], dag: bool, ancestral: bool) -> None:
    if unknown := of_kind(found, "unknown"):
        subject = "a DAG" if dag else "a reference"
        raise _refusal(
            unknown,
            f"{subject} cannot have marks of this kind on its edges",
            "Give each edge one direction, or two arrowheads for a hidden common cause.",
        )
    if selection := of_kind(found, "selection", *(["undirected"] if ancestral else [])):
        raise _refusal(
            selection,
            "these edges of a MAG or a PAG have a tail and no arrowhead",
            "Such an edge stands for selection bias: the rows were chosen by a common effect. dagviz assumes "
            "that there is none. If you meant that the direction is unknown, put a circle at both ends.",
        )
    lines = of_kind(found, "undirected")
    if lines and of_kind(found, "bidirected"):
        raise _refusal(
            lines,
            "a graph with two-headed edges cannot also have undirected edges",
            "Beside two-headed edges, a line stands for selection bias: the rows were chosen by a common "
            "effect. dagviz assumes that there is none. Give each line a direction.",
        )
    # Lines come last, since this refusal offers a way out that the others would bar.
    if lines and dag:
        raise _refusal(
            lines,
            "a DAG cannot have undirected edges",
            "A graph with such edges, a CPDAG, stands for several DAGs: give each edge a direction. "
            f"{AS_REFERENCE}",
        )


def _refusal(found: Sequence[FoundEdge], problem: str, advice: str) -> InputError:
    more = f" and {len(found) - _MOST_SHOWN} more" if len(found) > _MOST_SHOWN else ""
    return InputError(
        f"{found[0].where}: {problem}: {', '.join(map(str, found[:_MOST_SHOWN]))}{more}. {advice}"
    )


def ancestral_marks(found: Sequence[FoundEdge], nodes: dict[str, int]) -> np.ndarray:
    marks = np.zeros((len(nodes),) * 2, dtype=np.uint8)
    for edge in found:
        i, j = nodes[edge.source], nodes[edge.target]
        if i == j:
            raise InputError(f"{edge.where}: the edge {edge} joins a variable to itself. Remove it.")
        if marks[i, j] and (marks[j, i], marks[i, j]) != _ENDS[edge.kind]:
            raise InputError(
                f"{edge.where}: {quoted([edge.source])} and {quoted([edge.target])} are joined twice, with "
                "different marks. A MAG or a PAG has at most one edge for each pair, so keep one of the two."
            )
        marks[j, i], marks[i, j] = _ENDS[edge.kind]
    return marks
