"""Says in a lecturer's words why a text is not TOML: usually a slip in typing it, or in pasting it."""

import re
import tomllib
import unicodedata

_FENCE = re.compile(r"\s*(```|~~~)")
_PLACE = re.compile(r"(.*) \(at (?:line (\d+), column (\d+)|end of document)\)", re.DOTALL)
_BACKSLASH = "Text with a backslash belongs in 'single quotes'."
_UNCLOSED = "A text lacks its closing quote. A text of several lines goes between ''' and '''."
_ADVICE = {
    "Unescaped": _BACKSLASH,
    "hex": _BACKSLASH,
    "overwrite": "A field is there twice. Is a line [[lesson]] missing?",
    "twice": "A heading is there twice. Each lesson begins with [[lesson]], in double brackets.",
    r"'\n'": _UNCLOSED,
    "Unterminated": _UNCLOSED,
    "Expected \"'": _UNCLOSED,
    "Unclosed array": "A list lacks a comma between two entries, or its closing bracket ].",
    "Unclosed inline": "What stands between { and } needs commas between its entries, and must fit one line.",
    "Invalid value": "Text must stand in quotes. Write true and false in small letters, and 0.5 for .5.",
    "Expected newline": "Something follows the end of the value. A number has no comma, and a quote inside "
    "a text must differ from the quotes round it.",
    "Expected '='": "A line must read name = value, and the name has no spaces.",
    "Invalid statement": "A line must read name = value or [[lesson]]. A comment begins with #.",
}
"""By a part of the TOML reader's message."""


def syntax_problem(error: Exception, text: str) -> str:
    """The rest of a sentence such as "The file is damaged", and what to do."""
    if not (isinstance(error, tomllib.TOMLDecodeError) and (found := _PLACE.fullmatch(str(error)))):
        return ": a value is too long or too deep."
    lines = text.split("\n")
    line, column = (int(found[2]), int(found[3])) if found[2] else (len(lines), 1)
    if fence := _fence(lines, line):
        return (
            f" at line {fence}. That line is a Markdown fence, which was pasted along with the course. "
            "Delete the lines of ``` or ~~~ before and after the course, and any text outside them."
        )
    stop = lines[line - 1][column - 1 : column]
    if _is_hidden(stop):
        return f" at line {line}.{hidden_character(text, line, column)}"
    if stop in set("“”‘’„") or re.search(r"""= *["'][^"']*[”’“]\s*$""", lines[line - 1]):
        advice = "Quotes must be straight ones, \" or ', and this line has curly ones from a word processor."
    else:
        advice = next((words for part, words in _ADVICE.items() if part in found[1]), f"{found[1]}.")
    return f"{f' at line {line}, column {column}' if found[2] else ' at its end'}. {advice}"


def _fence(lines: list[str], stopped: int) -> int:
    """The line of a fence at which reading stopped, or of one between that line and the course's first."""
    first = next((row for row, line in enumerate(lines, 1) if re.match(r"\s*format\s*=", line)), 0)
    return next((row for row in range(stopped, max(first, stopped + 1)) if _FENCE.match(lines[row - 1])), 0)


def _is_hidden(character: str) -> bool:
    return character not in ("", " ") and unicodedata.category(character) in ("Zs", "Zl", "Zp", "Cf")


def hidden_character(text: str, line: int, start: int = 1) -> str:
    """Two sentences to append, if that line has a character which an editor does not show. 0 is no line."""
    for column, character in enumerate(text.split("\n")[line - 1] if line else "", 1):
        if column >= start and _is_hidden(character):
            blank = unicodedata.category(character) == "Zs"
            return (
                f" The line has {'what looks like a space, but is a' if blank else 'an invisible'} "
                f"{unicodedata.name(character).lower()} at column {column}, which pasting can bring along. "
                f"{'Replace each with a plain space' if blank else 'Delete it'}."
            )
    return ""
