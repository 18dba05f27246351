"""What `dagviz fit` and `dagviz check` print of a model check and of an effect, as JSON and as text."""

import json
import math
import sys
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from dagviz.commands.terminal import print_line
from dagviz.words import count, statement

if TYPE_CHECKING:
    from dagviz.inference.model_check import ModelCheck
    from dagviz.inference.total_effects import Effects

_CHECK_FIGURES = ("chi2", "df", "p_value", "rmsea", "cfi", "verdict", "indices", "notes")


def print_report(report: dict[str, Any], lines: Iterable[str], as_json: bool) -> None:
    """Notes and warnings go to standard error."""
    notes = report["notes"] = list(dict.fromkeys(report["notes"]))
    warnings = [warning for warning in report["warnings"] if warning not in notes]
    for line in [*(f"Note: {note}" for note in notes), *(f"Warning: {warning}" for warning in warnings)]:
        print_line(line, sys.stderr)
    if as_json:
        print(json.dumps(report, indent=2))
    else:
        for line in lines:
            print_line(line, sys.stdout)


def check_report(check: "ModelCheck") -> dict[str, Any]:
    tables = {
        name: [_without_nan(row) for row in getattr(check, name).to_dict("records")]
        for name in ("coefficients", "independences")
    }
    figures = _without_nan({name: getattr(check, name) for name in _CHECK_FIGURES})
    return figures | tables | {"hidden_causes": bool(check.mixed_graph), "model": check.model}


def _without_nan(figures: dict[str, Any]) -> dict[str, Any]:
    """JSON has no NaN, so a figure that the model lacks is null."""
    return {name: None if isinstance(x, float) and math.isnan(x) else x for name, x in figures.items()}


def effect_report(found: "Effects") -> dict[str, Any]:
    columns = list(found.to_frame())
    groups = [{name: getattr(group, name) for name in columns} for group in found.groups]
    for group in groups:
        # JSON has no infinity, so an interval with no end has null there.
        group |= {end: None for end in ("low", "high") if math.isinf(group[end])}
    figures = (
        "cause",
        "outcome",
        "regression",
        "verdict",
        "contrast",
        "known",
        "rule",
        "robustness",
        "sensitivity",
    )
    return {name: getattr(found, name) for name in figures} | {"groups": groups}


def answer_lines(report: dict[str, Any]) -> Iterator[str]:
    if report.get("check"):
        yield from _check_lines(report["check"])
    if report.get("effect"):
        yield from _effect_lines(report["effect"])


def _check_lines(check: dict[str, Any]) -> Iterator[str]:
    yield from ("", check["verdict"], *([check["indices"]] if check["df"] and check["indices"] else ()))
    weights = [
        (f"{row['source']} → {row['target']}", f"{row['estimate']: .4g} ± {row['std_error']:.2g}")
        for row in check["coefficients"]
    ]
    failures = [
        (statement(row["first"], row["second"], row["given"]), f"corrected p = {row['adjusted_p_value']:.2g}")
        for row in check["independences"]
        if row["rejected"]
    ]
    if weights or (check["model"] == "linear" and not check["hidden_causes"]):
        yield from section("Weights and standard errors", weights)
    if failures:
        yield from section(
            "Independences that fail (A ⊥ B | C says that A and B are independent given C)", failures
        )


def _effect_lines(effect: dict[str, Any]) -> Iterator[str]:
    learned = "lead" in effect
    yield from ("", effect["lead"]) if learned else ()
    yield from ("", f"{effect['verdict']} {effect['contrast']}")
    rows = []
    for group in effect["groups"]:
        parts = [count(group["members"], "DAG")] if group["members"] and not effect["known"] else []
        if None in (group["low"], group["high"]):
            parts.append("the 95% interval is unbounded")
        elif group["adjust_for"] is not None:
            parts.append(f"95% from {group['low']:.4g} to {group['high']:.4g}")
        rows.append((f"{group['effect']: .5g}", "; ".join([*parts, group["recipe"]])))
    title = "Total effect" if effect["known"] else "Possible total effects"
    doubt = " if the learned graph is right (so these intervals are too narrow)" if learned else ""
    yield from section(title + doubt, rows) if rows else ()
    yield from ("", effect["sensitivity"]) if effect["sensitivity"] else ()


def section(title: str, rows: list[tuple[str, str]]) -> list[str]:
    width = max((len(label) for label, _ in rows), default=0)
    return ["", f"{title}:", *([f"  {label:{width}}  {rest}".rstrip() for label, rest in rows] or ["  none"])]
