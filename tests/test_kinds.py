"""Columns as numbers, ranks and categories, from a DataFrame and from a file."""

import numpy as np
import pandas as pd
import pytest

import dagviz
from dagviz.models.families import families_for
from dagviz.models.preparation import arranged
from dagviz.models.ranks import usual_order
from dagviz.models.table import as_table
from tests.shared import ROOT

QUESTIONS = ROOT / "tests/samples/questions"
CLINICS, LIKERT = QUESTIONS / "three-level-cause.csv", QUESTIONS / "likert-words.csv"


def labels(table, name):
    return [table.levels[name][int(code)] for code in table.values[:, table.names.index(name)]]


def test_a_file_and_its_frame_give_the_mixed_model_the_same_table():
    frame, read = pd.read_csv(CLINICS), dagviz.read_table(CLINICS)
    assert "clinic" not in read.names and "clinic" not in arranged(read).names
    for table in (arranged(frame, variables="mixed"), arranged(read, variables="mixed")):
        assert table.names == tuple(frame) and labels(table, "clinic") == frame.clinic.tolist()
        assert [family.name for family in families_for(table)] == ["mixed"] and not table.notes
    assert "clinic" not in arranged(read, variables="mixed", adjust_for=["clinic"]).names


def test_codes_never_pass_for_numbers():
    table = dagviz.read_table(CLINICS, columns=["clinic", "dose"])
    for data in (table, table.standardized(), pd.read_csv(CLINICS), as_table(table, ["site", "dose"])):
        with pytest.raises(dagviz.InputError, match=r'is not numeric.*model="mixed"'):
            dagviz.fit(data)


def test_blanks_in_a_column_that_was_set_aside_are_dropped_once_it_is_used(tmp_path):
    (path := tmp_path / "rows.csv").write_text("x,group\n" + "1.5,a\n2.5,b\n0.5,c\n3.5,\n" * 5)
    table = arranged(dagviz.read_table(path), variables="mixed")
    assert len(table.values) == 15 and "Dropped 5 rows" in table.notes[-1]


def test_words_become_ranks_by_their_scale_or_by_a_given_order():
    frame = pd.read_csv(LIKERT)
    assert dagviz.read_table(LIKERT).unordered == tuple(frame)
    table = dagviz.read_table(LIKERT, ordinal=list(frame))
    order = [
        word for word in ("never", "rarely", "sometimes", "often", "always") if word in set(frame.stress)
    ]
    assert table.ordinal == tuple(frame) and list(table.levels["stress"]) == order
    turned = arranged(frame, ordinal={"stress": order[::-1]})
    assert list(turned.levels["stress"]) == order[::-1] and labels(turned, "stress") == frame.stress.tolist()
    ordered = as_table(frame.astype(pd.CategoricalDtype(order[::-1], ordered=True)))
    assert ordered.ordinal == tuple(frame) and np.array_equal(ordered.values[:, 0], turned.values[:, 0])
    assert usual_order(["5-12", "12+", "<5"]) == ["<5", "5-12", "12+"] and usual_order(["red", "low"]) is None


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"ordinal": ["clinic"]}, "'clinic' can be a rank only once its levels have an order"),
        ({"ordinal": {"clinic": ["west"]}}, "The order of 'clinic' lacks"),
        ({"ordinal": ["dose"]}, "'dose' has .* different values in 200 rows"),
        ({"ordinal": ["doze"]}, "ordinal names 'doze'"),
        ({"variables": "categories"}, "'dose' has .* so it holds IDs or measurements"),
    ],
)
def test_what_cannot_be_a_rank_or_a_category_is_refused_by_name(options, message):
    with pytest.raises(dagviz.InputError, match=message):
        arranged(pd.read_csv(CLINICS), **options)


def test_too_many_levels_are_refused_by_name():
    frame = pd.DataFrame({"town": [f"t{k % 60}" for k in range(600)], "x": np.arange(600.0)})
    with pytest.raises(dagviz.InputError, match="'town' has 60 levels"):
        arranged(frame, variables="mixed")
