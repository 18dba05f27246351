"""What an experiment compares: the methods of `fit`, and a few references."""

from collections.abc import Iterable
from typing import NamedTuple

from dagviz.errors import MAX_VARIABLES, InputError, check_choice
from dagviz.models.families import LINEAR, NUMERIC_FAMILIES, Family
from dagviz.solvers.learner import is_learner_name
from dagviz.solvers.methods import (
    AUTO,
    EXACT,
    LEAST_SQUARES,
    LOGLL,
    Method,
    method_named,
    methods_of,
    returns_pag,
)


class Contender(NamedTuple):
    name: str
    label: str
    fits: tuple[str, Family] | None = None
    """The method and the model that it gives to `fit`. None guesses the empty graph."""
    on_population: bool = False
    averages_minimal: bool = False
    """Whether its answer is all of E_min, which costs as much as the exact search."""

    def method(self, p: int) -> Method | None:
        return method_named(*self.fits, p) if self.fits else None

    def limit(self, p: int) -> int:
        return method.limit if (method := self.method(p)) else MAX_VARIABLES


EMPTY = Contender("empty", "empty graph")
LINEAR_AUTO = Contender("linear-auto", "linear auto", (AUTO, LINEAR))
_EXACT = EXACT.name, LINEAR
# The linear model's references, by the method that they stand before.
_REFERENCES = {
    LEAST_SQUARES: [
        Contender("logll-population", "LOGLL, population", (LOGLL.name, LINEAR), on_population=True)
    ],
    EXACT: [
        Contender("exact-population", "Exact-population", _EXACT, on_population=True, averages_minimal=True),
        Contender("exact-sample", "Exact-sample", _EXACT, averages_minimal=True),
    ],
}


def contenders_of(family: Family) -> dict[str, Contender]:
    """All that can run on this family's data, in the order of tables and legends."""
    found = [Contender(AUTO, "auto (ours)", (AUTO, family))]
    for method in methods_of(family).values():
        found += [
            *_REFERENCES.get(method, ()),
            Contender(method.name, method.label, (method.name, family)),
        ]
    return {each.name: each for each in (*found, *([LINEAR_AUTO] if not family.gaussian else []), EMPTY)}


def contender_named(name: str, family: Family) -> Contender:
    known = contenders_of(family)
    if isinstance(name, str) and name not in known and is_learner_name(name):
        raise InputError(f"The learner '{name}' runs only if dagviz is started with --learner {name}.")
    if returns_pag(name):
        raise InputError(
            f"An experiment cannot use the method '{name}', which allows for hidden causes: its simulated "
            "models have none, and it compares classes of DAGs. Choose another method."
        )
    return known[check_choice(name, f"A method for the {family.name} model", known)]


def label_of(name: str, family: Family) -> str:
    """Also of a learner in saved results, which need not be on offer."""
    return name if is_learner_name(name) else contender_named(name, family).label


def all_contenders(saved: Iterable[str] = ()) -> dict[str, Contender]:
    """One for each name, for labels and their order. A learner known only as `saved` has nothing to run."""
    found: dict[str, Contender] = {}
    for family in NUMERIC_FAMILIES:
        found |= {name: each for name, each in contenders_of(family).items() if name not in found}
    found |= {name: Contender(name, name) for name in sorted(set(saved) - set(found))}
    found[EMPTY.name] = found.pop(EMPTY.name)
    return found


def usual_contenders(family: Family) -> tuple[str, ...]:
    """The linear optimum, the family's first descents, and the guess to beat."""
    first = next(iter(methods_of(family).values()))
    names = AUTO if family.gaussian else LINEAR_AUTO.name, first.name, first.rival, EMPTY.name
    return tuple(filter(None, names))
