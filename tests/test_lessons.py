"""Each lesson's claim is what its facts compute, and its numbers agree with other ways of finding them."""

import subprocess
import sys
from dataclasses import replace
from itertools import permutations

import numpy as np
import pytest
from streamlit.testing.v1 import AppTest

import dagviz
from dagviz.lessons.course import prediction, turned_to
from dagviz.lessons.facts import FACTS
from dagviz.lessons.prose import as_text, facts_in
from dagviz.lessons.quotable import CALCULATIONS
from dagviz.lessons.quotes import outcome
from dagviz.lessons.reading import built_in
from dagviz.lessons.route import PAGES
from dagviz.models.diagram import preset_diagram
from dagviz.models.scenario import Scenario
from dagviz.models.settings import LESSON_ANSWER, LESSON_ID
from dagviz.models.stories import STORIES
from dagviz.models.study import Upload
from dagviz.ui import warm_up
from tests.awkward import SCENARIOS
from tests.shared import ROOT

LESSONS = {lesson.id: lesson for lesson in built_in().lessons}


def progress(scenario):
    return (item := built_in().named(scenario.setting(LESSON_ID))), prediction(scenario, item)


def facts(name, **changes):
    return FACTS[name](replace(LESSONS[name].set_up, **changes))


def figures(name, **changes):
    return {key: str(value).replace("−", "-") for key, value in facts(name, **changes).values.items()}


def weights_by_order(name):
    """Plain regressions along every order."""
    covariance = LESSONS[name].set_up.diagram.sem.covariance()
    found = {}
    for order in permutations(range(len(covariance))):
        found[order] = weights = np.zeros_like(covariance)
        for place, child in enumerate(order[1:], 1):
            before = list(order[:place])
            weights[before, child] = np.linalg.solve(covariance[before][:, before], covariance[before, child])
        weights[np.abs(weights) < 1e-9] = 0
    return found


@pytest.mark.parametrize("lesson", built_in().lessons, ids=LESSONS)
def test_the_claim_is_the_computed_answer(lesson):
    found = facts(lesson.id)
    assert found.answer == lesson.claim and lesson.claim in lesson.choices and lesson.page in PAGES
    assert set(found.values) == set(CALCULATIONS[lesson.id]) >= {f.text for f in facts_in(lesson.explanation)}
    answer, explanation, problems = outcome(lesson)
    assert (answer, problems) == (lesson.claim, ()) and all(map(str, found.values.values()))
    assert not set("{[∞*") & set(as_text(explanation + lesson.question + lesson.background))


@pytest.mark.parametrize("seed", range(10))
def test_no_lesson_rests_on_a_lucky_seed(seed):
    assert [facts(name, seed=seed).answer for name in ("units", "optimum")] == ["least-squares", "optimum"]
    assert facts("noise", seed=seed).answer == "truth" and facts("sure", seed=seed).answer == "shared"
    units, optimum = figures("units", seed=seed), figures("optimum", seed=seed)
    assert float(units["found_loss"]) < float(units["true_loss"])
    assert float(optimum["lead"]) > 0 and optimum["raw_shd"] == "0"


@pytest.mark.parametrize(
    ("name", "preset", "answer"),
    [
        ("many-dags", "two-nodes", "same-size"),
        ("minimal", "collider", "truth"),
        ("minimal", "unfaithful-two-classes", "other"),
        ("faithfulness", "diamond", "alone"),
        ("faithfulness", "unfaithful-two-classes", "tied"),
        ("l1", "chain", "part"),
        ("delta", "chain", "never"),
        ("optimum", "two-nodes", "both"),
    ],
)
def test_the_answer_follows_the_model(name, preset, answer):
    assert facts(name, diagram=preset_diagram(preset)).answer == answer
    assert answer in LESSONS[name].choices


def test_the_counts_are_those_of_brute_force():
    by_order = weights_by_order("many-dags")
    sizes = list({(w != 0).tobytes(): np.count_nonzero(w) for w in by_order.values()}.values())
    many, order, minimal = (facts(name).values for name in ("many-dags", "order", "minimal"))
    assert (many["members"], many["fewest"], many["most"]) == (len(sizes), min(sizes), max(sizes))
    assert float(figures("many-dags")["gap"]) < 1e-12
    assert order["edges"] == np.count_nonzero(by_order[3, 2, 1, 0]) and order["extra"] == "X3 and X2"
    assert order["best_orders"] == sum(np.count_nonzero(w) == min(sizes) for w in by_order.values())
    assert minimal["minimal"] == minimal["mec"] == minimal["both"] == sizes.count(min(sizes))

    cancelled = facts("faithfulness").values
    assert cancelled["independence"] == "X1 ⊥ X3"
    assert cancelled["fewest"] == min(map(np.count_nonzero, weights_by_order("faithfulness").values()))


def test_the_penalty_lessons_agree_with_brute_force():
    members, l1, delta = np.abs(list(weights_by_order("l1").values())), figures("l1"), figures("delta")
    assert float(l1["l1_best"]) == pytest.approx(members.sum(axis=(1, 2)).min(), abs=0.005)
    assert float(l1["l1_best"]) < float(l1["l1_sparse"]) and l1["winners"] == l1["in_mec"] == l1["mec"]
    assert float(delta["tau"]) == pytest.approx(members[members > 0].min(), abs=0.001)
    assert float(delta["small_delta"]) < float(delta["tau"]) < float(delta["last_right"])
    population = dagviz.Covariance(dagviz.preset("fork").covariance())
    costly = dagviz.fit(population, "exact", lam=float(delta["high_lam"]), delta=float(delta["small_delta"]))
    assert np.count_nonzero(costly.weights) < 2


def test_the_second_classs_numbers_are_those_worked_by_hand():
    # Given a collider of weights w and noise variance v, the partial correlation is −w²/(w² + v).
    collider = {"alone": "0", "given": f"{-2.25 / 3.25:.3f}", "descendant": f"{-2.25 / 4.25:.3f}"}
    assert figures("collider") == collider
    # Coffee's parents are none, stress, or include sleep. Var(coffee) = 2 = −Cov(coffee, sleep).
    assert figures("effects") == {
        "members": "8",
        "values": "-0.8, -0.4 or 0",
        "truth": "-0.4",
        "regression": "-0.8",
    }
    # A path of four has one member for each source. Setting an end cannot tell the other three apart.
    assert figures("experiment") == {"members": "4", "middle": "2", "end": "3"}


def test_a_lesson_keeps_the_teachers_settings_and_no_others():
    left = Scenario(family="logistic", n=7).with_setting("solver.hold", True)
    left = left.with_setting("presenter", True).with_setting("hide", ("n",))
    for lesson in built_in().lessons:
        begun = lesson.begun(left, lesson.claim)
        assert set(dict(begun.settings)) == {
            *dict(lesson.set_up.settings),
            LESSON_ID.key,
            LESSON_ANSWER.key,
            "presenter",
            "hide",
        }
        assert progress(begun) == (lesson, lesson.claim) and lesson.is_set_up_in(begun)
        assert lesson.is_set_up_in(begun.with_setting("equivalence.view", "map"))
        assert not any(lesson.is_set_up_in(replace(begun, **{key: 2})) for key in ("n", "seed", "delta"))
        assert progress(turned_to(begun, following := built_in().after(lesson))) == (following, None)
    assert not LESSONS["optimum"].is_set_up_in(LESSONS["optimum"].set_up.with_setting("solver.hold", True))


@pytest.mark.parametrize("junk", ["nonsense", 3, ("order",)])
def test_a_link_with_an_unknown_lesson_or_answer_shows_no_verdict(junk):
    assert progress(Scenario().with_setting(LESSON_ID, junk).with_setting(LESSON_ANSWER, "more")) == (
        None,
        None,
    )
    assert progress(Scenario().with_setting(LESSON_ID, "l1").with_setting(LESSON_ANSWER, junk)) == (
        LESSONS["l1"],
        None,
    )


def test_answering_warns_of_an_upload_and_keeps_the_model_for_undo():
    app, own = AppTest.from_file(str(ROOT / "app.py"), default_timeout=100), SCENARIOS["no-edges"]
    app.session_state.scenario = own
    app.session_state.upload = Upload("mine.csv", dagviz.Table(own.diagram.sem.sample(50), own.diagram.names))
    app.run().switch_page("pages/lessons.py").run()
    assert "replaces your upload" in app.warning[0].value
    app.button("answer-many-dags-one").click().run()
    assert not app.exception and app.session_state.upload is None
    assert [step.scenario for step in app.session_state.past] == [own]


def test_the_banner_is_imported_without_numba():
    code = "import sys, dagviz.ui.lesson_banner; sys.exit('numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], cwd=ROOT).returncode == 0


def answered(name, monkeypatch):
    monkeypatch.setattr(warm_up, "begin", lambda: None)
    app, lesson = AppTest.from_file(str(ROOT / "app.py"), default_timeout=100), LESSONS[name]
    app.session_state.scenario = lesson.begun(Scenario(), lesson.claim)
    return app.switch_page(f"pages/{lesson.page}.py").run()


def test_a_question_does_not_show_the_story_of_the_lesson_before(monkeypatch):
    def stories():
        said = " ".join(each.value for each in (*app.caption, *app.markdown)).replace("\\", "")
        return [name for name, story in STORIES.items() if story.text in said]

    app = answered("collider", monkeypatch)
    assert stories() == ["admissions"]
    app.switch_page("pages/lessons.py").run().button("item-effects").click().run()
    assert app.subheader[0].value.startswith("One fit") and stories() == ["coffee"]


def test_closing_a_lesson_keeps_the_place(monkeypatch):
    app = answered("collider", monkeypatch)
    next(button for button in app.button if button.label == "Close").click().run()
    assert "Close" not in [button.label for button in app.button]
    assert app.switch_page("pages/lessons.py").run().subheader[0].value == LESSONS["collider"].title
