"""What `posterior` returns."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from dagviz.display import Display
from dagviz.errors import InputError
from dagviz.graphs.dag import reachable
from dagviz.graphs.knowledge import Knowledge
from dagviz.graphs.names import node_named
from dagviz.inference.posterior.classes import Classified, LikelyClass, likeliest_classes
from dagviz.inference.posterior.draws import Draws
from dagviz.inference.posterior.effect import PosteriorEffect, effect_in
from dagviz.lazy import cached_property
from dagviz.models.families import Family
from dagviz.scores.gaussian import GaussianScore
from dagviz.scores.local import LocalScore
from dagviz.solvers.shares import EdgeShares
from dagviz.words import chance, count

MOST_DISAGREEMENT = 0.15


@dataclass(frozen=True, eq=False, repr=False)
class Posterior(EdgeShares):
    """Probabilities over all DAGs, from `posterior`. adjacent = directed + directed.T + undirected.

    Example:
        >>> import dagviz
        >>> isinstance(dagviz.posterior(dagviz.preset("chain").sample(100)), dagviz.Posterior)
        True
    """

    names: tuple[str, ...]
    adjacent: np.ndarray
    """The probability that i and j are joined in any way. Symmetric."""
    directed: np.ndarray
    """[i, j] is the probability of a compelled arrow i → j, given the data and any knowledge."""
    undirected: np.ndarray
    """The probability that i and j are joined, and the class has both directions. Symmetric."""
    exact: bool
    """Whether all DAGs were summed, and drawn independently. Otherwise the draws are from MCMC."""
    disagreement: float
    """How far one chain's probability of an edge or an arrow lies from their mean, at most. 0 if exact."""
    price: float
    notes: tuple[str, ...]
    """What a reader should be told. The last is what the probabilities assume."""
    without_knowledge: "Posterior | None"
    """What the data say by themselves. None unless knowledge was given."""
    _draws: Draws
    _patterns: np.ndarray
    _score: LocalScore
    _sharper: Callable[[float], Classified]
    _generator: Callable[[], np.random.Generator]
    _knowledge: Knowledge | None
    _n: int
    _family: Family

    _source = "The posterior"

    @property
    def mixed(self) -> bool:
        """Whether the chains agree well enough to use. Always True if exact."""
        return self.disagreement <= MOST_DISAGREEMENT

    @cached_property
    def classes(self) -> tuple[LikelyClass, ...]:
        """Up to ten Markov classes, the likeliest first, each with its `.graph`, `.size` and `.probability`.

        They are found by drawing, so among classes that are all under 0.1% a likelier one may be missed. MCMC
        lists only those that it drew ten times, which among many variables may be none.
        """
        return likeliest_classes((self._draws, self._patterns), self._score, self._n, self._sharper)

    @property
    def verdict(self) -> str:
        if not self.classes or self.classes[0].probability < 0.01:
            return (
                "No one class of graphs is likely: the probability is spread over too many. Read the "
                "probabilities of single edges instead."
            )
        _, size, probability = self.classes[0]
        opening = f"The likeliest class of graphs has a probability of {chance(probability)}."
        if size == 1:
            return f"{opening} It holds just one DAG."
        members = count(size, "DAG") if size else "many DAGs"
        if not self._score.equal_in_class:
            return f"{opening} It holds {members}, which this model need not fit equally well."
        return f"{opening} The data cannot choose among its {members}."

    def effect(self, cause: str | int, outcome: str | int) -> PosteriorEffect:
        """The total effect of one variable on another, with an interval that allows for the choice of graph.

        Args:
            cause, outcome: two variables' names.

        Returns:
            A PosteriorEffect, with the 95% interval from `.low` to `.high`, the probability `.zero` of no
            effect, the `.values` of all draws, and a `.verdict` in words.

        Example:
            >>> import dagviz
            >>> found = dagviz.posterior(dagviz.preset("chain").sample(1000)).effect("X2", "X3")
            >>> found.low, round(found.zero, 1)
            (0.0, 0.3)
        """
        if not isinstance(self._score, GaussianScore):
            raise InputError(
                f"The posterior of an effect multiplies slopes along paths, and the {self._family.name} "
                "model has no such slopes. Use the linear model, which takes numbers, ranks and two levels."
            )
        ends = node_named(cause, self.names, "The cause"), node_named(outcome, self.names, "The outcome")
        if ends[0] == ends[1]:
            raise InputError(
                f"The cause and the outcome are both '{self.names[ends[0]]}'. Choose two variables."
            )
        found = effect_in(self._draws, self._score, *ends, self._generator(), self.notes)
        alone = self.without_knowledge.effect(*ends).zero if self.without_knowledge else None
        return replace(found, mixed=self.mixed, zero_without_knowledge=alone, ruled_out=self._bars(*ends))

    def _bars(self, cause: int, outcome: int) -> bool:
        """Whether the knowledge allows no directed path, or requires one that leads back."""
        if not self._knowledge:
            return False
        rules = self._knowledge.constraints(self.names)
        forth = reachable(rules.allowed & ~rules.required.T, [cause])[outcome]
        return bool(not forth or reachable(rules.required, [outcome])[cause])

    def _percent(self, share: float) -> str:
        return chance(share, short=True)

    def _meaning(self) -> list[str]:
        meaning = "A percentage is the probability that the two variables are joined, in either direction."
        if self.without_knowledge:
            meaning = (
                "Two percentages give the probability of that arrow, with its direction settled: first "
                "with the knowledge, then without it. On a line, they are those of an edge in any direction."
            )
        unmixed = [each.notes[0] for each in (self, self.without_knowledge) if each and not each.mixed]
        return [meaning, *unmixed[:1]]

    def _says(self, edge: str, share: float) -> str:
        return f"From the data alone, {edge} has a probability of {chance(share)}"

    @property
    def conflicts(self) -> tuple[str, ...]:
        """Sentences on where the data speak against the knowledge. Chains that have not mixed give none."""
        return super().conflicts if self.without_knowledge and self.without_knowledge.mixed else ()

    def _display(self) -> Display:
        headline = f"{count(len(self.names), 'variable')}, {'exact' if self.exact else 'by MCMC'}"
        headline += "" if self.mixed else ", not mixed"
        title = "Joined with a probability of at least a half"
        return self._picture(headline, title, [self.verdict, *self.notes])
