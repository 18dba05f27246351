"""A summary as a LaTeX `tabular` that needs no package."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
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
_MINOR, _ENTRY_LETTERS = ("n", "scaling"), 10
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


def _entries(
    cells: Mapping[str, Cell], measure: str, against: str | None, notes: list[str]
) -> dict[str, str]:
    """Adds to `notes`, to which a raised number points."""
    means = {method: cell.estimate(measure)[0] for method, cell in cells.items() if not cell.losses}
    known = [mean for mean in means.values() if mean is not None]
    best = (max if measure in SHARES else min)(known) if len(known) > 1 and against is None else None
    entries = {}
    for method, (cell, rival) in pairs_in(cells, against).items():
        mean, _, error = cell.value(measure, rival).partition(" ± ")
        if best is not None and means.get(method) == best:
            mean = rf"\mathbf{{{mean}}}"
        entries[method] = mean if mean == "none" else rf"${mean} \pm {error}$" if error else f"${mean}$"
        if caveat := cell.caveat(measure, rival):
            if caveat not in notes:
                notes.append(caveat)
            entries[method] += _mark(notes.index(caveat))
    return entries


def _mark(place: int) -> str:
    return f"$^{{({place + 1})}}$"


def tabular(summary: Summary, labels: Mapping[str, str], measure: str, against: str | None) -> str:
    """The methods go across the page or down it, whichever is narrower."""
    captions, methods = Captions(summary), [method for method in labels if method != against]
    notes: list[str] = []
    entries = [_entries(cells, measure, against, notes) for cells in summary.values()]
    grid = [[each.get(method, "--") for method in methods] for each in entries]
    names, settings = [labels[method] for method in methods], list(summary)
    across = [
        len(captions.of(setting, "scaling")) / len({each.scaling for each in settings})
        for setting in settings
    ]
    if _width(names, across) < _width(
        [captions.only(setting, *_MINOR) for setting in settings], map(len, names)
    ):
        columns, head = len(settings) + 1, _settings_across(settings, captions)
        body = [[_text(name), *column] for name, column in zip(names, zip(*grid, strict=True), strict=True)]
    else:
        columns, head = len(methods) + 1, [["Data", *map(_text, names)]]
        body = list(_settings_down(settings, grid, captions))
    foot = [[_spanning(columns, rf"\footnotesize{_mark(place)} {note}")] for place, note in enumerate(notes)]
    return "\n".join(
        [
            f"% {heading(measure, labels[against] if against else None)}.",
            *([f"% All data: {captions.shared}."] if captions.shared else []),
            rf"\begin{{tabular}}{{l{'r' * (columns - 1)}}}",
            *(
                line
                for rows in (head, body, foot)
                for line in (r"\hline", *(" & ".join(row) + r" \\" for row in rows))
            ),
            "\\end{tabular}\n",
        ]
    )


def _width(first_column: list[str], headings: Iterable[float]) -> float:
    """Roughly, in letters."""
    return max(map(len, first_column), default=0) + sum(max(each, _ENTRY_LETTERS) + 2 for each in headings)


def _spanning(columns: int, text: str, alignment: str = "l") -> str:
    return rf"\multicolumn{{{columns}}}{{{alignment}}}{{{text}}}"


def _settings_down(
    settings: list[GridCell], grid: list[list[str]], captions: Captions
) -> Iterator[list[str]]:
    """The sizes and scalings of one kind of data stand under its name."""
    rows = zip(settings, grid, strict=True)
    if not any(map(captions.varies, _MINOR)):
        yield from ([_text(captions.of(setting)), *row] for setting, row in rows)
        return
    for name, members in groupby(rows, lambda pair: captions.of(pair[0], *_MINOR)):
        yield [_spanning(len(grid[0]) + 1, rf"\emph{{{_text(name)}}}")]
        yield from ([rf"\quad {captions.only(setting, *_MINOR)}", *row] for setting, row in members)


def _settings_across(settings: list[GridCell], captions: Captions) -> list[list[str]]:
    """The scalings of one kind of data stand side by side, under its name."""
    if not captions.varies("scaling"):
        return [["Method", *(_text(captions.of(setting)) for setting in settings)]]
    groups = groupby(captions.of(setting, "scaling") for setting in settings)
    spans = [_spanning(len(list(members)), _text(name), "c") for name, members in groups]
    return [["", *spans], ["Method", *(setting.scaling for setting in settings)]]
