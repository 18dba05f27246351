"""A course's text: what it may hold, and that the rest stays text in each kind of output."""

import re
import subprocess
import sys
from html import escape
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

from dagviz.errors import InputError
from dagviz.lessons.prose import Piece, as_html, as_text, fact_markup, facts_in, filled, parse
from dagviz.ui.course_text import markdown
from dagviz.ui.show import SEAM
from tests.shared import ROOT
from tests.test_course_file import SAMPLE, read

MARKUP = [
    "<script>alert(1)</script> <img src=x onerror=alert(1)>",
    "![a](http://example.invalid/a.png) [b](http://example.invalid) <http://example.invalid>",
    "# no heading &amp; | a | b |",
    ":red[loud] :material/home: ~~gone~~",
    "$5 or $6",
]


def tags(html):
    return {
        element.tag.rpartition("}")[2]
        for element in ElementTree.fromstring(f"<p>{html.replace('<br>', '<br/>')}</p>").iter()
    }


def test_emphasis_code_formulas_and_lines():
    assert (
        as_html(parse("*a* **b** `c<`\nd\n\ne"))
        == "<em>a</em> <strong>b</strong> <code>c&lt;</code><br>d<br><br>e"
    )
    assert tags(as_html(parse(r"$\frac{a}{b}_1$"))) >= {"span", "math", "mfrac", "msub"}
    assert 'displaystyle="true"' in as_html(parse("$$a$$")) and "α" in as_html(parse(r"$\alpha$"))
    assert markdown(parse(r"**a** $\beta_1$")) == "**a** $\\beta_1$" + SEAM


@pytest.mark.parametrize("text", MARKUP)
def test_other_markup_stays_text(text):
    assert as_text(parse(text)) == text and tags(as_html(parse(text))) == {"p"}
    rendered = MarkdownIt("commonmark").render(markdown(parse(text)))
    assert "".join(ElementTree.fromstring(rendered).itertext()).replace(SEAM, "") == text


@pytest.mark.parametrize(
    "formula",
    [
        r"\href{http://example.invalid}{a}",
        r"\style{background:url(//a)}{b}",
        r"\text{<img src=x>}",
        "![a](b)",
    ],
)
def test_a_formula_links_to_nothing_even_where_it_is_not_taken_for_one(formula):
    pieces = parse(f"${formula}$")
    assert not re.search(r'href=|style="[^"]*url|<img', as_html(pieces))
    assert tags(MarkdownIt("commonmark", {"html": False}).render(markdown(pieces))) <= {"p", "code"}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (r"$\frac{a$", "brace that is not matched"),
        (r"$\def\a{\a\a}\a$", r"cannot hold \\def"),
        (r"$a\$![](b)$", r"cannot hold \$"),
        (f"${'a' * 501}$", "limit of 500"),
        ("$\beta$", "single quotes"),
    ],
)
def test_a_formula_that_cannot_be_shown_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        parse(text)


@pytest.mark.parametrize(
    ("formula", "cause"),
    [
        (r"a_b_c", "It is not valid LaTeX (Double subscript)."),
        (r"\betta", r"It has the unknown command \betta."),
        (r"\href{a}{b}", r"A course cannot use \href."),
        (r"\begin{eqnarray}a<b\end{eqnarray}", "It has the unknown environment eqnarray."),
        (r"\rule{999em}{1em}", "It is too large for a page."),
        (r"a\kern-999em b", "It is too large for a page."),
        (r"\begin{alignedat}{99999}a\end{alignedat}", "at most 9 pairs of columns."),
        ("{" * 240 + "a" + "}" * 240, "It is nested too deeply."),
    ],
)
def test_a_formula_that_cannot_be_typeset_is_shown_as_typed_and_pointed_out(formula, cause):
    course = read(SAMPLE.replace('"Click wet grass to release it."', f"'${formula}$'"))
    pieces, (warning,) = course.items[0].further, course.formula_problems()
    assert as_html(pieces) == f"<code>{escape(formula)}</code>" and f"`{formula}`" in markdown(pieces)
    assert warning.startswith(f"In “{course.items[0].title}”, the formula") and warning.endswith(cause)


def test_ordinary_depth_and_environments_are_typeset():
    nested = r"\frac{1}{\sqrt{1 + " * 5 + "x" + "}}" * 5
    pieces = parse(
        rf"${nested}$ $$\begin{{equation}}a\end{{equation}}$$ $\begin{{alignat}}{{2}}a&b\end{{alignat}}$"
    )
    assert as_html(pieces).count('class="katex"') == 3


def test_a_course_with_no_formula_starts_no_engine():
    script = (
        "import sys; from dagviz.lessons import prose; prose.parse('*a*'); sys.exit('dukpy' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True, cwd=ROOT)


def test_facts_are_read_outside_formulas_and_their_values_stay_text():
    names = ("a b", 'x"*y*\\', "größe", "}{", "a_b_c")
    pieces = parse(f"**{fact_markup('effect', names)}** $X_{{n}}$ \\{{n}} {{A, B}} {{n}}")
    assert facts_in(pieces) == [Piece("fact", "effect", names), Piece("fact", "n")]
    assert facts_in(parse("{effect\u00a0a\u00a0b}")) == [Piece("fact", "effect", ("a", "b"))]
    assert as_html(filled(parse("{n}"), lambda _: "*<b>*")) == "*&lt;b&gt;*"


def test_a_term_in_bold_links_to_the_glossary():
    assert markdown(parse("**I-map**"), linked=True).startswith("[**I\\-map**](./glossary#")
    assert markdown(parse("**loud**"), linked=True) == "**loud**"
