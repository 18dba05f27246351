"""The reader on files as people save them: what it takes, what it notes and what it refuses."""

import dataclasses
import io
import subprocess
import sys
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest

from dagviz import InputError, read_table
from dagviz.io.tables.reader import parse_sheet
from dagviz.io.text import MAX_BYTES
from tests.shared import ROOT, shared_file

VALUES = [[1.5, 20, -3], [4, 5.25, 6], [7, 8, 0.5], [2, 1, 9]]
CLEAN = "a,b,c\n1.5,20,-3\n4,5.25,6\n7,8,0.5\n2,1,9\n"
BODY = CLEAN.partition("\n")[2]


def sheet(text, **options):
    return parse_sheet(text if isinstance(text, bytes) else text.encode(), "data.csv", **options)


def noted(table):
    return " ".join(table.notes)


def workbook(**sheets):
    book, out = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for title, rows in sheets.items():
        page = book.create_sheet(title)
        for row in rows:
            page.append(row)
    book.save(out)
    return out.getvalue()


@pytest.mark.parametrize(
    ("file", "shape"),
    [
        ("marks/marks.csv", (88, 5)),
        ("sachs/sachs.observational.853.txt", (853, 11)),
        ("sachs/sachs.2005.continuous.txt", (7466, 11)),
        ("tetrad/airfoil-self-noise.continuous.txt", (1503, 6)),
        ("tetrad/auto-mpg.data.mixed.max.3.categories.txt", (392, 8)),
        ("tetrad/crx.data.mixed.maximum.14.txt", (666, 6)),
        ("causal-learn/data_linear_10.txt", (10000, 20)),
    ],
)
def test_public_tables(file, shape):
    path = shared_file(f"data/{file}")
    frame = pd.read_csv(path, sep=r"[,\t]", engine="python", na_values="*").select_dtypes("number").dropna()
    table = read_table(path)
    assert table.names == tuple(frame.columns)
    assert table.values.shape == shape
    np.testing.assert_allclose(table.values, frame.to_numpy(), rtol=1e-14)


def test_public_matrices():
    cites = read_table(shared_file("data/tetrad/cites.cov.txt"))
    assert (cites.sample_size, cites.names[4], cites.covariance.n) == (164, "SEX", 164)
    assert cites.values[0].tolist() == [1, 0.62, 0.25, 0.16, -0.1, 0.29, 0.18]
    for file in ("dag_matrix.csv", "cpdag_matrix.csv"):
        path = shared_file(f"data/causal-learn/{file}")
        np.testing.assert_allclose(read_table(path).values, pd.read_csv(path, index_col=0), rtol=1e-13)
    path = shared_file("data/causal-learn/linear_10_ges_local_score_BIC_none_none.txt")
    np.testing.assert_array_equal(read_table(path).values, np.loadtxt(path))


@pytest.mark.parametrize(
    ("text", "note"),
    [
        (CLEAN, ""),
        (CLEAN.replace(",", ";").replace(".", ","), "Decimal commas"),
        (CLEAN.replace(",", "  ").replace(".", ","), "Decimal commas"),
        ("sep=;\n" + CLEAN.replace(",", ";"), ""),
        (CLEAN.replace(",", " , ").replace("\n", "\n , , \n\n"), ""),
        (CLEAN.replace("\n", ",\n"), ""),
        (CLEAN.replace("-", "−").replace("20", "\xa020"), ""),
        ("Trial 4, spring\n\n" + CLEAN, "Trial 4"),
        ("My first trial\n" + CLEAN.replace(",", " "), "My first trial"),
        (CLEAN.replace(",", "\xa0"), ""),
        ("a,b,c\ncm,kg,s\n" + BODY, "cm kg s"),
        ("Trial 4, spring, north\n" + CLEAN, "Trial 4"),
        ("a,b,c\nmmol,points,beats\n" + BODY, "mmol"),
        ("a,b,c,note\n" + BODY.replace("\n", ",x;1\n"), "text: 'note'"),
        ("Trial,,\nYear,2024,\n,,\n" + CLEAN, "Year 2024"),
        ("a,b,c\n(m),(s),(kg)\n" + BODY, "(m) (s) (kg)"),
        (CLEAN + "Total,34.25,12.5\n\nSource: our survey\n", "Total"),
        (CLEAN.replace("7,", "# second day\n7,"), "Comment"),
        (CLEAN.replace("7,", "a,b,c\n7,"), "Repeats"),
        ("# " + CLEAN.replace(",", " "), ""),
        ('"a" "b" "c"\n"1" 1.5 20 -3\n"2" 4 5.25 6\n"3" 7 8 0.5\n"4" 2 1 9\n', "row names"),
        (",a,b,c\n0,1.5,20,-3\n1,4,5.25,6\n2,7,8,0.5\n3,2,1,9\n", "row names"),
        (CLEAN.encode("utf-16-le"), ""),
        (workbook(Cover=[["Report", 2024]], Data=[["Title"], [], list("abc"), *VALUES]), "Sheet 'Data'"),
        (workbook(Data=[list("abc"), ["1,5", 20, -3], *VALUES[1:]]), "Decimal commas"),
    ],
    # Past its first bytes a workbook holds the time, and all test workers must find the same names.
    ids=lambda value: repr(value[: 24 if isinstance(value, str) else 4]),
)
def test_a_saved_form_reads_like_the_clean_one(text, note):
    table = sheet(text).table()
    assert (table.names, table.values.tolist()) == (("a", "b", "c"), VALUES)
    assert note in noted(table) if note else not table.notes


@pytest.mark.parametrize(
    ("text", "option", "readings"),
    [
        ("a;b\n1.234;5\n2.500;6\n3;7\n", "decimal", {".": 1.234, ",": 1234}),
        ('a,b\n"1,234",5\n"2,500",6\n3,7\n', "decimal", {".": 1234, ",": 1.234}),
        ("a\n1,5\n2,25\n3,5\n", "decimal", {",": 1.5, ".": 1}),
        ("2019,2020,2021\n" + BODY, "header", {True: 1.5, False: 2019}),
        ("7,b,c\n" + BODY, "header", {True: 1.5}),
    ],
)
def test_an_ambiguous_file_names_the_option_that_settles_it(text, option, readings):
    with pytest.raises(InputError, match=f"option {option}"):
        sheet(text)
    for choice, first in readings.items():
        assert sheet(text, **{option: choice}).table().values[0, 0] == first


def test_likely_readings_are_noted():
    assert "option header" in noted(sheet(BODY))
    assert sheet(BODY).names == ("X1", "X2", "X3")
    assert "option decimal" in noted(sheet("a\tb\n1.234\t5\n2.500\t6\n3\t7\n"))
    grouped = sheet("a;b\n1.234;0,5\n2.500;1.000,25\n3;7\n").table()
    assert grouped.values.tolist() == [[1234, 0.5], [2500, 1000.25], [3, 7]]
    assert "read as 1234" in noted(grouped)


@pytest.mark.parametrize("typo", ["1O", "5..2", "1_0", "<0.1", "inf", "1e999", "10²", '"8,5"', "#DIV/0!"])
def test_a_typo_is_refused_unless_its_column_is_left_out(typo):
    parsed = sheet("Title\n\n" + CLEAN.replace(",8,", f",{typo},"))
    with pytest.raises(InputError, match=r"Column 'b' has .* in row 6"):
        parsed.table(parsed.default_columns)
    assert parsed.table(["a", "c"]).values.shape == (4, 2)


@pytest.mark.parametrize(
    ("last", "message"),
    [("1;2x", "'2x' in row 200002"), ("1;2.5", "'2.5' in row 200002"), ("1;2;3;4", "Row 200002")],
)
def test_a_fault_far_down_is_found(last, message):
    with pytest.raises(InputError, match=message):
        sheet("a;b\n" + "1,5;2\n" * 200_000 + last + "\n3;4\n").table()


def test_marks_far_down_are_not_guessed():
    top = "a;b\n" + "1;2\n" * 3000
    assert sheet(top + "3,5;4\n").table().values[-1, 0] == 3.5
    with pytest.raises(InputError, match="option decimal"):
        sheet(top + "3.500;4\n")
    assert "'3,500' in row 3003 was read as 3500" in noted(sheet(top + "0.5;1\n3,500;4\n"))


def test_rows_are_dropped_for_the_chosen_columns_only():
    parsed = sheet("a,b,c\n1,NA,3\n4,5,*\n7,,9\n2,6,8\n3,1, n/a\n")
    assert parsed.table(["a"]).notes == ()
    table = parsed.table(["c", "a"], log=["a"])
    assert table.names == ("c", "a")
    np.testing.assert_array_equal(table.values, np.c_[[3, 9, 8], np.log([1, 7, 2])])
    assert "Dropped 2 of 5 rows for 2 missing cells (2 in 'c'); the first is row 3" in noted(table)
    assert parsed.table().values.tolist() == [[2, 6, 8]]


def test_text_dates_and_ids_are_set_aside_by_name():
    rows = "".join(f"{i * 7},x {i},2024-01-0{i},TRUE,{i}.5,{i % 3},\n" for i in range(1, 6))
    parsed = sheet("subject_id,site,day,ok,acid,grid,blank\n" + rows)
    assert (parsed.names, parsed.default_columns) == (("subject_id", "acid", "grid"), ("acid", "grid"))
    for phrase in ("text: 'site', 'ok'", "dates: 'day'", "empty: 'blank'", "'subject_id'"):
        assert phrase in noted(parsed)
    assert parsed.preview[1] == ("7", "x 1", "2024-01-01", "TRUE", "1.5", "1", "")
    assert parsed.table(["subject_id"]).values[1, 0] == 14
    with pytest.raises(dataclasses.FrozenInstanceError):
        parsed.names = ()


def test_windows_1252_is_noted():
    parsed = sheet(CLEAN.replace("a", "größe €").encode("cp1252"))
    assert parsed.names[0] == "größe €"
    assert "Windows-1252" in noted(parsed)


def test_a_matrix_can_be_cut_down_but_has_no_logarithm():
    parsed = sheet("30\na b c\n4\n1 9\n2 3 16\n")
    assert parsed.is_matrix
    assert parsed.table(["c", "a"]).values.tolist() == [[16, 2], [2, 4]]
    with pytest.raises(InputError, match="Logarithms need rows"):
        parsed.table(log=["a"])


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (" \n", {}, "empty"),
        ("a,b\n", {}, "No column of numbers"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\r", {}, "not plain text"),
        (b"\xd0\xcf\x11\xe0", {}, "Save it as xlsx"),
        (b"PK\x03\x04 cut", {}, "not a readable xlsx"),
        ("a,a,c\n" + BODY, {}, "Two columns are named 'a'"),
        (CLEAN.replace("5.25", "5,25"), {}, "Row 3 has more cells"),
        (CLEAN.replace("5.25", '"5.25'), {}, "quotation mark in row 3"),
        (CLEAN.replace("5.25,", "").replace(",", " "), {}, "Row 3 has fewer"),
        ("a,b\n2,0.5\n0.5,1\n", {}, "option n"),
        ("a,b\n2\n0.5,1\n", {}, "option n"),
        ("a,b\n2,0.5\n0.6,1\n", {"n": 9}, "not symmetric"),
        (",a,b\nb,2,0.5\na,0.5,1\n", {"n": 9}, "another order"),
        (CLEAN, {"n": 9}, "not square"),
        (CLEAN, {"decimal": ";"}, "option decimal"),
        (CLEAN, {"header": 0}, "option header"),
    ],
)
def test_refusals(text, options, message):
    with pytest.raises(InputError, match=message):
        sheet(text, **options).table()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"columns": ["z"]}, "no column 'z'"),
        ({"columns": []}, "at least one"),
        ({"columns": ["a", "a"]}, "Two variables"),
        ({"log": ["c"]}, "-3 in row 2"),
        ({"columns": ["a"], "log": ["b"]}, "not among"),
    ],
)
def test_refused_choices(options, message):
    with pytest.raises(InputError, match=message):
        sheet(CLEAN).table(**options)


@pytest.mark.slow
def test_limits(tmp_path):
    def wide(p):
        return "," + ",".join(f"v{j}" for j in range(p)) + "\n" + ("r" + ",0.5" * p + "\n") * 3

    assert len(sheet(wide(500)).names) == 500
    with pytest.raises(InputError, match=r"at most 500.*option columns"):
        sheet(wide(501)).table()
    with pytest.raises(InputError, match="at most 16384 columns"):
        sheet(wide(100_000))
    with open(tmp_path / "large.csv", "wb") as file:
        file.truncate(MAX_BYTES + 1)
    with zipfile.ZipFile(tmp_path / "large.xlsx", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.write(tmp_path / "large.csv", "xl/worksheets/sheet1.xml")
    for name, message in [
        ("large.csv", "100 MB"),
        ("large.xlsx", "Unpacked.*100 MB"),
        ("absent", "Cannot read"),
    ]:
        with pytest.raises(InputError, match=message):
            read_table(tmp_path / name)


def test_the_light_modules_do_not_load_pandas():
    code = (
        "import sys, dagviz.io.csv_export, dagviz.models.column_checks, dagviz.io.tables.reader;"
        "print({'pandas', 'openpyxl'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).strip() == "set()"


def test_a_gap_in_a_short_table_is_not_filled_as_a_triangle():
    table = parse_sheet(b"town;age;income\nUlm;34;2810,50\nBonn;51;NA\nKiel;47;3920,00", "towns.csv").table()
    assert table.values.tolist() == [[34, 2810.5], [47, 3920]]
