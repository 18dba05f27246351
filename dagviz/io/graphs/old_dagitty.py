"""DAGitty's first format: lines of `name status @x,y`, an empty line, then each node with its children."""

import re
from urllib.parse import unquote

from dagviz.errors import InputError, quoted
from dagviz.io.graphs.builder import GraphBuilder
from dagviz.io.graphs.marks import BIDIRECTED, FORWARD

_NODE = re.compile(r"([^{}<>]*?[^\s{}<>])\s++([EOAU]+|\d+)(?:\s++@([^\s,]+),(\S+))?")
_ROLES = {"E": "exposure", "O": "outcome", "A": "adjusted", "U": "latent"}
_Lines = list[tuple[str, str]]


def matches(text: str) -> bool:
    first, second = _blocks(text[:100_000])
    nodes = [_NODE.fullmatch(line) for _, line in first]
    if not nodes or not all(nodes):
        return False
    # Without places, only the statuses tell these lines from an edge list's.
    statuses = {node[2] for node in nodes if node}
    return any(node[3] for node in nodes if node) or (bool(second) and statuses >= {"E", "O"})


def read(text: str) -> GraphBuilder:
    builder, (first, second) = GraphBuilder(), _blocks(text)
    builder.kind = "dag"
    for where, line in first:
        if not (node := _NODE.fullmatch(line)):
            raise InputError(f"{where}: expected a node such as 'X E @0,1', but found {quoted([line])}.")
        builder.new_node(name := unquote(node[1]), where)
        builder.roles |= {(name, role) for letter, role in _ROLES.items() if letter in node[2]}
        if node[3]:
            builder.place(name, node[3], node[4], where)
    edges: dict[tuple[str, str], str] = {}
    for where, line in second:
        names = _names(line, builder, where)
        edges |= {(names[0], child): where for child in names[1:]}
    for (parent, child), where in edges.items():
        # This format writes a bidirected edge as an arrow each way.
        if parent == child or (child, parent) not in edges:
            builder.edge(parent, child, where, mark=FORWARD)
        elif parent < child:
            builder.edge(parent, child, where, mark=BIDIRECTED)
    return builder


def _blocks(text: str) -> tuple[_Lines, _Lines]:
    """The lines before the first gap and after it, each with its place."""
    first: _Lines = []
    second: _Lines = []
    block = first
    for count, line in enumerate(text.split("\n"), 1):
        if line.strip():
            block.append((f"Line {count}", line.strip()))
        elif first:
            block = second
    return first, second


def _names(line: str, builder: GraphBuilder, where: str) -> list[str]:
    """A name may hold spaces, so words are gathered until they spell a node."""
    names, pending = [], ""
    for word in line.split():
        if not pending and word.startswith("@"):  # where an edge bends
            continue
        pending = f"{pending} {unquote(word)}" if pending else unquote(word)
        if pending in builder.nodes:
            names.append(pending)
            pending = ""
        elif len(pending) > 1000:
            break
    if pending:
        raise InputError(f"{where}: {quoted([pending])} is not among the nodes above the empty line.")
    return names
