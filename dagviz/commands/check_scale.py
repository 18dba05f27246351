"""`dagviz check-scale`: whether a learner's answer depends on the units, as an exit code."""

import argparse
import json
import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from dagviz.commands.learners import add_learner_flag
from dagviz.commands.reading import add_preparing_flags, add_reading_flags, reading_options, table_and_family
from dagviz.commands.terminal import print_line
from dagviz.errors import InputError
from dagviz.models.families import LINEAR, MIXED, Family, family_named

if TYPE_CHECKING:
    from dagviz.demonstrations.scale_report import ScaleCheck
    from dagviz.models.table import Table

_CODES = {True: 0, False: 1, None: 3}
_FAILED = 2
_WORST_FIRST = (_FAILED, 1, 3, 0)


def add_parser(subparsers: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    parser = subparsers.add_parser(
        "check-scale",
        help="check whether a learner's answer depends on the units",
        description="Fits the data in several units, and compares the Markov classes. A pass is evidence, "
        "and no proof.",
        epilog="Exit codes: 0 no change found; 1 the answer depends on the units; 2 bad input, or a learner "
        "failed; 3 the learner's own randomness hides the answer.",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("file", nargs="?", metavar="FILE", help="a table (default: 1,000 simulated rows of 10 variables)")
    add_learner_flag(parser, "a function of yours to check")
    add("--method", action="append", default=[], help="a method of 'dagviz fit' to check; may be repeated")
    add("--model", help="as in 'dagviz fit'; the levels of a category are renamed and reordered")
    add("--seed", type=int, default=0, help="for the factors, the method and simulated data (default: 0)")
    add("--json", action="store_true", help="print JSON")
    add_preparing_flags(add_reading_flags(parser))
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> int:
    from dagviz.demonstrations.scale_check import check_scale_invariance

    if not (methods := list(dict.fromkeys([*options.learners, *options.method]))):
        raise InputError("Name what to check, with --learner module:function or --method.")
    (table, family), codes, entries = _table(options), set(), []
    for note in table.notes:
        print_line(f"Note: {note}", sys.stderr)
    for method in methods:
        try:
            found = check_scale_invariance(method, table, options.seed, family.name)
        except InputError as error:
            codes.add(_FAILED)
            entries.append({"method": method, "error": str(error)})
            print_line(f"dagviz: {error}", sys.stderr)
            continue
        codes.add(_CODES[found.invariant])
        entries.append(_entry(found))
        for line in () if options.json else _lines(found):
            print_line(line, sys.stdout)
    if options.json:
        print(json.dumps({"version": 1, "names": list(table.names), "checks": entries}, indent=2))
    return min(codes, key=_WORST_FIRST.index)


def _table(options: argparse.Namespace) -> tuple["Table", Family]:
    from dagviz.models.preparation import with_assumptions
    from dagviz.models.table import as_table

    if options.file is not None:
        table, family = table_and_family(options)
        return as_table(with_assumptions(table, family.variables)), family
    preparing = [name for name in ("missing", "adjust_for", "conditions", "target") if getattr(options, name)]
    if idle := [*reading_options(options), *preparing]:
        raise InputError(f"--{idle[0].replace('_', '-')} needs a FILE. Without one, the data are simulated.")
    if (family := family_named(options.model or LINEAR.name)) is MIXED:
        raise InputError(
            "--model mixed needs a FILE: dagviz does not simulate numbers and categories together."
        )
    print_line("With no file, the check uses 1,000 simulated rows of 10 variables.", sys.stderr)
    drawn = family.paper_sem(10, 2, "ER", options.seed)
    return as_table(family.model(drawn, options.seed).sample(1000, options.seed)), family


def _lines(found: "ScaleCheck") -> Iterator[str]:
    from dagviz.graphs.dag import edge_list_text
    from dagviz.graphs.graph import Graph
    from dagviz.graphs.marks import edge_texts

    yield found.summary()
    for title, graph in (("Original units", found.original), ("Changed units", found.changed)):
        if graph is not None:
            shown = found._drawn(graph)
            text = (
                ", ".join(edge_texts(shown))
                if isinstance(shown, Graph)
                else edge_list_text(shown, found.names)
            )
            yield f"  {title}: {text or 'no edges'}"
    width = 32 if found.coded else 30
    for units, fits, changed, _ in found.rows():
        yield f"    {units:{width}}{changed} of {fits} changed"
    yield ""


def _entry(found: "ScaleCheck") -> dict[str, Any]:
    def listed(values: np.ndarray | None) -> Any:
        return None if values is None else values.tolist()

    return {
        "method": found.method,
        "error": None,
        "invariant": found.invariant,
        "summary": found.summary(),
        "relabelled": list(found.coded),
        "factors": listed(found.factors),
        "original": None if found.of_pags else listed(found.original),
        "changed": None if found.of_pags else listed(found.changed),
        "original_pag": listed(found.original) if found.of_pags else None,
        "changed_pag": listed(found.changed) if found.of_pags else None,
    }
