"""`dagviz fit`: a table in, a graph out."""

import argparse
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from dagviz.commands.learners import add_learner_flag
from dagviz.commands.reading import add_preparing_flags, add_reading_flags, table_and_family
from dagviz.models.families import LOGISTIC, NEURAL, family_names
from dagviz.solvers.methods import METHODS, returns_pag

if TYPE_CHECKING:
    from dagviz.models.table import Table
    from dagviz.solvers.frequencies import EdgeFrequencies

_METHOD_FLAGS = ("lam", "delta", "price", "threshold", "intercepts")


def add_parser(subparsers: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    parser = subparsers.add_parser(
        "fit",
        help="learn a graph from a table",
        description="Learns a DAG from FILE and prints it. The methods ancestral and fci allow for hidden "
        "causes, and learn a PAG. Notes and warnings go to standard error.",
        allow_abbrev=False,
    )
    parser.add_argument(
        "file", metavar="FILE", help="CSV, TSV, spaced text, xlsx, Stata or a covariance matrix"
    )

    add_preparing_flags(reading := add_reading_flags(parser))
    add = reading.add_argument
    add("--standardize", action="store_true", help="give every column variance 1 first")

    add_learner_flag(parser, "a function of yours to use as the method")
    add = parser.add_argument_group("fitting").add_argument
    add(
        "--method",
        help=f"auto (the default), {', '.join(dict.fromkeys(m.name for m in METHODS))}",
    )
    add(
        "--model",
        help=f"{', '.join(family_names())} (default: linear, unless a variable has 3 or more labels)",
    )
    add("--lam", type=float, help="quasi-MCP's lambda")
    add("--delta", type=float, help="quasi-MCP's delta")
    add(
        "--price",
        type=float,
        help="the price of an edge in exact, order-search, rotation and ancestral (default: log(n)/n); in "
        "the categorical and mixed models, of a parameter",
    )
    add("--threshold", type=float, help="gradient methods drop smaller weights (default: 0.3)")
    add("--intercepts", action="store_true", default=None, help="give the logistic model intercepts")
    add("--seed", type=int, default=0, help="for all that is random (default: 0)")
    add("--knowledge", metavar="FILE", help="tiers, required and forbidden edges, in Tetrad's format")
    add("--forbid", metavar="FILE", help="a from,to list of edges that the graph must not have")
    add("--require", metavar="FILE", help="a from,to list of edges that it must have")
    add("--bootstrap", type=int, metavar="N", help="count the edges found in N resamples")
    add("--posterior", action="store_true", help="give probabilities for classes of graphs, and for edges")
    add("--draws", type=int, metavar="N", help="graphs to draw for --posterior and --effect (default: 10000)")

    add = parser.add_argument_group("output").add_argument
    add("--reference", metavar="GRAPH", help="a graph file to compare with, by the variables' names")
    add("--transpose", action="store_true", help="the reference is a matrix with edges from column to row")
    add("--check", action="store_true", help="test the learned graph; 'dagviz check' tests your own")
    add("--effect", nargs=2, metavar=("CAUSE", "OUTCOME"), help="the total effect, and how sure it is")
    add("--json", action="store_true", help="print JSON")
    add("--out", type=Path, metavar="FILE", help="save the graph or its picture, by the file's extension")
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> int:
    from dagviz.commands import fit_background, fit_output, fit_posterior, questions
    from dagviz.errors import InputError, check_integer
    from dagviz.graphs.names import node_named
    from dagviz.models.missing_codes import missing_code_warnings
    from dagviz.solvers.bootstrap import MAX_RESAMPLES
    from dagviz.solvers.fit import fit

    # Whatever can be refused is, before the fit takes its time.
    if options.method is None:
        if len(options.learners) > 1:
            raise InputError("A fit has one method. Choose among the learners with --method.")
        options.method = options.learners[0] if options.learners else "auto"
    elif options.learners and options.method not in options.learners:
        raise InputError(
            "A fit has one method, and --method and --learner name different ones. Give only one of the "
            "two flags."
        )
    if options.check and options.model == NEURAL.name:
        raise InputError("--check cannot test the neural model. Leave out --check or --model.")
    if options.effect and options.model in (NEURAL.name, LOGISTIC.name):
        raise InputError(f"--effect is not for the {options.model} model. Leave out --effect or --model.")
    if (finds_pag := returns_pag(options.method)) and (options.posterior or options.draws is not None):
        raise InputError(
            f"--posterior and --draws weigh DAGs with no hidden cause, and the method '{options.method}' "
            "allows for such causes. Leave them out. --bootstrap shows how stable each edge is."
        )
    if options.transpose and options.reference is None:
        raise InputError("--transpose needs --reference. It flips the edges of a reference that is a matrix.")
    if options.bootstrap is not None:
        check_integer(options.bootstrap, "--bootstrap", 1, MAX_RESAMPLES)
    if options.out is not None:
        inputs = [options.file, options.knowledge, options.forbid, options.require, options.reference]
        fit_output.check_target(options.out, inputs)
    table, family = table_and_family(options)
    options.model = family.name
    for name, what in zip(options.effect or (), ("The cause", "The outcome"), strict=False):
        node_named(name, table.names, what)
    fit_posterior.check_flags(options, len(table.names))
    notes = list(table.notes)
    settings = {name: value for name in _METHOD_FLAGS if (value := getattr(options, name)) is not None}
    arguments = {"method": options.method, "model": options.model, "seed": options.seed, **settings}
    if knowledge := fit_background.knowledge_for(table, options, notes):
        arguments["knowledge"] = knowledge
    reference = fit_background.reference_for(table, options, notes)

    # Strengths have no units, and standardizing would hide that two levels are labels.
    data = table.standardized() if options.standardize and family.variables == "numbers" else table
    result = fit(data, **arguments)
    assert result.provenance is not None
    fitted = result.provenance.data
    notes += result.provenance.notes
    # Before anything is printed, so that a closed pipe or an interrupted bootstrap cannot cost the file.
    if options.out is not None:
        fit_output.save(result, options.out)
    # Standardizing hides a code such as −999 from the fit.
    warnings = list(dict.fromkeys([*missing_code_warnings(table), *result.warnings]))
    shares = None
    if options.bootstrap is not None:
        shares = _bootstrap(data, options.bootstrap, arguments)
        notes += [note for note in shares.notes if note not in notes]
    wants_posterior = (options.posterior or options.effect) and not finds_pag
    weighed = fit_posterior.weighed(data, options, knowledge) if wants_posterior else ""
    posterior = None
    if not isinstance(weighed, str):
        notes += weighed.notes
        posterior = weighed if options.posterior else None
    if options.out is not None and fit_output.is_picture(options.out):
        fit_output.save(result, options.out, drawn := posterior or shares)
        notes += [f"In the picture: {caption}"] if (caption := result.figure(drawn).caption) else []
        if posterior and shares:
            notes.append(
                "The picture has the probabilities. For the bootstrap's shares, leave out --posterior."
            )
    check = effect = None
    if options.check:
        from dagviz.inference.model_check import check_fit

        check = questions.check_report(check_fit(result, fitted))
        notes += check["notes"]
        if reference:
            notes.append(
                "--check tests the learned graph. To test the reference, run 'dagviz check GRAPH FILE'."
            )
    if options.effect:
        from dagviz.inference.total_effects import effects

        # The advice is for Python. Here it is followed.
        found = replace(effects(result, fitted, *options.effect), advice="")
        effect = questions.effect_report(found)
        effect |= (
            fit_posterior.PAG_EFFECT if finds_pag else fit_posterior.effect_keys(weighed, *options.effect)
        )
        notes += found.notes

    how_sure = None if posterior is None else fit_posterior.report(posterior, result)
    report = fit_output.report(result, reference, shares, posterior)
    notes += (report["reference"] or {}).get("notes", ())
    report |= {
        "model": options.model,
        "n": table.sample_size or len(table.values),
        "standardized": options.standardize,
        "seed": options.seed,
        "options": settings,
        "check": check,
        "effect": effect,
        "posterior": how_sure,
        "notes": notes,
        "warnings": warnings,
    }
    lines = [*fit_output.lines(report), *fit_posterior.lines(how_sure, family.name)]
    questions.print_report(report, lines, options.json)
    return 0


def _bootstrap(data: "Table", resamples: int, arguments: dict[str, Any]) -> "EdgeFrequencies":
    from tqdm import tqdm

    from dagviz.solvers.bootstrap import bootstrap

    with tqdm(total=resamples, unit="resample", leave=False, disable=None) as bar:
        return bootstrap(data, resamples, progress=lambda _: bar.update(), **arguments)
