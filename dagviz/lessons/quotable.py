"""The facts that a course's text may quote. quotes.py computes them; reading a course needs only this."""

from collections.abc import Callable
from difflib import get_close_matches
from typing import NamedTuple

from dagviz.errors import InputError, quoted
from dagviz.lessons.prose import Piece, fact_markup
from dagviz.models.scenario import Scenario
from dagviz.words import count, number


class Quotable(NamedTuple):
    label: str
    roles: tuple[str, ...] = ()
    """Of the variables that it is about."""
    rest: str = ""
    """The role of any further variables, if it takes them."""
    read: Callable[[Scenario], str] | None = None
    """Only for what the set-up states. A question may quote these; the others belong in the explanation."""


_PAIR, _CAUSAL = ("Between", "And"), ("Cause", "Outcome")
QUOTABLE = {
    "mec": Quotable("DAGs in the Markov equivalence class"),
    "members": Quotable("DAGs that give the distribution"),
    "minimal": Quotable("DAGs with the fewest edges"),
    "fewest": Quotable("The fewest edges of any DAG that gives the distribution"),
    "most": Quotable("The most edges of any DAG that gives the distribution"),
    "tau": Quotable("τ, the smallest weight in any DAG that gives the distribution"),
    "graph": Quotable("The true graph's edges"),
    "cpdag": Quotable("The CPDAG's edges"),
    "compelled": Quotable("The compelled edges"),
    "v_structures": Quotable("The v-structures"),
    "weight": Quotable("An edge's weight", ("From", "To")),
    "separated": Quotable("Whether two variables are d-separated", _PAIR, "Given"),
    "correlation": Quotable("Partial correlation in the population", _PAIR, "Given"),
    "sample_correlation": Quotable("Partial correlation in the sample", _PAIR, "Given"),
    "p_value": Quotable("p-value of a zero partial correlation", _PAIR, "Given"),
    "effect": Quotable("The true total effect", _CAUSAL),
    "effects": Quotable("The total effects that the class allows", _CAUSAL),
    "slope": Quotable("The plain regression's slope", _CAUSAL),
    "left": Quotable("DAGs left after experiments", (), "One experiment on each of"),
    "best_experiment": Quotable("The best single experiment"),
    "learned": Quotable("The CPDAG learned from the sample"),
    "learned_shd": Quotable("The learned CPDAG's SHD from the truth"),
    "variables": Quotable("The number of variables", read=lambda s: count(len(s.diagram.names))),
    "edges": Quotable("The number of edges", read=lambda s: count(len(s.diagram.edges))),
    "n": Quotable("The sample size n", read=lambda s: count(s.n)),
    "seed": Quotable("The seed", read=lambda s: str(s.seed)),
    "lam": Quotable("λ, the penalty's slope", read=lambda s: number(s.lam)),
    "delta": Quotable("δ, where the penalty turns flat", read=lambda s: number(s.delta)),
    "price": Quotable("An edge's price, λδ/2", read=lambda s: number(s.lam * s.delta / 2)),
}

CALCULATIONS = {
    name: tuple(facts.split())
    for name, facts in {
        "many-dags": "members fewest most gap",
        "order": "order edges true_edges extra effect cause best_orders orders fewest",
        "minimal": "minimal mec both fewest",
        "faithfulness": "direct indirect independence sparsest fewest true_edges",
        "l1": "l1_best l1_best_sum l1_edges l1_sparse l1_sparse_sum fewest price delta tau winners "
        "in_mec mec",
        "delta": "tau lam last_right first_wrong small_delta high_lam",
        "units": "squares_change likelihood_change found_loss true_loss shift",
        "optimum": "descent_shd raw_shd optimum_shd lead own_lead",
        "turning": "barrier gap price",
        "collider": "alone given descendant",
        "effects": "members values truth regression",
        "experiment": "members middle end",
        "noise": "wrong right gaussian",
        "sure": "few many members each",
        "hidden": "edge false",
        "instrument": "first second effect regression adjusted",
        "categories": "fit parameters members other",
    }.items()
}
"""The built-in lessons' own facts, from facts.py. In a lesson that names one, they go before the others.

Saved copies of those lessons quote them, so remove none.
"""


def is_own(fact: Piece, calculation: str) -> bool:
    return not fact.variables and fact.text in CALCULATIONS.get(calculation, ())


def check_fact(fact: Piece, names: tuple[str, ...], stated_only: bool) -> None:
    written = fact_markup(fact.text, fact.variables)[:80]
    if (known := QUOTABLE.get(fact.text)) is None:
        close = get_close_matches(fact.text, QUOTABLE, 1)
        guess = f" Did you mean {fact_markup(close[0], fact.variables)[:80]}?" if close else ""
        raise InputError(
            f"{written} is not a fact that dagviz computes.{guess} To show the braces as they are, write "
            "\\{ for the first."
        )
    if stated_only and not known.read:
        raise InputError(
            f"{written} could give the answer away, so only a lesson's explanation can quote it."
        )
    if len(fact.variables) < len(known.roles) or (len(fact.variables) > len(known.roles) and not known.rest):
        example = fact_markup(fact.text, names[: len(known.roles)])
        spaces = " Put a name with a space in double quotes." if known.roles else ""
        raise InputError(
            f"{written} names {count(len(fact.variables), 'variable')}, but this fact takes "
            f"{'at least ' if known.rest else ''}{count(len(known.roles), 'variable')}, as in "
            f"{example}.{spaces}"
        )
    if strangers := [name for name in fact.variables if name not in names]:
        raise InputError(
            f"{written} names {quoted(strangers)}, but the variables of the lesson's model are "
            f"{quoted(names)}. Put a name with a space in double quotes."
        )
    if len(set(fact.variables)) < len(fact.variables):
        raise InputError(f"{written} names a variable twice. Name each variable once.")
