"""Notations that are not read, and must not pass for an edge list, which takes almost any two words."""

import re
from contextlib import suppress

from dagviz.errors import InputError, quoted
from dagviz.io.graphs import edge_list
from dagviz.io.graphs.grid import grid

_WHAT_IS_READ = (
    "dagviz reads DAGitty text, Tetrad text, DOT, GML, GraphML, bnlearn's model strings and Gaussian JSON, "
    "BIF, edge lists and adjacency matrices. The shortest to type is one arrow on each line, such as: "
    "rain -> crop"
)
# Comments, a Markdown fence, and Mermaid's front matter.
_TOP = r"\A(?>\s|(?:#|//|%%|```)[^\n]*|/\*(?s:.*?)\*/|---\n(?s:.*?)\n---)*+"
_TERM = r"[\w.*()-]++"
_FORMULA = rf"[\w.]++(?: *\+ *[\w.]++)*+ *(?:=~|~~|<~|~) *{_TERM}(?: *\+ *{_TERM})*+ *(?:[;#'\"]|$)"
_ASSIGNMENT = r"[\w.]++ *(?:<-|=) *"
_QUOTED = r"""(?:"[^"\n]*+"|'[^'\n]*+'|\d++)"""
_NOTATIONS = {
    "a Matrix Market file": [r"\A%%MatrixMarket"],
    "a Mermaid diagram": [
        # DOT and GML also start with `graph`, but a brace or a bracket follows.
        _TOP + r"(?:graph|flowchart)(?: +(?:TD|TB|BT|LR|RL)\b| *+$)(?!\s*+[\w\"]*+\s*+[{\[])",
        _TOP + r"(?:(?:state|class|sequence|er)Diagram\b|\w++(?:--+>|-\.->|==>) ?\w[^,\t\n]*+$)",
        r"^ *+\w++ *+--++>\|",
        # One letter with its label, as in A[Rain] --> B. A name such as log(pay) is an edge list's.
        r"^ *+[A-Z][\[({]++\"?[^\W\d]{3}[^\n,\t\])}]*+[\])}]++ *+--++> *+[A-Z]\b",
    ],
    "a PlantUML diagram": [r"^ *+@startuml"],
    "a lavaan model, or a list of R formulas": [rf"{_TOP}(?:{_ASSIGNMENT}['\"](?:\s|#.*+)*+)?{_FORMULA}"],
    "R code": [rf"{_TOP}(?:{_ASSIGNMENT})?(?:\w++::)?(?:library|dagitty|dagify|model2network)\("],
    "JSON, or a list or dictionary from Python": [
        rf"\A\s*+(?:\[\s*+)?\{{\s*+{_QUOTED}\s*+:",
        # bnlearn's model strings are a row of brackets.
        rf"\A\s*+(?!\[[^][]*+\]\s*+\[)\[\s*+(?:\[|\(\s*+{_QUOTED}\s*+,|\"[^\"\n]*+\"\s*+,)",
    ],
    "a Bayesian network in XMLBIF": [r"\A\s*+<(?s:.{0,4000}?)<BIF\b"],
    "a Bayesian network in Hugin's NET format": [_TOP + r"net\s*+\{"],
    "a GEXF file": [r"\A\s*+(?:<\?[^>]*+>\s*+)?<gexf\b"],
    "a Pajek file": [r"(?i)^\*(?:vertices +\d+|arcs|edges) *+$"],
    "a TikZ picture": [r"^ *+\\(?:begin\{tikzpicture|tikz\b|(?:node|draw|path)\b.*;)"],
    "YAML, or a list of each node's children": [
        _TOP + r"(?:(?:[\w.]++:(?: [^:\n]*+)?| *+- .*+)(?:\n++|\Z)){2,}+\Z"
    ],
}
_SYNTAX = re.compile(r"-+>|<-|=>|[→←↔]|\A[-+*=~|&]+\Z|[:;]\Z|\A\\\w")


def refuse_known(text: str) -> None:
    """Refuses a notation that can be named."""
    for name, signatures in _NOTATIONS.items():
        if any(re.search(each, text, re.MULTILINE) for each in signatures) and not _has_header(text):
            raise InputError(f"This looks like {name}, which is not read as a graph. {_WHAT_IS_READ}")


def refuse_unknown(text: str) -> None:
    """With no header to vouch for it, an edge list must not have names that hold some notation's signs."""
    if _has_header(text):
        return
    try:
        names = edge_list.read(text).nodes
    except InputError as error:
        raise InputError(
            f"The file shows no other format, and is no edge list either. {error} {_WHAT_IS_READ}"
        ) from None
    if odd := next((name for name in names if _is_syntax(name) and f'"{name}"' not in text), None):
        raise InputError(
            "The notation of this file is not known. Read as an edge list, it would have a node named "
            f"{quoted([odd])}. If that is right, put the header from,to above the edges. {_WHAT_IS_READ}"
        )


def _is_syntax(name: str) -> bool:
    # An interval such as (18,25] is a name, so brackets need only open and close equally often.
    unbalanced = sum(map(name.count, "([{")) != sum(map(name.count, ")]}"))
    return unbalanced or bool(_SYNTAX.search(name))


def _has_header(text: str) -> bool:
    with suppress(InputError):
        return bool(edge_list.find_header(grid(text, 12)[0]))
    return False
