"""For any model of a table's rows: the DAGs of a Markov class fit equally well, and another DAG does not."""

from itertools import islice
from typing import NamedTuple

import numpy as np

from dagviz.graphs.cpdag import covered_edges
from dagviz.graphs.dag import edges, find_cycle, to_parents
from dagviz.graphs.markov import markov_class
from dagviz.models.families import Family
from dagviz.models.table import Table
from dagviz.scores.tables import score_of


class Fit(NamedTuple):
    dag: np.ndarray
    log_likelihood: float
    """At the best parameters for these rows."""
    parameters: int

    @property
    def shown(self) -> str:
        """The log-likelihood, with enough digits to see a tie."""
        return f"{self.log_likelihood:,.1f}".replace("-", "−")


class EqualFits(NamedTuple):
    members: list[Fit]
    """The given DAG first."""
    outsider: Fit | None
    """With one arrow reversed that leaves the class or, failing that, with one removed."""


def equal_fits(table: Table, family: Family, dag: np.ndarray, most: int) -> EqualFits:
    score = score_of(table, family)

    def fitted(graph: np.ndarray) -> Fit:
        families = list(enumerate(to_parents(graph)))
        misfit = sum(score.misfit(node, parents) for node, parents in families)
        return Fit(graph, -len(table.values) * misfit, sum(score.parameters(*each) for each in families))

    other = _outside_the_class(dag)
    return EqualFits(
        list(map(fitted, islice(markov_class(dag), most))), None if other is None else fitted(other)
    )


def _outside_the_class(dag: np.ndarray) -> np.ndarray | None:
    changed = None
    for i, j in sorted(edges(dag), key=covered_edges(dag).__contains__):
        changed = dag.copy()
        changed[i, j], changed[j, i] = False, (i, j) not in covered_edges(dag)
        if not find_cycle(changed):
            break
    return changed
