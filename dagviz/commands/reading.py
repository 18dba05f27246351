"""The flags that say how to read a table, for every command that takes one."""

import argparse
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from dagviz.models.table import Table

_OPTIONS = (
    *("columns", "exclude", "categories", "log", "missing_codes"),
    *("sep", "decimal", "encoding", "sheet", "header", "n"),
)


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


def prepared_table(options: argparse.Namespace) -> "Table":
    """FILE as the reading and preparing flags ask."""
    from dagviz.io.tables.reader import read_table
    from dagviz.models.preparation import prepared
    from dagviz.models.table import as_table

    given = reading_options(options)
    if options.adjust_for and given.get("categories") is not True:
        given["categories"] = [*given.get("categories", ()), *options.adjust_for]
    table = read_table(options.file, **given, missing=options.missing or "drop")
    return as_table(prepared(table, adjust_for=options.adjust_for))
