"""The one way to the local score of the categorical, the mixed or the logistic model."""

from dagviz.errors import InputError, quoted
from dagviz.models.covariance import Covariance
from dagviz.models.families import CATEGORICAL, LOGISTIC, MIXED, Family
from dagviz.models.kinds import as_categories, check_levels
from dagviz.models.table import Table
from dagviz.scores.by_parameter import ParameterScore
from dagviz.scores.edge_count import default_price
from dagviz.scores.logistic import LogisticScore
from dagviz.scores.mixed import MixedScore
from dagviz.scores.multinomial import MultinomialScore
from dagviz.words import listed

SCORED_FAMILIES = (CATEGORICAL, MIXED, LOGISTIC)
_MOST_NAMED = 5


def score_of(
    table: Table, family: Family, price: float | None = None, intercepts: bool = False
) -> ParameterScore:
    """`price` is for one parameter. `intercepts` is for the logistic model."""
    if family not in SCORED_FAMILIES:
        raise InputError(f"The {family.name} model has no score that charges by the parameter.")
    rows_for(table, family)
    price = parameter_price(family, len(table.values)) if price is None else price
    if family is LOGISTIC:
        return LogisticScore(table, price, intercepts)
    check_levels(table := as_categories(table) if family is CATEGORICAL else table)
    return MultinomialScore(table, price) if family is CATEGORICAL else MixedScore(table, price)


def parameter_price(family: Family, n: int) -> float:
    """That of a linear edge, which is twice BIC's. Tables grow so fast that they get BIC's own."""
    return default_price(n) / (2 if family is CATEGORICAL else 1)


def rows_for(data: Table | Covariance, family: Family) -> Table:
    """Refuses what a model other than the linear one cannot read."""
    if isinstance(data, Covariance) or data.sample_size is not None:
        raise InputError(
            f"The {family.name} model needs rows of data, and a covariance matrix has none. Use the "
            "table from which the matrix was computed, or the linear model."
        )
    if family.variables == "numbers":
        data.check_numbers()
        if ranks := [name for name in data.ordinal if len(data.levels[name]) > 2]:
            raise InputError(
                f"Column {quoted(ranks)} is a rank, and the {family.name} model takes none. Leave it out, or "
                "choose the linear or the mixed model."
            )
    data.check_rows()
    if data.adjust_for and family is LOGISTIC:
        raise InputError(
            f"The {family.name} model cannot use adjust_for: its data must stay binary. Fit "
            "without adjusting, or choose the linear model."
        )
    if data.adjust_for and family in SCORED_FAMILIES:
        raise InputError(
            f"The {family.name} model cannot use adjust_for: a category cannot be regressed out of another. "
            f"Keep {quoted(data.adjust_for)} as a variable. If nothing here causes it, say so in the "
            "knowledge."
        )
    if data.has_blanks and family in SCORED_FAMILIES:
        raise InputError(
            f"The {family.name} model needs complete rows, and EM gives only a covariance: it does not fill "
            'in the blanks. Use missing="drop".'
        )
    return data


def model_notes(data: Table | Covariance, family: Family) -> list[str]:
    """What a reader must know of how the model took the columns."""
    if family is not MIXED or isinstance(data, Covariance):
        return []
    notes = []
    if ranks := [name for name in data.ordinal if len(data.levels[name]) > 2]:
        notes.append(
            f"The mixed model takes a rank as a category, so it does not use the order of {quoted(ranks)}."
        )
    if twins := MixedScore(data, 0.0).twins():
        pairs = [f"{quoted([first])} with {quoted([second])}" for first, second in twins[:_MOST_NAMED]]
        notes.append(
            f"Some categories repeat each other, wholly or in some levels: {listed(pairs)}. Such a pair gets "
            "an edge even if neither causes the other, and either one may take the other's edges. Try "
            "leaving one out."
        )
    return notes
