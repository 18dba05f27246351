"""No silent wrong answer: labels go by name, digits survive, and wrong arguments raise InputError."""

from collections.abc import Iterator

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import dagviz
from dagviz import InputError, fit
from tests.shared import ROOT

NAMES = ["rain", "wind", "mud", "delay"]
SEM = dagviz.LinearSEM(dagviz.preset("diamond").weights, [1, 2, 3, 4], NAMES)
ROWS = pd.DataFrame(SEM.sample(200), columns=NAMES)
FRAME = pd.DataFrame(SEM.weights, NAMES, NAMES)


def shuffled(frame, seed):
    rng = np.random.default_rng(seed)
    return frame.iloc[rng.permutation(4), rng.permutation(4)]


@pytest.mark.parametrize("seed", range(3))
def test_every_graph_type_in_any_order_is_the_same_graph(seed, tmp_path):
    frame = shuffled(FRAME, seed)
    own = list(frame.columns)
    model = dagviz.LinearSEM(frame, dict(zip(NAMES, [1, 2, 3, 4], strict=True)))
    for graph in (frame, nx.from_pandas_adjacency(frame, nx.DiGraph), model):
        nodes = list(graph) if isinstance(graph, nx.Graph) else own
        assert dagviz.shd(graph, SEM) == dagviz.shd(FRAME, graph) == 0
        assert (
            dagviz.shd(
                pd.DataFrame(dagviz.cpdag(graph), nodes, nodes), pd.DataFrame(dagviz.cpdag(SEM), NAMES, NAMES)
            )
            == 0
        )
        assert dagviz.markov_class_size(graph) == len(list(dagviz.markov_class(graph))) == 3
        np.testing.assert_array_equal(dagviz.LogisticSEM(graph, NAMES).weights, SEM.weights)
        np.testing.assert_array_equal(dagviz.NeuralSEM(graph, [1] * 4, NAMES).graph, SEM.weights != 0)
        dagviz.write_graph(graph, tmp_path / "graph.dot")
        np.testing.assert_array_equal(dagviz.read_graph(tmp_path / "graph.dot").aligned(NAMES), SEM.weights)
        started = fit(ROWS, "order-search", start=graph, effort=0.01)
        np.testing.assert_array_equal(started.provenance.options["start"], SEM.weights)
    covariance = shuffled(pd.DataFrame(model.covariance(), own, own), seed + 1)
    np.testing.assert_allclose(dagviz.Covariance(covariance, names=NAMES).matrix, SEM.covariance())
    assert dagviz.shd(dagviz.EquivalenceClass(covariance).member(NAMES), SEM) == 0
    with pytest.raises(InputError, match="lacks 'mud'"):
        dagviz.shd(SEM, frame.rename(index={"mud": "dirt"}, columns={"mud": "dirt"}))


def test_predict_picks_columns_by_name():
    for predict in (dagviz.NeuralSEM(SEM, [1] * 4).predict, fit(ROWS, "basis", "neural").predict):
        expected = predict(ROWS.to_numpy())
        np.testing.assert_allclose(predict(ROWS[NAMES[::-1]].assign(note="text")), expected)
        np.testing.assert_allclose(predict(ROWS.iloc[0, ::-1]), expected[0])
        for wrong in (ROWS[NAMES[:3]], np.zeros((4, 3)), "rows", None):
            with pytest.raises(InputError):
                predict(wrong)


def test_a_huge_mean_costs_no_digits():
    stamps = SEM.sample(100_000) + 1.7e12
    table = dagviz.Table(stamps, NAMES)
    np.testing.assert_allclose(table.covariance.matrix, np.cov((stamps - 1.7e12).T, bias=True), atol=1e-9)
    np.testing.assert_allclose(table.standardized().values.std(axis=0), 1, rtol=1e-12)


@pytest.mark.parametrize(
    ("dtype", "mean"), [("float32", 0), ("float32", 100), ("float32", 1e4), (float, 1.7e12)]
)
def test_a_rounded_total_is_collinear(dtype, mean):
    parts = (ROWS + mean).astype(dtype)
    assert fit(parts).certified
    with pytest.raises(InputError, match="'total' is collinear with 'rain', 'mud', to"):
        fit(parts.assign(total=parts.rain + parts.mud))


def test_an_optimum_that_rounding_may_have_chosen_is_not_certified():
    result = fit(ROWS.assign(total=(ROWS.rain + ROWS.mud).round(5)))
    assert not result.certified and "'total' are so nearly collinear" in result.message


def test_one_refusal_names_every_column_to_leave_out():
    frame = ROWS.assign(one=1, total=ROWS.rain + ROWS.mud, two=2, copy=-ROWS.wind)
    with pytest.raises(InputError, match=r"'one', 'two' is constant.*leave out 'total', 'copy' \(.*exclude"):
        fit(frame)
    assert fit(frame.drop(columns=["one", "two", "total", "copy"])).certified


B, X = SEM.weights, ROWS.to_numpy()
CALLS = {
    "Covariance": {"matrix": np.eye(4), "n": 50, "names": NAMES},
    "EquivalenceClass": {"covariance": np.eye(4), "names": NAMES, "n": 50, "alpha": 0.1, "threshold": None},
    "Knowledge": {"tiers": (), "forbidden": (), "required": ()},
    "LinearSEM": {"weights": B, "noise_variances": [1] * 4, "names": NAMES},
    "LogisticSEM": {"weights": B, "names": NAMES},
    "NeuralSEM": {"graph": B, "noise_variances": [1] * 4, "names": NAMES, "seed": 0},
    "Table": {
        "values": X,
        "names": NAMES,
        "notes": (),
        "sample_size": None,
        "categories": {},
        "missing": "em",
        "levels": {},
        "ordinal": (),
        "spare": {},
    },
    "adjustment_sets": {"graph": B, "cause": "X1", "outcome": "X2"},
    "mag": {"graph": B, "hidden": "X1"},
    "pag": {"graph": B, "hidden": "X1"},
    "bootstrap": {"data": X, "resamples": 1, "method": "exact", "model": "linear", "seed": 0},
    "check_fit": {
        "graph": B,
        "data": X,
        "model": None,
        "ordinal": None,
        "missing": None,
        "adjust_for": (),
        "conditions": None,
        "targets": None,
    },
    "d_separated": {"graph": B, "a": "X1", "b": "X2", "given": ()},
    "Graph": {"names": ["a", "b"], "marks": [[0, 2], [3, 0]], "weights": None},
    "check_scale_invariance": {"method": "exact", "data": X, "seed": 0},
    "compare": {"estimate": B, "truth": B},
    "cpdag": {"weights": B, "targets": [[0]]},
    "effects": {"graph": B, "data": X, "cause": "X1", "outcome": "X4", "known": True}
    | dict.fromkeys(["conditions", "ordinal"]),
    "experiment": {"methods": ["empty"], "graphs": ["ER1"], "n": 10, "noise": "uniform", "scaling": "raw"}
    | {"repeats": 1, "jobs": 1, "p": 3, "weight_range": (1, 2), "equal_noise": False, "seed": 0}
    | {"model": None, "time_limit": 9, "out": None, "quiet": True},
    "fit": {"data": X, "method": "order-search", "effort": 0.01}
    | dict.fromkeys(
        ["names", "missing", "adjust_for", "knowledge", "start", "price", "stop", "conditions", "targets"]
    ),
    "markov_class": {"weights": B},
    "markov_class_size": {"weights": B},
    "optimal_dags": {"data": X, "price": None},
    "posterior": {"data": X, "seed": 0, "draws": 100}
    | dict.fromkeys(
        ["price", "names", "missing", "adjust_for", "knowledge", "stop", "conditions", "targets"]
    ),
    "preset": {"name": "chain"},
    "quasi_mcp": {"t": 0.1, "lam": 0.4, "delta": 0.2},
    "r2_sortability": {"data": X, "graph": B},
    "random_sem": {"p": 4, "k": 1, "kind": "ER", "seed": 0, "weight_range": (1, 2), "equal_noise": False},
    "read_graph": {"path": "graph.dot", "format": None},
    "read_knowledge": {"path": "knowledge.txt"},
    "read_model": {"path": str(ROOT / "tests/samples/questions/wet.bif")},
    "read_table": {"path": "table.csv", "columns": None, "log": (), "decimal": None, "n": None},
    "shd": {"a": B, "b": B},
    "varsortability": {"data": X, "graph": B},
    "write_graph": {"graph": B, "path": "out.dot", "format": None},
}
WRONG = [
    *(None, "text", b"bytes", -1, 2.5, np.nan, 10**400, 1j, object(), {"a": 1}, {1, 2}),
    *([], [[]], [[1, 2], [3]], [None] * 4, [["a"] * 4] * 4, np.array(3.0), np.zeros((2, 2, 2))),
    *(np.ones((4, 3)), B * 1j, np.full((4, 4), np.inf), np.ma.masked_all((4, 4)), np.zeros(4, "M8[s]")),
    *(pd.DataFrame(), ROWS.astype(str), ROWS.rain, nx.DiGraph(), SEM, dagviz.Covariance(np.eye(2))),
]


def test_every_public_name_is_tried():
    only_returned = {
        "CategoricalNetwork",
        "InputError",
        "Effects",
        "Experiment",
        "Posterior",
        "PosteriorEffect",
        "__version__",
    }
    assert set(dagviz.__all__) - set(CALLS) <= only_returned


@pytest.mark.parametrize("name", CALLS)
def test_a_wrong_argument_raises_nothing_but_input_error(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    ROWS.head(20).to_csv("table.csv", index=False)
    dagviz.write_graph(SEM, "graph.dot")
    (tmp_path / "knowledge.txt").write_text("/knowledge\naddtemporal\n1 rain\n2 mud\n")
    function, arguments, escaped = getattr(dagviz, name), CALLS[name], {}
    function(**arguments)
    for key in arguments:
        for wrong in WRONG:
            try:
                value = function(**arguments | {key: wrong})
                repr(next(value) if isinstance(value, Iterator) else value)
            except InputError:
                pass
            except Exception as error:
                escaped.setdefault(key, []).append(f"{repr(wrong)[:20]}: {repr(error)[:70]}")
    assert not escaped, "\n".join(f"{key} ({len(found)}): {found[:3]}" for key, found in escaped.items())
