import numpy as np
import pandas as pd
import pytest

from dagviz import Covariance, InputError, Table, fit, preset
from dagviz.models.families import family_named
from dagviz.solvers.methods import METHODS, methods_of
from dagviz.solvers.options import OPTION_CHECKS, Options

NAMES = ("rain", "wind", "mud", "delay")
DATA = preset("diamond").sample(300)
LINEAR = ["auto", *methods_of(family_named("linear"))]


def with_mud(values):
    return pd.DataFrame(DATA, columns=NAMES).assign(mud=values)


@pytest.mark.parametrize("method", LINEAR)
@pytest.mark.slow
def test_every_form_of_the_data_gives_the_same_result(method):
    expected = fit(DATA, method, names=NAMES)
    assert expected.weights.any() and expected.method in methods_of(family_named("linear"))
    covariance = Covariance(np.cov(DATA.T, bias=True), len(DATA), NAMES)
    matrices = [] if method == "lingam" else [covariance]
    for data in (pd.DataFrame(DATA, columns=NAMES), Table(DATA, NAMES), *matrices):
        result = fit(data, method)
        assert result.names == expected.names == NAMES
        np.testing.assert_allclose(result.weights, expected.weights, atol=0.01)


@pytest.mark.parametrize("method", LINEAR)
def test_integers_work_and_the_input_is_not_changed(method):
    counts = np.round(10 * DATA).astype(np.int16)
    floats = counts.astype(float)
    assert np.array_equal(fit(counts, method).weights, fit(floats, method).weights)
    assert np.array_equal(floats, np.round(10 * DATA)) and np.array_equal(counts, floats)


@pytest.mark.parametrize("method", LINEAR)
def test_one_variable_has_no_edges(method):
    assert fit(DATA[:, :1], method).weights.tolist() == [[0]]


@pytest.mark.parametrize("method", ["auto", "logll-dagma"])
@pytest.mark.parametrize(
    "data, message",
    [
        (with_mud(np.where(np.arange(300) == 6, np.nan, DATA[:, 2])), "'mud' has NaN in row 7"),
        (with_mud(3), "'mud' is constant"),
        (with_mud(DATA[:, 0] - 2 * DATA[:, 1]), "'mud' is collinear with 'rain', 'wind'"),
        (DATA[:4], "n = 4 rows are too few for p = 4"),
    ],
)
def test_bad_data_is_refused_by_name(method, data, message):
    with pytest.raises(InputError, match=message):
        fit(data, method)


@pytest.mark.parametrize(
    "arguments, message",
    [
        ({"method": "magic"}, "method must be one of .*'magic'"),
        ({"model": "cubic"}, "model must be one of .*'cubic'"),
        ({"seed": -1}, "seed must be at least 0"),
        ({"lamda": 1}, "no option 'lamda'"),
        ({"method": "dagma", "delta": 0.1}, "'dagma' has no option 'delta'"),
        ({"method": "exact", "threshold": 0.1}, "'exact' has no option 'threshold'"),
        ({"method": "logll-dagma", "delta": 0}, "delta must be positive"),
        ({"method": "logll-dagma", "decay": 1.5}, "decay must be between"),
        ({"method": "notears", "l1": np.nan}, "l1 must be a finite number"),
        ({"method": "dagma", "start": np.zeros((3, 3))}, "start is a matrix for 3 variables"),
        ({"stop": True}, "stop must be a function"),
        ({"names": ["a"]}, "1 names for 4 variables"),
    ],
)
def test_bad_arguments_are_refused_by_name(arguments, message):
    with pytest.raises(InputError, match=message):
        fit(DATA, **arguments)


def test_too_many_variables_are_refused():
    with pytest.raises(InputError, match="at most 200 variables, and there are 201"):
        fit(Covariance(np.eye(201)), "dagma")


def test_none_keeps_an_option_at_its_default():
    assert np.array_equal(fit(DATA, "dagma", l1=None, start=None).weights, fit(DATA, "dagma").weights)


def test_the_seed_decides_a_tie():
    data = Covariance([[1, 0.8], [0.8, 1]])
    directions = [[fit(data, "dagma", seed=seed).weights[0, 1] != 0 for seed in range(12)] for _ in range(2)]
    assert directions[0] == directions[1] and set(directions[0]) == {True, False}


def test_every_option_is_checked_and_documented():
    offered = {name for entry in METHODS for name in entry.options}
    assert offered == set(OPTION_CHECKS)
    assert not [name for name in offered if name not in fit.__doc__]


def test_the_typed_options_are_those_that_fit_takes():
    assert set(Options.__annotations__) == {
        *OPTION_CHECKS,
        *("conditions", "targets", "ordinal"),
        "names",
        "missing",
        "adjust_for",
        "knowledge",
        "progress",
        "stop",
    }
    assert not Options.__required_keys__
    assert all(type(None) in kind.__args__ for kind in Options.__annotations__.values())
