"""What an experiment compares: the methods of `fit`, users' functions, and a few references."""

from collections.abc import Iterable
from typing import NamedTuple

from dagviz.errors import MAX_VARIABLES, InputError, check_choice, check_size, quoted
from dagviz.experiments.method_names import Options, base_name, options_in
from dagviz.models.families import LINEAR, NUMERIC_FAMILIES, Family
from dagviz.solvers.learner import Isolated, is_learner_name, method_of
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
    options: Options = ()
    function: Isolated | None = None

    def method(self, p: int) -> Method | None:
        if self.fits is None:
            return None
        if self.function:
            return method_of(self.function, self.fits[1])
        return method_named(*self.fits, p, [option for option, _ in self.options])

    def check(self, p: int) -> None:
        """Refuses now what `fit` would refuse in every run on p variables."""
        method = self.method(p)
        check_size(p, method.limit if method else MAX_VARIABLES, f"The method '{self.name}'")
        offered = method.options if method and not self.averages_minimal else ()
        if refused := [option for option, _ in self.options if option not in offered]:
            raise InputError(
                f"On {p} variables, the method '{base_name(self.name)}' has no option {quoted(refused)}. It "
                f"takes {quoted(offered, 20) or 'none'}."
            )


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
    linear = [LINEAR_AUTO] if family.variables == "numbers" and not family.gaussian else []
    return {each.name: each for each in (*found, *linear, EMPTY)}


def contender_named(name: str, family: Family, function: Isolated | None = None) -> Contender:
    if function:
        return Contender(name, name, (name, family), function=function)
    known, base = contenders_of(family), base_name(name)
    if base not in known and is_learner_name(name):
        raise InputError(f"The learner '{name}' runs only if dagviz is started with --learner {name}.")
    if returns_pag(base):
        raise InputError(
            f"An experiment cannot use the method '{base}', which allows for hidden causes: its simulated "
            "models have none, and it compares classes of DAGs. Choose another method."
        )
    plain = known[check_choice(base, f"A method for the {family.name} model", known)]
    return plain if base == name else plain._replace(name=name, options=options_in(name))


def all_contenders() -> dict[str, Contender]:
    """One for each name, in the order of tables and legends."""
    found: dict[str, Contender] = {}
    for family in NUMERIC_FAMILIES:
        found |= {name: each for name, each in contenders_of(family).items() if name not in found}
    found[EMPTY.name] = found.pop(EMPTY.name)
    return found


def labels_of(names: Iterable[str]) -> dict[str, str]:
    """In the order of tables and legends. A user's function, which need not be at hand, goes by its name."""
    known = all_contenders()
    places = {name: place for place, name in enumerate(known)}

    def label(name: str) -> str:
        base = base_name(name)
        return f"{known[base].label} {name.removeprefix(base)}".rstrip() if base in known else name

    # Unknown names stand just before the empty graph.
    ordered = sorted(set(names), key=lambda name: (places.get(base_name(name), len(places) - 1.5), name))
    return {name: label(name) for name in ordered}


def usual_contenders(family: Family) -> tuple[str, ...]:
    """The linear optimum, the family's first descents, and the guess to beat."""
    if family.variables != "numbers":
        return AUTO, EMPTY.name
    first = next(iter(methods_of(family).values()))
    names = AUTO if family.gaussian else LINEAR_AUTO.name, first.name, first.rival, EMPTY.name
    return tuple(filter(None, names))
