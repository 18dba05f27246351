"""Course files: what they hold, that they come back as they were written, and how a bad one is refused."""

import re
import tomllib

import numpy as np
import pytest

from dagviz.errors import InputError
from dagviz.lessons import draft as drafts
from dagviz.lessons.draft import Draft
from dagviz.lessons.exercises import task_of
from dagviz.lessons.prose import as_text
from dagviz.lessons.reading import built_in, parse_course
from dagviz.lessons.writing import course_text
from dagviz.models.scenario import Scenario
from tests.awkward import SCENARIOS
from tests.shared import ROOT

SAMPLE = (ROOT / "tests/samples/course-v1.toml").read_text("utf-8")


def read(text=SAMPLE):
    return parse_course(text.encode(), "'farm.toml'")


def finished(entry, **fields):
    return entry | {"title": "T", "question": "Q?", "choices": {"a": "A", "b": "B"}, "answer": "a"} | fields


def test_format_1_opens_whole_and_its_seeds_give_the_same_exercises():
    course = read()
    lesson, *exercises, copy = course.items
    assert (course.title, course.self_study, lesson.page, lesson.claim) == (
        "Causes on a farm",
        False,
        "paths",
        "b",
    )
    assert lesson.set_up.diagram.edges == ((0, 2, 2.0), (1, 2, 2.0)) and lesson.set_up.diagram.roles == (
        (0, "exposure"),
    )
    assert (lesson.set_up.n, lesson.set_up.setting("paths.given")) == (500, (2,))
    assert as_text(lesson.question).startswith("On 500 days with equally wet grass, how do rain")
    assert (copy.computed, copy.day, copy.set_up.diagram.preset_name) == ("many-dags", 2, "chain")
    tasks = list(map(task_of, exercises))
    assert [task.label(task.solution.answer) for task in tasks] == [
        "roots → crop, soil → roots, weather → crop",
        "X1 → X6, X3 → X1, X3 → X5, X5 → X2, X5 → X4, X5 → X6",
        "No",
        "X2 → X1, X5 → X1",
        "Blocked",
    ]
    assert tasks[1].table().values[0, :2] == pytest.approx([-0.09214356, 0.46082965])


def test_a_draft_of_format_1_opens_whole():
    draft = Draft.parse((ROOT / "tests/samples/draft-v1.json").read_text("utf-8"))
    assert draft.entries[:-1] == tomllib.loads(SAMPLE)["lesson"] and draft.current is draft.entries[-1]
    assert drafts.problem(draft.current) == "The title is missing." and len(draft.complete_part().items) == 7


@pytest.mark.parametrize("course", [read(), built_in()], ids=["sample", "built-in"])
def test_writing_changes_nothing_and_is_stable(course):
    again = read(text := course_text(course))
    assert [item.entry for item in again.items] == [item.entry for item in course.items]
    assert course_text(again) == text and [item.key for item in again.items] == [
        item.key for item in course.items
    ]


@pytest.mark.parametrize("name", SCENARIOS)
def test_any_set_up_comes_back_from_its_lesson(name):
    scenario = (
        SCENARIOS[name]
        .with_setting("paths.given", (0,))
        .with_setting("solver.point", ((1, 0.5), ("a", True)))
    )
    shown = scenario.with_setting("presenter", True).with_setting("lesson.id", "l1")
    draft = Draft(entries=[finished(drafts.new_lesson(shown, "solver"))])
    assert read(course_text(Draft.parse(draft.text()).course())).items[0].set_up == scenario


def test_any_text_comes_back():
    rng, parts = (
        np.random.default_rng(0),
        ["'", "'''", '"', '"""', "\\", "\n", " ", "é😀", "#", "[[lesson]]", "a", "\u2028"],
    )
    for _ in range(200):
        text = "".join(rng.choice(parts, rng.integers(1, 7)))
        course = Draft(entries=[finished(drafts.new_lesson(Scenario(), "start"), background=text)]).course()
        assert tomllib.loads(course_text(course))["lesson"][0]["background"] == text


@pytest.mark.parametrize(
    "content",
    [SAMPLE.replace("\n", "\r\n").encode(), SAMPLE.encode("utf-8-sig"), SAMPLE.encode("utf-16")],
    ids=["crlf", "bom", "utf-16"],
)
def test_as_windows_saves_it(content):
    assert course_text(parse_course(content)) == course_text(read())


def test_a_lesson_that_draws_a_hidden_graph_is_named():
    draft = Draft.of(read())
    assert draft.course().giveaways() == []
    drafts.hide_model(draft.named("harvest"), read().items[0].set_up.diagram)
    assert draft.course().giveaways() == [
        "“Wet grass” shows students the graph that “What drives the harvest?” hides."
    ]


def test_a_setting_needs_no_quotes_and_may_name_its_variables():
    assert (
        read(SAMPLE.replace('"paths.given" = [2]', 'paths.given = ["wet grass"]')).items[0].set_up
        == read().items[0].set_up
    )


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('answer = "b"', 'answer = "z"', "Lesson 1: The right answer must be one of 'a', 'b', 'c'"),
        ('answer = "b"', 'anwser = "b"', "no field 'anwser'. Did you mean 'answer'?"),
        ('format = "dagviz', '```toml\nformat = "dagviz', "Markdown fence"),
        ('format = "dagviz', '~~~\nformat = "dagviz', "Markdown fence"),
        ('answer = "b"', 'answer\u00a0= "b"', "no-break space at column 7"),
        ('answer = "b"', '\u00a0\u00a0answer = "b"', "no-break space at column 1"),
        ('answer = "b"', 'answer = "b"\u202f', "narrow no-break space at column 13"),
        ('answer = "b"', 'ans\u200bwer = "b"', "zero width space at column 4"),
        ('page = "paths"', 'page = "paths\u00a0"', "no-break space at column 14"),
        ('answer = "b"', "answer = b", "Text must stand in quotes"),
        ("self_study = false", "self_study = False", "true and false in small letters"),
        ('answer = "b"', 'answer: "b"', "name = value"),
        ('answer = "b"', 'answer = "b', "closing quote"),
        ('title = "Twins?"', 'title = "The "twins"?"', "inside a text"),
        ("n = 500", "n = 1,500", "no comma"),
        ("n = 500", 'n = "500"', "Write a number without quotes"),
        ("version = 1", 'version = "1"', "Write a number without quotes"),
        ('page = "paths"', 'page = "course"', "The page must be one of"),
        ('id = "twins"', 'id = "harvest" ', "Lesson 4: Its id 'harvest' is also that of lesson 2"),
        ('id = "twins"', 'id = "../x"', "small letters"),
        ("n = 500", "n = 0", "sample size n must be between"),
        ("n = 500", "n = 1979-05-27", "finite number"),
        ("n = 500", 'family = "quantum"', "model family"),
        ("seed = 1618033988", "seed = -1", "Lesson 4: The seed"),
        ("seed = 1618033988", "experiments = 1", "'equivalent' has no field 'experiments'"),
        ("variables = 6", "variables = 9", "between 3 and 8"),
        ('exercise = "compelled"', 'exercise = "eval"', "The exercise must be one of"),
        ('computed = "many-dags"', 'computed = "os.system"', "computed must be one of"),
        ('example = "chain"', 'example = "chains"', "must be one of"),
        ('question = "Which DAGs', 'question = "{mec} DAGs', "only a lesson's explanation can quote it"),
        ('explanation = "**{members}', 'explanation = "**{memebrs}', "computes. Did you mean {members}?"),
        ('explanation = "**{members}', 'explanation = "**{effect X1}', "takes 2 variables"),
        ('explanation = "**{members}', 'explanation = "**{effect X1 Y}', "names 'Y', but the variables of"),
        ('explanation = "**{members}', 'explanation = "$\\beta$', "single quotes"),
        ('further = "Click', 'further = "$\\rho \\gamma$', "single quotes"),
        ('edges = [\n  ["rain", "wet', 'edges = [\n  ["wet grass", "rain", 1],\n  ["rain", "wet', "cycle"),
        ('edges = [\n  ["rain", "wet grass"', 'edges = [\n  ["rain", "grass"', "An end of edge 1, 'grass'"),
        ('nodes = ["soil", ', 'nodes = ["crop", "soil", ', "Two variables are named 'crop'"),
        ('title = "Twins?"', 'title = "Twins?', "line"),
        ('settings."paths.given" = [2]', 'settings."paths.given" = [3]', "paths.given, 3, is no variable"),
        ('title = "Twins?"', "title = “Twins?”", "Quotes must be straight"),
        ('answer = "b"', 'id = "b"', "Is a line [[lesson]] missing?"),
        ("self_study = false", "self_study = 1", "true or false"),
    ],
)
def test_damage_is_refused_with_its_line(old, new, cause):
    line = SAMPLE[: SAMPLE.index(old)].count("\n") + 1
    with pytest.raises(InputError, match=re.escape(cause)) as refusal:
        read(SAMPLE.replace(old, new, 1))
    assert re.match(rf"'farm.toml' is damaged.*line {line}\b", str(refusal.value))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (
            SAMPLE.replace("version = 1", "version = 3\nnovelty = 1"),
            "of version 3, and this dagviz reads only up to version 2",
        ),
        (SAMPLE + "#" * 10**6, "larger than 1 MB"),
        (SAMPLE + "[[lesson]]\n" * 94, "1 to 100 lessons"),
        (SAMPLE + "a = " + "[" * 10**4, "too long or too deep"),
        ('{"format": "dagviz scenario"}', "is not a dagviz course"),
        ("title = 'pyproject'", "is not a dagviz course"),
        ("\0\1\2", "cannot be read"),
        ("", "empty"),
    ],
    ids=range(8),
)
def test_what_is_no_course_of_ours_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


@pytest.mark.slow
def test_no_value_in_any_field_gets_past_the_reader_as_another_error():
    values = [
        "1e400",
        "nan",
        "true",
        '""',
        "[]",
        "[[]]",
        "{}",
        "[{}]",
        "1979-05-27",
        "-1",
        "0.5",
        '[["a"]]',
        "{a = 1}",
    ]
    lines, refused = SAMPLE.splitlines(), 0
    fields = {
        line.split(" = ")[0]: row for row, line in enumerate(lines) if re.fullmatch(r"\S+ = .*[^\[']", line)
    }
    for (field, row), value in ((each, value) for each in fields.items() for value in values):
        try:
            course = read("\n".join([*lines[:row], f"{field} = {value}", *lines[row + 1 :]]))
        except InputError:
            refused += 1
        else:
            assert read(course_text(Draft.parse(Draft.of(course).text()).course())).title
    assert refused > 250


def test_a_key_outlasts_new_wording_and_not_a_new_seed():
    def key(old="", new=""):
        return read(SAMPLE.replace(old, new)).named("harvest").key

    assert key() == key("as any farmer", "as a farmer") != key("3141592653", "1")


def test_a_draft_is_reordered_and_its_copies_are_its_own():
    draft = Draft.of(read())
    draft.selected = "random"
    draft.add(original := draft.current)
    draft.add(dict(built_in().named("many-dags").entry))
    draft.move(draft.current, -1)
    draft.remove(draft.named("twins"))
    ids = ["wet-grass", "harvest", "random", "many-dags-2", "random-2", "arrows", "path", "many-dags"]
    assert [item.id for item in draft.course().items] == ids
    assert draft.named("random-2")["seed"] != original["seed"] and draft.named("many-dags-2")["day"] == 2
    drafts.write(draft.entries[0], "choice_b", " ")
    with pytest.raises(InputError, match="Lesson 1: The right answer is not chosen"):
        draft.course()


@pytest.mark.parametrize("text", ["", "[]", '{"version": 1}', Draft(entries=[{"id": 3}]).text()])
def test_a_damaged_draft_is_refused(text):
    with pytest.raises(InputError, match="damaged"):
        Draft.parse(text)
