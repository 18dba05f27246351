"""Stata files, against the frames that they were written from."""

import contextlib
import io

import numpy as np
import pandas as pd
import pytest

from dagviz import InputError, read_table
from dagviz.cli import main
from tests.test_tables import noted, sheet

FRAME = pd.DataFrame(
    {
        "pay": [1.5, np.nan, 0.1, 7.25, 3.0, 2.0],
        "age": np.array([30, 41, 99, 52, 28, 64], dtype=np.int8),
        "female": [0, 1, 1, 0, np.nan, 1],
        "smokes": [1, 2, 2, -9, 1, 2],
        "region": [3, 1, 2, 3, 1, 2],
        "town": ["Ulm", "Köln", "", "Total", "Ulm", "Bonn"],
        "seen": pd.date_range("2020-01-01", periods=6),
    }
)
LABELS = {
    "age": {99: "refused"},
    "female": {0: "male", 1: "female"},
    "smokes": {1: "Yes", 2: "No", -9: "not asked"},
    "region": {1: "north", 2: "east", 3: "west", 4: "unused"},
}


def stata(frame=FRAME, **options):
    out = io.BytesIO()
    extras = {"value_labels": LABELS, "convert_dates": {"seen": "td"}} if frame is FRAME else {}
    frame.to_stata(out, write_index=False, **extras | options)
    return out.getvalue()


@pytest.mark.parametrize("byteorder", ["<", ">"])
@pytest.mark.parametrize("version", [114, 117, 118, 119])
def test_numbers_blanks_labels_text_and_dates(version, byteorder):
    table = sheet(stata(version=version, byteorder=byteorder)).table(categories=True, missing="em")
    assert table.names == ("pay", "age", "female")
    np.testing.assert_array_equal(table.values, FRAME[list(table.names)])
    assert table.categories["region"].tolist() == FRAME.region.map(LABELS["region"]).tolist()
    assert table.categories["town"].tolist() == FRAME.town.tolist()
    for note in ("99 is 'refused'", "Set aside as dates: 'seen'", "'female' is 1 for 'female'"):
        assert note in noted(table)


def test_missing_codes_name_the_numbers_behind_the_labels():
    table = sheet(stata(), missing_codes=[-9, "age=99"]).table(["age", "smokes"], missing="em")
    np.testing.assert_array_equal(table.values.T, [[30, 41, np.nan, 52, 28, 64], [1, 0, 0, np.nan, 1, 0]])
    assert "1 in 'smokes'" in noted(table)
    assert "refused" not in noted(table)


def test_extended_missing_values_are_blanks():
    content = stata(pd.DataFrame({"x": np.array([71, 72, 73, 74], dtype=np.int8)}))
    # A byte of 101 is Stata's ".", and 102 to 127 are ".a" to ".z".
    table = sheet(content.replace(bytes([71, 72, 73, 74]), bytes([71, 101, 102, 127]))).table()
    assert table.values.tolist() == [[71]]
    assert "the first is row 2" in noted(table)


def test_a_code_in_single_precision():
    content = stata(pd.DataFrame({"x": np.array([1.5, -99.9, 2.5], dtype=np.float32)}))
    assert sheet(content, missing_codes=[-99.9]).table().values.tolist() == [[1.5], [2.5]]


@pytest.mark.parametrize("version", [114, 118])
def test_damage_gives_a_table_or_a_refusal(version):
    content, rng = stata(version=version), np.random.default_rng(version)
    for end in (20, 200, len(content) // 2):
        with pytest.raises(InputError, match="Stata file"):
            sheet(content[:end])
    for _ in range(25):
        damaged = np.frombuffer(content, np.uint8).copy()
        damaged[rng.integers(len(content), size=4)] = rng.integers(256, size=4)
        with contextlib.suppress(InputError):
            assert len(sheet(damaged.tobytes()).table().values) <= len(FRAME)


def test_limits_and_options_for_text(monkeypatch):
    with pytest.raises(InputError, match="leave out the option sep"):
        sheet(stata(), sep=";")
    with pytest.raises(InputError, match="no rows"):
        sheet(stata(FRAME[["pay"]].head(0)))
    with pytest.raises(InputError, match="at most 500 variables"):
        sheet(stata(pd.DataFrame(np.eye(2, 501)).add_prefix("v"))).table()
    content = stata(pd.DataFrame({"x": np.ones(5000, dtype=np.int8)}))
    for limit, refusal in [(len(content) - 1, "^The file is larger"), (len(content), "Written as text")]:
        monkeypatch.setattr("dagviz.io.text.MAX_BYTES", limit)
        with pytest.raises(InputError, match=refusal):
            sheet(content)


def test_the_command_answers_as_for_the_same_table_as_text(tmp_path, capsys):
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(60, 3)).cumsum(axis=1), columns=list("abc"))
    (tmp_path / "data.dta").write_bytes(stata(frame))
    frame.to_csv(tmp_path / "data.csv", index=False)
    printed = [
        (main(["fit", str(tmp_path / name)]), capsys.readouterr()) for name in ("data.dta", "data.csv")
    ]
    assert printed[0] == printed[1]
    np.testing.assert_array_equal(read_table(tmp_path / "data.dta").values, frame)
