"""The library's messages name its Python options. Here they come to name the dashboard's controls.

`show` passes all text through `for_page`. tests/test_page_words.py fails on a message that needs a rule here.
"""

import re
from html import escape, unescape

READING_OPTIONS = "Reading options"
FOLDED_LABELS = {
    "decimal": "Decimal mark",
    "encoding": "Encoding",
    "header": "The first row holds",
    "missing_codes": "Codes for missing values",
    "n": "Sample size of a covariance matrix",
    "sep": "Separator",
    "sheet": "Sheet",
}
"""The controls under READING_OPTIONS on the Data page, by the option that each sets."""
LABELS = {
    "adjust_for": "Adjust for",
    "categories": "Columns",
    "columns": "Columns",
    "exclude": "Columns",
    "log": "Take logarithms of",
    "missing": "Rows with blanks",
} | FOLDED_LABELS
BLANKS = {"drop": "drop", "em": "keep, and estimate around them"}

_PLACES = {
    option: f"“{label}”" + (f" under “{READING_OPTIONS}”" if option in FOLDED_LABELS else "")
    for option, label in LABELS.items()
}
_DROP, _KEEP = (f"{_PLACES['missing']} to “{choice}”" for choice in BLANKS.values())
_COLUMNS, _ADJUST = _PLACES["columns"], _PLACES["adjust_for"]

PHRASES = {
    "(the option exclude)": f"under {_COLUMNS}",
    "(the option exclude, when reading a file)": f"under {_COLUMNS} on the Data page",
    "(the option exclude) to keep": f"under {_COLUMNS} to keep",
    "leave the column out with the option exclude": f"leave the column out under {_COLUMNS}",
    "with the option columns or exclude": f"under {_COLUMNS}",
    "name it in the option categories, which makes": f"make it a category under {_COLUMNS}, which makes",
    "name it in the option categories": f"make it a category under {_COLUMNS}",
    "(the option adjust_for)": f"with {_ADJUST}",
    "name it in adjust_for": f"add it to {_ADJUST} on the Data page",
    "adjust_for takes": f"{_ADJUST} takes",
    "adjust_for leaves": f"{_ADJUST} leaves",
    "cannot use adjust_for": f"cannot use the Data page's {_ADJUST}",
    "the option missing to 'em'": _KEEP,
    'Use missing="drop"': f"On the Data page, set {_DROP}",
    'fit with missing="drop" or missing="em"': f"use {_PLACES['missing']} on the Data page",
    'missing="em" keeps every row': f"To keep every row, set {_KEEP} on the Data page",
    "the option header to true or false": f"{_PLACES['header']} to “names” or “data”",
    "the option header to true": f"{_PLACES['header']} to “names”",
    "the option decimal to ','": f"{_PLACES['decimal']} to the comma",
    "the option decimal to '.' or ','": f"{_PLACES['decimal']} to the point or the comma",
    "the option decimal to ',' for one or '.' for two": (
        f"{_PLACES['decimal']} to the comma for one, or the point for two"
    ),
    "with the options conditions and targets": "on the Interventions page",
    "name it in adjust_for or as conditions": f"add it to {_ADJUST} on the Data page",
    ' To keep it as a variable, fit with model="mixed". Or else leave it out, or name it in adjust_for or as '
    "conditions.": " On the Data page, you can make it a rank, or leave it out.",
    'To keep it as a variable, use model="mixed".': "Choose another model on the Data page.",
    'instead, with model="mixed"': "instead",
    'keep that as a category (model="mixed")': "upload the file again",
    'as categories, with model="mixed"': f"as categories, under {_COLUMNS}",
    'as a category, with model="mixed"': f"as a category, under {_COLUMNS}",
    "(the option ordinal)": "on the Data page",
    "Leave n out": "Leave it empty",
    " In a DataFrame or an array, put NaN in its place.": "",
    ": on the Data page, with --reference, or with dag=False": " on the Data page",
    "Flip, --transpose or transpose=True": "the switch “Flip”",
    ': with --forbid or --require, or with edges="forbidden" or edges="required"': " on the Data page",
    " If they were left out on purpose, pass knowledge.restricted_to(names).": "",
    "Pass a table with the columns": "On the Data page, choose the columns",
    ", or give the conditions of these rows as conditions=": "",
    **{f"{the} option {option}": place for option, place in _PLACES.items() for the in ("the", "The")},
}
# The longest first, and no phrase may end inside a word.
_PHRASE = re.compile(
    "|".join(
        re.escape(phrase) + (r"\b" if phrase[-1].isalpha() else "")
        for phrase in sorted(PHRASES, key=len, reverse=True)
    )
)
_SENTENCES = re.compile(r">([^<]{20,})")


def for_page(text: str) -> str:
    return _PHRASE.sub(lambda found: PHRASES[found[0]], text)


def markup_for_page(markup: str) -> str:
    """The same for the sentences in HTML or SVG. Labels and numbers are too short to be searched."""

    def reword(found: re.Match[str]) -> str:
        reworded = for_page(text := unescape(found[1]))
        return found[0] if reworded == text else f">{escape(reworded)}"

    return _SENTENCES.sub(reword, markup)
