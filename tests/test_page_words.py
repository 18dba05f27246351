"""No page shows Python's words: every message in the source is tried as a page would show it."""

import ast
import re
from html import escape

import pytest
from streamlit.testing.v1 import AppTest

from dagviz.ui.page_words import PHRASES, for_page, markup_for_page
from tests.shared import ROOT

PYTHON_WORDS = re.compile(
    r"\b[a-z_]{2,}=(?!\d)|\b[Tt]he options? [a-z_]+\b|\b[a-z]+_[a-z_]+\b|\B--[a-z]"
    r"|\b(DataFrame|NaN|dict|True or False)\b"
)
# These write code, markup or a terminal's text, and no sentence of a page.
NO_SENTENCES = (
    *("benchmarking/", "commands/", "cli.py", "launcher.py", "classroom/", "figures/", "report.py"),
    *("io/tables/examples.py", "solvers/provenance.py", "ui/page_words.py", "recipe", "lessons/quotable.py"),
)
MARKUP = re.compile(r'\.st-key-|</?\w|\w="§|\w="[^"]*" [\w-]+=|/>|\w:[^ ]*;|\\\w|^[^ ]*$')
ONLY_FROM_PYTHON = (
    # Arguments that no control can give.
    "closed_tiers has",
    "pass its .to_numpy()",
    ".to_frame()",
    "conditions and targets go together",
    "names, missing, adjust_for, conditions",
    "EM found no blanks",
    "declares no default",
    "adjust_for names",
    "adjust_for needs rows",
    "must be True or False",
    "knowledge must be a Knowledge",
    "An array has no names",
    "To open a file, use read_graph",
    "known=True needs a DAG",
    "The option edges",
    "The options sep and encoding are for text",
    "--learner takes module:function",
)
NOT_PYTHON = (
    "'format_version'",  # a column of a results file
    "self_study must be",  # a key of a course file
    "dagviz --",  # the command that a lecturer must type
    "start dagviz with `--share`",
    "dagviz is started with --learner",
    "NeuralSEM(B, ",  # a line of the recipe
    " [beta=§]",  # DAGitty text
)


def strings(path):
    """With § for each value that an f-string fills in, and without docstrings."""
    tree = ast.parse(path.read_text())
    skipped = {node.value for node in ast.walk(tree) if isinstance(node, ast.Expr)}
    for node in ast.walk(tree):
        if isinstance(node, ast.JoinedStr):
            skipped.update(node.values)
            yield "".join(part.value if isinstance(part, ast.Constant) else "§" for part in node.values)
        elif isinstance(node, ast.Constant) and isinstance(node.value, str) and node not in skipped:
            yield node.value


@pytest.fixture(scope="module")
def messages():
    paths = [*(ROOT / "dagviz").rglob("*.py"), *(ROOT / "pages").glob("*.py")]
    names = {path: path.relative_to(ROOT).as_posix() for path in paths}
    return [
        (name, text)
        for path, name in names.items()
        if not any(part in name for part in NO_SENTENCES)
        for text in strings(path)
        if not MARKUP.search(text)
    ]


def test_no_message_reaches_a_page_in_pythons_words(messages):
    left = [
        f"{name}: {for_page(text)}"
        for name, text in messages
        if PYTHON_WORDS.search(for_page(text))
        and not any(known in text for known in (*ONLY_FROM_PYTHON, *NOT_PYTHON))
    ]
    assert not left, "Reword these, or give each a rule in ui/page_words.py:\n" + "\n".join(left)


def test_every_rule_and_exception_is_still_needed(messages):
    source = "\n".join(text for _, text in messages).replace("§", "the option exclude, when reading a file")
    special = [phrase for phrase in PHRASES if not re.fullmatch(r"[Tt]he option \w+", phrase)]
    assert [phrase for phrase in (*special, *ONLY_FROM_PYTHON) if phrase not in source] == []


def blanks_refused():
    import numpy as np

    import dagviz
    from dagviz.ui import show

    rows = dagviz.preset("diamond").sample(50)
    rows[0, 0] = np.nan
    try:
        dagviz.fit(rows, model="neural", missing="em")
    except dagviz.InputError as error:
        show.say(str(error), "error")
        show.caption(str(error))


def test_a_refusal_names_the_control_in_alerts_and_captions():
    app = AppTest.from_function(blanks_refused, default_timeout=60).run()
    for shown in (app.error[0].value, app.caption[0].value):
        assert "set “Rows with blanks” to “drop”" in shown and "missing" not in shown


def test_a_sentence_in_a_picture_is_reworded_and_stays_escaped():
    sentence = escape("'<b>' has blanks. Use missing=\"drop\".")
    assert markup_for_page(f'<p class="note">{sentence}</p><p>a &amp; b</p>') == (
        '<p class="note">&#x27;&lt;b&gt;&#x27; has blanks. On the Data page, set “Rows with blanks” to '
        "“drop”.</p><p>a &amp; b</p>"
    )


def test_an_option_is_not_taken_for_the_start_of_another():
    assert for_page("Set the option missing_codes.").startswith("Set “Codes for missing values” under")
    assert for_page("Set the option names.") == "Set the option names."


def test_no_page_adds_an_invisible_character_to_text_that_may_be_pasted():
    invisible = re.compile(r"[\u2060\u200b]|\\u(2060|200b)|&#x?(2060|8288);", re.IGNORECASE)
    sources = [*ROOT.glob("pages/*.py"), *ROOT.glob("dagviz/**/*.py"), *ROOT.glob("dagviz/ui/*/*.js")]
    assert [path.name for path in sources if invisible.search(path.read_text("utf-8"))] == []
