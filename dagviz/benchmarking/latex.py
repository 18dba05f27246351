"""A summary as a LaTeX `tabular` that needs no package."""

import re
import unicodedata
from collections.abc import Mapping
from itertools import groupby

from dagviz.benchmarking.captions import Captions
from dagviz.experiments.run import SHARES, GridCell
from dagviz.experiments.summary import Cell, Summary
from dagviz.experiments.tables import heading, pairs_in
from dagviz.figures.tikz import tex_text

# The TikZ export loads fonts for these. In braces, a star at the start of a row is no part of the `\\`.
_WITHOUT_FONTS = {r"\textquotedbl{}": r'\texttt{"}', r"$\circlearrowleft$": "↺", "²": "$^2$", "*": "{*}"}
# Only two in a row would join into another sign, and an author will read this text.
_LONE_SIGN = re.compile(r"(?<![\\}])\{([-,])\}(?!\{)")
_BASIC_LETTERS = "ßæÆœŒøØłŁ–—"
# Grave, acute, circumflex, tilde, macron, breve, dot, diaeresis, ring, double acute, caron and cedilla.
_BASIC_ACCENTS = re.compile("[A-Za-z][\u0300-\u0304\u0306-\u0308\u030a-\u030c\u0327]")
_END_OF_LATIN = "\u017f"


def _text(name: str) -> str:
    text = _LONE_SIGN.sub(r"\1", tex_text(name))
    for sign, plain in _WITHOUT_FONTS.items():
        text = text.replace(sign, plain)
    return "".join(map(_letter, text))


def _letter(sign: str) -> str:
    """pdfLaTeX stops at a letter that its default fonts lack, so there such a letter prints as its code."""
    accented = sign <= _END_OF_LATIN and _BASIC_ACCENTS.fullmatch(unicodedata.normalize("NFD", sign))
    if sign.isascii() or sign in _BASIC_LETTERS or accented:
        return sign
    return rf"\ifdefined\Umathchar {sign}\else{{[U+{ord(sign):04X}]}}\fi{{}}"


def _entries(cells: Mapping[str, Cell], measure: str, against: str | None) -> dict[str, str]:
    means = {method: cell.estimate(measure)[0] for method, cell in cells.items() if not cell.losses}
    known = [mean for mean in means.values() if mean is not None]
    best = (max if measure in SHARES else min)(known) if len(known) > 1 and against is None else None
    entries = {}
    for method, (cell, rival) in pairs_in(cells, against).items():
        mean, _, error = cell.value(measure, rival).partition(" ± ")
        if best is not None and means.get(method) == best:
            mean = rf"\mathbf{{{mean}}}"
        entry = mean if mean == "none" else rf"${mean} \pm {error}$" if error else f"${mean}$"
        entries[method] = entry + (
            rf" {{\footnotesize ({caveat})}}" if (caveat := cell.caveat(measure, rival)) else ""
        )
    return entries


def tabular(summary: Summary, labels: Mapping[str, str], measure: str, against: str | None) -> str:
    """Whichever are more, the methods or the settings, go down the page."""
    captions, methods = Captions(summary), [method for method in labels if method != against]
    entries = [_entries(cells, measure, against) for cells in summary.values()]
    grid = [[each.get(method, "--") for method in methods] for each in entries]
    names = [_text(labels[method]) for method in methods]
    if len(methods) > len(summary):
        head = _settings_across(list(summary), captions)
        body = [[name, *column] for name, column in zip(names, zip(*grid, strict=True), strict=True)]
    else:
        head = [["Data", *names]]
        body = [[_text(captions.of(setting)), *row] for setting, row in zip(summary, grid, strict=True)]
    about = heading(measure, labels[against] if against else None)
    return "\n".join(
        [
            f"% {about}.",
            *([f"% All data: {captions.shared}."] if captions.shared else []),
            rf"\begin{{tabular}}{{l{'r' * (len(body[0]) - 1)}}}",
            *(
                line
                for rows in (head, body)
                for line in (r"\hline", *(" & ".join(row) + r" \\" for row in rows))
            ),
            r"\hline",
            "\\end{tabular}\n",
        ]
    )


def _settings_across(settings: list[GridCell], captions: Captions) -> list[list[str]]:
    """The scalings of one kind of data stand side by side, under its name."""
    if not captions.varies("scaling"):
        return [["Method", *(_text(captions.of(setting)) for setting in settings)]]
    groups = groupby(captions.of(setting, "scaling") for setting in settings)
    spans = [rf"\multicolumn{{{len(list(members))}}}{{c}}{{{_text(name)}}}" for name, members in groups]
    return [["", *spans], ["Method", *(setting.scaling for setting in settings)]]
