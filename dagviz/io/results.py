"""Experiment results as CSV, one line for each run, so that a file can grow and survive a kill."""

import csv
import os
from collections.abc import Callable, Iterable
from pathlib import Path

from dagviz.atomic import write_atomically
from dagviz.errors import MAX_VARIABLES, InputError, check_choice, check_integer, check_number, quoted
from dagviz.experiments.contenders import all_contenders
from dagviz.experiments.grid import FAILED, STATUSES, TIMED_OUT, Record, Run
from dagviz.graphs.random import GRAPH_KINDS
from dagviz.io.csv_export import unguard, write_csv
from dagviz.io.text import decode, read_bytes
from dagviz.models.covariance import SCALINGS
from dagviz.models.families import NUMERIC_FAMILIES, family_names
from dagviz.models.scenario import MAX_ROWS, MAX_SEED
from dagviz.models.variant import PAPER_VARIANT, WEIGHT_LIMITS, Variant
from dagviz.solvers.learner import is_learner_name

COLUMNS = (
    *("format_version", "model", "graph", "k", "p", "n", "scaling", "method", "seed", "status"),
    *("shd", "edges", "true_edges", "seconds", "time_limit", "message", "versions"),
)
# Version 2 is written only where a run needs it, so that earlier releases can read all other files.
_COLUMNS_BY_VERSION = {"1": COLUMNS, "2": (*COLUMNS, *Variant._fields)}
_FRACTIONS = (
    "k",
    "shd",
    "seconds",
    "time_limit",
    "weight_low",
    "weight_high",
)  # These may get a decimal comma.
_HEADERS = {version: write_csv(columns, []) for version, columns in _COLUMNS_BY_VERSION.items()}


def results_csv(records: Iterable[Record]) -> str:
    records = list(records)
    return _csv(records, max(map(_version_for, records), default="1"))


def _version_for(record: Record) -> str:
    return "1" if record.run.variant == PAPER_VARIANT else "2"


def _csv(records: Iterable[Record], version: str) -> str:
    return write_csv(_COLUMNS_BY_VERSION[version], (_cells(record, version) for record in records))


def _cells(record: Record, version: str) -> list[object]:
    values = record.run._asdict() | record.run.variant._asdict() | record._asdict()
    values |= {"format_version": version, "message": " ".join(record.message.split())}
    return [values[column] for column in _COLUMNS_BY_VERSION[version]]


def parse_results(content: bytes) -> list[Record]:
    """The last record of each run. A last line that was cut short is left out."""
    lines = decode(content)[0].split("\n")
    top = next((i for i, line in enumerate(lines) if "format_version" in line), 0)
    # A spreadsheet may have saved the file again, with its own separator.
    separator = max(",;\t", key=lines[top].count)
    columns = _split(lines[top], top + 1, separator)
    if "format_version" not in columns:
        raise InputError(
            "This is not a file of dagviz results: it has no column 'format_version'. Choose a file that "
            "an experiment saved."
        )
    records, methods = {}, all_contenders()
    for number, line in enumerate(lines[top + 1 :], top + 2):
        if not line.replace(separator, "").strip(' \t"'):
            continue
        try:
            record = _record(columns, _split(line, number, separator), number, methods)
        except InputError:
            if number < len(lines):
                raise
        else:
            records[record.run] = record
    return list(records.values())


def _split(line: str, number: int, separator: str) -> list[str]:
    try:
        return [cell.strip() for cell in next(csv.reader([line], delimiter=separator, strict=True), [])]
    except csv.Error as error:
        raise InputError(f"Line {number} is not valid CSV: {error}.") from None


def _record(columns: list[str], cells: list[str], line: int, methods: Iterable[str]) -> Record:
    if len(cells) < len(columns) or any(cells[len(columns) :]):
        raise InputError(f"Line {line} has {len(cells)} cells, and the header has {len(columns)}.")
    row = dict(zip(columns, cells, strict=False))
    if (version := row["format_version"].removesuffix(".0")) not in _COLUMNS_BY_VERSION:
        raise InputError(
            f"Line {line} has the format version {quoted([row['format_version']])}, and this dagviz "
            f"reads up to version {max(_COLUMNS_BY_VERSION)}. A later version needs a later dagviz."
        )
    if missing := [column for column in _COLUMNS_BY_VERSION[version] if column not in row]:
        raise InputError(f"The results have no column {quoted(missing)}.")

    def number(column: str, low: float = 0, high: float = 1e15) -> float:
        try:
            value: object = float(row[column].replace(",", ".") if column in _FRACTIONS else row[column])
        except ValueError:
            value = row[column]
        return check_number(value, f"'{column}' in line {line}", low, high)

    def whole(column: str, low: float = 0, high: float = 1e15) -> int:
        return check_integer(number(column, low, high), f"'{column}' in line {line}")

    def choice(column: str, choices: Iterable[str]) -> str:
        return check_choice(row[column], f"'{column}' in line {line}", choices)

    def variant() -> Variant:
        low = number("weight_low", *WEIGHT_LIMITS)
        switches = (
            check_choice(row[column].capitalize(), f"'{column}' in line {line}", ("True", "False")) == "True"
            for column in ("equal_noise", "internally_standardized")
        )
        return Variant(low, number("weight_high", low, WEIGHT_LIMITS[1]), *switches)

    run = Run(
        model=choice("model", family_names(NUMERIC_FAMILIES)),
        graph=choice("graph", GRAPH_KINDS),
        k=number("k", 0, MAX_VARIABLES),
        p=whole("p", 1, MAX_VARIABLES),
        n=whole("n", 1, MAX_ROWS),
        scaling=choice("scaling", SCALINGS),
        method=row["method"] if is_learner_name(row["method"]) else choice("method", methods),
        seed=whole("seed", 0, MAX_SEED),
        variant=PAPER_VARIANT if version == "1" else variant(),
    )
    status = choice("status", STATUSES)
    finished = status not in (TIMED_OUT, FAILED)
    return Record(
        run=run,
        status=status,
        shd=number("shd") if finished else None,
        edges=whole("edges") if finished else None,
        true_edges=whole("true_edges"),
        seconds=number("seconds"),
        time_limit=number("time_limit", 0, float("inf")),
        message=unguard(row["message"]),
        versions=unguard(row["versions"]),
    )


def resume(path: Path) -> tuple[list[Record], Callable[[Record], None]]:
    """The records already in a file, and a function that adds one. Any other file is left untouched."""
    content = read_bytes(path) if os.path.exists(path) else b""
    version = "2" if content.startswith(_HEADERS["2"].rstrip().encode()) else "1"
    header = _HEADERS[version].encode()
    if not (header.startswith(content) or content.startswith((header, header[:-1] + b"\r\n"))):
        raise InputError(f"'{path}' is not a results file that this dagviz can add to. Choose another file.")
    whole_lines = content[: content.rfind(b"\n") + 1]
    saved = parse_results(whole_lines) if whole_lines else []

    def append(text: str) -> None:
        """All of the text or none of it."""
        try:
            with path.open("ab", buffering=0) as file:
                end, rest = file.tell(), text.encode()
                try:
                    while rest:
                        rest = rest[file.write(rest) :]
                except OSError:
                    file.truncate(end)
                    raise
        except OSError as error:
            raise InputError(f"Cannot write '{path}': {error.strerror}.") from None

    append("")
    os.truncate(path, len(whole_lines))
    append("" if whole_lines else _HEADERS[version])

    def add(record: Record) -> None:
        nonlocal version
        if (needed := _version_for(record)) > version:
            _rewrite(path, needed)
            version = needed
        append(_csv([record], version).removeprefix(_HEADERS[version]))

    return saved, add


def _rewrite(path: Path, version: str) -> None:
    try:
        write_atomically(path, _csv(parse_results(read_bytes(path)), version).encode())
    except OSError as error:
        raise InputError(f"Cannot write '{path}': {error.strerror}.") from None
