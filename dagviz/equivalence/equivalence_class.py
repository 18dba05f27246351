"""E(Θ): every linear Gaussian model that gives one covariance matrix.

Each order of the variables gives a member: regress each variable on those before it. That is the Cholesky
factorisation of Θ in that order, which is unique, so every member arises in this way. Many orders give the
same member, and those with the fewest edges make up E_min. A regression depends only on the set before its
variable, so tables over subsets speak for all p! orders at once.

After Deng, Bello, Ravikumar and Aragam, "Markov Equivalence and Consistency in Differentiable Structure
Learning" (NeurIPS 2024). The tables are ours.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from dagviz.display import Display
from dagviz.equivalence.regressions import Regressions, zero_cutoffs
from dagviz.errors import InputError, check_integer, check_size, quoted
from dagviz.graphs.cpdag import cpdag
from dagviz.graphs.dag import edge_list_text, from_parents
from dagviz.lazy import cached_property
from dagviz.models.covariance import Covariance
from dagviz.models.linear import LinearSEM
from dagviz.report import Report, figure_of
from dagviz.words import count

if TYPE_CHECKING:
    import pandas as pd

MAX_HISTOGRAM_VARIABLES = 18
_MOST_DISPLAYED_VARIABLES, _MOST_DISPLAYED_CLASSES = 16, 3


class EquivalenceClass(Report):
    """The linear Gaussian models that give one covariance.

    A weight is zero if its partial correlation is under 1e-9 in size. For a sample, give `alpha` or
    `threshold`. A member is then the least-squares refit on the surviving parents, and gives the
    covariance only roughly.

    Args:
        covariance: a matrix, a labelled DataFrame or a Covariance.
        names: one for each variable; X1, X2, … by default.
        n: the sample size, which `alpha` needs.
        alpha: the level of a Fisher-z test that decides which partial correlations are zero.
        threshold: instead, the size under which a partial correlation is zero.

    Example:
        >>> import dagviz
        >>> models = dagviz.EquivalenceClass(dagviz.preset("collider").covariance())
        >>> list(models.minimal())
        [<LinearSEM on 3 variables: X1 → X3, X2 → X3>]
        >>> models.orders_by_edge_count
        {2: 2, 3: 4}
    """

    def __init__(
        self,
        covariance: ArrayLike | Covariance,
        names: Sequence[str] | None = None,
        *,
        n: int | None = None,
        alpha: float | None = None,
        threshold: float | None = None,
    ):
        if isinstance(covariance, Covariance):
            names = covariance.names if names is None else names
            n = covariance.n if n is None else n
            covariance = covariance.matrix
        data = Covariance(covariance, n, names)
        self._regressions = Regressions(data, zero_cutoffs(data, alpha, threshold))
        self.names = data.names

    def __repr__(self) -> str:
        return f"<EquivalenceClass on {len(self.names)} variables>"

    def member(self, order: Iterable[int | str]) -> LinearSEM:
        """The member of an order, which lists the variables first to last, by index or by name."""
        weights, noise_variances = self._regressions.along(np.array([self._indices(order)]))
        return LinearSEM(weights[0], noise_variances[0], self.names)

    def members(self) -> Iterator[LinearSEM]:
        """Every distinct member, lazily."""
        return map(self._regressions.refit, self._regressions.tables.members())

    def minimal(self) -> Iterator[LinearSEM]:
        """E_min: every distinct member with the fewest edges, lazily."""
        return map(self._regressions.refit, self._regressions.tables.minimal())

    @cached_property
    def orders_by_edge_count(self) -> dict[int, int]:
        """{edges: number of orders}, summing to p!."""
        check_size(len(self.names), MAX_HISTOGRAM_VARIABLES, "Counting all orders by their edges")
        return self._regressions.tables.orders_by_edge_count()

    @cached_property
    def tau(self) -> float:
        """The smallest non-zero |weight| in any member, in the data's units; inf without edges."""
        return self._regressions.tables.smallest_weight()

    @property
    def min_edges(self) -> int:
        return self._regressions.tables.min_edges()

    @property
    def minimal_classes(self) -> list[np.ndarray]:
        """One minimal member's boolean DAG from each Markov class that E_min meets, up to 200.

        Under `alpha` or `threshold`, other DAGs of such a class need not be members.
        """
        from dagviz.graphs.subsets import MAX_TIED_CLASSES

        return [from_parents(parents) for parents in self._class_parents[:MAX_TIED_CLASSES]]

    @property
    def minimal_classes_complete(self) -> bool:
        """False if E_min meets more classes than `minimal_classes` lists."""
        from dagviz.graphs.subsets import MAX_TIED_CLASSES

        return len(self._class_parents) <= MAX_TIED_CLASSES

    @property
    def warning(self) -> str | None:
        """A sentence if rounding error can pass for an edge, or hide one; otherwise None."""
        return self._regressions.warning

    @cached_property
    def _class_parents(self) -> list[list[int]]:
        return self._regressions.tables.minimal_classes().tolist()

    def to_frame(self) -> "pd.DataFrame":
        """A row for each of the `minimal_classes`: its CPDAG in words, its edges and its number of DAGs."""
        import pandas as pd

        from dagviz.graphs.markov import markov_class_size

        rows = [
            (edge_list_text(cpdag(dag), self.names), self.min_edges, markov_class_size(dag))
            for dag in self.minimal_classes
        ]
        return pd.DataFrame(rows, columns=["cpdag", "edges", "dags"])

    def _display(self) -> Display:
        if (p := len(self.names)) > _MOST_DISPLAYED_VARIABLES:
            graphs = {"The member of the variables' own order": self.member(range(p)).weights}
            return Display(f"E(Θ) on {p} variables", (), graphs, self.names)
        shown = self.minimal_classes[:_MOST_DISPLAYED_CLASSES]
        graphs = {f"Minimal class {place}": cpdag(dag) for place, dag in enumerate(shown, 1)}
        headline = f"E(Θ), whose sparsest members have {count(self.min_edges, 'edge')}"
        return Display(headline, [self.warning] if self.warning else [], graphs, self.names, dag=shown[0])

    def _repr_html_(self) -> str:
        searched = len(self.names) <= _MOST_DISPLAYED_VARIABLES
        return figure_of(self._display()).html(self.to_frame() if searched else None)

    def _indices(self, order: Iterable[int | str]) -> list[int]:
        if isinstance(order, str) or not isinstance(order, Iterable):
            raise InputError(f"An order must be a list of indices or names, not {quoted([order])}.")
        places = {name: index for index, name in enumerate(self.names)}
        indices: list[int] = []
        entries = list(order)
        if set(map(str, entries)) == set(places) != set(map(str, range(len(places)))):  # integers as names
            entries = list(map(str, entries))
        for entry in entries:
            if not isinstance(entry, str):
                index = check_integer(entry, "An index in the order", 0, len(places) - 1)
            elif (index := places.get(entry, -1)) < 0:
                raise InputError(f"The order names {quoted([entry])}, which is no variable.")
            if index in indices:
                raise InputError(f"The order lists {quoted([self.names[index]])} twice.")
            indices.append(index)
        if missing := [name for name, index in places.items() if index not in indices]:
            raise InputError(f"The order leaves out {quoted(missing)}.")
        return indices


def regressions_of(eq: EquivalenceClass) -> Regressions:
    """The way in for dagviz's own modules, which keeps the public class small."""
    return eq._regressions
