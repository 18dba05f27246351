"""The Python examples in the manual and the public docstrings run as they are printed."""

import doctest
import inspect
import re
import subprocess
import sys

import pytest

import dagviz
from dagviz.cli import main
from dagviz.lessons import reading
from dagviz.lessons.prose import as_text
from dagviz.lessons.quotable import QUOTABLE
from dagviz.lessons.quotes import outcome
from dagviz.models.families import family_named
from dagviz.solvers.methods import methods_of
from dagviz.solvers.options import OPTION_CHECKS
from tests.shared import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
EXAMPLES = {
    f"{page.name}-{number}": code
    for page in PAGES
    for number, code in enumerate(re.findall(r"(?ms)^```python\n(.*?)^```", page.read_text("utf-8")), 1)
}
NEVER_CALLED = {"CategoricalNetwork", "InputError", "Effects", "Experiment", "Posterior", "PosteriorEffect"}


@pytest.mark.parametrize("name", EXAMPLES)
def test_an_example_runs_by_itself_and_prints_what_it_says(name, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    exec(compile(EXAMPLES[name], name, "exec"), {"__name__": "__main__"})
    printed = capsys.readouterr().out.splitlines()
    assert not [line for line in re.findall(r"# prints (.*)", EXAMPLES[name]) if line not in printed]


def test_the_reference_names_everything_public(capsys):
    with pytest.raises(SystemExit):
        main(["fit", "--help"])
    flags = set(re.findall(r"--[a-z-]+[a-z]", capsys.readouterr().out)) - {"--help"}
    text = (ROOT / "docs/library.md").read_text("utf-8")
    names = [*dagviz.__all__, *methods_of(family_named("linear")), *OPTION_CHECKS, *flags]
    assert EXAMPLES and not [name for name in names if not re.search(rf"`{name}\b", text)]


@pytest.mark.parametrize("name", dagviz.__all__)
def test_a_public_docstring_has_an_example_that_runs(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    test = doctest.DocTestParser().get_doctest(getattr(dagviz, name).__doc__, {}, name, None, None)
    assert any(f"dagviz.{name}" in example.source for example in test.examples)
    assert any(example.want for example in test.examples)
    report = []
    assert not doctest.DocTestRunner(verbose=False).run(test, out=report.append).failed, "".join(report)


@pytest.mark.parametrize("name", sorted(set(dagviz.__all__) - NEVER_CALLED))
def test_a_public_docstring_gives_each_parameter_and_the_result(name):
    public = getattr(dagviz, name)
    text, signature = inspect.getdoc(public), inspect.signature(public)
    arguments = text.partition("\nArgs:\n")[2].partition("\n\n")[0]
    described = ", ".join(re.findall(r"(?m)^    (\w[\w, ]*): \S", arguments))
    passed = list(signature.parameters)[: 3 if name == "Graph" else None]
    assert described.split(", ") == passed
    assert ("\nReturns:\n" in text) == (
        inspect.isfunction(public) and signature.return_annotation is not None
    )


def test_the_manuals_course_opens_and_it_names_every_field_and_fact():
    text = (ROOT / "docs/courses.md").read_text("utf-8")
    lesson, exercise = reading.parse_course(re.search(r"(?s)```toml\n(.*?)```", text)[1].encode()).items
    assert as_text(outcome(lesson).explanation).startswith("It is −0.8:") and exercise.variables == 5
    assert not [
        name for name in (*reading.LESSON_FIELDS, *reading.EXERCISE_FIELDS) if f"`{name}`" not in text
    ]
    assert set(re.findall(r"`\{(\w+)", text)) == set(QUOTABLE)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_a_file_and_a_heading(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8")) if anchor else []
        assert not anchor or anchor in [
            re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings
        ]


@pytest.mark.slow
def test_the_manual_builds_as_a_site_that_works_offline(tmp_path):
    subprocess.run(
        [sys.executable, "-m", "mkdocs", "build", "--quiet", "--site-dir", tmp_path], cwd=ROOT, check=True
    )
    reference = (tmp_path / "reference.html").read_text("utf-8")
    assert not [name for name in dagviz.__all__ if f">{name}</h2>" not in reference]
    assert "<dt><code>known</code></dt>" in reference and "usage: dagviz check " in reference
    for page in tmp_path.glob("*.html"):
        assert not re.findall(
            r'<(?:script|link|img)[^>]*(?:src|href)="(?:https?:)?//', page.read_text("utf-8")
        )
