"""Codes such as −999: the warning, how rarely it is false, and the option that makes blanks of them."""

import json

import numpy as np
import pandas as pd
import pytest
from sklearn import datasets

import dagviz
from dagviz.cli import main
from dagviz.models.column_checks import column_warnings
from dagviz.models.missing_codes import codes_to_offer, suspect_in, suspects
from dagviz.models.noise import NOISES
from tests.shared import ROOT, shared_file
from tests.test_tables import noted, sheet, workbook

PATH = ROOT / "tests/samples/questions/missing-code.csv"
RNG = np.random.default_rng(0)
COLUMNS = {
    "bmi": RNG.normal(25, 4, 200).round(1),
    "change": RNG.normal(0, 3, 200),
    "age": RNG.integers(18, 80, 200),
    "income": RNG.lognormal(10, 1, 200).round(),
    "rating": RNG.integers(1, 6, 200),
    "smoker": RNG.integers(0, 2, 200),
}


def skeleton(result):
    return {
        (result.names[i], result.names[j]) for i, j in np.argwhere(np.triu(result.cpdag | result.cpdag.T))
    }


def test_files_frames_and_arrays_get_the_warning():
    frame = pd.read_csv(PATH)
    for data, name in [(dagviz.read_table(PATH), "bmi"), (frame, "bmi"), (frame.to_numpy(), "X2")]:
        (warning,) = dagviz.fit(data).warnings
        assert f"'{name}' has −999 in 10 rows" in warning
        assert "name -999 in the option missing_codes" in warning


@pytest.mark.parametrize("missing", ["drop", "em"])
def test_with_the_code_named_the_chain_is_found(missing):
    table = dagviz.read_table(PATH, missing_codes=[-999], missing=missing)
    expected = pd.read_csv(PATH, na_values=[-999])
    np.testing.assert_allclose(table.values, expected.dropna() if missing == "drop" else expected)
    assert "−999 were read as missing: 10 in 'bmi', 10 in 'height'" in noted(table)
    result = dagviz.fit(table)
    assert skeleton(result) == {("age", "bmi"), ("bmi", "bp")}
    assert not any("code" in warning for warning in result.warnings)


@pytest.mark.parametrize("flags", [[], ["--standardize"]])
def test_the_command_warns_and_takes_negative_codes(capsys, flags):
    assert main(["fit", str(PATH), *flags]) == 0
    assert capsys.readouterr().err.count("Warning: A number may be a code") == 1
    assert main(["fit", str(PATH), "--missing-codes", "-999", "-9.9", "bp=-1", "--json", *flags]) == 0
    report = json.loads(capsys.readouterr().out)
    assert (report["n"], report["warnings"]) == (190, [])
    assert "No cell of 'bp' holds −1" in " ".join(report["notes"])


@pytest.mark.parametrize(
    ("name", "codes", "cells"),
    [
        *(("bmi", codes, 1) for codes in ([-999], [999], [-99], [9999], [99.9], [-999, 999])),
        *(("bmi", codes, 6) for codes in ([-1], [-9], [-9, -8, -7], [998, 999])),
        ("change", [-99], 1),
        ("age", [99], 20),
        ("age", [-1], 3),
        ("income", [-999], 1),
        ("income", [9_999_999], 2),
        ("rating", [8, 9], 4),
        ("rating", [-1], 8),
        ("smoker", [9], 5),
        ("smoker", [-99], 1),
    ],
)
def test_customary_codes_are_found(name, codes, cells):
    column = np.r_[COLUMNS[name], np.repeat(codes, cells), np.nan]
    for stored in (column, column.astype(np.float32).astype(float)):
        found = suspect_in(name, stored)
        assert (found.numbers, found.cells) == (tuple(codes), cells * len(codes))


@pytest.mark.parametrize(
    "column",
    [
        np.resize([-1, 0, 1], 90),
        np.resize([-1, 1], 90),
        np.resize([-3, -2, -1, 1, 2, 3], 90),
        np.resize([10, 50, 99], 90),
        np.resize([1, 3, 9], 90),
        np.arange(1000),
        np.clip(RNG.normal(85, 10, 300).round(), 0, 99),
    ],
)
def test_scales_and_ceilings_are_no_codes(column):
    assert suspect_in("x", column.astype(float)) is None


@pytest.mark.parametrize("noise", NOISES)
def test_false_alarms_are_rare_on_simulated_data(noise):
    rng, rounded = np.random.default_rng(5), []
    for seed, n in enumerate([15, 60, 500] * 8):
        rows = dagviz.random_sem(25, 2, seed=seed).sample(n, seed, noise)
        assert not suspects(dagviz.Table(rows, None))
        scores = rows / rows.std(axis=0)
        for units in (rows, scores * rng.uniform(1, 20, 25) + rng.uniform(0, 100, 25), np.exp(scores + 2)):
            rounded += [suspect_in("x", column) is not None for column in units.round().T]
    assert np.mean(rounded) < 0.003


def test_real_tables_raise_no_alarm():
    names = ("iris", "wine", "diabetes", "linnerud", "breast_cancer", "digits")
    tables = [dagviz.Table(getattr(datasets, f"load_{name}")(as_frame=True).frame, None) for name in names]
    files = [path for path in shared_file("data").glob("*/*.txt") if path.stat().st_size > 10_500]
    assert len(files) >= 6
    assert not any(map(suspects, [*tables, *map(dagviz.read_table, files)]))


def test_a_code_that_another_column_means_is_offered_for_one_column():
    frame = pd.DataFrame(
        {"rating": np.r_[COLUMNS["rating"], [99] * 3], "weight": np.resize(range(60, 120), 203)}
    )
    table = dagviz.Table(frame, None)
    assert [code.text for code in codes_to_offer(table, suspects(table))] == ["rating=99"]
    read = sheet(frame.to_csv(index=False), missing_codes=["rating=99"]).table(missing="em")
    np.testing.assert_array_equal(read.values, frame.replace({"rating": {99: np.nan}}))


def test_codes_are_blank_however_they_are_written_and_among_labels():
    text = "x;smoker;site\n1,5;yes;1\n-99,90;no;2\n2,5;-99,9;3\n−99,9;no;-99,9\n"
    rows = [
        ["x", "smoker", "site"],
        [1.5, "yes", 1],
        [-99.9, "no", 2],
        [2.5, -99.9, 3],
        ["-99.9", "no", -99.9],
    ]
    for content in (text, workbook(Data=rows)):
        table = sheet(content, missing_codes=-99.9).table(categories=["smoker", "site"], missing="em")
        np.testing.assert_array_equal(table.values, [[1.5, 1], [np.nan, 0], [2.5, np.nan], [np.nan, 0]])
        assert table.categories["site"].tolist() == ["1", "2", "3", ""]


def test_a_column_that_numbers_the_rows_keeps_its_99():
    text = "k,x\n" + "".join(f"{row},{row % 7}.5\n" for row in range(120))
    table = sheet(text, missing_codes=[99]).table()
    assert (table.names, len(table.values)) == (("x",), 120)


def test_logarithms_do_not_hide_a_code():
    parsed = sheet(pd.DataFrame({"bmi": np.r_[COLUMNS["bmi"], 999]}).to_csv(index=False))
    assert "'bmi' has 999 in 1 row" in noted(parsed.table(log=["bmi"]))
    with pytest.raises(dagviz.InputError, match=r"-999 in row.*option missing_codes"):
        dagviz.read_table(PATH, log=["bmi"])


@pytest.mark.parametrize("codes", [["many"], [np.nan], [True], ["-99,9"], {"bmi": 99}, [[1]], ["bim=99"]])
def test_what_is_no_code_is_refused(codes):
    with pytest.raises(dagviz.InputError, match="option missing_codes"):
        dagviz.read_table(PATH, missing_codes=codes)


def test_a_code_is_not_also_called_skewness():
    assert len(column_warnings(dagviz.read_table(PATH))) == 1
