"""What users give as an experiment's methods, graphs and other axes, as the fields of a `Grid`."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from dagviz.errors import InputError, quoted
from dagviz.experiments.contenders import all_contenders, labels_of
from dagviz.experiments.given import GivenGraph
from dagviz.experiments.grid import RANDOM_GRAPHS
from dagviz.experiments.method_names import base_name, name_with, options_in
from dagviz.graphs.random import GRAPH_KINDS
from dagviz.io.graphs.files import network_format, parse_graph, unpacked_text
from dagviz.io.networks import read_model
from dagviz.io.results import MAX_NAME
from dagviz.io.text import read_bytes
from dagviz.solvers.learner import Isolated, is_learner_name, name_of, offered


class Methods(NamedTuple):
    labels: dict[str, str]
    """By the methods' names, in the user's order."""
    functions: tuple[Isolated, ...]


def values_of(given: Any) -> list[Any]:
    """One value is as good as a list of one."""
    several = isinstance(given, list | tuple | range) or getattr(given, "ndim", 0) == 1
    return list(given) if several else [given]


def scalings_of(given: Iterable[Any]) -> list[Any]:
    """A hyphen saves quotation marks on the command line."""
    return [each.replace("-", " ") if isinstance(each, str) else each for each in given]


def _labelled(given: Any, what: str) -> list[tuple[str | None, Any]]:
    if not isinstance(given, Mapping):
        return [(None, each) for each in values_of(given)]
    return [(_label(label, what), each) for label, each in given.items()]


def _label(text: Any, what: str) -> str:
    """As a results file gives it back."""
    label = " ".join(str(text).split())
    if not (0 < len(label) <= MAX_NAME // 2 and label.isprintable()):
        raise InputError(
            f"The name of a {what} must be 1 to {MAX_NAME // 2} printable characters, not {label[:40]!r}."
        )
    return label


def _refuse_twice(name: str, taken: Iterable[str], what: str) -> None:
    if name in taken:
        raise InputError(
            f"The {what} {quoted([name])} is listed twice. List each one once, or give each its own name."
        )


def methods_of(given: Any) -> Methods:
    labels: dict[str, str] = {}
    functions = []
    for label, method in _labelled([given] if _has_options(given) else given, "method"):
        if callable(method):
            label = name = label or _label(name_of(method), "method")
            # In a results file, a function must not pass for the method whose name it shares.
            if base_name(name) in all_contenders():
                label = name = f"{name} (yours)"
            functions.append(Isolated.of(method, name))
        elif _has_options(method):
            name = name_with(*method)
        elif isinstance(method, str) and is_learner_name(method) and method not in offered():
            raise InputError(
                f"{quoted([method])} is not loaded. In Python, pass the function itself. On the command "
                f"line, give --learner {method}."
            )
        elif isinstance(method, str):
            name = name_with(base_name(method), dict(options_in(method)))
        else:
            raise InputError(
                "A method is a name, a pair of a name and a dict of options, or a function, not "
                f"{repr(method)[:40]}."
            )
        _refuse_twice(name, labels, "method")
        labels[name] = label or labels_of([name])[name]
    return Methods(labels, tuple(functions))


def _has_options(method: Any) -> bool:
    is_pair = isinstance(method, list | tuple) and len(method) == 2
    return is_pair and isinstance(method[0], str) and isinstance(method[1], Mapping)


def graphs_of(given: Any) -> list[str | GivenGraph]:
    found: dict[str, str | GivenGraph] = {}
    for place, (label, graph) in enumerate(_labelled(given, "graph"), 1):
        if isinstance(graph, str) and RANDOM_GRAPHS.fullmatch(graph):
            name = graph
        elif isinstance(graph, str | os.PathLike):
            name = label or _label(Path(Path(graph).name.removesuffix(".gz")).stem or graph, "graph")
            graph = GivenGraph.of(_read(graph), name)
        else:
            graph = GivenGraph.of(graph, name := label or f"graph {place}")
        _refuse_twice(name, found, "graph")
        found[name] = graph
    return list(found.values())


def _read(path: str | os.PathLike[str]) -> Any:
    """With its weights or its probability tables, if it has them."""
    if not os.path.exists(os.path.expanduser(path)):
        raise InputError(
            f"The graph {quoted([path])} is neither a file nor a kind of random graph. The kinds are "
            f"{quoted(GRAPH_KINDS)}, alone or with the edges for each variable, as in 'ER2'."
        )
    try:
        content = read_bytes(path)
        if network_format(unpacked_text(content)[0], os.fspath(path)):
            return read_model(path)
        return parse_graph(content, os.fspath(path), dag=False)
    except InputError as error:
        raise InputError(f"In {quoted([os.path.basename(path)])}: {error}") from None
