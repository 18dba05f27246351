"""The members of E(Θ) tie on likelihood. Four other scores rank them, each in its own way."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from dagviz.equivalence.catalogue import Catalogue
from dagviz.graphs.cpdag import v_structures
from dagviz.graphs.markov import markov_class_size
from dagviz.models.covariance import Covariance
from dagviz.scores.penalties import quasi_mcp

CRITERIA = {"edges": "Edge count", "quasi-mcp": "quasi-MCP", "l1": "ℓ1", "least-squares": "Least squares"}
_TIE = 1e-10
_NUMBERS_PER_BATCH = 2_000_000


class Winners(NamedTuple):
    total: int
    in_mec: int
    exact: bool = True
    """False if further members tie with those counted."""


@dataclass(frozen=True, eq=False)
class Scoreboard:
    """Each array has one entry for each member. Lower scores are better."""

    members: Catalogue
    losses: np.ndarray
    """ℓₙ = ½ Σⱼ log rⱼ, from each member's own weights."""
    scores: dict[str, np.ndarray]
    in_mec: np.ndarray | None
    """None if no true graph is known."""
    mec_size: int | None
    of_sample: bool
    """Whether the covariance is a sample's."""
    proven: dict[str, Winners] = field(default_factory=dict)
    """Where `members` come from random orders: each score's winners by a search of all orders."""

    def ranks(self, criterion: str) -> np.ndarray:
        """One more than the number of members that score better by more than rounding error."""
        values = self.scores[criterion]
        return np.searchsorted(np.sort(values), values * (1 - _TIE)) + 1

    def winners(self, criterion: str) -> np.ndarray:
        values = self.scores[criterion]
        return np.flatnonzero(values * (1 - _TIE) <= values.min())

    def winners_in_mec(self, criterion: str) -> int:
        return 0 if self.in_mec is None else int(self.in_mec[self.winners(criterion)].sum())

    def listed_winners(self, criterion: str) -> Winners:
        return Winners(len(self.winners(criterion)), self.winners_in_mec(criterion))

    def all_winners(self, criterion: str) -> Winners | None:
        """Among all members, or None if only a sample of them is known."""
        return self.proven.get(criterion) if self.members.sampled else self.listed_winners(criterion)

    def crowns_mec(self, criterion: str) -> bool:
        """Whether the winners are the whole MEC and nothing else."""
        return self.all_winners(criterion) == (self.mec_size, self.mec_size, True)


def scoreboard(
    members: Catalogue, data: Covariance, truth: np.ndarray | None, lam: float, delta: float
) -> Scoreboard:
    p = len(data.names)
    # Through a root of Σ, a residual variance is a sum of squares, which rounding cannot make negative.
    root = np.linalg.cholesky(data.correlation).T * data.scales
    losses, penalties, equivalent = [], [], []
    size = max(1, _NUMBERS_PER_BATCH // p**2)
    for first in range(0, len(members), size):
        weights = replace(members, orders=members.orders[first : first + size]).weights()
        losses.append(np.log(((root - root @ weights) ** 2).sum(axis=1)).sum(axis=1) / 2)
        penalties.append(quasi_mcp(weights, lam, delta).sum(axis=(1, 2)))
        if truth is not None:
            equivalent.append(_markov_equivalent(weights != 0, truth != 0))
    scores = members.edge_counts, np.concatenate(penalties), members.l1_norms, members.total_noise / 2
    return Scoreboard(
        members,
        np.concatenate(losses),
        dict(zip(CRITERIA, scores, strict=True)),
        None if truth is None else np.concatenate(equivalent),
        None if truth is None else markov_class_size(truth),
        data.n is not None,
    )


def _markov_equivalent(graphs: np.ndarray, truth: np.ndarray) -> np.ndarray:
    """Which graphs have the truth's skeleton, all of its v-structures, and no more of them."""
    skeleton, colliders = truth | truth.T, v_structures(truth)
    alike = ((graphs | graphs.transpose(0, 2, 1)) == skeleton).all(axis=(1, 2))
    for a, child, b in colliders:
        alike &= graphs[:, a, child] & graphs[:, b, child]
    apart = np.triu(~skeleton, 1).astype(float)
    alike[alike] = ((apart @ graphs[alike]) * graphs[alike]).sum(axis=(1, 2)) == len(colliders)
    return alike
