"""DAGitty text: `dag { A [exposure,pos="0,1",eps=2]  A -> B [beta=0.5] }`."""

import re
from contextlib import suppress

from dagviz.errors import InputError, quoted
from dagviz.graphs.graph import Graph
from dagviz.io.graphs import old_dagitty
from dagviz.io.graphs.builder import GraphBuilder, number
from dagviz.io.graphs.graph import links, number_text
from dagviz.io.graphs.marks import Mark, typed
from dagviz.io.graphs.statements import COMMENT, parse, quote

_KINDS = ("dag", "pdag", "mag", "pag", "digraph", "graph")
_ARROWS = {"→": "->", "—": "--", "↔": "<->", "o→": "@->", "o–o": "@-@"}
_TETRAD_CIRCLE = re.compile(r'[\w"] +(?:o->|<-o) +[\w"]')
_SPELLINGS = {
    "exposure": ("exposure", "source", "e"),
    "outcome": ("outcome", "target", "o"),
    "adjusted": ("adjusted", "a"),
    "selected": ("selected", "s"),
    "latent": ("latent", "unobserved", "l", "u"),
}
_OPENING = re.compile(rf'(?>\s|{COMMENT})*+(?:strict\s+)?(?:{"|".join(_KINDS)})\b[\w\s"]*\{{', re.I | re.S)
_SPACED_NAME = re.compile(r"(?m)^ *(\w++(?: \w++)++) *(?:->|<-)|(?:->|<-) *(\w++(?: \w++)++) *$")
_NAME = r"""(?:[\w.]++|"[^"\n]*+"|'[^'\n]*+')"""
_TOP = rf"(?>\s|(?s:{COMMENT}))*+"
_GAP = rf"(?>[\s;]|(?<=\s)(?s:{COMMENT}))*+"
_ROLE = "|".join(word for words in _SPELLINGS.values() for word in words if len(word) > 1)
# The names of an edge list may end in units, as in `rain [mm]`, but no arrow follows those.
_UP_TO_AN_ARROW = re.compile(
    rf"{_TOP}(?:(?:{_NAME}|[{{}}=]|\[[^][]*+\],?+(?!\s*+(?:->|<-|--))){_GAP})++"
    r"(?:->|<-|@-[>@-]|--(?:[\s@]|[\w.]++ *(?:; |;?$)))",
    re.MULTILINE,
)
_MARKED_NODE = re.compile(
    rf"{_TOP}(?:(?:{_NAME}|=){_GAP})++\[\s*(?=(?:{_ROLE})\s*[],]|(?:pos|eps)\s*=)[^]]*+\](?![,;\t]\S)"
)


def is_bare(text: str) -> bool:
    """Whether the text starts as statements do that have no `dag { }` around them."""
    return bool(_UP_TO_AN_ARROW.match(text) or _MARKED_NODE.match(text))


def read(text: str) -> GraphBuilder:
    if old_dagitty.matches(text):
        return old_dagitty.read(text)
    # DAGitty also takes statements with nothing around them.
    wrapped = text if _OPENING.match(text) else f"dag {{ {text.rstrip()} }}"
    if wrapped is not text and re.search(r"(#|//)[^\n]*\Z", text.rstrip()):
        wrapped = f"dag {{ {text.rstrip()}\n}}"
    found, builder = parse(wrapped, _KINDS), GraphBuilder()
    builder.kind = found.kind
    if found.kind == "pag" and "o" in found.nodes and (slip := _TETRAD_CIRCLE.search(text)):
        line = text.count("\n", 0, slip.start()) + 1
        raise InputError(f"Line {line}: DAGitty text writes a circle as @, and not as o. Write A @-> B.")
    for name, attributes in found.nodes.items():
        builder.node(name, "The graph")
        if "pos" in attributes:
            value, where = attributes["pos"]
            x, _, y = value.partition(",")
            builder.place(name, x, y, where)
        if "eps" in attributes:
            builder.noise(name, *attributes["eps"])
        builder.roles |= {(name, role) for role, words in _SPELLINGS.items() if attributes.keys() & words}
    for left, arrow, right, marks, where in found.edges:
        builder.edge(left, right, where, marks.get("beta"), typed(arrow) or Mark("unknown", sign=arrow))
    if wrapped is not text and (split := _SPACED_NAME.search(text)):
        builder.notes.append(
            f"{quoted([split[1] or split[2]])} was read as several nodes. Put a name with spaces in quotes."
        )
    if unknown := sorted({key for edge in found.edges for key in edge[3]} - {"beta", "pos"}):
        builder.notes.append(
            f"These attributes of edges were ignored: {quoted(unknown)}. A weight is written [beta=0.5]."
        )
    with suppress(InputError, ValueError):  # The frame is only a hint.
        x0, y0, x1, y1 = (number(part, "bb", "") for part in found.settings.get("bb", "").split(","))
        builder.frame = min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1)
    return builder


def write(graph: Graph) -> str:
    kind = graph.kind if graph.ancestral else "pdag" if graph.undirected.any() else "dag"
    lines = [f"{kind} {{"]
    if graph.positions is not None:
        lines.append('bb="0,0,1,1"')
    for node, name in enumerate(graph.names):
        marks = [role for marked, role in graph.roles if marked == node]
        if graph.positions is not None:
            marks.append(f'pos="{",".join(map(number_text, graph.positions[node]))}"')
        if graph.noise_variances is not None:
            marks.append(f"eps={_value(graph.noise_variances[node])}")
        lines.append(_name(name) + (f" [{','.join(marks)}]" if marks else ""))
    for edge in links(graph):
        beta = "" if edge.weight is None else f" [beta={_value(edge.weight)}]"
        lines.append(f"{_name(edge.source)} {_ARROWS[edge.sign]} {_name(edge.target)}{beta}")
    return "\n".join([*lines, "}\n"])


def _name(name: str) -> str:
    plain = re.fullmatch(r"[A-Za-z_][A-Za-z0-9_.]*", name) and name.lower() not in (*_KINDS, "node", "edge")
    return name if plain else quote(name)


def _value(value: float) -> str:
    text = number_text(value)
    return quote(text) if "e" in text else text
