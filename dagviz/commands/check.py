"""`dagviz check`: the user's own diagram, tested against a table."""

import argparse
from itertools import chain

from dagviz.commands.reading import add_preparing_flags, add_reading_flags, prepared_table

LAYOUT_VERSION = 1


def add_parser(subparsers: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    parser = subparsers.add_parser(
        "check",
        help="test your own diagram against a table",
        description="Tests whether the data in DATA could come from the graph in DIAGRAM. Nothing is "
        "learned. Notes and warnings go to standard error.",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add(
        "diagram",
        metavar="DIAGRAM",
        help="a DAG, which may have latent nodes and <-> edges, or a CPDAG, MAG or PAG, in any graph file",
    )
    add("file", metavar="DATA", help="a table with a column for each of the diagram's observed nodes")
    add("--effect", nargs=2, metavar=("CAUSE", "OUTCOME"), help="the total effect, if the diagram is right")
    add(
        "--model",
        metavar="NAME",
        help="linear, categorical, mixed or logistic (default: linear, unless the diagram has a category)",
    )
    add("--transpose", action="store_true", help="the diagram is a matrix with edges from column to row")
    add("--json", action="store_true", help="print JSON")
    add_preparing_flags(add_reading_flags(parser))
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> int:
    from dagviz.commands import questions
    from dagviz.errors import InputError, quoted
    from dagviz.graphs.hidden import unfolded
    from dagviz.graphs.names import node_named
    from dagviz.inference.matching import laid_on
    from dagviz.inference.model_check import checked
    from dagviz.inference.total_effects import effects_in
    from dagviz.io.graphs.files import read_graph
    from dagviz.models.column_checks import column_warnings
    from dagviz.models.table import as_table
    from dagviz.words import count

    try:
        graph = read_graph(options.diagram, transpose=options.transpose, dag=False)
        unfolded(graph)
    except InputError as error:
        raise InputError(f"The diagram {quoted([options.diagram])} cannot be tested. {error}") from None
    observed = [name for node, name in enumerate(graph.names) if node not in graph.hidden]
    found = laid_on(graph, prepared_table(options, observed), options.model)
    table, names = as_table(found.data), found.graph.names
    ends = [
        node_named(*each)
        for each in zip(options.effect or (), [names] * 2, ("The cause", "The outcome"), strict=False)
    ]
    check = checked(found)
    effect = effects_in(found, ends[0], ends[1], known=graph.kind in ("dag", "admg")) if ends else None
    n = table.sample_size or len(table.values)
    report = {
        "version": LAYOUT_VERSION,
        "names": list(names),
        "kind": graph.kind,
        "n": n,
        "check": questions.check_report(check),
        "effect": effect and questions.effect_report(effect),
        # A diagram needs no weights, so it is no news that it has none.
        "notes": [
            *(note for note in graph.notes if not note.startswith("No weight is given")),
            *check.notes,
            *(effect.notes if effect else ()),
        ],
        "warnings": column_warnings(table) if found.family.has_units else [],
    }
    opening = f"Testing {graph.title} on {count(n, 'row')} of {count(len(names), 'variable')}."
    questions.print_report(report, chain([opening], questions.answer_lines(report)), options.json)
    return 0
