"""What `dagviz fit` prints and saves. Keys may be added to the JSON layout; none may change."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from dagviz.commands import fit_pag
from dagviz.commands.questions import answer_lines, section
from dagviz.errors import InputError, check_choice
from dagviz.figures.exports import EXPORTS
from dagviz.graphs.dag import edges
from dagviz.graphs.graph import Graph
from dagviz.graphs.metrics import shd
from dagviz.graphs.patterns import edge_differences, links_of
from dagviz.graphs.reference import Reference, opposition
from dagviz.inference.accuracy import arrow_source
from dagviz.io.graphs.files import FORMATS, write_graph
from dagviz.models.families import family_named
from dagviz.solvers.frequencies import EdgeFrequencies
from dagviz.solvers.pag_result import PagResult
from dagviz.solvers.provenance import STRENGTHS
from dagviz.solvers.result import Result, credited_arrows, score_name
from dagviz.solvers.shares import EdgeShares
from dagviz.words import count

LAYOUT_VERSION = 1
_RARE = 0.1
_DIFFERENCES = {
    "missing": "missing",
    "extra": "extra",
    "reversed": "reversed",
    "other_marks": "the ends differ",
}


def report(
    result: Result,
    reference: Reference | Graph | None,
    shares: EdgeFrequencies | None,
    posterior: EdgeShares | None,
) -> dict[str, Any]:
    """A reference that is a Graph is compared as a PAG."""
    graphs = (
        fit_pag.graph_keys(result)
        if isinstance(result, PagResult)
        else _graph_keys(result, posterior or shares)
    )
    return {
        "version": LAYOUT_VERSION,
        "names": list(result.names),
        "method": result.method,
        "status": result.status,
        "certified": bool(result.certified),
        "score": None if result.graph_score is None else float(result.graph_score),
        "message": result.message,
        **graphs,
        "strengths": bool(result.provenance and result.provenance.has_strengths),
        "conflicts": list((posterior or shares or result).conflicts),
        "summary": result.summary(),
        "reference": None if reference is None else _comparison(result, reference),
        "bootstrap": None if shares is None else _frequencies(shares),
    }


def _graph_keys(result: Result, shares: EdgeShares | None) -> dict[str, Any]:
    names, found, pdag = result.names, result.cpdag, result.graph.pattern
    known, tried = credited_arrows(result, shares)
    alone = result.without_knowledge
    return {
        "edges": [
            {"source": names[i], "target": names[j], "weight": float(result.weights[i, j])}
            for i, j in edges(result.weights)
        ],
        "cpdag": [
            {"source": names[i], "target": names[j], "directed": directed}
            for i, j, directed in links_of(found)
        ],
        "pdag": [
            {
                "source": names[i],
                "target": names[j],
                "directed": directed,
                "by_knowledge": (i, j) in known,
                "by_experiments": (i, j) in tried,
            }
            for i, j, directed in links_of(pdag)
        ],
        "without_knowledge": alone and links(alone.graph),
    }


def _comparison(result: Result, reference: Reference | Graph) -> dict[str, Any]:
    if isinstance(reference, Graph):
        return fit_pag.comparison(result, reference)
    names, found, truth = result.names, reference.comparable(result.cpdag), reference.pattern
    differences, opposed = edge_differences(found, truth), reference.opposed(result.cpdag, result.pdag)
    pairs = {
        kind: [[names[i], names[j]] for (i, j), difference in differences.items() if difference == kind]
        for kind in ("missing", "extra", "reversed")
    }
    return {
        "shd": shd(found, truth),
        "kind": reference.kind,
        "compared": "adjacencies" if reference.fault else "cpdag",
        **pairs,
        "opposite": [[names[i], names[j]] for i, j in opposed],
        "opposition": opposition(opposed, names, arrow_source(result.graph)),
    }


def links(graph: Graph) -> list[dict[str, Any]]:
    """A class's arrows and lines, as the JSON has them."""
    return [
        {"source": graph.names[i], "target": graph.names[j], "directed": directed}
        for i, j, directed in links_of(graph.pattern)
    ]


def link_text(link: dict[str, Any]) -> str:
    return _edge(link, "→" if link["directed"] else "—")


def _frequencies(shares: EdgeFrequencies) -> dict[str, Any]:
    rows = shares.rows()
    return {
        "resamples": shares.resamples,
        "failed": shares.failed,
        "edges": [row for row in rows if row["adjacent"]],
        "only_without_knowledge": [row for row in rows if not row["adjacent"]],
    }


def lines(report: dict[str, Any]) -> Iterator[str]:
    """The report for a reader."""
    size = f"{count(report['n'], 'row')} of {count(len(report['names']), 'variable')}"
    yield f"The method '{report['method']}', on {size}. {report['message']}"
    if report["score"] is not None:
        yield f"{score_name(family_named(report['model']))}: {report['score']:.6f}"
    yield from fit_pag.graph_lines(report) if "pag" in report else _graph_lines(report)
    yield from answer_lines(report)
    if compared := report["reference"]:
        part = {"cpdag": "CPDAG", "pag": "PAG"}.get(compared["compared"], "adjacencies")
        yield from section(
            f"SHD from the reference's {part} is {compared['shd']}. Differences",
            [
                (", ".join(pair), said)
                for kind, said in _DIFFERENCES.items()
                for pair in compared.get(kind, ())
            ],
        )
        yield from ("", compared["opposition"]) if compared["opposite"] else ()
    if shares := report["bootstrap"]:
        title = f"Pairs joined in at least {_RARE:.0%} of {shares['resamples']} resamples"
        pairs = shares["edges"] + shares["only_without_knowledge"]
        yield from section(
            title, list(fit_pag.share_rows(pairs, _RARE) if "pag" in report else _share_rows(pairs))
        )


def _graph_lines(report: dict[str, Any]) -> Iterator[str]:
    yield from section(
        "The learned graph (— where the data leave the direction open)",
        [
            (
                link_text(edge),
                _credit(edge, report["without_knowledge"]),
            )
            for edge in report["pdag"]
        ],
    )
    yield from ("", *report["conflicts"]) if report["conflicts"] else ()
    units = " in standard units" if report["standardized"] else ""
    yield from section(
        f"One DAG of that class, with its {'strengths' if report['strengths'] else f'weights{units}'}",
        [(_edge(edge, "→"), f"{edge['weight']: .4g}") for edge in report["edges"]],
    )
    yield from ("", f"The numbers are {STRENGTHS}.") if report["strengths"] and report["edges"] else ()


def _share_rows(pairs: list[dict[str, Any]]) -> Iterator[tuple[str, str]]:
    """Knowledge gives each pair two lines. In the first, an arrow counts whatever gave it its direction."""
    supports = "{:4.0%}   → {:4.0%}   ← {:4.0%}   — {:4.0%}".format
    for pair in pairs:
        if max(pair["adjacent"], pair.get("adjacent_without_knowledge", 0)) < _RARE:
            continue
        name = f"{pair['source']}, {pair['target']}"
        forward, backward = (pair.get(f"{way}_by_knowledge", 0) for way in ("forward", "backward"))
        still_open = max(pair["undirected"] - forward - backward, 0)
        both = supports(pair["adjacent"], pair["forward"] + forward, pair["backward"] + backward, still_open)
        if "adjacent_without_knowledge" not in pair:
            yield name, both
            continue
        keys = ("adjacent", "forward", "backward", "undirected")
        yield name, f"{both}   with the knowledge"
        yield "", f"{supports(*(pair[f'{key}_without_knowledge'] for key in keys))}   from the data alone"


def _credit(edge: dict[str, Any], alone: list[dict[str, Any]] | None) -> str:
    """What gave an edge its direction, and what becomes of the edge without the knowledge."""
    said = (
        ["by knowledge"] if edge["by_knowledge"] else ["by the experiments"] if edge["by_experiments"] else []
    )
    if alone is not None:
        ends = {edge["source"], edge["target"]}
        same = (each for each in alone if {each["source"], each["target"]} == ends)
        there = next((link_text(each) for each in same), "no edge")
        if there != link_text(edge):
            said.append(f"the data alone give {there}")
        elif edge["by_knowledge"]:
            said.append("the data alone give it too, but are unsure of it")
    return "; ".join(said)


def _edge(edge: dict[str, Any], mark: str) -> str:
    return f"{edge['source']} {mark} {edge['target']}"


def check_target(path: Path, inputs: Iterable[str | None]) -> None:
    """Refuses a file that `save` could not write, or that the command reads."""
    extensions = dict.fromkeys(entry.extension.split(".")[-1] for entry in FORMATS.values())
    check_choice(path.suffix.lower()[1:], "The extension of --out", [*extensions, *EXPORTS])
    target = Path(os.path.expanduser(path))
    if not os.path.isdir(target.parent):
        raise InputError(f"Cannot write '{path}': its folder does not exist.")
    read = [os.path.expanduser(name) for name in inputs if name is not None]
    if os.path.exists(target) and any(os.path.exists(name) and target.samefile(name) for name in read):
        raise InputError(f"--out would overwrite '{path}', which this command reads. Choose another name.")


def is_picture(path: Path) -> bool:
    return path.suffix.lower()[1:] in EXPORTS


def save(result: Result, path: Path, shares: EdgeShares | None = None) -> None:
    if is_picture(path):
        result.figure(shares).save(path)
    else:
        write_graph(result, path)
