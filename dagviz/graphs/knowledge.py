"""What is known of a graph before the data are seen, by the variables' names."""

from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass
from typing import Any

import numpy as np

from dagviz.errors import MAX_VARIABLES, InputError, check_integer, check_names, check_size, quoted
from dagviz.graphs.constraints import Constraints
from dagviz.graphs.dag import edges, find_cycle

Pairs = tuple[tuple[str, str], ...]


@dataclass(frozen=True, init=False)
class Knowledge:
    """Edges that a graph must have and must not have. Contradictions are refused.

    Args:
        required, forbidden: pairs of names, (source, target). Forbidding A → B leaves B → A allowed.
        tiers: groups of names, earliest first. No edge leads to an earlier tier. Names in no tier are free.
        closed_tiers: the indices, from 0, of the tiers that have no edge inside.

    Example:
        >>> import dagviz
        >>> knowledge = dagviz.Knowledge(tiers=[["X2"], ["X1"]])
        >>> result = dagviz.fit(dagviz.preset("two-nodes").sample(500), knowledge=knowledge)
        >>> (result.weights != 0).tolist()
        [[False, False], [True, False]]
    """

    required: Pairs
    forbidden: Pairs
    tiers: tuple[tuple[str, ...], ...]
    closed_tiers: tuple[int, ...]

    def __init__(
        self,
        required: Iterable[Sequence[str]] = (),
        forbidden: Iterable[Sequence[str]] = (),
        tiers: Iterable[Iterable[str]] = (),
        closed_tiers: Iterable[int] = (),
    ):
        groups = tuple(_tier(tier) for tier in _items(tiers, "tiers", ordered=True))
        closed = sorted({check_integer(k, "A closed tier") for k in _items(closed_tiers, "closed_tiers")})
        if closed and closed[-1] >= len(groups):
            raise InputError(f"closed_tiers has {closed[-1]}, and the {len(groups)} tiers count from 0.")
        object.__setattr__(self, "required", _pairs(required, "required"))
        object.__setattr__(self, "forbidden", _pairs(forbidden, "forbidden"))
        object.__setattr__(self, "tiers", groups)
        object.__setattr__(self, "closed_tiers", tuple(closed))
        self._refuse_contradictions()

    @property
    def names(self) -> tuple[str, ...]:
        """Every variable that is mentioned."""
        groups = (*self.tiers, *self.required, *self.forbidden)
        return tuple(dict.fromkeys(name for group in groups for name in group))

    def restricted_to(self, names: Iterable[str]) -> "Knowledge":
        """What it says of these variables alone, for a table whose other columns were left out."""
        kept = {_name(name) for name in _items(names, "names")}
        return Knowledge(
            [pair for pair in self.required if kept.issuperset(pair)],
            [pair for pair in self.forbidden if kept.issuperset(pair)],
            [kept.intersection(tier) for tier in self.tiers],
            self.closed_tiers,
        )

    def with_edges_of(self, other: "Knowledge") -> "Knowledge":
        """With the other's required and forbidden edges too."""
        return Knowledge(
            self.required + other.required, self.forbidden + other.forbidden, self.tiers, self.closed_tiers
        )

    def constraints(self, names: Sequence[str]) -> Constraints:
        """The same as matrices over `names`, which must include every variable that is mentioned."""
        place = {name: i for i, name in enumerate(check_names(names, len(names)))}
        if unknown := [name for name in self.names if name not in place]:
            raise InputError(
                f"The knowledge names {quoted(unknown)}, but the variables are {quoted(names, 20)}. Check "
                "the spelling. If they were left out on purpose, pass knowledge.restricted_to(names)."
            )
        rules = Constraints.none(len(place))
        earlier: list[int] = []
        for index, tier in enumerate(self.tiers):
            members = [place[name] for name in tier]
            barred = earlier + members if index in self.closed_tiers else earlier
            rules.allowed[np.ix_(members, barred)] = False
            earlier += members
        for source, target in self.forbidden:
            rules.allowed[place[source], place[target]] = False
        for source, target in self.required:
            rules.required[place[source], place[target]] = True
        return rules

    def _refuse_contradictions(self) -> None:
        names = self.names
        check_size(len(names), MAX_VARIABLES, "dagviz")
        tier_of: dict[str, int] = {}
        for index, tier in enumerate(self.tiers):
            for name in tier:
                if tier_of.setdefault(name, index) != index:
                    raise InputError(f"{quoted([name])} is in two tiers. Keep it in only one.")
        rules = self.constraints(names)
        for i, j in edges(rules.required & ~rules.allowed):
            source, target = quoted([names[i]]), quoted([names[j]])
            if i == j:
                cause = "a variable cannot be its own parent"
            elif (names[i], names[j]) in self.forbidden:
                cause = "it is also forbidden"
            elif tier_of[names[i]] == tier_of[names[j]]:
                cause = "their tier allows no edge inside it"
            else:
                cause = f"{source} is in a later tier than {target}"
            raise InputError(
                f"The edge {source} → {target} is required, but {cause}. Drop one of the two rules."
            )
        if cycle := find_cycle(rules.required):
            path = " → ".join(quoted([names[node]]) for node in [*cycle, cycle[0]])
            raise InputError(
                f"The required edges form the cycle {path}. A DAG has no cycle, so stop requiring one of "
                "them."
            )


def _items(value: Any, what: str, ordered: bool = False) -> list[Any]:
    if isinstance(value, str | bytes | Mapping) or not np.iterable(value):
        raise InputError(f"{what} must be a list, not {repr(value)[:40]}.")
    if ordered and isinstance(value, Set):
        raise InputError(f"{what} must be a list: a set has no order.")
    return list(value)


def _name(value: Any) -> str:
    # As text, as a DataFrame's numbered columns become.
    if not isinstance(value, str | int | np.integer) or not str(value).strip():
        raise InputError(f"Knowledge goes by the variables' names, and {repr(value)[:40]} is not one.")
    return str(value)


def _tier(names: Any) -> tuple[str, ...]:
    return tuple(sorted({_name(name) for name in _items(names, "Each tier")}))


def _pairs(value: Any, what: str) -> Pairs:
    pairs = set()
    for pair in _items(value, what):
        ends = _items(pair, f"Each {what} edge", ordered=True)
        if len(ends) != 2:
            raise InputError(f"Each {what} edge must be two names, not {repr(pair)[:60]}.")
        pairs.add((_name(ends[0]), _name(ends[1])))
    return tuple(sorted(pairs))
