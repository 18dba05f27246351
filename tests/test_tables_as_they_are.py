"""Categories, blanks, codes and the options that settle a reading, against pandas' reading of the same."""

import io
import json

import numpy as np
import openpyxl
import pandas as pd
import pytest

from dagviz import InputError, fit, read_table
from dagviz.cli import main
from dagviz.io.results import parse_results, results_csv
from dagviz.models.column_checks import column_warnings, redundant_columns
from tests.shared import ROOT, shared_file
from tests.test_tables import CLEAN, VALUES, noted, sheet, workbook

SAMPLES = ROOT / "tests/samples/tables"
FORMS = {
    "semicolons": lambda frame: frame.to_csv(index=False, sep=";", decimal=",").encode("utf-8-sig"),
    "unicode text": lambda frame: frame.to_csv(index=False, sep="\t", lineterminator="\r\n").encode("utf-16"),
    "row names": lambda frame: frame.to_csv(quoting=2).encode(),
    "xlsx": lambda frame: workbook(
        Data=[list(frame), *frame.astype(object).where(frame.notna(), None).values.tolist()]
    ),
}


def test_yes_and_no_give_what_ones_and_zeros_give():
    plain, coded = read_table(SAMPLES / "yes-no.csv"), read_table(SAMPLES / "binary-01.csv")
    assert plain.names == ("stain", "cough")
    assert "option categories" in noted(plain)
    for options in ({"categories": True}, {"categories": ["smoker"]}, {"columns": coded.names}):
        table = read_table(SAMPLES / "yes-no.csv", **options)
        assert (table.names, table.values.tolist()) == (coded.names, coded.values.tolist())
        assert "1 for 'yes'" in noted(table)
        assert "Set aside" not in noted(table)
    assert (fit(table).cpdag != 0).tolist() == [[0, 1, 1], [1, 0, 0], [1, 0, 0]]
    assert "Binary: 'smoker'" in column_warnings(table)[0]


@pytest.mark.parametrize(("name", "read"), [("true-false.csv", pd.read_csv), ("bools.xlsx", pd.read_excel)])
def test_booleans_are_read_as_a_dataframe_has_them(name, read):
    frame = read(SAMPLES / name).select_dtypes([bool, float])
    table = read_table(SAMPLES / name, categories=True)
    assert (table.names, table.values.tolist()) == (tuple(frame), frame.astype(float).values.tolist())


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ("Yes no YES NA", [1, 0, 1, np.nan]),
        ("TRUE FALSE None true", [1, 0, np.nan, 1]),
        ("+ - ? -", [1, 0, np.nan, 0]),
        ("Y N - N", [1, 0, np.nan, 0]),
        ("mild none mild none", [1, 0, 1, 0]),
        ("m f f m", [1, 0, 0, 1]),
        ("ja nein nein ja", [1, 0, 0, 1]),
    ],
)
def test_which_level_is_one(cells, expected):
    text = "x,a\n" + "".join(f"{i}.5,{cell}\n" for i, cell in enumerate(cells.split()))
    np.testing.assert_array_equal(sheet(text).table(categories=True, missing="em").values[:, 1], expected)


def test_labels_follow_the_rows_that_are_kept(monkeypatch):
    monkeypatch.setattr("dagviz.io.tables.columns._CELLS_A_PIECE", 1)
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.integers(9, size=(1500, 2)) + 0.5).add_prefix("v")  # read in three pieces
    frame["site"] = [*rng.choice(["1", "2"], 800), *rng.choice(["a", "b.c", "d, e", ""], 700)]
    frame.loc[::7, "v0"] = np.nan
    parsed = sheet(frame.to_csv(index=False).replace("\n", "\n\n", 9))
    for missing, kept in [("drop", frame.dropna()), ("em", frame)]:
        table = parsed.table(["v0", "v1"], categories=["site"], missing=missing)
        assert (table.missing, table.categories["site"].tolist()) == (missing, kept.site.tolist())
        np.testing.assert_array_equal(table.values, kept[["v0", "v1"]])


def test_one_variable_left_is_explained():
    table = read_table(SAMPLES / "one-left.csv")
    assert "Only one variable is left, 'score', after leaving out 'dept', 'sex'" in noted(table)
    assert "Only one variable" in column_warnings(table)[0]


def test_an_open_ended_scale_is_offered_as_categories():
    table = read_table(SAMPLES / "level-5more.csv")
    assert table.names == ("price", "size")
    assert table.categories["doors"].tolist() == ["2", "3", "4", "5more"]
    assert "categories in 'doors'" in noted(table)
    for slip in ("1O", "inf", "4 kids"):
        with pytest.raises(InputError, match=rf"'{slip}' in row 4.*option categories"):
            sheet(f"a,b\n2,1.5\n3,2\n{slip},4\n2,5\n").table()


@pytest.mark.parametrize(
    ("name", "warning"),
    [
        ("nominal-codes.csv", "may be codes for categories: 'occupation'."),
        ("subject-column.csv", "an ID rather than a measurement: 'Subject'."),
        ("saved-twice.csv", "an ID rather than a measurement: 'Unnamed: 0'."),
    ],
)
def test_codes_and_ids_get_a_warning(name, warning):
    (found,) = column_warnings(read_table(SAMPLES / name))
    assert warning in found


def test_measurements_in_whole_numbers_get_none():
    assert column_warnings(read_table(shared_file("data/marks/marks.csv"))) == []


def test_codes_can_be_read_as_categories():
    table = read_table(SAMPLES / "nominal-codes.csv", categories=["occupation"])
    assert table.names == ("pay",)
    assert (
        table.categories["occupation"].tolist()
        == pd.read_csv(SAMPLES / "nominal-codes.csv", dtype=str).occupation.tolist()
    )


@pytest.mark.parametrize(
    ("name", "refusal", "way_out"),
    [
        ("scattered-missing.csv", r"too few.*Dropped 54 of 60 rows.*missing to 'em'", {"missing": "em"}),
        ("constant-after-drop.csv", "blanks in 'dose' made 'treated' constant", {"exclude": ["dose"]}),
        ("totals.csv", "'pupils'.*'staff'.*exclude", {"exclude": ["pupils", "staff"]}),
        ("wide.csv", "at most 500 variables, and there are 501.*option columns", {"columns": ["g3", "g500"]}),
    ],
)
def test_a_refusal_names_its_cause_and_a_way_out_that_works(name, refusal, way_out):
    with pytest.raises(InputError, match=refusal):
        fit(read_table(SAMPLES / name))
    table = read_table(SAMPLES / name, **way_out)
    np.testing.assert_array_equal(table.values, pd.read_csv(SAMPLES / name)[list(table.names)])
    assert table.has_blanks or fit(table).names == table.names


def test_all_redundant_columns_are_found_at_once():
    frame = pd.read_csv(SAMPLES / "totals.csv").assign(year=2024)
    assert redundant_columns(sheet(frame.to_csv(index=False)).table()) == ["year", "pupils", "staff"]


def test_a_space_after_each_comma():
    table = read_table(SAMPLES / "comma-space.csv")
    assert table.names == ("days", "output")
    assert table.values.tolist() == [[7, 0.25], [9, 0.5], [13, 0.75], [4, 0.1]]


def test_a_formatted_empty_cell_is_empty():
    assert read_table(SAMPLES / "formatted-blank-cell.xlsx").values.shape == (30, 3)
    book, out = openpyxl.load_workbook(io.BytesIO(workbook(Data=[list("abc"), *VALUES]))), io.BytesIO()
    for place in ("H1", "XFD3", "K900"):
        book.active[place].number_format = "0.00"
    book.save(out)
    for content in (out.getvalue(), CLEAN + "," * 9 + "\n"):
        assert sheet(content).table().values.tolist() == VALUES


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("name", ["yes-no", "true-false", "one-left", "level-5more", "constant-after-drop"])
def test_saved_forms_agree(name, form):
    path = SAMPLES / f"{name}.csv"
    clean = read_table(path, categories=True, missing="em")
    saved = sheet(FORMS[form](pd.read_csv(path))).table(categories=True, missing="em")
    assert saved.names == clean.names
    np.testing.assert_equal((saved.values, saved.categories), (clean.values, clean.categories))


@pytest.mark.parametrize(
    ("content", "options", "first"),
    [
        (CLEAN.replace(",", ":"), {"sep": ":"}, "a"),
        (CLEAN.replace(",", "\t").replace("a", "x;y"), {"sep": "tab"}, "x;y"),
        (CLEAN.replace("a", "вес").encode("cp1251"), {"encoding": "cp1251"}, "вес"),
        *(
            (workbook(A=[list("xyz"), *VALUES], B=[list("abc"), *VALUES]), {"sheet": s}, "a")
            for s in ("B", 1)
        ),
    ],
    ids=["sep", "tab", "encoding", "sheet name", "sheet place"],
)
def test_options_settle_the_reading(content, options, first):
    table = sheet(content, **options).table()
    assert (table.names[0], table.values.tolist(), table.notes) == (first, VALUES, ())


@pytest.mark.parametrize(
    "options",
    [
        *({"sep": sep} for sep in ("", ",,", ".", 3)),
        *({"encoding": encoding} for encoding in ("klingon", "hex", "utf-32", 8)),
        *({"sheet": "A"}, {"missing": "mean"}, {"categories": 3}, {"exclude": None}),
    ],
    ids=str,
)
def test_a_bad_option_is_named(options):
    with pytest.raises(InputError, match=f"option {next(iter(options))}"):
        read_table(SAMPLES / "yes-no.csv", **options)


def test_the_flags_reach_the_reader(capsys):
    flags = ["--categories", "--exclude", "cough", "--sep", ",", "--encoding", "ascii", "--json"]
    assert main(["fit", str(SAMPLES / "yes-no.csv"), *flags]) == 0
    assert json.loads(capsys.readouterr().out)["names"] == ["smoker", "stain"]


def test_results_that_a_spreadsheet_saved():
    (record,) = parse_results((SAMPLES / "results-blank-row.csv").read_bytes())
    assert (record.run.p, record.seconds) == (4, 0.01)
    assert parse_results((SAMPLES / "results-semicolons.csv").read_bytes()) == [record]
    records = parse_results((SAMPLES.parent / "results-v2.csv").read_bytes())
    frame = pd.read_csv(io.StringIO(results_csv(records)))
    assert (
        parse_results(frame.to_csv(index=False, sep=";", decimal=",").replace("False", "FALSE").encode())
        == records
    )
