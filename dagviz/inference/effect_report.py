"""What `effects` returns, and its sentences."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

from dagviz.display import Display
from dagviz.report import Report
from dagviz.words import chance, count, listed, number

NO_PATH = "no directed path leads from the cause to the outcome"
Rule = Literal["adjustment", "instrument", "front door", "no path", "none"]
_MOST_NAMED = 6


class Group(NamedTuple):
    """The members that predict one effect."""

    effect: float
    low: float
    high: float
    """The 95% interval. In a population it is the effect alone."""
    members: int | None
    """None if the class is too large to count."""
    adjust_for: tuple[str, ...] | None
    """All that is adjusted for, in the regressions of `recipe`. None if no member has a directed path."""
    dag: np.ndarray
    """One of them."""
    parent_sets: frozenset[tuple[int, ...]]
    """The parents that they give the cause."""
    recipe: str
    """How to get this number from the table, in words. An effect of 0 also says why it is 0."""


@dataclass(frozen=True, eq=False, repr=False)
class Effects(Report):
    """The possible total effects of one variable on another, as `effects` returns them.

    Example:
        >>> import dagviz
        >>> chain = dagviz.preset("chain")
        >>> isinstance(dagviz.effects(chain, chain.sample(100), "X1", "X3"), dagviz.Effects)
        True
    """

    cause: str
    outcome: str
    groups: tuple[Group, ...]
    """By rising effect."""
    regression: float
    """The slope of the outcome on the cause, with no other variable. It is an effect only if nothing
    confounds them."""
    notes: tuple[str, ...]
    """The last is what the effects assume."""
    title: str
    """What the verdict calls the graph."""
    known: bool
    """Whether a DAG was taken as it is, and not as its class."""
    contrast: str
    """The plain regression in words."""
    learned: bool = False
    """Whether the graph came from a fit, and so may be wrong."""
    advice: str = ""
    """For a fit's graph: how to allow for the choice of graph, or why that cannot be done."""
    rule: Rule = "adjustment"
    """How the effect was found. With hidden causes it may be "none", and then there are no groups."""
    reason: str = ""
    """For a graph with hidden causes: why that rule was used, or why none applies."""
    robustness: tuple[float | None, ...] = ()
    """For each group that adjusts, the robustness value of Cinelli and Hazlett: see `sensitivity`."""
    meaning: str = ""
    """With categories or ranks: the effect's units, in a sentence."""

    @property
    def values(self) -> np.ndarray:
        return np.array([group.effect for group in self.groups])

    @property
    def verdict(self) -> str:
        said = verdict_among(self, f"in the class of {self.title}")
        return " ".join(filter(None, [said, self.meaning if self.groups else "", self.reason, self.advice]))

    @property
    def sensitivity(self) -> str:
        """How strong a hidden cause that the graph lacks would have to be, to erase each effect."""
        pairs = zip(self.groups, self.robustness, strict=False)
        shares = [(number(group.effect), chance(share)) for group, share in pairs if share is not None]
        if not shares:
            return ""
        others = "".join(
            f" For the effect {effect}, it is {share}." for effect, share in shares[1:_MOST_NAMED]
        )
        return (
            f"Could a hidden cause that the graph lacks erase the effect {shares[0][0]}? It would have to "
            f"explain {shares[0][1]} of the variance that the regression leaves unexplained, both in "
            f"{self.cause} and in {self.outcome}. This share is called the robustness value.{others}"
        )

    def to_frame(self) -> pd.DataFrame:
        """A row for each possible effect: effect, low, high, members, adjust_for and recipe."""
        rows = [(*group[:5], group.recipe) for group in self.groups]
        return pd.DataFrame(rows, columns=[*Group._fields[:5], "recipe"])

    def _display(self) -> Display:
        headline = f"{count(len(self.groups), 'possible effect')} of {self.cause} on {self.outcome}"
        if not self.groups:
            headline = f"the effect of {self.cause} on {self.outcome} cannot be identified"
        headline += ", if the learned graph is right" if self.learned else ""
        recipes = [f"For {number(group.effect)}: {group.recipe}." for group in self.groups[:_MOST_NAMED]]
        sentences = [self.verdict, self.contrast, *recipes, self.sensitivity, *self.notes]
        return Display(headline, list(filter(None, sentences)))


def verdict_among(found: Effects, which: str) -> str:
    """`which` says what DAGs were asked, as in "every DAG that your experiment leaves"."""
    said = _values_among(found, which)
    if not (found.learned and found.groups):
        return said
    if 0 in found.values:
        return f"{said} The learned graph may be wrong, so a 0 here does not show that there is no effect."
    return f"{said} The learned graph may be wrong, and the effect with it."


def _values_among(found: Effects, which: str) -> str:
    subject, values = f"the effect of {found.cause} on {found.outcome}", [number(v) for v in found.values]
    if not values:
        return f"If {found.title} is right, dagviz cannot identify {subject}, however many rows there are."
    if found.known:
        return f"If {found.title} is right, {subject} is {values[0]}."
    if len(values) == 1:
        return f"Every DAG {which} puts {subject} at {values[0]}."
    opening = f"The DAGs {which} disagree on {subject}"
    if len(values) > _MOST_NAMED:
        return f"{opening}: they give {count(len(values), 'value')}, from {values[0]} to {values[-1]}."
    return f"{opening}: it is {listed(values, 'or')}."
