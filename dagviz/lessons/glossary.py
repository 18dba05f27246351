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

    @property
    def spellings(self) -> tuple[str, ...]:
        return self.name, *self.also

    @property
    def sort_key(self) -> str:
        """A symbol stands where its spoken name would."""
        return self.name.casefold() if self.name[0].isascii() else self.anchor


@cache
def glossary() -> tuple[Term, ...]:
    entries = tomllib.loads(Path(__file__).with_name("glossary.toml").read_text("utf-8"))
    return tuple(
        Term(anchor, entry["name"], entry["meaning"], tuple(entry.get("also", ())))
        for anchor, entry in entries.items()
    )


def term_for(words: str) -> Term | None:
    wanted = {words.casefold(), words.casefold().removesuffix("s")}
    return next((term for term in glossary() if wanted.intersection(map(str.casefold, term.spellings))), None)


def term_link(words: str, shown: str) -> str:
    """If the words are a term, `shown` links to its entry, and shows its meaning under the pointer."""
    term = term_for(words)
    return f'[{shown}](./glossary#{term.anchor} "{term.meaning}")' if term else shown


def with_links(markdown: str) -> str:
    """For each term in bold."""
    return re.sub(r"\*\*(.+?)\*\*", lambda bold: term_link(bold[1], bold[0]), markdown)
