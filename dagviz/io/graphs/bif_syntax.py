"""The grammar of BIF, the Interchange Format for Bayesian Networks (Cozman, version 0.15).

Commas and bars are gaps, and comments are those of C. The grammar's words are letters, digits, - and _, but
published files have levels such as <5 and 12+, so here a word is anything between gaps and brackets.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from dagviz.errors import InputError, quoted

_QUOTED = r'"[^"\n]*+"'
_COMMENT = r"//[^\n]*+|/\*(?s:.*?)(?:\*/|\Z)"
_GAP = re.compile(rf"(?:[\s,|]++|{_COMMENT})*+")
_TOKEN = re.compile(rf'{_QUOTED}|(?:[^\s,|;"(){{}}\[\]/]++|/(?![/*]))++|.|\Z')
_LIST = re.compile(rf'(?:[^;"(){{}}/]++|{_QUOTED}|{_COMMENT}|/)*+')
_BODY = re.compile(rf'(?:[^"{{}}/]++|{_QUOTED}|{_COMMENT}|["/])*+')
_PROPERTY = re.compile(r'(?:[^;"]++|"[^"]*+")*+')
_QUOTED_OR_COMMENT = re.compile(rf"({_QUOTED})|{_COMMENT}")
_WORD = re.compile(rf"{_QUOTED}|[^\s,|]+")


class Variable(NamedTuple):
    name: str
    levels: list[str]
    where: str


class Entry(NamedTuple):
    kind: str
    """One of "row", "default" and "table"."""
    given: str
    """For a row, its list of the parents' levels."""
    numbers: str
    where: str


class Probability(NamedTuple):
    name: str
    parents: list[str]
    entries: Iterator[Entry]
    """Read only when asked for, so that a huge table can be refused unread."""
    where: str


class _Scanner:
    def __init__(self, text: str, at: int = 0, line: int = 1, subject: str = "the network"):
        self.text, self.at, self.line, self.subject = text, at, line, subject

    @property
    def where(self) -> str:
        return f"Line {self.line}"

    def take(self, pattern: re.Pattern[str]) -> str:
        found = match[0] if (match := pattern.match(self.text, self.at)) else ""
        self.at, self.line = self.at + len(found), self.line + found.count("\n")
        return found

    def token(self) -> str:
        self.take(_GAP)
        return self.take(_TOKEN)

    def expect(self, wanted: str) -> None:
        if (found := self.token()) != wanted:
            raise self.unexpected(found, quoted([wanted]))

    def unexpected(self, found: str, wanted: str) -> InputError:
        seen = f"has {quoted([found])}" if found else "ends"
        return InputError(f"{self.where}: {self.subject} needs {wanted} here, but the file {seen}.")

    def list_until(self, end: str) -> str:
        """The text before `end`, without its comments."""
        listed = self.take(_LIST)
        self.expect(end)
        return _QUOTED_OR_COMMENT.sub(r"\1 ", listed) if "/" in listed else listed

    def statements(self) -> Iterator[str]:
        """The first token of each statement up to the end of the block. Properties are skipped."""
        while (token := self.token()) != "}":
            if token == "property":
                self.take(_PROPERTY)
                self.expect(";")
            elif token != ";":
                yield token


def words(listed: str, expected: int = 0) -> list[str]:
    """The names in a list. Unquoted ones hold spaces if that gives the `expected` number of them."""
    found = [word.strip('"') for word in _WORD.findall(listed)]
    if len(found) > expected and '"' not in listed and listed.count(",") + 1 == expected:
        return [" ".join(part.split()) for part in listed.split(",")]
    return found


def blocks(text: str) -> Iterator[Variable | Probability]:
    scanner = _Scanner(text)
    while keyword := scanner.token():
        if keyword == "variable":
            yield _variable(scanner)
        elif keyword == "probability":
            yield _probability(scanner)
        elif keyword == "network":
            scanner.list_until("{")
            for token in scanner.statements():
                raise scanner.unexpected(token, "'property' or '}'")
        elif keyword != ";":
            raise scanner.unexpected(keyword, "'variable' or 'probability'")
        scanner.subject = "the network"


def _variable(scanner: _Scanner) -> Variable:
    where, levels = scanner.where, None
    name = scanner.token().strip('"')
    scanner.subject = f"the variable {quoted([name])}"
    scanner.expect("{")
    for token in scanner.statements():
        if token != "type" or levels is not None:
            raise scanner.unexpected(token, "'type'" if levels is None else "'}'")
        levels = _levels(scanner)
    if not levels:
        raise InputError(
            f"{where}: {scanner.subject} has no levels. List them as in: type discrete [ 2 ] {{ yes, no }};"
        )
    return Variable(name, levels, where)


def _levels(scanner: _Scanner) -> list[str]:
    scanner.expect("discrete")
    scanner.expect("[")
    if not re.fullmatch("[0-9]{1,9}", size := scanner.token()):
        raise scanner.unexpected(size, "its number of levels")
    scanner.expect("]")
    scanner.expect("{")
    if len(levels := words(scanner.list_until("}"), int(size))) != int(size):
        raise InputError(
            f"{scanner.where}: {scanner.subject} gives its number of levels as {size}, but lists "
            f"{len(levels)}. Correct the number or the list."
        )
    return levels


def _probability(scanner: _Scanner) -> Probability:
    where = scanner.where
    scanner.expect("(")
    if not (names := words(scanner.list_until(")"))):
        raise scanner.unexpected(")", "the name of a variable")
    scanner.subject = f"the table of {quoted(names[:1])}"
    scanner.expect("{")
    entries = _entries(_Scanner(scanner.text, scanner.at, scanner.line, scanner.subject))
    scanner.take(_BODY)
    scanner.expect("}")
    return Probability(names[0], names[1:], entries, where)


def _entries(scanner: _Scanner) -> Iterator[Entry]:
    for token in scanner.statements():
        if token not in ("(", "default", "table"):
            raise scanner.unexpected(token, "'table', 'default' or its parents' levels in parentheses")
        where = scanner.where
        kind, given = ("row", scanner.list_until(")")) if token == "(" else (token, "")
        yield Entry(kind, given, scanner.list_until(";"), where)
