"""The terms of glossary.toml, and links to them from a page's text."""

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import NamedTuple


class Term(NamedTuple):
    anchor: str
    name: str
    meaning: str
    also: tuple[str, ...] = ()


@cache
def glossary() -> tuple[Term, ...]:
    entries = tomllib.loads(Path(__file__).with_name("glossary.toml").read_text("utf-8"))
    return tuple(
        Term(anchor, entry["name"], entry["meaning"], tuple(entry.get("also", ())))
        for anchor, entry in entries.items()
    )


def term_for(words: str) -> Term | None:
    wanted = words.casefold()
    return next((term for term in glossary() if wanted in map(str.casefold, (term.name, *term.also))), None)


def with_links(markdown: str) -> str:
    """Each term in bold links to its entry, and shows its meaning under the pointer."""

    def link(bold: re.Match[str]) -> str:
        term = term_for(bold[1])
        return f'[{bold[0]}](./glossary#{term.anchor} "{term.meaning}")' if term else bold[0]

    return re.sub(r"\*\*(.+?)\*\*", link, markdown)
