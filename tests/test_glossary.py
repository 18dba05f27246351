import ast
import re

from dagviz.lessons.glossary import glossary, term_for, with_links
from tests.shared import ROOT


def test_every_term_in_a_pages_opening_lines_has_an_entry():
    calls = (
        node for path in ROOT.glob("pages/*.py") for node in ast.walk(ast.parse(path.read_text("utf-8")))
    )
    ideas = [
        " ".join(part.value for part in ast.walk(call.args[1]) if isinstance(part, ast.Constant))
        for call in calls
        if getattr(getattr(call, "func", None), "attr", "") == "begin_page"
    ]
    terms = re.findall(r"\*\*(.+?)\*\*", " ".join(ideas))
    assert len(terms) > 20 and [term for term in terms if not term_for(term)] == []


def test_a_link_carries_the_meaning_and_other_bold_text_stays():
    assert with_links("A **fork** is **bold**.").startswith(
        'A [**fork**](./glossary#fork "A variable from which'
    )
    assert with_links("**bold**") == "**bold**" and not any('"' in term.meaning for term in glossary())
