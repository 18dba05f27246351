"""`dagviz fit`: a table in, a graph out."""

import argparse
import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

from dagviz.commands.learners import add_learner_flag
from dagviz.commands.terminal import print_line
from dagviz.models.families import LINEAR, family_named, family_names
from dagviz.solvers.methods import METHODS

if TYPE_CHECKING:
    from dagviz.models.table import Table
    from dagviz.solvers.bootstrap import EdgeFrequencies

_READ_FLAGS = ("columns", "log", "decimal", "header", "n")
_METHOD_FLAGS = ("lam", "delta", "price", "threshold", "intercepts")


def add_parser(subparsers: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    parser = subparsers.add_parser(
        "fit",
        help="learn a graph from a table",
        description="Learns a DAG from FILE and prints it. Notes and warnings go to standard error.",
        allow_abbrev=False,
    )
    parser.add_argument("file", metavar="FILE", help="CSV, TSV, spaced text, xlsx or a covariance matrix")

    add = parser.add_argument_group("reading the table").add_argument
    add("--columns", nargs="+", metavar="NAME", help="the columns to use (default: all numeric ones but IDs)")
    add("--log", nargs="+", default=(), metavar="NAME", help="columns to replace by their logarithm")
    add("--decimal", metavar="MARK", help=". or , (default: what the cells show)")
    add("--header", action=argparse.BooleanOptionalAction, help="whether the first row holds names")
    add("--n", type=int, help="the sample size of a covariance or correlation matrix")
    add("--standardize", action="store_true", help="give every column variance 1 first")

    add_learner_flag(parser, "a function of yours to use as the method")
    add = parser.add_argument_group("fitting").add_argument
    add(
        "--method",
        help=f"auto (the default), {', '.join(dict.fromkeys(m.name for m in METHODS))}",
    )
    add("--model", default=LINEAR.name, help=f"{', '.join(family_names())} (default: %(default)s)")
    add("--lam", type=float, help="quasi-MCP's lambda")
    add("--delta", type=float, help="quasi-MCP's delta")
    add("--price", type=float, help="the price of an edge in exact and order-search (default: log(n)/n)")
    add("--threshold", type=float, help="gradient methods drop smaller weights (default: 0.3)")
    add("--intercepts", action="store_true", default=None, help="give the logistic model intercepts")
    add("--seed", type=int, default=0, help="for the method and the bootstrap (default: 0)")
    add("--knowledge", metavar="FILE", help="tiers, required and forbidden edges, in Tetrad's format")
    add("--bootstrap", type=int, metavar="N", help="count the edges found in N resamples")

    add = parser.add_argument_group("output").add_argument
    add("--reference", metavar="GRAPH", help="a graph file to compare with, by the variables' names")
    add("--transpose", action="store_true", help="the reference is a matrix with edges from column to row")
    add("--json", action="store_true", help="print JSON")
    add("--out", type=Path, metavar="FILE", help="save the graph or its picture, by the file's extension")
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> int:
    from dagviz.commands import fit_output
    from dagviz.errors import InputError, check_integer
    from dagviz.io.graphs.files import read_graph
    from dagviz.io.knowledge import read_knowledge
    from dagviz.io.tables.reader import read_table
    from dagviz.models.column_checks import column_warnings
    from dagviz.solvers.bootstrap import MAX_RESAMPLES
    from dagviz.solvers.fit import fit

    # Whatever can be refused is, before the fit takes its time.
    if options.method is None:
        if len(options.learners) > 1:
            raise InputError("A fit has one method. Choose among the learners with --method.")
        options.method = options.learners[0] if options.learners else "auto"
    elif options.learners and options.method not in options.learners:
        raise InputError("A fit has one method, and --method and --learner name different ones.")
    if options.transpose and options.reference is None:
        raise InputError("--transpose needs --reference.")
    if options.bootstrap is not None:
        check_integer(options.bootstrap, "--bootstrap", 1, MAX_RESAMPLES)
    if options.out is not None:
        fit_output.check_target(options.out, [options.file, options.knowledge, options.reference])
    table = read_table(options.file, **{name: getattr(options, name) for name in _READ_FLAGS})
    notes = list(table.notes)
    settings = {name: value for name in _METHOD_FLAGS if (value := getattr(options, name)) is not None}
    arguments = {"method": options.method, "model": options.model, "seed": options.seed, **settings}
    if options.knowledge is not None:
        arguments["knowledge"] = read_knowledge(options.knowledge)
    reference = None
    if options.reference is not None:
        graph = read_graph(options.reference, transpose=options.transpose)
        notes += graph.notes + graph.alignment_notes(table.names)
        reference = graph.aligned(table.names)

    data = table.standardized() if options.standardize else table
    result = fit(data, **arguments)
    # Before anything is printed, so that a closed pipe or an interrupted bootstrap cannot cost the file.
    if options.out is not None:
        fit_output.save(result, options.out)
    # These speak of the Gaussian model. Those that stop a fit have been raised by now.
    warnings = column_warnings(table) if family_named(options.model).has_units else []
    if result.status != "converged":
        warnings.append(f"The method did not converge. {result.message}")
    shares = None
    if options.bootstrap is not None:
        shares = _bootstrap(data, options.bootstrap, arguments)
        notes += shares.notes

    report = fit_output.report(result, reference, shares) | {
        "model": options.model,
        "n": table.sample_size or len(table.values),
        "standardized": options.standardize,
        "seed": options.seed,
        "options": settings,
        "notes": notes,
        "warnings": warnings,
    }
    for line in [*(f"Note: {note}" for note in notes), *(f"Warning: {warning}" for warning in warnings)]:
        print_line(line, sys.stderr)
    if options.json:
        print(json.dumps(report, indent=2))
    else:
        for line in fit_output.lines(report):
            print_line(line, sys.stdout)
    return 0


def _bootstrap(data: "Table", resamples: int, arguments: dict[str, Any]) -> "EdgeFrequencies":
    from tqdm import tqdm

    from dagviz.solvers.bootstrap import bootstrap

    with tqdm(total=resamples, unit="resample", leave=False, disable=None) as bar:
        return bootstrap(data, resamples, progress=lambda _: bar.update(), **arguments)
