"""The grammar that DAGitty and DOT share: nodes, chains of edges, {groups} and [attributes]."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise, product
from typing import NoReturn

from dagviz.errors import MAX_VARIABLES, InputError, quoted
from dagviz.io.graphs.builder import check_depth, check_nodes

Attributes = dict[str, str]
COMMENT = r"//[^\n]*+|\#[^\n]*+|/\*.*?\*/"
_TOKEN = re.compile(
    rf"""(?P<skip>\s+|{COMMENT})
    |(?P<arrow>(?<!=)(?:<->|<-@|@->|@-@|@--|--@|->|<-|--))
    |(?P<word>(?:(?<![\w.])[-+−])?[0-9.]++(?:[eE][-+]?[0-9]+)?(?![\w.])|[\w.\u0300-\u036f]+)
    |(?P<text>"(?:[^"\\]|\\.)*+")
    |(?P<single>'(?:[^'\\\n]|\\.)*+')
    |(?P<html><(?:[^<>]|<[^<>]*+>)*+>)
    |(?P<mark>.)""",
    re.VERBOSE | re.DOTALL,
)
_NAMES = ("word", "text", "html")


@dataclass
class ParsedGraph:
    kind: str = ""
    """The word before the first brace."""
    settings: Attributes = field(default_factory=dict)
    nodes: dict[str, dict[str, tuple[str, str]]] = field(default_factory=dict)
    """Each attribute of each node, with its place in the file."""
    edges: list[tuple[str, str, str, Attributes, str]] = field(default_factory=list)
    """Left node, arrow, right node, attributes, place."""


def quote(name: str) -> str:
    return '"' + name.replace("\\", "\\\\").replace('"', '\\"') + '"'


def parse(text: str, kinds: tuple[str, ...], dot: bool = False) -> ParsedGraph:
    """`kinds` may open the graph. `dot` adds subgraphs, node lists, ports, + and default attributes."""
    return _Parser(text, dot).graph(kinds)


def _tokens(text: str, dot: bool) -> Iterator[tuple[str, str, int]]:
    line = 1
    for match in _TOKEN.finditer(text):
        kind, value = str(match.lastgroup), match[0]
        if kind == "text":
            yield kind, re.sub(r'\\(["\\])|\\\n', r"\1", value[1:-1]), line
        elif kind == "single":
            yield ("mark", "'", line) if dot else ("text", re.sub(r"\\(['\\])", r"\1", value[1:-1]), line)
        elif kind == "html" and dot:
            words = re.sub(r"<[^<>]*>", "", re.sub(r"(?i)<br\b[^<>]*>|</td>", " ", value[1:-1]))
            yield kind, " ".join(html.unescape(words).split()), line
        elif kind != "skip":
            yield kind, value, line
        line += value.count("\n")
    yield "end", "", text.rstrip().count("\n") + 1


class _Parser:
    def __init__(self, text: str, dot: bool):
        self.tokens, self.dot, self.found = _tokens(text, dot), dot, ParsedGraph()
        self.subgraphs: dict[str, dict[str, None]] = {}
        self.kind, self.value, self.line = next(self.tokens)

    @property
    def where(self) -> str:
        return f"Line {self.line}"

    def advance(self) -> str:
        value = self.value
        self.kind, self.value, self.line = next(self.tokens)
        return value

    def at(self, *marks: str) -> bool:
        return self.kind in ("mark", "word") and self.value.lower() in marks

    def take(self, *marks: str) -> str:
        return self.advance().lower() if self.at(*marks) else ""

    def fail(self, wanted: str) -> NoReturn:
        found = "the text ends" if self.kind == "end" else f"found {quoted([self.value])}"
        if self.at('"'):
            found = "a quotation mark is not closed"
        elif self.kind == "mark" and self.value not in "{}[];,=":
            found += '. Edges are written A -> B, and names with spaces or signs "in quotes"'
        raise InputError(f"{self.where}: expected {wanted}, but {found}.")

    def name(self, wanted: str) -> str:
        if self.kind not in _NAMES or (self.kind == "html" and not self.dot):
            self.fail(wanted)
        joinable, parts = self.dot and self.kind == "text", [self.advance()]
        while joinable and self.take("+"):
            if self.kind != "text":
                self.fail("a quoted string after '+'")
            parts.append(self.advance())
        return "".join(parts)

    def graph(self, kinds: tuple[str, ...]) -> ParsedGraph:
        self.take("strict")
        self.found.kind = self.take(*kinds)
        if self.found.kind and self.kind in _NAMES:
            self.advance()
        if not self.take("{"):
            self.fail(f"'{kinds[0]} {{'")
        self.group({}, 1)
        self.take(";")
        if self.kind != "end":
            self.fail("nothing after the graph's closing brace")
        return self.found

    def group(self, inherited: Attributes, depth: int) -> list[str]:
        """The nodes up to the closing brace. `inherited` are the default attributes of edges."""
        check_depth(depth, self.where)
        defaults = dict(inherited)
        members: dict[str, None] = {}
        while not self.take("}"):
            if self.kind == "end":
                self.fail("'}'")
            if self.dot and (subject := self.take("graph", "node", "edge")):
                attributes = self.attributes()
                if subject == "edge":
                    defaults |= attributes
                elif subject == "graph" and depth == 1:
                    self.found.settings |= attributes
            elif not self.take(";", ","):
                members |= dict.fromkeys(self.statement(defaults, depth))
        return list(members)

    def statement(self, defaults: Attributes, depth: int) -> list[str]:
        sides, arrows = [self.side(defaults, depth, opening=True)], []
        while self.kind == "arrow":
            arrows.append((self.where, self.advance()))
            sides.append(self.side(defaults, depth))
        where, attributes = self.where, self.attributes()
        if not arrows:
            for node in sides[0]:
                self.found.nodes[node] |= {key: (value, where) for key, value in attributes.items()}
        attributes = defaults | attributes
        for (where, arrow), (lefts, rights) in zip(arrows, pairwise(sides), strict=True):
            self.found.edges += [(a, arrow, b, attributes, where) for a, b in product(lefts, rights)]
            if len(self.found.edges) > MAX_VARIABLES**2:
                raise InputError(f"{where}: the file lists more than the limit of {MAX_VARIABLES**2} edges.")
        return [node for side in sides for node in side]

    def side(self, defaults: Attributes, depth: int, opening: bool = False) -> list[str]:
        if self.dot and self.take("subgraph") and self.kind in _NAMES:
            # A subgraph that is named again keeps the nodes that it had.
            members = self.subgraphs.setdefault(self.advance(), {})
            if self.take("{"):
                members |= dict.fromkeys(self.group(defaults, depth + 1))
            return list(members)
        if self.take("{"):
            return self.group(defaults, depth + 1)
        where, name = self.where, self.name("a node's name")
        if opening and self.take("="):
            value = self.name(f"a value for {quoted([name])}")
            if depth == 1:
                self.found.settings[name] = value
            return []
        names = {self.node(name, where): None}
        while self.dot and self.take(",") and self.kind in _NAMES:
            names[self.node(self.name("a node's name"), self.where)] = None
        return list(names)

    def node(self, name: str, where: str) -> str:
        while self.dot and self.take(":"):
            self.name("a port")
        if not name.strip():
            raise InputError(f"{where}: a node has no name.")
        self.found.nodes.setdefault(name, {})
        check_nodes(len(self.found.nodes))
        return name

    def attributes(self) -> Attributes:
        attributes = {}
        while self.take("["):
            while not self.take("]"):
                if self.kind == "word" and self.value[0].isdigit():
                    self.fail("an attribute such as beta=0.5, with a decimal point")
                key = self.name("an attribute or ']'")
                attributes[key] = self.name(f"a value for {quoted([key])}") if self.take("=") else ""
                self.take(",", ";")
        return attributes
