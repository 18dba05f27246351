"""The editor's changes to a draft, and what an author is warned of."""

import json

import pytest
from streamlit.testing.v1 import AppTest

from dagviz import launcher
from dagviz.errors import InputError
from dagviz.lessons import draft as drafts
from dagviz.lessons.draft import Draft
from dagviz.lessons.reading import built_in, parse_course
from dagviz.lessons.slips import slips, warnings
from dagviz.lessons.writing import course_text
from dagviz.models.diagram import preset_diagram
from dagviz.models.presets import EXAMPLES
from dagviz.models.scenario import Scenario
from dagviz.models.settings import DECLARED
from dagviz.ui import draft_memory, site, warm_up
from tests.shared import ROOT

SAMPLE = (ROOT / "tests/samples/course-v1.toml").read_text("utf-8")
GIVEN = 'settings."paths.given" = [2]'


def read(old="", new=""):
    assert old in SAMPLE
    return parse_course(SAMPLE.replace(old, new, 1).encode(), "'farm.toml'")


@pytest.mark.parametrize(
    ("line", "words", "meant"),
    [
        ('settings."paths.givn" = [2]', "no page has a setting 'paths.givn'", "paths.given"),
        ('settings.path.given = ["wet grass"]', "nearest real one is 'paths.given'", "paths.given"),
        ("settings.Given = [2]", "nearest real one is 'paths.given'", "paths.given"),
        ('settings."scale.factr2" = 2.0', "nearest real one is 'scale.factor…'", ""),
        ("settings.zzz = 1", "read the saved course file", ""),
        ("settings.n = 50", "a line of its own", ""),
        ('settings."paths.given" = "wet grass"', "takes a list of variables", ""),
        ('settings."effects.do" = 1', "decimal point", ""),
        ('settings."solver.hold" = "true"', "true or false", ""),
    ],
)
def test_a_mistyped_setting_opens_and_is_pointed_out_and_corrected(line, words, meant):
    (slip,) = slips(course := read(GIVEN, line))
    assert slip.sentence.startswith("Lesson 1, “Wet grass”: ") and words in slip.sentence
    assert slip.meant == meant
    draft = Draft.of(course)
    drafts.correct_setting(draft.entries[0], slip.key, slip.meant)
    again = parse_course(course_text(draft.course()).encode())
    assert again.items[0].set_up == (read() if meant else read(GIVEN, "")).items[0].set_up


def test_what_the_app_saves_has_no_slip():
    files = [*ROOT.glob("tests/release/*/course.toml"), *ROOT.glob("tests/samples/*course-v1.toml")]
    for course in (built_in(), *(parse_course(path.read_bytes()) for path in files)):
        assert warnings(course) == []
    draft, scenario = Draft.of(read()), Scenario()
    for setting in DECLARED.values():
        scenario = scenario.with_setting(setting.of(1, 2), setting.default)
    drafts.replace_set_up(entry := draft.entries[0], scenario, "paths")
    entry["explanation"] = ""
    assert len(entry["settings"]) > 70 and slips(draft.course()) == []


def test_the_terminal_points_out_a_mistyped_setting_at_launch(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(site, "room", None)
    (path := tmp_path / "farm.toml").write_text(SAMPLE.replace("paths.given", "paths.givn"), "utf-8")
    monkeypatch.setattr(launcher, "_serve", lambda *_: None)
    launcher.launch(launcher.Launch(course=str(path)))
    assert "nearest real one is 'paths.given'" in capsys.readouterr().err
    assert len(site.room.course.items) == 7


@pytest.mark.parametrize("name", EXAMPLES)
def test_a_hidden_worked_example_is_named_whatever_its_weights_and_order(name):
    diagram, draft = preset_diagram(name), Draft.of(read())
    drafts.hide_model(entry := draft.named("harvest"), None)
    entry["nodes"] = list(reversed(diagram.names))
    entry["edges"] = [[diagram.names[i], diagram.names[j], 0.7] for i, j, _ in diagram.edges]
    assert "which any student can open" in draft.course().giveaways()[-1]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (f"Here is your course:\n\n```toml\n{SAMPLE}```\n", "line 3. That line is a Markdown fence"),
        (f"{SAMPLE}```", "Markdown fence"),
        (SAMPLE.replace(" ", "\u00a0"), "is damaged at line 2. The line has .* no-break space at column 7"),
        (SAMPLE.replace("dagviz course", "dagviz\u00a0course"), "no-break space at column 17"),
    ],
    ids=range(4),
)
def test_what_pasting_brought_along_is_named(text, words):
    with pytest.raises(InputError, match=words):
        parse_course(text.encode())


def test_a_fence_or_a_no_break_space_in_a_text_is_the_authors_own():
    course = read('further = "Click wet grass to release it."', "further = '''\n```\n5\u00a0mm'''")
    assert course.items[0].entry["further"] == "```\n5\u00a0mm"


def test_a_draft_is_saved_only_while_a_file_holds_all_of_it():
    draft = Draft.parse((ROOT / "tests/release/0.2.0/draft.json").read_text("utf-8"))
    assert not draft.is_saved
    draft.note_saved(draft.complete_part())
    assert not draft.is_saved
    draft.remove(draft.named("unfinished"))
    assert Draft.parse(draft.text()).is_saved and json.loads(draft.text())["version"] == 1
    draft.self_study = True
    assert not draft.is_saved


@pytest.fixture
def editor(monkeypatch):
    monkeypatch.setattr(warm_up, "begin", lambda: None)
    app = AppTest.from_file(str(ROOT / "app.py"), default_timeout=200)
    app.session_state.draft = memory = draft_memory._Memory()
    memory.draft, memory.ready = Draft.of(read(GIVEN, 'settings."paths.givn" = [2]')), True
    return app.switch_page("pages/course.py").run()


def labelled(widgets, label):
    return next(widget for widget in widgets if widget.label.startswith(label))


def test_a_new_lesson_gets_an_id_of_the_authors_choice(editor):
    def rename(name):
        labelled(editor.text_input, "Id").set_value(name)
        labelled(editor.button, "Change the id").click().run()
        return editor.session_state.draft.draft.current["id"], "".join(each.value for each in editor.error)

    labelled(editor.button, "New lesson").click().run()
    assert any("votes that were cast under the old id" in each.value for each in editor.caption)
    assert rename("twins")[0] == "lesson" and "lesson 5 already has" in editor.error[0].value
    assert rename("Week 1")[0] == "lesson" and "small letters" in editor.error[0].value
    assert rename(" week-1") == ("week-1", "")


def test_the_course_page_corrects_a_setting_and_undo_draws_new_widgets(editor):
    def keys():
        return {labelled(editor.text_input, "The course's").key, labelled(editor.checkbox, "Self-study").key}

    before = keys()
    labelled(editor.button, "Use the real one").click().run()
    assert editor.session_state.draft.draft.course().items[0].set_up == read().items[0].set_up
    assert not any("givn" in each.value for each in editor.warning) and keys() == before
    labelled(editor.button, "Undo").click().run()
    assert any("givn" in each.value for each in editor.warning) and not keys() & before
