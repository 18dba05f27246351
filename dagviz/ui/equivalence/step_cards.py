"""The cards and the sentence of each step from Θ to a member and back."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from dagviz.equivalence.construction import Construction
from dagviz.figures import panels
from dagviz.figures.drawing import Drawing
from dagviz.figures.svg import graph_svg
from dagviz.graphs.dag import edges
from dagviz.words import count, number

STEPS = {
    "precision": "1 Θ",
    "permute": "2 Permute",
    "factor": "3 Factor",
    "member": "4 Member",
    "rebuild": "5 Rebuild Θ",
}
_ROUNDING = 1e-8


def member_card(built: Construction, drawing: Drawing, truth_known: bool, title: str = "") -> str:
    filled = frozenset(edges(built.filled))
    apart = "the true graph has none" if truth_known else "Θ counts as zero"
    note = f"{len(filled)} filled in (glowing), where {apart}" if filled else "None filled in"
    title = f"{title or 'The member'}: {count(np.count_nonzero(built.member.weights), 'edge')}"
    return panels.card(graph_svg(replace(drawing, glow=filled)), title, note, "accent")


def step_cards(built: Construction, step: str, names: Sequence[str]) -> list[str]:
    ordered, member = [names[i] for i in built.order], built.member
    if step == "member":
        return [
            panels.card(_matrix(member.weights, names, built.filled), "Weights B", "row → column"),
            _diagonal(member.noise_variances, names, "Noise variances Ω"),
        ]
    if step == "factor":
        factor = _matrix(np.eye(len(names)) - built.slopes, ordered, built.filled[built.in_order])
        return [panels.card(factor, "I − L"), _diagonal(built.residuals, ordered, "D")]
    cards: list[str] = [panels.card(_matrix(built.precision, names), "Θ", "The inverse of the covariance Σ")]
    if step == "permute":
        cards.append(panels.card(_matrix(built.permuted, ordered), "Θ permuted", "In the chosen order"))
    if step == "rebuild":
        note = f"Largest relative difference: {number(built.error, 2)}"
        cards.append(panels.card(_matrix(member.precision(), names), "Θ rebuilt", note))
    return cards


def _matrix(values: np.ndarray, names: Sequence[str], glow: np.ndarray | None = None) -> str:
    """Small matrices are enlarged, to be read from afar."""
    zoom = {1: 1.4, 2: 1.4, 3: 1.4, 4: 1.15, 5: 1.2}.get(len(names), 1)
    return panels.box(panels.matrix(values, names, glow), style=f"zoom:{zoom}")


def _diagonal(values: np.ndarray, names: Sequence[str], title: str) -> str:
    if len(names) <= 4:
        return panels.card(_matrix(np.diag(values), names), title)
    rows = zip(names, values.tolist(), strict=True)
    return panels.card(panels.text_table(["Variable", "Diagonal"], rows), title)


def step_sentence(built: Construction, step: str) -> str:
    dropped = count(built.dropped, "weight")
    if step == "member" and built.dropped:
        return f"The rule for zeros drops {dropped} of L. The rest are refitted and permuted back."
    if step == "rebuild" and built.dropped:
        return (
            f"The rebuilt Θ differs: the rule for zeros dropped {dropped}, so this member fits only roughly."
        )
    if step == "rebuild" and built.error > _ROUNDING:
        return "The rebuilt Θ differs by rounding error, which this ill-conditioned covariance magnifies."
    return {
        "precision": "Θ = Σ⁻¹ is zero where two variables are independent given all the others.",
        "permute": "Put the rows and the columns of Θ in the chosen order. No number changes.",
        "factor": "Cholesky: Θ permuted = (I − L) D⁻¹ (I − L)ᵀ. A column of L regresses a variable on "
        "those before it; D is the variance left.",
        "member": "Permute L and D back: they are the member's weights B and noise variances Ω.",
        "rebuild": "(I − B) Ω⁻¹ (I − B)ᵀ is Θ again, so no data can tell this member from any other.",
    }[step]
