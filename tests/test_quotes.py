"""The facts that a lesson can quote, against brute force and values worked by hand."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

import dagviz
from dagviz.errors import InputError
from dagviz.lessons.draft import replace_set_up
from dagviz.lessons.prose import as_text
from dagviz.lessons.quotable import QUOTABLE
from dagviz.lessons.quotes import Quotes, outcome
from dagviz.lessons.reading import built_in, item_of
from dagviz.models.diagram import Diagram, preset_diagram
from dagviz.models.scenario import Scenario
from tests.awkward import SCENARIOS
from tests.brute_force import all_dags, class_key, exact_covariance, exact_members, key


def test_each_fact_of_the_diamond():
    sem = dagviz.preset("diamond")
    members, _ = exact_members(exact_covariance(sem.weights, sem.noise_variances))
    sizes, rows = [len(edges) for edges in members], sem.sample(1000)
    alike = [dag for dag in all_dags(4) if class_key(dag) == class_key(key(sem.weights))]
    r, p = stats.pearsonr(rows[:, 1], rows[:, 2])
    tau = min(abs(w) for weights, _ in members.values() for w in weights.flat if w)
    expected = {
        "mec": len(alike),
        "members": len(members),
        "minimal": sizes.count(min(sizes)),
        "fewest": min(sizes),
        "most": max(sizes),
        "tau": f"{tau:.3g}",
        "graph": "X1 → X2, X1 → X3, X2 → X4, X3 → X4",
        "cpdag": "X1 — X2, X1 — X3, X2 → X4, X3 → X4",
        "compelled": "X2 → X4, X3 → X4",
        "v_structures": "X2 → X4 ← X3",
        "weight X2 X4": 1.2,
        "separated X2 X3 X1": "d-separated",
        "separated X2 X3 X1 X4": "d-connected",
        "correlation X2 X3 X1": 0,
        "correlation X2 X3": f"{0.64 / 1.64:.3g}",
        "sample_correlation X2 X3": f"{r:.3g}",
        "p_value X2 X3": "p < 0.0001" if p < 1e-4 else None,
        "effect X1 X4": 1.92,
        "effects X2 X4": f"1.2 or {1.2 + 1.2 * 0.64 / 1.64:.3g}",
        "slope X2 X4": f"{1.2 + 1.2 * 0.64 / 1.64:.3g}",
        "left X2": sum((0, 1) in dag for dag in alike),
        "best_experiment": "X1",
        "learned": "X1 — X2, X1 — X3, X2 → X4, X3 → X4",
        "learned_shd": 0,
        **{"variables": 4, "edges": 4, "n": "1,000", "seed": 0, "lam": 0.4, "delta": 0.2, "price": 0.04},
    }
    quotes = Quotes(Scenario())
    found = {fact: quotes.value(fact.split()[0], tuple(fact.split()[1:])) for fact in expected}
    assert found == {fact: str(value) for fact, value in expected.items()}
    assert {fact.split()[0] for fact in expected} == set(QUOTABLE)


@pytest.mark.parametrize("name", SCENARIOS)
def test_a_fact_is_computed_or_refused_in_words(name):
    quotes, names = Quotes(SCENARIOS[name]), SCENARIOS[name].diagram.names
    for fact, known in QUOTABLE.items():
        if len(known.roles) <= len(names):
            try:
                value = quotes.value(fact, names[: len(known.roles)])
            except InputError as error:
                value = str(error)
            assert value and "nan" not in value.split(), fact


def lesson_on(scenario, name="many-dags", **fields):
    entry = dict(built_in().named(name).entry) | fields
    replace_set_up(entry, scenario, entry["page"])
    return item_of(entry)


def test_the_numbers_follow_the_model():
    def explained(weight):
        diagram = Diagram.of(dagviz.LinearSEM([[0, weight], [0, 0]], [1, 1], ["a *b*", "c"]))
        lesson = lesson_on(Scenario(diagram), computed="", explanation='{correlation "a *b*" c} in {graph}')
        return as_text(outcome(lesson).explanation)

    assert [explained(1), explained(-0.75)] == ["0.707 in a *b* → c", "−0.6 in a *b* → c"]


def test_a_copy_on_another_model_takes_the_computed_answer_and_warns():
    found = outcome(lesson_on(Scenario(preset_diagram("two-nodes"))))
    assert found.answer == "same-size" and as_text(found.explanation).startswith("2 DAGs")
    assert "answer is “A few, all with as many edges as this one”" in found.problems[0]


def test_what_cannot_be_computed_says_so_and_the_rest_is_shown():
    large = Scenario(Diagram.of(dagviz.random_sem(12, 1)))
    found = outcome(lesson_on(large, computed="", explanation="{members} of {variables}"))
    assert as_text(found.explanation) == "[not computed] of 12" and "at most 9" in found.problems[0]
    assert (
        "does not apply" in outcome(lesson_on(Scenario(preset_diagram("two-nodes")), "collider")).problems[0]
    )
    with pytest.raises(InputError, match="only for a linear model"):
        Quotes(replace(large, family="logistic")).value("correlation", ("X1", "X2"))
    assert np.isfinite(float(Quotes(replace(large, family="logistic")).value("mec")))
