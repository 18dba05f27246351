"""E_min against the Markov class of the true graph, which comes from that graph alone."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice, zip_longest
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from dagviz.equivalence.equivalence_class import EquivalenceClass, regressions_of
from dagviz.errors import InputError, check_integer, check_square
from dagviz.graphs.cpdag import cpdag
from dagviz.graphs.dag import Parents, check_dag, from_parents, to_parents, topological_order
from dagviz.graphs.markov import markov_class_size, reverse_covered_edges
from dagviz.models.linear import LinearSEM
from dagviz.words import count

_MOST_LISTED = 1000


class MinimalClass(NamedTuple):
    dag: np.ndarray
    size: int
    """The number of DAGs in the Markov class."""
    is_true: bool


@dataclass(frozen=True, eq=False)
class Comparison:
    n_both: int
    n_minimal_only: int
    n_mec_only: int
    both: tuple[LinearSEM, ...]
    minimal_only: tuple[LinearSEM, ...]
    mec_only: tuple[np.ndarray, ...]
    classes: tuple[MinimalClass, ...]
    """The Markov classes that E_min meets, the true one first."""
    verdict: str
    counts_exact: bool
    """False if there were too many classes or members to count; the verdict then says so."""


def compare(eq: EquivalenceClass, true_dag: ArrayLike, most: int = 24) -> Comparison:
    """Count the graphs in E_min, in the true MEC and in both, with up to `most` examples of each."""
    most = check_integer(most, "The number of examples")
    if (p := len(check_square(true_dag, "The true graph"))) != len(eq.names):
        raise InputError(f"The true graph has {p} nodes, and the covariance {len(eq.names)} variables.")
    truth = check_dag(true_dag, eq.names) != 0
    pattern, mec_size = cpdag(truth), markov_class_size(truth)
    mec = reverse_covered_edges(to_parents(truth))

    def in_mec(dag: np.ndarray) -> bool:
        return np.array_equal(cpdag(dag), pattern)

    classes = [MinimalClass(dag, markov_class_size(dag), in_mec(dag)) for dag in eq.minimal_classes]
    if not eq.minimal_classes_complete and is_minimal(eq, truth) and not any(c.is_true for c in classes):
        classes.append(MinimalClass(truth, mec_size, True))
    classes.sort(key=lambda found: not found.is_true)
    n_both = mec_size if classes[0].is_true else 0
    n_minimal_only = sum(found.size for found in classes) - n_both
    caveat = "" if eq.minimal_classes_complete else f"only {len(classes)} of the minimal classes are counted"

    both: Iterable[Parents]
    minimal_only: Iterable[Parents]
    mec_only: Iterable[Parents]
    if regressions_of(eq).zeros_are_exact:
        both, mec_only = (mec, ()) if n_both else ((), mec)
        minimal_only = _in_turn(reverse_covered_edges(to_parents(c.dag)) for c in classes if not c.is_true)
    else:
        # A test can keep one DAG of a class and lose another, so class sizes only bound the counts.
        listed = {
            g: in_mec(from_parents(g)) for g in islice(regressions_of(eq).tables.minimal(), _MOST_LISTED + 1)
        }
        both, minimal_only = [g for g in listed if listed[g]], [g for g in listed if not listed[g]]
        if len(listed) <= _MOST_LISTED:
            n_both, n_minimal_only, caveat = sum(listed.values()), len(listed) - sum(listed.values()), ""
            mec_only = (graph for graph in mec if graph not in listed)
        else:
            mec_only = () if n_both or not eq.minimal_classes_complete else mec
            caveat = caveat or "these counts may be too high, because whole classes were counted"
    return Comparison(
        n_both=n_both,
        n_minimal_only=n_minimal_only,
        n_mec_only=mec_size - n_both,
        both=tuple(map(regressions_of(eq).refit, islice(both, most))),
        minimal_only=tuple(map(regressions_of(eq).refit, islice(minimal_only, most))),
        mec_only=tuple(map(from_parents, islice(mec_only, most))),
        classes=tuple(classes),
        verdict=_verdict(n_both, n_minimal_only, mec_size, eq.min_edges, int(truth.sum()))
        + (f" ({caveat})." if caveat else "."),
        counts_exact=not caveat,
    )


def is_minimal(eq: EquivalenceClass, dag: np.ndarray) -> bool:
    return dag.sum() == eq.min_edges and np.array_equal(eq.member(topological_order(dag)).weights != 0, dag)


def _in_turn(classes: Iterable[Iterator[Parents]]) -> Iterator[Parents]:
    """One from each class, then a second from each, so that a few examples show every class."""
    return (graph for graphs in zip_longest(*classes) for graph in graphs if graph is not None)


def _verdict(n_both: int, n_minimal_only: int, mec_size: int, min_edges: int, true_edges: int) -> str:
    mec = "the true graph's Markov equivalence class"
    others, fewest = f"{count(n_minimal_only, 'graph')} outside it", count(min_edges, "edge")
    if n_both == mec_size and not n_minimal_only:
        return f"The minimal members are exactly {mec}: {count(mec_size, 'graph')} with {fewest}"
    if n_both == mec_size:
        return f"The minimal members are {mec} and {others}, so counting edges cannot single out the truth"
    if n_both:
        rest = f", and {others}" if n_minimal_only else ""
        return f"The minimal members are {n_both:,} of the {mec_size:,} graphs in {mec}{rest}"
    if min_edges < true_edges:
        return (
            f"The true graph is not minimal: it has {count(true_edges, 'edge')}, and the minimal members "
            f"have only {min_edges}"
        )
    return f"No minimal member is in {mec}: they have {fewest}, and the true graph has {true_edges}"
