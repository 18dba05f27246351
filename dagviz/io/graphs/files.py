"""Graph files in and out. A file's format is told from its content."""

import os
import re
import warnings
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from dagviz.atomic import write_atomically
from dagviz.errors import InputError, check_choice, quoted
from dagviz.graphs.arguments import named_matrix
from dagviz.graphs.dag import check_dag
from dagviz.graphs.graph import Graph, graph_of
from dagviz.io.graphs import (
    bif,
    bnlearn,
    dagitty,
    dot,
    edge_list,
    gaussian_json,
    gml,
    graphml,
    matrix,
    old_dagitty,
    other_notations,
    tetrad,
)
from dagviz.io.graphs.builder import check_nodes
from dagviz.io.graphs.graph import links
from dagviz.io.graphs.grid import grid
from dagviz.io.graphs.statements import COMMENT
from dagviz.io.text import decode, gunzipped, read_bytes

__all__ = ["FORMATS", "Format", "graph_text", "parse_graph", "read_graph", "write_graph"]

MAX_MEGABYTES = 25


class Format(NamedTuple):
    label: str
    extension: str
    """Without a leading dot."""


FORMATS = {
    "dagitty": Format("DAGitty text", "dagitty"),
    "tetrad": Format("Tetrad text", "txt"),
    "dot": Format("DOT (Graphviz)", "dot"),
    "gml": Format("GML", "gml"),
    "graphml": Format("GraphML", "graphml"),
    "bnlearn": Format("bnlearn model string", "bnlearn.txt"),
    "edges": Format("Edge list (CSV)", "edges.csv"),
    "matrix": Format("Adjacency matrix (CSV)", "csv"),
}
_MODULES = dict(zip(FORMATS, (dagitty, tetrad, dot, gml, graphml, bnlearn, edge_list, matrix), strict=True))
NETWORKS = {"bif": bif, "bnlearn-json": gaussian_json}
"""Formats that hold a whole model. They are read, and never written."""
_WITHOUT_ROLES = ("gml", "bnlearn", "edges", "matrix")
_SUFFIXES = {**{key: key for key in FORMATS}, "txt": "tetrad", "csv": "matrix", "gv": "dot", "dag": "dagitty"}
_START = rf"\A(?>\s|(?s:{COMMENT}))*+"
_SIGNATURES = {
    "graphml": r"\A\s*<(?:\?xml|!--|!DOCTYPE|(?:\w+:)?graphml)",
    "dagitty": _START + r'(?:dag|pdag|mag|pag)\b[\w\s"]*\{',
    "dot": _START + r'(?:strict\s+)?(?:di)?graph\b\s*+(?:"[^"]*"|[\w.]+)?\s*\{',
    "tetrad": r"^[ \t]*graph nodes *:(?!,)",
    "gml": _START + r"(?:(?:creator|version)\b.*\s+)*+graph\s*\[",
    "bnlearn": r'\A\s*(?:\[1\] )?"?\[[^][]*\]\s*(?:\[|"?\s*\Z)',
}
# DAGitty's grammar would take the circle of `A o-> B` for a node.
_TETRAD_EDGE = r"(?m)^[\w.]++[ \t;]++(?:-->|<--|---|o-[->o]|[-<]-o)[ \t;]++[\w.]"
_TITLES_AND_ROW = re.compile(r'\s*+[\w" ]*+([;\t])(?:[\w" ]++\1?)++\n(?:[^;\t\n]*+\1){2}')
_UNWRITABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]")


def read_graph(
    path: str | os.PathLike[str], *, format: str | None = None, transpose: bool = False, dag: bool = True
) -> Graph:
    """Read a graph from a file: a DAG, a diagram with latent nodes or two-headed edges, a MAG or a PAG.

    Args:
        path: the file, which may be gzipped.
        format: "dagitty", "tetrad", "dot", "gml", "graphml", "bnlearn", "edges", "matrix", "bif" or
            "bnlearn-json"; by default it is detected.
        transpose: whether row i, column j of a matrix means j → i.
        dag: False also takes undirected edges and cycles, as a reference for `compare` may have.

    Returns:
        A Graph, with `.names`, `.marks`, `.weights`, `.kind`, and `.notes` on what was skipped or assumed.

    Example:
        >>> import dagviz
        >>> from pathlib import Path
        >>> _ = Path("weather.dot").write_text("digraph { rain -> mud -> delay }")
        >>> dagviz.read_graph("weather.dot")
        <Graph on 3 variables: rain → mud, mud → delay>
    """
    return parse_graph(read_bytes(path), os.fspath(path), format=format, transpose=transpose, dag=dag)


def parse_graph(
    content: bytes, filename: str, *, format: str | None = None, transpose: bool = False, dag: bool = True
) -> Graph:
    """As `read_graph`, for a file's content. Its name counts only where the content shows no format."""
    text, notes = unpacked_text(content)
    readers = _MODULES | NETWORKS
    format = _detect(text, filename) if format is None else check_choice(format, "The format", readers)
    if transpose and format != "matrix":
        label = FORMATS[format].label if format in FORMATS else NETWORKS[format].LABEL
        raise InputError(
            f"Only a matrix can be transposed, and this is {label}. Its edges already say "
            "which way they point, so read it without flipping."
        )
    graph = (matrix.read(text, transpose) if format == "matrix" else readers[format].read(text)).finish(dag)
    title = f"the graph in {quoted([os.path.basename(filename)])}"
    return replace(graph, notes=(*notes, *graph.notes), is_matrix=format == "matrix", title=title)


def unpacked_text(content: bytes) -> tuple[str, list[str]]:
    """The text of a graph file, and any note on its encoding."""
    if len(content) > MAX_MEGABYTES * 2**20:
        raise InputError(f"The graph file is larger than the limit of {MAX_MEGABYTES} MB.")
    return decode(gunzipped(content, MAX_MEGABYTES))


def network_format(text: str, filename: str) -> str | None:
    """Which of the `NETWORKS` the text is in, if any."""
    if found := next((format for format, reader in NETWORKS.items() if reader.matches(text)), None):
        return found
    # A BIF file with a faulty start should be refused by its line.
    named = filename.lower().removesuffix(".gz").endswith(".bif")
    return "bif" if named and re.search(r"\btype\s++discrete\b", text) else None


def _detect(text: str, filename: str) -> str:
    if network := network_format(text, filename):
        return network
    head = text[:100_000]
    other_notations.refuse_known(head)
    for format, signature in _SIGNATURES.items():
        if re.search(signature, head, re.IGNORECASE | re.MULTILINE):
            return format
    if (named := _named_format(filename.removesuffix(".gz"))) in (
        "dagitty",
        "dot",
        "gml",
        "graphml",
        "bnlearn",
    ):
        return named
    if re.search(_TETRAD_EDGE, head):
        return _checked_edge_list(text)
    if (dagitty.is_bare(head) and not _is_table_of_edges(head)) or old_dagitty.matches(head):
        return "dagitty"
    if re.match(r"\s*/knowledge", head):
        raise InputError(
            "This is a file of background knowledge, not a graph. Open it as knowledge, beside a table."
        )
    return "matrix" if matrix.is_matrix(text) else _checked_edge_list(text)


def _is_table_of_edges(text: str) -> bool:
    """DAGitty's grammar takes semicolons and tabs for gaps, and so would read a column of arrows."""
    if not _TITLES_AND_ROW.match(text):
        return False
    header = edge_list.find_header(grid(text, 2)[0])
    return header is not None and header[0] == 0


def _checked_edge_list(text: str) -> str:
    other_notations.refuse_unknown(text)
    return "edges"


def _named_format(filename: str) -> str | None:
    suffixes = os.path.basename(filename).lower().split(".")[1:][-2:]
    if len(suffixes) == 2 and suffixes[0] in FORMATS and suffixes[1] in ("txt", "csv"):
        return suffixes[0]
    return _SUFFIXES.get(suffixes[-1]) if suffixes else None


def graph_text(graph: Any, format: str) -> str:
    """The text of the file that `write_graph` writes."""
    check_choice(format, "The format", FORMATS)
    checked = _writable(graph)
    _check_hidden_causes(checked, format)
    if format in ("gml", "bnlearn") and (
        undirected := [f"{edge.source} — {edge.target}" for edge in links(checked) if not edge.directed]
    ):
        raise InputError(
            f"{FORMATS[format].label} cannot hold a CPDAG's undirected edges: {quoted(undirected)}. "
            "Choose another format."
        )
    return _MODULES[format].write(checked)


def _check_hidden_causes(graph: Graph, format: str) -> None:
    label, advice = FORMATS[format].label, "Choose DAGitty text, DOT or GraphML."
    if graph.hidden and format in _WITHOUT_ROLES:
        hidden = quoted([graph.names[node] for node in graph.hidden])
        raise InputError(f"{label} cannot mark a variable as hidden, and this graph hides {hidden}. {advice}")
    if graph.ancestral and format in ("gml", "bnlearn"):
        raise InputError(f"{label} cannot hold the end marks of a {graph.kind.upper()}. {advice}")
    if graph.is_mixed and not graph.ancestral and format in ("gml", "bnlearn", "matrix"):
        pairs = quoted([f"{edge.source} ↔ {edge.target}" for edge in links(graph) if edge.sign == "↔"])
        raise InputError(f"{label} cannot hold a diagram's two-headed edges: {pairs}. {advice}")


def write_graph(graph: Any, path: str | os.PathLike[str], format: str | None = None) -> None:
    """Save a graph to a file, which is replaced whole or not at all.

    Args:
        graph: a Graph, a model, a matrix, a labelled DataFrame or a networkx graph; zeros and ones may be
            a CPDAG. A result saves its DAG with the weights, and its `.graph` saves its class. A format that
            cannot hold the graph's end marks is refused. One that cannot mark a node as latent has it as an
            ordinary node, with a warning.
        path: the file.
        format: as in `read_graph`, but not "bif" or "bnlearn-json"; by default the extension decides.

    Example:
        >>> import dagviz
        >>> dagviz.write_graph(dagviz.preset("fork"), "fork.graphml")
        >>> dagviz.read_graph("fork.graphml")
        <Graph on 3 variables: X1 → X2, X1 → X3>
    """
    if not isinstance(path, str | os.PathLike) or "\0" in str(path):
        raise InputError(f"Expected the path of a file, not {repr(path)[:60]}.")
    if format is None and (format := _named_format(os.fspath(path))) is None:
        extensions = ", ".join(f".{entry.extension}" for entry in FORMATS.values())
        raise InputError(f"'{path}' names no graph format. End it in one of {extensions}, or set format.")
    if isinstance(graph, Graph) and graph.hidden and format in _WITHOUT_ROLES:
        unmarked = quoted([graph.names[node] for node in graph.hidden])
        warnings.warn(
            f"{FORMATS[format].label} cannot mark {unmarked} as latent, so that mark is lost.", stacklevel=2
        )
        graph = replace(graph, roles=())
    text = graph_text(graph, format)
    try:
        write_atomically(os.path.expanduser(path), text.encode())
    except OSError as error:
        raise InputError(f"Cannot write '{path}': {error.strerror}.") from None


def _writable(graph: Any) -> Graph:
    if isinstance(found := getattr(graph, "graph", None), Graph) and found.is_mixed:
        graph = found
    if not isinstance(graph, Graph):
        weights, names = named_matrix(graph, None, "The graph")
        given = np.asarray(getattr(graph, "weights", weights))
        plain = given.dtype == bool if hasattr(graph, "weights") else np.isin(weights, (0, 1)).all()
        details = {
            field: np.asarray(value, dtype=float)
            for field in ("positions", "noise_variances")
            if hasattr(graph, "names") and (value := getattr(graph, field, None)) is not None
        }
        lines = None if plain else np.zeros(weights.shape, dtype=bool)
        graph = graph_of(weights != 0 if plain else weights, names, lines, **details)
    check_nodes(len(graph.names))
    if unfit := [repr(name)[1:-1] for name in graph.names if _UNWRITABLE.search(name)]:
        raise InputError(
            f"A graph file cannot hold {quoted(unfit)}, with a line break or control character. Rename the "
            "variable."
        )
    check_dag(graph.arrows, graph.names)
    return graph
