"""Tetrad's knowledge files, and from,to lists of forbidden or required edges.

    /knowledge
    addtemporal
    1* age "birth weight"
    2 income savings

    forbiddirect
    savings income

    requiredirect
    age income

A star after a tier's number forbids edges inside it; a minus lets it reach no tier beyond the next.
"""

import os
import re
from collections.abc import Iterable, Iterator
from itertools import product

from dagviz.errors import MAX_VARIABLES, InputError, check_choice, quoted
from dagviz.graphs.knowledge import Knowledge
from dagviz.io.cells import is_number
from dagviz.io.graphs import edge_list
from dagviz.io.graphs.grid import grid
from dagviz.io.text import decode, read_bytes

_SECTIONS = ("addtemporal", "forbiddirect", "requiredirect")
_WORD = re.compile(r'"((?:[^"]|"")*+)"(?![^\s,;])|([^\s,;"]++)(?!")|([^\s,;])')
_TIER_NUMBER = re.compile(r"([0-9]{1,6})(\*?-?|-\*)")
_NEEDS_QUOTES = re.compile(r'[\s,;"]|^[#/]|^[*-]+$')
_UNWRITABLE = re.compile("[\x00-\x08\n\r\x0e-\x1a]")
# Every ordered pair of variables, a tier for each, and room for comments.
_MOST_LINES = 2 * MAX_VARIABLES**2


def read_knowledge(path: str | os.PathLike[str], *, edges: str | None = None) -> Knowledge:
    """Read background knowledge in Tetrad's format, or a list of edges.

    Args:
        path: the file.
        edges: "forbidden" or "required", if the file is a from,to list, such as bnlearn's blacklist.

    Returns:
        A Knowledge with the file's tiers and its forbidden and required edges.

    Example:
        >>> import dagviz
        >>> from pathlib import Path
        >>> lines = ["/knowledge", "addtemporal", "1 age", "2 income savings"]
        >>> _ = Path("tiers.txt").write_text("\\n".join(lines))
        >>> dagviz.read_knowledge("tiers.txt").tiers
        (('age',), ('income', 'savings'))
    """
    return parse_knowledge(read_bytes(path), edges)


def is_edge_list(text: str) -> bool:
    if re.search(rf"(?im)^\s*?(?:/knowledge|{'|'.join(_SECTIONS)})\b", text[:10_000]):
        return False
    try:
        rows, separator = grid(text, 12)
    except InputError:
        return False
    return bool(edge_list.find_header(rows)) or (
        separator != " " and all(len(row.filled) == 2 and not is_number(row.filled[1]) for row in rows)
    )


def parse_knowledge(content: bytes, edges: str | None = None) -> Knowledge:
    text = decode(content)[0]
    if edges is not None:
        check_choice(edges, "The option edges", ("forbidden", "required"))
        if re.match(r"\s*/knowledge", text):
            raise InputError("This is a knowledge file in Tetrad's format, not a from,to list of edges.")
        arrows = edge_list.read(text).arrows()
        return Knowledge(forbidden=arrows) if edges == "forbidden" else Knowledge(required=arrows)
    if is_edge_list(text):
        raise InputError(
            "This is a list of edges, not a knowledge file with sections. Say what they are: "
            'with --forbid or --require, or with edges="forbidden" or edges="required".'
        )
    return _tetrad(text)


def _tetrad(text: str) -> Knowledge:
    section = None
    pairs: dict[str, list[tuple[str, ...]]] = {"forbiddirect": [], "requiredirect": []}
    tiers: dict[int, set[str]] = {}
    marks: dict[int, str] = {}
    seen: set[str] = set()
    for number, words in _lines(text):
        alone = words[0].lower() if len(words) == 1 else None
        if alone in (*_SECTIONS, "/knowledge"):
            section = alone
            continue
        if alone in ("forbiddengroup", "requiredgroup"):
            raise InputError(f"Line {number}: groups are not read. List their edges, one on each line.")
        if section == "addtemporal":
            if not (head := _TIER_NUMBER.fullmatch(words[0])):
                raise InputError(
                    f"Line {number} must start with a tier's number or be one of {quoted(_SECTIONS)}, "
                    f"and it starts with {quoted(words[:1])}."
                )
            tier, words = int(head[1]), words[1:]
            tiers.setdefault(tier, set()).update(words)
            marks[tier] = marks.get(tier, "") + head[2]
        elif section in pairs:
            if len(words) != 2:
                raise InputError(
                    f"Line {number} must be two names, source then target, not {quoted(words)}. "
                    "Put a name with spaces in double quotes."
                )
            pairs[section].append(tuple(words))
        else:
            raise InputError(
                f"Line {number} of a knowledge file must be one of {quoted(_SECTIONS)}, not "
                f"{quoted(words)}. These headings begin the lists of tiers, of forbidden edges and of "
                "required edges."
            )
        seen.update(words)
        if max(len(seen), len(tiers)) > MAX_VARIABLES:
            raise InputError(f"Line {number} passes the limit of {MAX_VARIABLES} variables or tiers.")
    if section is None:
        raise InputError("The knowledge file holds nothing but comments.")

    numbers = sorted(tiers)
    # Checked first, since overlapping tiers would multiply the pairs below.
    groups = Knowledge(tiers=[tiers[tier] for tier in numbers]).tiers
    for index, tier in enumerate(numbers):
        if "-" in marks[tier]:
            beyond = [name for later in numbers if later > tier + 1 for name in tiers[later]]
            pairs["forbiddirect"] += product(groups[index], beyond)
    closed = [index for index, tier in enumerate(numbers) if "*" in marks[tier]]
    return Knowledge(pairs["requiredirect"], pairs["forbiddirect"], groups, closed)


def _lines(text: str) -> Iterator[tuple[int, list[str]]]:
    """The number and the words of each line that is neither blank nor a comment."""
    if text.count("\n") > _MOST_LINES:
        raise InputError(f"A knowledge file has at most {_MOST_LINES:,} lines.")
    for number, line in enumerate(text.split("\n"), 1):
        if line.lstrip().startswith(("#", "//")):
            continue
        words = []
        for word in _WORD.finditer(line):
            if word[3]:
                raise InputError(f"Line {number} has a stray double quote. Quotes go around a whole name.")
            words.append(word[2] or word[1].replace('""', '"'))
            if not words[-1].strip():
                raise InputError(f"Line {number} has an empty name.")
            if len(words) > MAX_VARIABLES + 1:
                raise InputError(f"Line {number} passes the limit of {MAX_VARIABLES} variables.")
        if words:
            yield number, words


def knowledge_text(knowledge: Knowledge) -> str:
    """The text of a knowledge file."""
    tiers = [
        f"{index + 1}{'*' if index in knowledge.closed_tiers else ''} {_line(tier)}".rstrip()
        for index, tier in enumerate(knowledge.tiers)
    ]
    lines = [
        *("/knowledge", "addtemporal", *tiers, ""),
        *("forbiddirect", *map(_line, knowledge.forbidden), ""),
        *("requiredirect", *map(_line, knowledge.required), ""),
    ]
    return "\n".join(lines)


def _line(names: Iterable[str]) -> str:
    words = []
    for name in names:
        if _UNWRITABLE.search(name):
            raise InputError(f"A knowledge file cannot hold the line break or control code in {name[:60]!r}.")
        words.append('"' + name.replace('"', '""') + '"' if _NEEDS_QUOTES.search(name) else name)
    return " ".join(words)
