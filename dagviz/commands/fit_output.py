"""What `dagviz fit` prints and saves. Keys may be added to the JSON layout; none may change."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from dagviz.atomic import write_atomically
from dagviz.errors import InputError, check_choice
from dagviz.figures.drawing import Drawing
from dagviz.figures.exports import EXPORTS
from dagviz.graphs.cpdag import cpdag
from dagviz.graphs.dag import edges
from dagviz.graphs.layout import layout
from dagviz.graphs.metrics import edge_marks, shd
from dagviz.io.graphs.files import FORMATS, write_graph
from dagviz.solvers.bootstrap import EdgeFrequencies
from dagviz.solvers.result import Result

LAYOUT_VERSION = 1
_RARE = 0.1


def report(result: Result, reference: np.ndarray | None, shares: EdgeFrequencies | None) -> dict[str, Any]:
    names, found = result.names, result.cpdag
    return {
        "version": LAYOUT_VERSION,
        "names": list(names),
        "method": result.method,
        "status": result.status,
        "certified": bool(result.certified),
        "score": None if result.score is None else float(result.score),
        "message": result.message,
        "edges": [
            {"source": names[i], "target": names[j], "weight": float(result.weights[i, j])}
            for i, j in edges(result.weights)
        ],
        "cpdag": [
            {"source": names[i], "target": names[j], "directed": not found[j, i]}
            for i, j in edges(found)
            if i < j or not found[j, i]
        ],
        "reference": None if reference is None else _comparison(result, cpdag(reference)),
        "bootstrap": None if shares is None else _frequencies(shares),
    }


def _comparison(result: Result, truth: np.ndarray) -> dict[str, Any]:
    marks = edge_marks(result.cpdag, truth)
    return {"shd": shd(result.cpdag, truth)} | {
        kind: [[result.names[i], result.names[j]] for (i, j), mark in marks.items() if mark == kind]
        for kind in ("missing", "extra", "reversed")
    }


def _frequencies(shares: EdgeFrequencies) -> dict[str, Any]:
    pairs = sorted(edges(np.triu(shares.adjacent)), key=lambda pair: -shares.adjacent[pair])
    return {
        "resamples": shares.resamples,
        "failed": shares.failed,
        "edges": [
            {
                "source": shares.names[i],
                "target": shares.names[j],
                "adjacent": float(shares.adjacent[i, j]),
                "forward": float(shares.directed[i, j]),
                "backward": float(shares.directed[j, i]),
                "undirected": float(shares.undirected[i, j]),
            }
            for i, j in pairs
        ],
    }


def lines(report: dict[str, Any]) -> Iterator[str]:
    """The report for a reader."""
    yield f"{report['method']} on n = {report['n']}, p = {len(report['names'])}. {report['message']}"
    if report["score"] is not None:
        yield f"Edge-count score: {report['score']:.6f}"
    yield from _section(
        "CPDAG (— where the data leave the direction open)",
        [(_edge(edge, "→" if edge["directed"] else "—"), "") for edge in report["cpdag"]],
    )
    yield from _section(
        "One DAG of that class, with its weights" + " in standard units" * report["standardized"],
        [(_edge(edge, "→"), f"{edge['weight']: .4g}") for edge in report["edges"]],
    )
    if compared := report["reference"]:
        yield from _section(
            f"SHD from the reference's CPDAG is {compared['shd']}. Differences",
            [(", ".join(pair), kind) for kind in ("missing", "extra", "reversed") for pair in compared[kind]],
        )
    if shares := report["bootstrap"]:
        pattern = "{adjacent:4.0%}   → {forward:4.0%}   ← {backward:4.0%}   — {undirected:4.0%}"
        yield from _section(
            f"Pairs joined in at least {_RARE:.0%} of {shares['resamples']} resamples",
            [
                (f"{edge['source']}, {edge['target']}", pattern.format_map(edge))
                for edge in shares["edges"]
                if edge["adjacent"] >= _RARE
            ],
        )


def _edge(edge: dict[str, Any], mark: str) -> str:
    return f"{edge['source']} {mark} {edge['target']}"


def _section(title: str, rows: list[tuple[str, str]]) -> list[str]:
    width = max((len(label) for label, _ in rows), default=0)
    return ["", f"{title}:", *([f"  {label:{width}}  {rest}".rstrip() for label, rest in rows] or ["  none"])]


def check_target(path: Path, inputs: Iterable[str | None]) -> None:
    """Refuses a file that `save` could not write, or that the command reads."""
    extensions = dict.fromkeys(entry.extension.split(".")[-1] for entry in FORMATS.values())
    check_choice(path.suffix.lower()[1:], "The extension of --out", [*extensions, *EXPORTS])
    target = Path(os.path.expanduser(path))
    if not os.path.isdir(target.parent):
        raise InputError(f"Cannot write '{path}': its folder does not exist.")
    read = [os.path.expanduser(name) for name in inputs if name is not None]
    if os.path.exists(target) and any(os.path.exists(name) and target.samefile(name) for name in read):
        raise InputError(f"--out would overwrite '{path}', which this command reads.")


def save(result: Result, path: Path) -> None:
    if (export := EXPORTS.get(path.suffix.lower()[1:])) is None:
        write_graph(result, path)
        return
    places = tuple((x, y) for x, y in layout(result.weights).tolist())
    try:
        text = export(Drawing(result.cpdag, result.names, places))
        write_atomically(os.path.expanduser(path), text.encode())
    except OSError as error:
        raise InputError(f"Cannot write '{path}': {error.strerror}.") from None
