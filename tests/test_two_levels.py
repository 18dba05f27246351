"""A DataFrame's yes/no columns, against the same table read from a file."""

import numpy as np
import pandas as pd
import pytest

import dagviz
from dagviz.models.table import as_table
from tests.shared import ROOT
from tests.test_tables import sheet

PATH = ROOT / "tests/samples/tables/yes-no.csv"
FORMS = {
    "text": lambda column: column,
    "object": lambda column: column.astype(object),
    "nullable text": lambda column: column.astype("string"),
    "categorical": lambda column: column.astype(pd.CategoricalDtype(["yes", "unused", "no"])),
    "yes ranked first": lambda column: column.astype(pd.CategoricalDtype(["yes", "no"], ordered=True)),
    "bool": lambda column: column == "yes",
    "nullable bool": lambda column: (column == "yes").astype("boolean"),
    "bools as objects": lambda column: (column == "yes").astype(object),
    "categorical bools": lambda column: (column == "yes").astype("category"),
    "categorical codes": lambda column: column.map({"no": 9, "yes": 10}).astype("category"),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_type_gives_the_values_of_the_file(form):
    frame = pd.read_csv(PATH)
    frame["smoker"] = FORMS[form](frame.smoker)
    expected, before = dagviz.read_table(PATH, categories=True).values, frame.copy()
    table = as_table(frame)
    np.testing.assert_allclose(table.values, expected)
    assert table.notes[0].startswith(
        tuple(
            f"Columns with two values are coded as 0 and 1: 'smoker' is 1 for '{one}'"
            for one in ("yes", "true", 10)
        )
    )
    pd.testing.assert_frame_equal(frame, before)
    if form != "bool":  # which cannot hold a blank
        frame["smoker"], expected[3, 0] = frame.smoker.where(frame.index != 3), np.nan
        np.testing.assert_allclose(as_table(frame).values, expected)


@pytest.mark.parametrize(
    "cells", ["Yes no YES NA", "+ - ? -", "mild none mild none", "m f f m", "ja nein . ja"]
)
def test_levels_blanks_and_the_note_are_those_of_a_file(cells):
    frame = pd.DataFrame({"x": [0.5, 1.5, 2.5, 3.5], "a": cells.split()})
    table, read = as_table(frame), sheet(frame.to_csv(index=False)).table(categories=True, missing="em")
    np.testing.assert_array_equal(table.values, read.values)
    assert table.notes == read.notes[:1]


def test_the_higher_of_two_ranks_is_one():
    dose = pd.Categorical(["high", "low", "high"], ["low", "high"], ordered=True)
    assert as_table(pd.DataFrame({"dose": dose})).values.ravel().tolist() == [1, 0, 1]


@pytest.mark.parametrize(
    "cells", [list("abca"), list("aaaa"), pd.to_datetime(["2020", "2021"] * 2), [[1], [2]] * 2, [1, "a"] * 2]
)
def test_other_columns_are_refused_by_name(cells):
    with pytest.raises(dagviz.InputError, match=r"'a' is not numeric"):
        dagviz.fit(pd.DataFrame({"x": range(4), "a": cells}))


def test_the_functions_answer_as_for_the_file():
    frame, table = pd.read_csv(PATH), dagviz.read_table(PATH, categories=True)
    result, expected = dagviz.fit(frame), dagviz.fit(table)
    np.testing.assert_allclose(result.weights, expected.weights)
    assert result.provenance.notes == table.notes
    assert dagviz.check_fit(result, frame).chi2 == pytest.approx(dagviz.check_fit(expected, table).chi2)
    np.testing.assert_array_equal(dagviz.bootstrap(frame, 3).adjacent, dagviz.bootstrap(table, 3).adjacent)
    adjusted = dagviz.fit(frame.assign(ward=np.resize(list("abc"), len(frame))), adjust_for=["ward"])
    assert adjusted.names == table.names
    assert table.notes[0] in adjusted.provenance.notes
