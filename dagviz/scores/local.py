"""What a variable costs given its parents. A DAG's score is the sum of its variables' costs.

The searches know no more of a score than this, so a new one is a subclass with a `cost`. A set of parents
is an integer with bit i set for variable i, as in graphs/dag.py, however many variables there are.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator
from itertools import combinations, islice

import numpy as np

from dagviz.errors import InputError, quoted
from dagviz.graphs.constraints import Constraints
from dagviz.graphs.dag import bits, to_parents
from dagviz.graphs.subsets import slots

_SETS_BETWEEN_PAUSES = 256


class LocalScore(ABC):
    """Lower is better. Costs are for one row, so that exp(−n · cost) is a weight.

    Args:
        names: of the variables.
        price: what the cheapest further parent costs: the price of an edge, or of one parameter. The
            searches measure ties and temperatures by it.
        most_parents: larger sets are never tried.
    """

    equal_in_class = True
    """Whether Markov equivalent DAGs have the same score."""

    def __init__(self, names: tuple[str, ...], price: float, most_parents: int | None = None):
        self.names, self.price = names, price
        self.most_parents = len(names) - 1 if most_parents is None else most_parents
        self.tolerance = min(max(price / 200, 1e-13), 1e-10)
        """The exact search takes smaller differences for rounding error."""

    @abstractmethod
    def cost(self, node: int, parents: int) -> float:
        """The misfit of the variable with these parents, plus the charge for its parameters.

        It is infinite for a set that the data cannot support, and then for every set that holds that one.
        """

    def tie_order(self) -> np.ndarray:
        """The variables, in the order that breaks ties: among equal DAGs, arrows tend to follow it.

        Let the data decide it, and the order of the columns cannot change a result.
        """
        return np.arange(len(self.names))

    def fill(self, table: np.ndarray, order: np.ndarray, constraints: Constraints) -> Iterator[float]:
        """Write every cost into a table of zeros, in short steps that yield the share done.

        The table is laid out as in graphs/subsets.py, and its variable k is order[k]. A set that breaks
        the constraints costs infinity. Override this only if a whole table has a faster way.
        """
        self.check_required(constraints)
        allowed, required = to_parents(constraints.allowed), to_parents(constraints.required)
        table_bits = 1 << np.arange(len(order))
        for place, node in enumerate(order.tolist()):
            table[place] = np.inf
            sets = self._parent_sets(allowed[node], required[node])
            while some := list(islice(sets, _SETS_BETWEEN_PAUSES)):
                yield place / len(order)
                renumbered = (np.array(some)[:, None] >> order & 1) @ table_bits
                table[place, slots(renumbered, place)] = [self.cost(node, parents) for parents in some]

    def check_required(self, constraints: Constraints) -> None:
        """Refuses constraints under which every DAG would cost infinity."""
        for node, parents in enumerate(to_parents(constraints.required)):
            if parents and (parents.bit_count() > self.most_parents or self.cost(node, parents) == math.inf):
                raise InputError(
                    f"The knowledge requires {quoted(self.names[i] for i in bits(parents))} as parents of "
                    f"'{self.names[node]}', and this score cannot fit so many at once. Require fewer edges."
                )

    def _parent_sets(self, allowed: int, required: int) -> Iterator[int]:
        optional = [1 << i for i in bits(allowed & ~required)]
        for size in range(self.most_parents - required.bit_count() + 1):
            for more in combinations(optional, size):
                yield sum(more, required)
