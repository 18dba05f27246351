"""The one rule by which the variables of a graph, a table or a list are paired with those of another.

Variables go by name. What has no names of its own, such as an array, is taken to have X1, X2, …, and goes by
position only if the other side's names are not those. An integer label is a name like any other.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple
from unicodedata import normalize

import numpy as np

from dagviz.errors import InputError, check_list, check_names, quoted


class Labels(NamedTuple):
    names: tuple[str, ...]
    given: bool = True
    """False for stand-ins: an array's X1, X2, …, or the 0, 1, … of pandas and networkx."""

    @property
    def spellings(self) -> list[tuple[str, ...]]:
        """The lists of names that it answers to."""
        return [self.names] if self.given else [self.names, check_names(None, len(self.names))]


@lru_cache(64)
def unlabelled(p: int) -> Labels:
    return Labels(check_names(None, p), False)


def labels_of(labels: Sequence[object]) -> Labels:
    """Of an index of pandas, or of a list of nodes."""
    return Labels(check_names(labels, len(labels)), list(labels) != list(range(len(labels))))


def perhaps_defaults(names: Sequence[str]) -> Labels:
    """For an object that calls its variables X1, X2, … when it is given no names."""
    return Labels(tuple(names), tuple(names) != check_names(None, len(names)))


def places_of(wanted: Labels, among: Labels, what: str, spare: bool = False) -> list[int]:
    """Where each wanted variable stands `among` those of `what`, which may have more only if `spare`."""
    sizes = len(wanted.names), len(among.names)
    if wanted.names == among.names:
        return list(range(sizes[0]))
    if sizes[0] == sizes[1] or (spare and wanted.given):
        for ours in wanted.spellings:
            for theirs in among.spellings:
                if len(found := _found(ours, theirs)) == len(ours):
                    return list(found.values())
    if wanted.given and among.given:
        found = _found(wanted.names, among.names)
        lacking = [name for name in wanted.names if name not in found]
        others = [name for place, name in enumerate(among.names) if place not in found.values()]
        faults = [f"lacks {quoted(lacking)}"] if lacking else []
        faults += [f"also has {quoted(others, 20)}"] if others and not spare else []
        hint = f" Its other names are {quoted(others, 20)}." if others and spare else ""
        raise InputError(f"{what} is matched by name, and {' and '.join(faults)}.{hint}")
    if sizes[0] != sizes[1]:
        raise InputError(
            f"{what} has {sizes[1]} variables, and {sizes[0]} are needed. Without names on both sides, "
            "nothing says which is which."
        )
    return list(range(sizes[0]))


def _found(wanted: Sequence[str], names: Sequence[str]) -> dict[str, int]:
    place = {name: index for index, name in enumerate(names)}
    if any(name not in place for name in wanted):
        # An accent may be composed otherwise in another program's file.
        place = {normalize("NFC", name): index for name, index in place.items()} | place
    spelled = {name: name if name in place else normalize("NFC", name) for name in wanted}
    return {name: place[spelling] for name, spelling in spelled.items() if spelling in place}


def arranged_as(own: Labels, names: Sequence[str] | None) -> tuple[list[int], tuple[str, ...]]:
    """For a `names` argument: an object's own labels in another order arrange it, and others rename it."""
    chosen = check_names(own.names if names is None and own.given else names, len(own.names))
    reordered = own.given and set(chosen) == set(own.names)
    return (places_of(Labels(chosen), own, "") if reordered else list(range(len(chosen)))), chosen


def node_named(node: object, names: Sequence[str], what: str) -> int:
    """A variable's place, from its name. An integer is a place only if no name could pass for one."""
    whole = isinstance(node, int | np.integer) and not isinstance(node, bool)
    if (whole or isinstance(node, str)) and (found := _found([str(node)], names)):
        return found[str(node)]
    if whole and str(node) in (places := set(map(str, range(len(names))))) and places.isdisjoint(names):
        return int(str(node))
    raise InputError(f"{what}, {repr(node)[:60]}, is no variable. The variables are {quoted(names, 20)}.")


def node_saved(node: object, names: Sequence[str], what: str) -> int:
    """For our own files, in which an integer is always a place."""
    is_place = isinstance(node, int) and not isinstance(node, bool)
    return node_named(
        node, check_names(None, len(names)) if is_place and node in range(len(names)) else names, what
    )


def nodes_named(nodes: Any, names: Sequence[str], what: str) -> tuple[int, ...]:
    """One variable may stand without its list."""
    listed = [nodes] if isinstance(nodes, str | int | np.integer) else check_list(nodes, what)
    return tuple(sorted({node_named(node, names, what) for node in listed}))


def in_row_order(column: Any, data: Any, what: str) -> Any:
    """A Series that goes with a DataFrame, matched to its rows by their index. Else it is left as it is."""
    if not (hasattr(column, "iloc") and hasattr(data, "iloc")) or column.index.equals(data.index):
        return column
    if column.index.is_unique and data.index.isin(column.index).all():
        return column.loc[data.index]
    if any(list(index) == list(range(len(data))) for index in (column.index, data.index)):
        return column
    raise InputError(
        f"{what} is matched to the rows by its index, and the two indexes differ or repeat a label. "
        "To go by position, pass its .to_numpy()."
    )
