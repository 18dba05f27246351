"""The cards and the sentence of each step from Θ to a member and back."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from dagviz.equivalence.construction import Construction
from dagviz.figures import panels
from dagviz.figures.drawing import Drawing
from dagviz.figures.svg import graph_svg
from dagviz.graphs.dag import edges
from dagviz.models.linear import LinearSEM
from dagviz.words import count, number

STEPS = {
    "regressions": "Regressions",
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
    note = f"Glowing: {count(len(filled), 'extra edge')}, where {apart}" if filled else "No extra edges"
    title = f"{title or 'The member'}: {count(np.count_nonzero(built.member.weights), 'edge')}"
    return panels.card(graph_svg(replace(drawing, glow=filled)), title, note, "accent")


def step_cards(built: Construction, step: str, names: Sequence[str]) -> list[str]:
    ordered, member = [names[i] for i in built.order], built.member
    if step == "regressions":
        rows = [(_equation(member, j), number(member.noise_variances[j], 2)) for j in built.order]
        return [panels.card(panels.text_table(["Regression", "Noise variance ω"], rows))]
    if step == "member":
        return [
            panels.card(
                _matrix(member.weights, names, built.filled),
                "Weights B",
                "From the row's variable to the column's",
            ),
            _diagonal(member.noise_variances, names, "Noise variances Ω"),
        ]
    if step == "factor":
        factor = _matrix(np.eye(len(names)) - built.slopes, ordered, built.filled[built.in_order])
        return [
            panels.card(factor, "I − L, from the slopes"),
            _diagonal(built.residuals, ordered, "D, the variances left"),
        ]
    cards: list[str] = [panels.card(_matrix(built.precision, names), "Θ", "The inverse of the covariance")]
    if step == "permute":
        cards.append(panels.card(_matrix(built.permuted, ordered), "Θ permuted", "In the chosen order"))
    if step == "rebuild":
        note = f"Largest relative difference: {number(built.error, 2)}"
        cards.append(panels.card(_matrix(member.precision(), names), "Θ rebuilt", note))
    return cards


def _equation(member: LinearSEM, j: int) -> str:
    terms = [
        f"{'−' if weight < 0 else '+'} {number(abs(weight), 2)}·{name}"
        for name, weight in zip(member.names, member.weights[:, j], strict=True)
        if weight
    ]
    sign, _, rest = " ".join([*terms, "+ noise"]).partition(" ")
    return f"{member.names[j]} = {sign.strip('+')}{rest}"


def _matrix(values: np.ndarray, names: Sequence[str], glow: np.ndarray | None = None) -> str:
    """Small matrices are enlarged, to be read from afar."""
    zoom = {1: 1.4, 2: 1.4, 3: 1.4, 4: 1.15, 5: 1.2}.get(len(names), 1)
    return panels.box(panels.matrix(values, names, glow), style=f"zoom:{zoom}")


def _diagonal(values: np.ndarray, names: Sequence[str], title: str) -> str:
    if len(names) <= 4:
        return panels.card(_matrix(np.diag(values), names), title)
    rows = zip(names, values.tolist(), strict=True)
    return panels.card(panels.box(panels.text_table(["Variable", "Variance"], rows), kind="short"), title)


def step_sentence(built: Construction, step: str) -> str:
    dropped = count(built.dropped, "weight")
    if step == "member" and built.dropped:
        return (
            f"The rule for zeros drops {dropped}. Each variable is regressed again on the parents that it "
            "keeps, which gives the member's weights B and noise variances Ω."
        )
    if step == "rebuild" and built.dropped:
        return (
            f"The rebuilt Θ differs: the rule for zeros dropped {dropped}, so this member fits only roughly."
        )
    if step == "rebuild" and built.error > _ROUNDING:
        return (
            "The rebuilt Θ differs, but only by rounding error. That error is large here, because some "
            "variables almost determine others."
        )
    return {
        "regressions": "Each variable is regressed on those before it, and each slope that is not zero "
        "becomes an arrow. Steps 1 to 5 do the same with matrices.",
        "precision": "Start from Θ. A zero in it marks two variables that are uncorrelated once all the "
        "others are held fixed.",
        "permute": "Put the rows and the columns of Θ in the chosen order. No number changes.",
        "factor": "Regress each variable on those before it. Its slopes fill a column of L, and the variance "
        "left goes in D. Then Θ permuted = (I − L) D⁻¹ (I − L)ᵀ.",
        "member": "Put L and D back in the original order. They are now the member's weights B and its noise "
        "variances Ω.",
        "rebuild": "(I − B) Ω⁻¹ (I − B)ᵀ is Θ again, so this member gives the same covariance as all others.",
    }[step]
