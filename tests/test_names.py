"""One rule pairs variables: by name, with X1, X2, … for an array's columns."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import dagviz
from dagviz import InputError

COLLIDER = dagviz.preset("collider")
ROWS = COLLIDER.sample(2000)
SHUFFLED = nx.DiGraph([("X1", "X3"), ("X2", "X3")])


def test_an_arrays_columns_answer_to_their_usual_names():
    assert list(SHUFFLED) == ["X1", "X3", "X2"]
    for data in (ROWS, pd.DataFrame(ROWS)):
        assert dagviz.check_fit(SHUFFLED, data).chi2 == pytest.approx(dagviz.check_fit(COLLIDER, ROWS).chi2)
        assert dagviz.effects(SHUFFLED, data, "X2", "X3").values == pytest.approx(
            [COLLIDER.weights[1, 2]], abs=0.1
        )
    assert dagviz.compare(SHUFFLED, COLLIDER.weights).shd == dagviz.shd(COLLIDER.weights, SHUFFLED) == 0
    assert dagviz.varsortability(ROWS, SHUFFLED) == dagviz.varsortability(ROWS, COLLIDER)


def test_other_names_go_by_position_beside_an_array():
    check = dagviz.check_fit(nx.DiGraph({"a": ["c"], "b": ["c"], "c": []}), ROWS)
    assert check.names == ("a", "b", "c")
    assert check.chi2 == pytest.approx(dagviz.check_fit(COLLIDER, ROWS).chi2)


def test_what_we_return_in_our_own_order_is_read_in_that_order():
    sem = dagviz.LinearSEM(SHUFFLED, [1, 1, 1])
    own = dagviz.check_fit(sem, sem.sample(2000))
    assert own.p_value > 0.05 and any("taken to be 'X1', 'X3', 'X2'" in note for note in own.notes)
    frame = pd.DataFrame(ROWS, columns=COLLIDER.names)[["X3", "X1", "X2"]]
    result = dagviz.fit(frame)
    for graph, data in ((result.weights, frame), (result, frame.to_numpy()), (result, ROWS)):
        assert dagviz.check_fit(graph, data).chi2 == pytest.approx(dagviz.check_fit(COLLIDER, ROWS).chi2)


@pytest.mark.parametrize("labels", [[1, 2, 3], [2, 0, 1], [10, 20, 30]])
def test_an_integer_label_is_a_name(labels):
    chain = dagviz.preset("chain")
    rows = np.vstack(
        [chain.sample(500), dagviz.LinearSEM(chain.weights * [1, 0, 1], [1, 1, 1]).sample(500, 1)]
    )
    conditions = ["none"] * 500 + ["d"] * 500
    frame, (first, second, third) = pd.DataFrame(rows, columns=labels), labels
    result = dagviz.fit(frame, conditions=conditions, targets={"d": [second]})
    usual = dagviz.fit(rows, conditions=conditions, targets={"d": ["X2"]})
    assert np.array_equal(result.graph.marks, usual.graph.marks) and not result.graph.undirected.any()
    assert dagviz.effects(result, frame, first, second).values == pytest.approx(
        dagviz.effects(usual, rows, "X1", "X2").values
    )
    graph = nx.DiGraph([(second, third), (first, second)])
    assert dagviz.check_fit(graph, frame[:500]).chi2 == pytest.approx(
        dagviz.check_fit(chain, rows[:500]).chi2
    )


def test_an_integer_is_a_place_only_where_no_name_could_be_one():
    frame = pd.DataFrame(ROWS, columns=["age", "2020", "2021"])
    assert dagviz.effects(dagviz.fit(frame), frame, 0, 2021).cause == "age"
    frame.columns = [1, 2, 3]
    with pytest.raises(InputError, match="The cause, 0, is no variable"):
        dagviz.effects(dagviz.fit(frame), frame, 0, 2)
    assert dagviz.EquivalenceClass(frame.cov()).member([1, 2, 3]).weights[0, 2] > 0


def test_a_wider_table_is_cut_to_the_graph():
    frame = pd.DataFrame(ROWS, columns=COLLIDER.names).assign(remark="fine", spare=np.nan, X4=ROWS[:, 0] ** 2)
    numeric = frame[["X4", "X3", "X2", "X1"]]
    for data in (
        frame,
        dagviz.Table(numeric, None),
        dagviz.Covariance(numeric.cov(), 2000),
        frame[["X1", "X2", "X3", "X4"]].to_numpy(),
    ):
        check = dagviz.check_fit(SHUFFLED, data)
        assert check.chi2 == pytest.approx(dagviz.check_fit(COLLIDER, ROWS).chi2)
        assert any("has no node for" in note and "'X4'" in note for note in check.notes)
    with pytest.raises(InputError, match=r"lacks 'X2'\. Its other names are 'X4'"):
        dagviz.check_fit(SHUFFLED, frame[["X1", "X3", "X4"]])
    with pytest.raises(InputError, match="has 4 variables, and 3 are needed"):
        dagviz.check_fit(COLLIDER.weights, numeric)
