"""Seeded round trips through other people's writers, and mangled files."""

import csv
import io
import random

import numpy as np
import pandas as pd
import pytest

from dagviz import InputError
from dagviz.io.csv_export import guard, unguard, write_csv
from dagviz.io.tables.reader import parse_sheet
from dagviz.models.column_checks import column_warnings
from tests.test_tables import workbook

pytestmark = pytest.mark.slow

NAMES = [
    "R&D spend",
    "a-b",
    "größe",
    "=1+1",
    "<b>x</b>",
    "![x](y)",
    'say "hi"',
    "a,b;c",
    "@x",
    "-y",
    "# kids",
]


def random_frame(rng):
    p = rng.integers(2, 7)
    values = rng.normal(size=(rng.integers(p + 2, 30), p)) * 10.0 ** rng.integers(-6, 7, p)
    return pd.DataFrame(values, columns=rng.choice(NAMES, p, replace=False))


def saved(frame, rng):
    separator, decimal = rng.choice([",.", ";.", ";,", "\t.", "\t,", " .", " ,", "|.", ",,"])
    labels = separator != " " and rng.random() < 0.4
    text = frame.to_csv(sep=separator, decimal=decimal, index=labels, lineterminator="\n")
    if rng.random() < 0.3:
        text = text.replace("\n", "\n\n", 3)
    if rng.random() < 0.3:
        text = "Results\n\n" + text
    text = text.replace("\n", rng.choice(["\n", "\r\n", "\r"]))
    return text.encode(rng.choice(["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252"]))


def saved_matrix(matrix, names, rng):
    """The text, and the n that must be given beside it."""
    separator, shape = rng.choice(list(",;\t ")), rng.choice(["full", "lower", "upper"])
    labelled, padded, tetrad = rng.random(3) < 0.5
    out = io.StringIO("")
    writer = csv.writer(out, delimiter=separator)
    writer.writerows([[200]] * int(tetrad) + [[""] * int(labelled and separator != " ") + names])
    for i, row in enumerate(matrix.tolist()):
        gap = [""] * int(padded and separator != " ")
        cells = {"full": row, "lower": row[: i + 1] + gap * (len(row) - i - 1), "upper": gap * i + row[i:]}
        writer.writerow([names[i]] * int(labelled) + cells[shape])
    return out.getvalue().encode(), None if tetrad else 200


def assert_reads_back(content, frame, **options):
    table = parse_sheet(content, "file", **options).table()
    assert table.names == tuple(frame.columns), content
    np.testing.assert_array_equal(table.values, frame.to_numpy(), err_msg=repr(content))
    return table


def test_text_round_trips():
    for seed in range(200):
        rng = np.random.default_rng(seed)
        frame = random_frame(rng)
        assert_reads_back(saved(frame, rng), frame)


def test_xlsx_round_trips():
    for seed in range(10):
        frame = random_frame(np.random.default_rng(seed)).map(lambda value: float(f"{value:.12g}"))
        frame = frame.rename(columns={"=1+1": "sum of squares"})  # openpyxl would write a formula.
        assert_reads_back(workbook(Data=[list(frame.columns), *frame.to_numpy().tolist()]), frame)


def test_matrices_round_trip():
    for seed in range(150):
        rng = np.random.default_rng(seed)
        covariance = random_frame(rng).cov()
        content, n = saved_matrix(covariance.to_numpy(), list(covariance.columns), rng)
        assert assert_reads_back(content, covariance, n=n).sample_size == 200


def test_our_own_csv_round_trips_and_holds_no_formula():
    for seed in range(40):
        frame = random_frame(np.random.default_rng(seed))
        frame = frame.rename(columns={"a-b": "'=already", "größe": "two\nlines"})
        text = write_csv(frame.columns, frame.to_numpy())
        assert_reads_back(text.encode(), frame)
        header, *rows = csv.reader(io.StringIO(text))
        assert not any(name.startswith(tuple("=+-@")) for name in header)
        assert np.array(rows, dtype=float).tolist() == frame.to_numpy().tolist()


def test_cells_as_written():
    row = [-1, np.float32(-0.5), "-2.5", "-2+3", " =A1", "x;=A1", None, np.nan]
    assert write_csv(["+a"], [row]) == "'+a\n-1,-0.5,-2.5,'-2+3,' =A1,\"x;=A1\",,\n"


def test_the_guard_can_always_be_undone():
    rng = random.Random(0)
    for _ in range(3000):
        text = "".join(rng.choices("''=+-@ \t1a.", k=rng.randrange(5)))
        assert unguard(guard(text)) == text


def mangled(content, rng):
    pieces = [
        *(bytes([c]) for c in b'\n\n,;\t ".#-e0\xff\0'),
        b"NA",
        b"1e99999999999",
        b"9" * 400,
        b"True",
        b"Total",
    ]
    for _ in range(rng.integers(1, 6)):
        at = rng.integers(len(content) + 1)
        cut = rng.choice([0, 1, 10, 100, 10_000], p=[0.4, 0.3, 0.1, 0.1, 0.1])
        content = content[:at] + pieces[rng.integers(len(pieces))] * rng.integers(3) + content[at + cut :]
    return content


@pytest.mark.filterwarnings("error")
def test_mangled_files_raise_only_input_errors(seeds=range(900)):
    book = workbook(Data=[["a", "b"], [1, 2.5], [3, 4], [5, 7]])
    read = 0
    for seed in seeds:
        rng = np.random.default_rng(seed)
        frame = random_frame(rng).round(rng.integers(4)).head(rng.integers(1, 12))
        matrix, _ = saved_matrix(np.eye(3) + 0.5, ["a", "b", "c"], rng)
        content = [saved(frame, rng), frame.to_csv().encode(), matrix, matrix, book, b"1"][seed % 6]
        options = [{}, {}, {}, {"header": True}, {"header": False}, {"decimal": ","}, {"n": 50}][seed % 7]
        try:
            table = parse_sheet(mangled(content, rng), "file", **options).table()
        except InputError:
            continue
        read += 1
        assert np.isfinite(table.values).all()
        assert table.values.shape[1] == len(set(table.names))
        assert all(column_warnings(table))
    assert 0 < read < len(seeds)
