"""The flags that say how to read a table, for every command that takes one."""

import argparse
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from dagviz.errors import InputError, quoted

if TYPE_CHECKING:
    from dagviz.models.families import Family
    from dagviz.models.table import Table

_OPTIONS = (
    *("columns", "exclude", "categories", "ordinal", "log", "missing_codes"),
    *("sep", "decimal", "encoding", "sheet", "header", "n"),
)
_CHOOSING = ("columns", "exclude", "categories", "ordinal", "log")


def add_reading_flags(parser: argparse.ArgumentParser) -> "argparse._ArgumentGroup":
    group = parser.add_argument_group("reading the table")
    add = group.add_argument
    add("--columns", nargs="+", metavar="NAME", help="the columns to use (default: all numeric ones but IDs)")
    add("--exclude", nargs="+", metavar="NAME", help="columns to leave out")
    add(
        "--categories",
        nargs="*",
        metavar="NAME",
        help="columns of labels; two levels become 0 and 1 (with no NAME: all text columns of two levels)",
    )
    add(
        "--ordinal",
        nargs="+",
        metavar="NAME[=LOW,...,HIGH]",
        help="columns of ranks, each perhaps with its levels in order, as in pain=none,mild,severe",
    )
    add("--log", nargs="+", metavar="NAME", help="columns to replace by their logarithm")
    add(
        "--missing-codes",
        nargs="+",
        metavar="CODE",
        help="numbers that stand for a missing value, such as -999, or age=99 for one column",
    )
    add("--sep", metavar="MARK", help="what parts the cells, such as ';', tab or space (default: detected)")
    add("--decimal", metavar="MARK", help=". or , (default: what the cells show)")
    add("--encoding", metavar="NAME", help="such as cp1250 or shift_jis (default: detected)")
    add("--sheet", metavar="NAME", help="a workbook's sheet (default: the first with a table)")
    add("--header", action=argparse.BooleanOptionalAction, help="whether the first row holds names")
    add("--n", type=int, help="the sample size of a covariance or correlation matrix")
    return group


def reading_options(options: argparse.Namespace) -> dict[str, Any]:
    """The arguments of `read_table` that were given."""
    given = {name: value for name in _OPTIONS if (value := getattr(options, name)) is not None}
    if "ordinal" in given:
        ranks = (each.partition("=") for each in given["ordinal"])
        given["ordinal"] = {
            name: [level.strip() for level in order.split(",")] if order else None for name, _, order in ranks
        }
    return given | ({"categories": True} if options.categories == [] else {})


def add_preparing_flags(group: "argparse._ArgumentGroup") -> None:
    group.add_argument(
        "--missing",
        choices=("drop", "em"),
        help="drop rows with blanks (the default), or keep them by EM, which assumes missing at random",
    )
    group.add_argument(
        "--adjust-for",
        nargs="+",
        metavar="NAME",
        help="categories to regress out: right for a background cause, wrong for a common effect",
    )
    group.add_argument(
        "--conditions", metavar="COLUMN", help="the column that says which experiment each row is from"
    )
    group.add_argument(
        "--target",
        nargs="+",
        action="append",
        metavar=("LABEL", "NAME"),
        help="a condition, and the variables that it sets; repeat it for each (the others are observation)",
    )


def prepared_table(options: argparse.Namespace, wanted: Sequence[str] = ()) -> "Table":
    """FILE as the flags ask. If only some columns are `wanted`, blanks in the others cost no rows."""
    from dagviz.io.tables.reader import parse_sheet
    from dagviz.io.text import read_bytes
    from dagviz.models.preparation import arranged, with_cut_noted
    from dagviz.models.table import as_table

    parsing, targets = reading_options(options), _targets(options)
    choosing = {name: parsing.pop(name) for name in _CHOOSING if name in parsing}
    file = parse_sheet(read_bytes(options.file), options.file, **parsing)
    labels = [*(options.adjust_for or ()), *([options.conditions] if targets else ())]
    if wanted and "columns" not in choosing:
        set_apart = (name for names in (targets or {}).values() for name in names)
        choosing["columns"] = list(dict.fromkeys([*wanted, *set_apart]))
    table = file.table(**choosing, missing=options.missing or "drop", labels=labels)
    if wanted:
        table = with_cut_noted(table, [name for name in file.default_columns if name not in labels])
    return as_table(
        arranged(table, adjust_for=options.adjust_for, conditions=options.conditions, targets=targets)
    )


def table_and_family(options: argparse.Namespace) -> tuple["Table", "Family"]:
    """FILE as the model takes it. With no --model, the kinds of the columns that were asked for choose it."""
    from dagviz.models.families import LINEAR, families_for, family_named
    from dagviz.models.preparation import arranged
    from dagviz.models.table import as_table

    family = None if options.model is None else family_named(options.model)
    table = prepared_table(options)
    if family is None:
        busy = {*table.adjust_for, options.conditions}
        asked = table.spare.keys() & set(options.categories or ()) - busy
        table = _with_categories(table, asked) if asked else table
        family = families_for(table)[0] if table.unordered else LINEAR
        table = table.with_notes((*table.notes, *_model_notes(table, family, table.spare.keys() - busy)))
        table = table if family is LINEAR else replace(table, spare={})
    return as_table(arranged(table, variables=family.variables)), family


def _model_notes(table: "Table", family: "Family", aside: Collection[str]) -> list[str]:
    if not family.gaussian:
        return [f"The model is '{family.name}', because of the categories in {quoted(table.unordered, 20)}."]
    better = "categorical" if len(table.levels) == len(table.names) else "mixed"
    if labels := [name for name in table.spare if name in aside]:
        return [f"To take the labels in {quoted(labels, 20)} as variables too, add --model {better}."]
    if better == "categorical" and not table.ordinal:
        return ["Every variable has two labels. --model categorical suits them better than a linear model."]
    return []


def _with_categories(table: "Table", names: Collection[str]) -> "Table":
    from dagviz.models.kinds import with_spare
    from dagviz.models.preparation import arranged
    from dagviz.models.table import as_table

    return as_table(arranged(with_spare(table, names), missing=table.missing))


def _targets(options: argparse.Namespace) -> dict[str, list[str]] | None:
    if options.conditions is None and options.target is None:
        return None
    if options.conditions is None or options.target is None or min(map(len, options.target)) < 2:
        raise InputError(
            "--conditions COLUMN goes with --target LABEL NAME, for each experiment. For example: "
            "--conditions arm --target drug X1"
        )
    targets: dict[str, list[str]] = {}
    for label, *names in options.target:
        targets.setdefault(label, []).extend(names)
    return targets
