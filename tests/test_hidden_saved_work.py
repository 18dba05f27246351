"""Hidden variables in edits, links, scenario files and courses, and what version 1 meant by "latent"."""

import json
import tomllib
from dataclasses import replace

import pytest

from dagviz.errors import InputError
from dagviz.io.scenarios import (
    link_text,
    opened_link,
    opened_scenario,
    parse_link,
    parse_steps,
    scenario_json,
    steps_text,
)
from dagviz.lessons import prose
from dagviz.lessons.draft import Draft, hide_model, new_exercise, new_lesson, problem
from dagviz.lessons.exercises import task_of
from dagviz.lessons.question_keys import question_key
from dagviz.lessons.reading import item_of, parse_course, set_up_of
from dagviz.lessons.slips import warnings
from dagviz.lessons.writing import course_text
from dagviz.models import edits
from dagviz.models.history import Step
from dagviz.models.scenario import Scenario
from tests.shared import ROOT


def sample(name):
    return (ROOT / "tests" / "samples" / name).read_text("utf-8")


def opened(text):
    return opened_scenario(text.encode(), "The file")


HIDING = opened(sample("scenario-v2.json")).scenario
OLD_COURSE, NEW_COURSE = sample("course-v1-latent.toml"), sample("course-v2.toml")


def test_hiding_is_an_edit_that_leaves_one_variable_observed():
    diagram = HIDING.diagram
    assert edits.set_hidden(edits.set_hidden(diagram, "smoking", True), "smoking", False) == diagram
    last = edits.set_hidden(edits.set_hidden(diagram, "smoking", True), "tar", True)
    assert last.observed == (3,)
    with pytest.raises(InputError, match="'cancer' cannot be hidden: it is the last observed"):
        edits.set_hidden(last, "cancer", True)
    with pytest.raises(InputError, match="'cancer' cannot be deleted"):
        edits.delete_node(last, "cancer")


def test_version_2_is_written_only_where_something_is_hidden():
    assert scenario_json(HIDING, "effects") == sample("scenario-v2.json")
    assert opened(sample("scenario-v2.json")).upgrade is None
    assert parse_link(link_text(HIDING)) == parse_link(sample("link-v2.txt").strip()) == HIDING
    assert parse_steps(steps_text([Step(HIDING)]))[0].scenario == HIDING
    observed = replace(HIDING, diagram=edits.set_hidden(HIDING.diagram, "genes", False))
    assert json.loads(scenario_json(observed))["version"] == 1


def test_version_1_opens_whole_with_its_settings_renumbered():
    text = sample("scenario-v1-latent.json")
    for found in (opened(text), opened_link(sample("link-v1-latent.txt").strip())):
        assert found.scenario == HIDING
        assert "'genes'" in found.upgrade.note
        as_saved = json.loads(scenario_json(found.upgrade.as_saved))
        assert (as_saved["version"], as_saved["settings"]) == (1, json.loads(text)["settings"])


def test_version_1_with_every_variable_latent_keeps_them_observed():
    document = json.loads(sample("scenario-v1-latent.json")) | {"roles": [[k, "latent"] for k in range(4)]}
    found = opened(json.dumps(document))
    assert found.scenario.diagram.hidden == () and found.scenario.setting("paths.second") == 3
    assert "as before" in found.upgrade.note


def test_a_course_of_version_1_keeps_its_latent_variables_observed():
    course, entries = parse_course(OLD_COURSE.encode()), tomllib.loads(OLD_COURSE)["lesson"]
    lesson, exercise = course.items
    assert lesson.set_up.diagram.hidden == exercise.model.hidden == ()
    assert dict(lesson.set_up.settings) == {"paths.first": 1, "paths.given": (0,), "paths.second": 2}
    assert prose.as_text(task_of(lesson).explanation).startswith("Their correlation falls from 0.5")
    assert [item.key for item in course.items] == [question_key(entry) for entry in entries]
    assert item_of(entries[1]).model == exercise.model  # as saved votes have it
    assert tomllib.loads(course_text(course))["version"] == 1
    assert sum("stays observed" in warning for warning in warnings(course)) == 2
    draft = Draft.parse(json.dumps(tomllib.loads(OLD_COURSE) | {"self_study": False, "selected": ""}))
    assert [item.key for item in draft.course().items] == [item.key for item in course.items]


def test_old_lessons_stay_as_they_were_beside_one_that_hides_a_variable():
    draft = Draft.of(parse_course(OLD_COURSE.encode()))
    draft.entries.append(dict(parse_course(NEW_COURSE.encode()).items[0].entry))
    text = course_text(draft.course())
    assert tomllib.loads(text)["version"] == json.loads(draft.text())["version"] == 2
    for again in (parse_course(text.encode()), Draft.parse(draft.text()).course()):
        assert [item.key for item in again.items] == [question_key(entry) for entry in draft.entries]
        assert [lesson.set_up.diagram.hidden for lesson in again.lessons] == [(), (0,)]


@pytest.mark.parametrize("mark", ["hidden = true", 'roles = ["latent"]'])
def test_a_lesson_of_version_2_hides_a_variable(mark):
    (lesson,) = parse_course(NEW_COURSE.replace("hidden = true", mark).encode()).items
    assert dict(lesson.set_up.settings) == {"paths.first": 0, "paths.second": 1}
    assert task_of(lesson).figures[0][1].hidden == {0}
    assert item_of(json.loads(lesson.text)).set_up == lesson.set_up


def test_a_lesson_made_from_a_page_keeps_the_mark():
    assert set_up_of(new_lesson(HIDING, "effects")) == HIDING
    assert "hidden" not in str(new_lesson(Scenario(), "effects"))


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        (
            '"paths.second" = "cancer"',
            '"paths.second" = "genes"',
            "paths.second names 'genes', which the model",
        ),
        ("smoking cancer}", "smoking genes}", "names 'genes', which the model hides"),
        ("hidden = true", 'hidden = "yes"', "true or false"),
    ],
)
def test_a_lesson_names_only_observed_variables(old, new, words):
    with pytest.raises(InputError, match=words):
        parse_course(NEW_COURSE.replace(old, new).encode())


def test_an_exercise_cannot_hide_a_variable():
    text = OLD_COURSE.replace("version = 1", "version = 2").replace('"genes", roles = ["latent"]', '"genes"')
    with pytest.raises(InputError, match=r"line 23.*cannot hide a variable, and this one hides 'soil'"):
        parse_course(text.encode())
    entry = new_exercise("find-graph") | {"seed": 1}
    hide_model(entry, HIDING.diagram)
    assert "hides 'genes'" in problem(entry)
