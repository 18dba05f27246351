"""However a table is laid out, and whichever options meet, each function gives one answer by name."""

import re
from itertools import product

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

import dagviz
from dagviz.models.conditions import experiment_rows

NAMES = ["a", "b", "c", "d", "e"]
RENAMINGS = [
    dict(zip(NAMES, new, strict=True)) for new in (["X3", "X1", "X5", "X2", "X4"], [3, 1, 4, 2, 5], "vwxyz")
]


def simulated(seed, missing, adjusted, experiments):
    rng, sem = np.random.default_rng(seed), dagviz.random_sem(5, 1.2, seed=seed)
    rows = [
        sem.sample(240, seed),
        *(experiment_rows(sem, j, 120, seed, "gaussian") for j in (1, 3) if experiments),
    ]
    data, options = pd.DataFrame(np.vstack(rows), columns=NAMES), {}
    if missing:
        data, options["missing"] = data.mask(rng.random(data.shape) < 0.05), missing
    if adjusted:
        sites = rng.integers(3, size=len(data))
        data = (data + rng.normal(size=(3, 5))[sites]).assign(site=np.array(["n", "s", "w"])[sites])
        options["adjust_for"] = ["site"]
    if experiments:
        data["arm"] = [None] * 240 + ["drug"] * 120 + ["diet"] * 120
        options["conditions"] = "arm"
    return dagviz.LinearSEM(sem.weights, sem.noise_variances, NAMES), data, options


def answers(truth, data, options, knowledge, name, units):
    """All in the original names and units. `name` renames a variable, and `units` are its factors."""
    back = {str(name(old)): old for old in NAMES} | {"site": "site"}
    if "conditions" in options:
        options = options | {"targets": {"drug": [name("b")], "diet": [name("d")]}}
    known = (
        {"knowledge": dagviz.Knowledge(forbidden=[(name("a"), name("c")), (name("e"), name("b"))])}
        if knowledge
        else {}
    )
    diagram = truth.to_frame().rename(index=name, columns=name)
    result = dagviz.fit(data, **options, **known)

    def by_name(matrix, names):
        labels = [back[each] for each in names]
        return pd.DataFrame(matrix, labels, labels).loc[NAMES, NAMES].to_numpy().tolist()

    found = {
        "graph": by_name(result.graph.marks, result.names),
        "search": by_name(dagviz.fit(data, "order-search", **options, **known).graph.marks, result.names),
        "size": dagviz.markov_class_size(result.graph),
        "shd": dagviz.compare(result, diagram).shd,
        "separated": dagviz.d_separated(result.graph, name("a"), name("e"), [name("c")]),
    }
    complete = data[[name(each) for each in NAMES]].dropna()
    found["cpdag"] = by_name(dagviz.cpdag(result.graph), result.names)
    found["optima"] = sorted(by_name(dag, list(map(str, complete))) for dag in dagviz.optimal_dags(complete))
    numbers = [result.score, dagviz.r2_sortability(data.dropna(subset=list(complete)), diagram)]
    for label, graph, given in (
        ("learned", result, {}),
        ("its graph", result.graph, {}),
        ("drawn", diagram, options),
    ):
        check = dagviz.check_fit(graph, data, **given)
        if graph is not result:  # which is tested as its own DAG, one of several that tie
            numbers += [check.chi2, check.p_value, check.rmsea, check.cfi, *check.independences.p_value]
            found[label] = [(back[row.first], back[row.second]) for row in check.independences.itertuples()]
        for cause, outcome in ("ab", "ce", "db"):
            effect = dagviz.effects(graph, data, name(cause), name(outcome), known=graph is diagram, **given)
            numbers += list(
                effect.to_frame()[["effect", "low", "high"]].to_numpy().ravel()
                * units[cause]
                / units[outcome]
            )
            found[label, cause] = [
                (g.members, g.adjust_for and {back[n] for n in g.adjust_for}) for g in effect.groups
            ]
    return found, numbers


@pytest.mark.parametrize(
    ("seed", "case"),
    list(enumerate(product([None, "drop", "em"], [False, True], [False, True], [False, True]))),
)
def test_shuffling_rescaling_and_renaming_change_nothing(seed, case):
    *preparation, knowledge = case
    truth, data, options = simulated(seed, *preparation)
    rng, names = np.random.default_rng(seed), RENAMINGS[seed % 3]
    units = dict(zip(NAMES, 10 ** rng.uniform(-3, 3, 5), strict=True))
    changed = data.assign(**{name: data[name] * units[name] for name in NAMES}).rename(columns=names)
    changed = changed.sample(frac=1, random_state=seed).sample(frac=1, axis=1, random_state=seed)
    before, numbers = answers(truth, data, options, knowledge, str, dict.fromkeys(NAMES, 1))
    after, other_numbers = answers(truth, changed, options, knowledge, names.get, units)
    assert after == before
    assert other_numbers == pytest.approx(numbers, rel=2e-3, abs=1e-5)


@pytest.mark.parametrize("case", list(product([None, "drop", "em"], [False, True])))
def test_resamples_and_other_units_are_prepared_like_the_fit(case):
    _, data, options = simulated(3, *case, experiments=True)
    options["targets"] = {"drug": ["b"], "diet": ["d"]}
    graph = dagviz.fit(data, **options).graph
    shares = dagviz.bootstrap(data, 6, **options)
    check = dagviz.check_scale_invariance("exact", data, **options)
    assert check.invariant and np.array_equal(
        check.original, graph.marks == 2 if graph.kind == "dag" else graph.pattern
    )
    assert (shares.resamples, shares.directed[graph.arrows].min() >= 0.5) == (6, True)


def multiplied(recipe, data, cause, outcome):
    """Follows a recipe of several regressions, by its words."""
    from_cause = {cause: 1}
    for child, inputs, labels in re.findall(
        r"regress (\w) on (.*?)(?:, leaving out the rows of (.*?))?;", recipe
    ):
        rows = data.dropna(subset=NAMES)
        rows = rows[~rows.arm.isin(re.findall(r"'(\w+)'", labels))] if labels else rows
        columns = pd.get_dummies(rows[re.findall(r"\b(?:\w|site)\b", inputs)], drop_first=True, dtype=float)
        slopes = sm.OLS(rows[child], sm.add_constant(columns)).fit().params
        from_cause[child] = sum(slopes.get(name, 0) * effect for name, effect in from_cause.items())
    return from_cause[outcome]


@pytest.mark.parametrize(
    ("seed", "case"), list(enumerate(product([None, "drop"], [False, True], [False, True])))
)
def test_following_a_recipe_gives_the_number_shown(seed, case):
    _, data, options = simulated(seed, *case)
    result = dagviz.fit(data, **options, targets={"drug": "b", "diet": "d"} if "arm" in data else None)
    followed = 0
    for cause, outcome in product(NAMES, NAMES):
        for group in dagviz.effects(result, data, cause, outcome).groups if cause != outcome else ():
            if group.adjust_for is None:
                continue
            if group.recipe.startswith("regress"):
                assert group.effect == pytest.approx(multiplied(group.recipe, data, cause, outcome))
                continue
            rows = data.dropna(subset=NAMES)
            for label in (label for label in ("drug", "diet") if f"'{label}'" in group.recipe):
                rows = rows[rows.arm != label]
            inputs = pd.get_dummies(rows[[cause, *group.adjust_for]], drop_first=True, dtype=float)
            theirs = sm.OLS(rows[outcome], sm.add_constant(inputs)).fit()
            assert group[:3] == pytest.approx((theirs.params[cause], *theirs.conf_int().loc[cause]))
            followed += 1
    assert followed >= 3


def test_an_effect_needs_no_row_that_leaves_all_its_paths_alone():
    sem = dagviz.preset("chain")
    rows = np.vstack([experiment_rows(sem, target, 4000, 0, "gaussian") for target in (1, 2)])
    options = {"conditions": ["one"] * 4000 + ["two"] * 4000, "targets": {"one": ["X2"], "two": ["X3"]}}
    (group,) = dagviz.effects(sem, rows, "X1", "X3", known=True, **options).groups
    slopes = np.polyfit(*rows[4000:, :2].T, 1)[0], np.polyfit(*rows[:4000, 1:].T, 1)[0]
    assert group.effect == pytest.approx(np.prod(slopes)) and "multiply the slopes" in group.recipe
    assert group.low < sem.weights[0, 1] * sem.weights[1, 2] < group.high
