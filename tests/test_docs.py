"""The Python examples in the manual run as they are printed."""

import re

import pytest

import dagviz
from dagviz.cli import main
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
