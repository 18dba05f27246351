"""A Bayesian network: each variable is a category, with a table of probabilities for its parents' levels."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from dagviz.errors import InputError, check_integer, quoted
from dagviz.graphs.dag import check_dag, graph_summary, topological_order
from dagviz.models.linear import LinearSEM, generator
from dagviz.report import NamedGraph

if TYPE_CHECKING:
    import pandas as pd

RANDOM_LEVELS = ("a", "b", "c")
_MOST_RANDOM_PARENTS = 8
_TABLE_STREAM = 5
# On the scale of log-odds: how strongly a parent's level favours one of the child's, and how cells vary.
_PULL, _SCATTER = (1.5, 2.5), 0.4


class CategoricalNetwork(NamedGraph):
    """A model of categories, as `read_model` returns it for a BIF file.

    It has `.names`, a boolean DAG as `.weights`, each variable's `.levels`, and `.tables`. A variable's table
    has an axis for each parent, in the order of `names`, and a last axis with its own levels' probabilities.
    It serves wherever a graph is wanted.

    Example:
        >>> import dagviz
        >>> from pathlib import Path
        >>> _ = Path("coin.bif").write_text(
        ...     "variable coin { type discrete [2] { heads, tails }; } probability (coin) { table 0.5 0.5; }"
        ... )
        >>> network: dagviz.CategoricalNetwork = dagviz.read_model("coin.bif")
        >>> network.levels, network.tables[0].tolist(), network.sample(100, seed=1).shape
        ((('heads', 'tails'),), [0.5, 0.5], (100, 1))
    """

    def __init__(
        self,
        graph: np.ndarray,
        names: Sequence[str],
        levels: Sequence[Sequence[str]],
        tables: Sequence[np.ndarray],
    ):
        self.names, self.weights = tuple(names), check_dag(graph, names) != 0
        self.levels = tuple(map(tuple, levels))
        self.tables = tuple(np.array(table, dtype=float) for table in tables)

    def __repr__(self) -> str:
        return f"<CategoricalNetwork on {graph_summary(self.weights, self.names)}>"

    def sample(self, n: int, seed: int = 0) -> "pd.DataFrame":
        """n rows, with a column of categories for each variable."""
        import pandas as pd

        columns = zip(self.names, self.codes(n, seed).T, self.levels, strict=True)
        return pd.DataFrame(
            {name: pd.Categorical.from_codes(codes, levels) for name, codes, levels in columns}
        )

    def codes(self, n: int, seed: int = 0) -> np.ndarray:
        """The same rows, with each level as its place among the variable's `levels`."""
        chances = generator(seed).random((check_integer(n, "The sample size n", 1), len(self.names)))
        codes = np.zeros(chances.shape, dtype=int)
        for node in topological_order(self.weights):
            bounds = self.tables[node].cumsum(axis=-1)[tuple(codes[:, self.weights[:, node]].T)]
            codes[:, node] = (chances[:, [node]] >= bounds[..., :-1]).sum(axis=1)
        return codes


def random_network(drawn: LinearSEM, seed: int) -> CategoricalNetwork:
    """Random tables on the drawn DAG. Each level of a parent favours another level of its child."""
    dag, size, tables = drawn.weights != 0, len(RANDOM_LEVELS), []
    rng = generator(seed, _TABLE_STREAM)
    for name, parents in zip(drawn.names, dag.sum(axis=0).tolist(), strict=True):
        if parents > _MOST_RANDOM_PARENTS:
            raise InputError(
                f"{quoted([name])} has {parents} parents, and a categorical model takes "
                f"{_MOST_RANDOM_PARENTS}: its table has a row for each combination of their levels. Delete "
                "some of its arrows."
            )
        odds = rng.normal(0, _SCATTER, (size,) * (parents + 1))
        for axis in range(parents):
            favoured = np.eye(size)[rng.permutation(size)] * rng.uniform(*_PULL)
            odds += np.expand_dims(favoured, [other for other in range(parents) if other != axis])
        tables.append(np.exp(odds) / np.exp(odds).sum(axis=-1, keepdims=True))
    return CategoricalNetwork(dag, drawn.names, [RANDOM_LEVELS] * len(tables), tables)
