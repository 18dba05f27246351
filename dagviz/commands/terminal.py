"""Printing text that holds users' names and Greek letters, on any console."""

from typing import TextIO

_SPELLINGS = {"→": "->", "←": "<-", "—": "--", "−": "-", "≤": "<=", "≥": ">=", "ő": "o", "ℓ": "l"}
_SPELLINGS |= {"λ": "lambda", "δ": "delta", "τ": "tau", "±": "+/-", "–": "-", "χ": "chi", "⊥": "_||_"}


def print_line(line: str, stream: TextIO) -> None:
    """With no control code that a name could bring, and nothing that the stream cannot encode."""
    line = "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in line)
    encoding = stream.encoding or "utf-8"
    if not encoding.lower().startswith("utf"):
        line = line.translate(str.maketrans(_SPELLINGS))
    print(line.encode(encoding, "backslashreplace").decode(encoding), file=stream)


def print_lines(text: str, stream: TextIO) -> None:
    for line in text.splitlines():
        print_line(line, stream)
