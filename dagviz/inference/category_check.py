"""The model check for the categorical, mixed and logistic models.

The table of all the variables at once is nearly empty, so no χ² of the whole graph keeps its level. Each
missing edge has its own test, and Simes's rule joins them. With experiments, each variable must also be
independent of the condition given its parents, in the rows that did not set it.
"""

from math import nan

import numpy as np
import pandas as pd

from dagviz.errors import InputError
from dagviz.inference.ancestral_check import notes_on
from dagviz.inference.check_report import COEFFICIENTS, JOINED, LEVEL, OPTIMISM, ModelCheck
from dagviz.inference.claims import claims_of, joint_p_value, tests_table
from dagviz.inference.independence import Column, background_of, columns_for, tests_of
from dagviz.inference.matching import Matched
from dagviz.models.families import LOGISTIC, MIXED
from dagviz.models.table import Table

_BY_COUNTS = (
    "Each test compares counts among the rows that agree on the given variables. If those groups of rows are "
    "small, a real dependence is easy to miss."
)
_BY_KINDS = (
    "The tests assume that a number follows a linear regression on its parents, with Gaussian noise, and "
    "that a category follows a logistic one. A test among categories alone compares counts instead."
)
_BY_LOG_ODDS = "The tests assume that each variable follows a logistic regression on its parents."
_INTERCEPTS = (
    "The model has no intercepts, but the tests' regressions do. So they judge the graph, and do not ask "
    "whether the intercepts are really 0."
)


def category_check(found: Matched) -> ModelCheck:
    graph, table, family = found.graph, found.data, found.family
    if not isinstance(table, Table) or table.sample_size is not None:
        raise InputError(f"The {family.name} model needs rows of data, and a covariance matrix has none.")
    columns, background, names = columns_for(table, family), background_of(table), graph.names
    # The other DAGs of a logistic model's class need not be logistic.
    logistic = family is LOGISTIC and not (graph.is_mixed or graph.undirected.any())
    rows, changes = [], {}
    for node, others, given in claims_of(graph, np.argsort(np.argsort(names))):
        asked = [columns[node], *(columns[j] for j in others)]
        held = [*(columns[j] for j in given), *background]
        if table.experiments:
            free, conditions = _left_alone(table, node)
            asked, held = ([column.take(free) for column in each] for each in (asked, held))
            if conditions.values.any():
                changes[names[node]] = next(tests_of(asked[0], [conditions], held, logistic)).p_value
        tests, named = tests_of(asked[0], asked[1:], held, logistic), tuple(names[j] for j in given)
        rows += [(names[other], names[node], named, *test) for other, test in zip(others, tests, strict=True)]
    chance, experiments = joint_p_value([row[-1] for row in rows]), ""
    if changes:
        parts = 2 if rows else 1
        changed = parts * joint_p_value(list(changes.values()))
        chance = min(parts * chance, changed, 1)
        experiments = _experiments_sentence(changed, min(changes, key=changes.__getitem__))
    notes = [
        *(notes_on(graph, 0, True)[:1] if graph.is_mixed else ()),
        *found.notes,
        OPTIMISM.replace(", and its standard errors are too small", ""),
        JOINED,
        _BY_LOG_ODDS if logistic else _BY_KINDS if family is MIXED else _BY_COUNTS,
        *([_INTERCEPTS] if logistic and not found.intercepts else ()),
    ]
    return ModelCheck(
        chi2=nan,
        df=len(rows),
        p_value=chance,
        n=len(table.values),
        names=names,
        weights=np.where(graph.arrows, nan, 0),
        coefficients=pd.DataFrame(columns=COEFFICIENTS),
        independences=tests_table(rows, "strength").assign(partial_correlation=nan),
        notes=tuple(notes),
        rmsea=nan,
        cfi=nan,
        title=graph.title,
        experiments=experiments,
        mixed_graph=graph if graph.is_mixed else None,
        model=family.name,
    )


def _left_alone(table: Table, node: int) -> tuple[np.ndarray, Column]:
    """The rows that did not set the variable, and their conditions. All of observation is one condition."""
    assert table.experiments
    labels = table.categories[table.experiments.column]
    if not (free := ~np.isin(labels, list(table.experiments.setting([node])))).any():
        raise InputError(
            f"Every condition sets '{table.names[node]}', so no row shows what causes it. Add rows in which "
            "it is only observed, or leave it out."
        )
    codes = sum(code * (labels == label) for code, label in enumerate(table.experiments.targets, 1))
    return free, Column.of_labels(np.asarray(codes)[free])


def _experiments_sentence(chance: float, worst: str) -> str:
    if chance >= LEVEL:
        return (
            "The experiments agree with it: no variable depends on its parents in another way when other "
            "variables are set, beyond chance."
        )
    return (
        f"The experiments speak against it: the way that {worst} depends on its parents changes when other "
        f"variables are set. An arrow at {worst} may point the wrong way, or an experiment may do more than "
        "set its targets."
    )
