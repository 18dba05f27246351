"""Experiment results as CSV, one line for each run, so that a file can grow and survive a kill."""

import csv
import os
from collections.abc import Container, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from dagviz.atomic import write_atomically
from dagviz.errors import MAX_VARIABLES, InputError, check_choice, check_integer, check_number, quoted
from dagviz.experiments.contenders import all_contenders
from dagviz.experiments.measures import edges_in
from dagviz.experiments.run import (
    ALL_SCALINGS,
    FAILED,
    INTERNAL,
    SHARES,
    STATUSES,
    TIMED_OUT,
    Record,
    Run,
    with_gaps,
)
from dagviz.graphs.random import GRAPH_KINDS
from dagviz.io.csv_export import unguard, write_csv
from dagviz.io.text import decode, read_bytes
from dagviz.models.families import NUMERIC_FAMILIES, family_names, simulated_families
from dagviz.models.noise import GAUSSIAN, NOISES
from dagviz.models.scenario import MAX_ROWS, MAX_SEED
from dagviz.models.variant import PAPER_VARIANT, WEIGHT_LIMITS, Variant
from dagviz.solvers.learner import is_learner_name

MAX_NAME = 200
_FIRST_COLUMNS = (
    *("format_version", "model", "graph", "k", "p", "n", "scaling", "method", "seed", "status"),
    *("shd", "edges", "true_edges", "seconds", "time_limit", "message", "versions"),
)
COLUMNS = (*_FIRST_COLUMNS, *Variant._fields, "noise", "fingerprint", *SHARES, "score", "gap", "learned")
# A line has the lowest version whose columns say which run it is, so earlier releases read all they can.
_COLUMNS_BY_VERSION = {"1": _FIRST_COLUMNS, "2": (*_FIRST_COLUMNS, *Variant._fields), "3": COLUMNS}
# These may get a decimal comma.
_FRACTIONS = ("k", "shd", "seconds", "time_limit", "weight_low", "weight_high", *SHARES, "score")
_HEADER = write_csv(COLUMNS, [])


def results_csv(records: Iterable[Record]) -> str:
    return write_csv(COLUMNS, rows_of(with_gaps(records)))


def rows_of(records: Iterable[Record], methods: Container[str] | None = None) -> Iterator[list[object]]:
    """In the order of `COLUMNS`. `methods` saves looking up the names that `all_contenders` has."""
    methods = all_contenders() if methods is None else methods
    for record in records:
        run = record.run
        values = run._asdict() | run.variant._asdict() | record._asdict()
        values |= {"format_version": _version_for(run, methods), "message": " ".join(record.message.split())}
        values["noise"] = run.setting.shown_noise
        yield [values[column] for column in COLUMNS]


def _version_for(run: Run, methods: Container[str]) -> int:
    usual_data = run.family in NUMERIC_FAMILIES and run.scaling != INTERNAL and run.noise == GAUSSIAN
    if run.fingerprint or not usual_data or not (run.method in methods or is_learner_name(run.method)):
        return 3
    return 1 if run.variant == PAPER_VARIANT else 2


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
    csv.field_size_limit(max(csv.field_size_limit(), len(line)))  # a dense graph is one long cell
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

    def name(column: str) -> str:
        if not 0 < len(row[column]) <= MAX_NAME:
            raise InputError(f"'{column}' in line {line} must be a name of 1 to {MAX_NAME} characters.")
        return unguard(row[column])

    def measure(column: str, low: float = 0, high: float = 1) -> float | None:
        return number(column, low, high) if finished and row.get(column) else None

    def variant() -> Variant:
        low = number("weight_low", *WEIGHT_LIMITS)
        switches = (
            check_choice(row[column].capitalize(), f"'{column}' in line {line}", ("True", "False")) == "True"
            for column in ("equal_noise", "internally_standardized")
        )
        return Variant(low, number("weight_high", low, WEIGHT_LIMITS[1]), *switches)

    latest = version == "3"
    fingerprint = row["fingerprint"] if latest else ""
    run = Run(
        model=choice("model", family_names(simulated_families())),
        graph=name("graph") if fingerprint else choice("graph", GRAPH_KINDS),
        k=number("k", 0, MAX_VARIABLES),
        p=whole("p", 1, MAX_VARIABLES),
        n=whole("n", 1, MAX_ROWS),
        scaling=choice("scaling", ALL_SCALINGS),
        method=name("method") if latest or is_learner_name(row["method"]) else choice("method", methods),
        seed=whole("seed", 0, MAX_SEED),
        variant=PAPER_VARIANT if version == "1" else variant(),
        noise=choice("noise", NOISES) if latest and row["noise"] else GAUSSIAN,
        fingerprint=fingerprint,
    )
    edges_in(learned := row.get("learned", ""), run.p, f"'learned' in line {line}")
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
        precision=measure("precision"),
        recall=measure("recall"),
        arrow_precision=measure("arrow_precision"),
        arrow_recall=measure("arrow_recall"),
        score=measure("score", -1e15, 1e15),
        learned=learned,
    )


def holds_results(path: Path) -> bool:
    return path.is_file() and _has_header(read_bytes(path))


def _has_header(content: bytes) -> bool:
    first = content.partition(b"\n")[0].removesuffix(b"\r")
    return any(first == ",".join(columns).encode() for columns in _COLUMNS_BY_VERSION.values())


class ResultsFile:
    """A file that runs are added to. Any other kind of file is refused, and left untouched."""

    def __init__(self, path: Path):
        content = read_bytes(path) if os.path.exists(path) else b""
        if not (_HEADER.encode().startswith(content) or _has_header(content)):
            raise InputError(
                f"'{path}' is not a results file that this dagviz can add to. Choose another file."
            )
        whole_lines = content[: content.rfind(b"\n") + 1]
        self.saved = parse_results(whole_lines) if whole_lines else []
        self._path, self._methods = path, all_contenders()
        self._records = {record.run: record for record in self.saved}
        self._is_current = not whole_lines or whole_lines.startswith(_HEADER.rstrip().encode())
        self._append("")
        os.truncate(path, len(whole_lines))
        self._append("" if whole_lines else _HEADER)

    def add(self, record: Record) -> None:
        """Its gap stays empty until `finish`. A file of an earlier release first gets the new columns."""
        if not self._is_current:
            self._rewrite()
            self._is_current = True
        self._append(write_csv(next(rows_of([record], self._methods)), []))
        self._records[record.run] = record

    def finish(self) -> None:
        """Fills in the gaps, which depend on the other runs."""
        if self._is_current:
            self._rewrite()

    def _append(self, text: str) -> None:
        """All of the text or none of it."""
        with _writing(self._path), self._path.open("ab", buffering=0) as file:
            end, rest = file.tell(), text.encode()
            try:
                while rest:
                    rest = rest[file.write(rest) :]
            except OSError:
                file.truncate(end)
                raise

    def _rewrite(self) -> None:
        with _writing(self._path):
            write_atomically(self._path, results_csv(self._records.values()).encode())


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"Cannot write '{path}': {error.strerror}.") from None
