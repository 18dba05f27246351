"""Scores in which a variable costs what it adds to the joint cost of its parents.

Reversing a covered edge then changes no sum, so such a score is equal across a Markov class. A table of
all costs also needs only one value for each set of variables.
"""

import math
from abc import abstractmethod
from collections.abc import Iterator

import numpy as np

from dagviz.graphs.constraints import Constraints
from dagviz.graphs.dag import bits, to_parents
from dagviz.models.table import Table
from dagviz.scores.by_parameter import ParameterScore

_SETS_KEPT = 1 << 18
# In rows read, roughly: a few hundredths of a second.
_WORK_BETWEEN_PAUSES = 20_000_000


class JointScore(ParameterScore):
    def __init__(self, table: Table, price: float):
        super().__init__(table, price)
        self._known: dict[tuple[int, int], float] = {}

    @abstractmethod
    def joint_misfits(self, base: int, members: np.ndarray) -> np.ndarray:
        """For each row of a boolean matrix, the misfit of those variables together. It may be infinite."""

    @abstractmethod
    def joint_parameters(self, members: np.ndarray) -> np.ndarray:
        """Likewise their parameters, if all are joined."""

    def misfit(self, node: int, parents: int) -> float:
        base = int(self.bases[node])
        family = self._joint(base, parents | 1 << node)
        return family - self._joint(base, parents) if family < math.inf else family

    def _joint(self, base: int, nodes: int) -> float:
        if (found := self._known.get((base, nodes))) is None:
            if len(self._known) >= _SETS_KEPT:
                self._known.clear()
            members = np.zeros((1, len(self.names)), bool)
            members[0, list(bits(nodes))] = True
            found = self._known[base, nodes] = float(self.joint_misfits(base, members)[0])
        return found

    def fill(self, table: np.ndarray, order: np.ndarray, constraints: Constraints) -> Iterator[float]:
        self.check_required(constraints)
        rules, places = constraints.permuted(order), np.argsort(order)
        barred, required = to_parents(~rules.allowed), to_parents(rules.required)
        sets, step = np.arange(1 << len(order)), max(_WORK_BETWEEN_PAUSES // self.n, 16)
        joint = np.empty(len(sets))
        for base in range(len(self.row_sets)):
            for first in range(0, len(sets), step):
                yield (base + first / len(sets)) / len(self.row_sets)
                members = sets[first : first + step, None] >> places & 1 == 1
                charges = self.price * self.joint_parameters(members)
                joint[first : first + step] = self.joint_misfits(base, members) + charges
            for place in np.flatnonzero(self.bases[order] == base).tolist():
                parents = sets[sets >> place & 1 == 0]
                family = joint[parents | 1 << place]
                usable = (family < np.inf) & (parents & barred[place] | required[place] & ~parents == 0)
                table[place] = np.inf
                table[place, usable] = family[usable] - joint[parents[usable]]
