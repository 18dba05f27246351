"""What `dagviz fit` prints and saves. Keys may be added to the JSON layout; none may change."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from dagviz.errors import InputError, check_choice
from dagviz.figures.exports import EXPORTS
from dagviz.graphs.dag import edges
from dagviz.graphs.meek import added_arrows
from dagviz.graphs.metrics import edge_marks, shd
from dagviz.graphs.reference import Reference
from dagviz.io.graphs.files import FORMATS, write_graph
from dagviz.solvers.bootstrap import EdgeFrequencies
from dagviz.solvers.result import Result, essential_graph
from dagviz.words import count, statement

if TYPE_CHECKING:
    from dagviz.inference.model_check import ModelCheck
    from dagviz.inference.total_effects import Effects

LAYOUT_VERSION = 1
_RARE = 0.1


def report(result: Result, reference: Reference | None, shares: EdgeFrequencies | None) -> dict[str, Any]:
    names, found, pdag = result.names, result.cpdag, result.pdag
    essential = essential_graph(result)
    tried, known = added_arrows(found, essential), added_arrows(essential, pdag)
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
        "pdag": [
            {
                "source": names[i],
                "target": names[j],
                "directed": not pdag[j, i],
                "by_knowledge": (i, j) in known,
                "by_experiments": (i, j) in tried,
            }
            for i, j in edges(pdag)
            if i < j or not pdag[j, i]
        ],
        "summary": result.summary(),
        "reference": None if reference is None else _comparison(result, reference),
        "bootstrap": None if shares is None else _frequencies(shares),
    }


def _comparison(result: Result, reference: Reference) -> dict[str, Any]:
    found, truth = reference.comparable(result.cpdag), reference.pattern
    marks, compared = edge_marks(found, truth), "adjacencies" if reference.fault else "cpdag"
    return {"shd": shd(found, truth), "kind": reference.kind, "compared": compared} | {
        kind: [[result.names[i], result.names[j]] for (i, j), mark in marks.items() if mark == kind]
        for kind in ("missing", "extra", "reversed")
    }


def _frequencies(shares: EdgeFrequencies) -> dict[str, Any]:
    return {"resamples": shares.resamples, "failed": shares.failed, "edges": shares.rows()}


def lines(report: dict[str, Any]) -> Iterator[str]:
    """The report for a reader."""
    yield f"{report['method']} on n = {report['n']}, p = {len(report['names'])}. {report['message']}"
    if report["score"] is not None:
        yield f"Edge-count score: {report['score']:.6f}"
    yield from _section(
        "CPDAG (— where the data leave the direction open)",
        [
            (
                _edge(edge, "→" if edge["directed"] else "—"),
                ("by knowledge" if edge["by_knowledge"] else "")
                + ("by the experiments" if edge["by_experiments"] else ""),
            )
            for edge in report["pdag"]
        ],
    )
    yield from _section(
        "One DAG of that class, with its weights" + (" in standard units" if report["standardized"] else ""),
        [(_edge(edge, "→"), f"{edge['weight']: .4g}") for edge in report["edges"]],
    )
    if report.get("check"):
        yield from _check_lines(report["check"])
    if report.get("effect"):
        yield from _effect_lines(report["effect"])
    if compared := report["reference"]:
        part = "CPDAG" if compared["compared"] == "cpdag" else "adjacencies"
        yield from _section(
            f"SHD from the reference's {part} is {compared['shd']}. Differences",
            [(", ".join(pair), kind) for kind in ("missing", "extra", "reversed") for pair in compared[kind]],
        )
    if shares := report["bootstrap"]:
        pattern = "{adjacent:4.0%}   → {forward:4.0%}   ← {backward:4.0%}   — {undirected:4.0%}"
        if any("forward_by_knowledge" in edge for edge in shares["edges"]):
            pattern += (
                ", of which by knowledge → {forward_by_knowledge:4.0%}   ← {backward_by_knowledge:4.0%}"
            )
        yield from _section(
            f"Pairs joined in at least {_RARE:.0%} of {shares['resamples']} resamples",
            [
                (f"{edge['source']}, {edge['target']}", pattern.format_map(edge))
                for edge in shares["edges"]
                if edge["adjacent"] >= _RARE
            ],
        )


def checked(check: "ModelCheck") -> dict[str, Any]:
    tables = {name: getattr(check, name).to_dict("records") for name in ("coefficients", "independences")}
    figures = {name: getattr(check, name) for name in ("chi2", "df", "p_value", "verdict", "notes")}
    return figures | tables


def _check_lines(check: dict[str, Any]) -> Iterator[str]:
    yield from ("", check["verdict"])
    yield from _section(
        "Weights and standard errors",
        [
            (_edge(row, "→"), f"{row['estimate']: .4g} ± {row['std_error']:.2g}")
            for row in check["coefficients"]
        ],
    )
    yield from _section(
        "Independences that fail",
        [
            (
                statement(row["first"], row["second"], row["given"]),
                f"corrected p = {row['adjusted_p_value']:.2g}",
            )
            for row in check["independences"]
            if row["rejected"]
        ],
    )


def effect_report(found: "Effects") -> dict[str, Any]:
    columns = list(found.to_frame())
    groups = [{name: getattr(group, name) for name in columns} for group in found.groups]
    return {name: getattr(found, name) for name in ("cause", "outcome", "regression", "verdict")} | {
        "groups": groups
    }


def _effect_lines(effect: dict[str, Any]) -> Iterator[str]:
    from dagviz.inference.total_effects import adjustment

    yield from ("", f"{effect['verdict']} The plain regression gives {effect['regression']:.4g}.")
    rows = []
    for group in effect["groups"]:
        size = f"{count(group['members'], 'DAG')}; " if group["members"] else ""
        interval = (
            f"95% from {group['low']:.4g} to {group['high']:.4g}; " if group["adjust_for"] is not None else ""
        )
        rows.append((f"{group['effect']: .5g}", size + interval + adjustment(group["adjust_for"])))
    yield from _section("Possible total effects", rows)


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


def is_picture(path: Path) -> bool:
    return path.suffix.lower()[1:] in EXPORTS


def save(result: Result, path: Path, shares: EdgeFrequencies | None = None) -> None:
    if is_picture(path):
        result.figure(shares).save(path)
    else:
        write_graph(result, path)
