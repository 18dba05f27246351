from collections import Counter
from itertools import permutations

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

import dagviz
from dagviz import Covariance, InputError, LinearSEM, effects
from dagviz.graphs.graph import graph_of
from dagviz.models.noise import NOISES
from tests.ancestral import random_hidden_dag
from tests.shared import ROOT

QUESTIONS = ROOT / "tests/samples/questions"


def model(edges, hidden=("u",)):
    """A diagram and its model, from "source target weight" triples. The hidden variables come last."""
    triples = [edge.split() for edge in edges.split(",")]
    names = [*dict.fromkeys(name for edge in triples for name in edge[:2] if name not in hidden), *hidden]
    weights = np.zeros((len(names), len(names)))
    for source, target, weight in triples:
        weights[names.index(source), names.index(target)] = float(weight)
    roles = tuple((names.index(name), "latent") for name in hidden)
    return graph_of(weights, names, roles=roles), LinearSEM(weights, [1] * len(names), names)


def rows_of(graph, sem, n, seed=0, noise="gaussian"):
    return pd.DataFrame(sem.sample(n, seed, noise), columns=sem.names).iloc[:, : -len(graph.hidden)]


def test_a_latent_variable_is_never_offered_and_the_lottery_is_an_instrument():
    graph = dagviz.read_graph(QUESTIONS / "latent-offered.dagitty")
    sem = LinearSEM(graph.weights, [1] * 4, graph.names)
    rows = pd.DataFrame(sem.sample(2000), columns=sem.names)
    assert dagviz.adjustment_sets(graph, "tutoring", "grade") == []
    found = effects(graph, rows.drop(columns="drive"), "tutoring", "grade")
    assert found.rule == "instrument" and "lottery moves with tutoring" in found.verdict
    moments = rows.cov()["lottery"]
    assert found.values == pytest.approx([moments["grade"] / moments["tutoring"]])
    assert found.groups[0].low < 0.5 < found.groups[0].high < found.regression
    with_column = effects(graph, rows, "tutoring", "grade")
    assert with_column.values == pytest.approx(found.values) and "were not used" in with_column.notes[0]
    assert effects(graph, rows.to_numpy(), "tutoring", "grade").values == pytest.approx(found.values)
    with pytest.raises(InputError, match="'drive' is marked as latent"):
        effects(graph, rows, "drive", "grade")


def test_the_front_door_multiplies_two_slopes():
    rows = pd.read_csv(QUESTIONS / "frontdoor.csv")
    found = effects(dagviz.read_graph(QUESTIONS / "frontdoor.dagitty"), rows, "tutoring", "grade")
    first = sm.OLS(rows.practice, sm.add_constant(rows.tutoring)).fit()
    second = sm.OLS(rows.grade, sm.add_constant(rows[["tutoring", "practice"]])).fit()
    a, b = first.params.tutoring, second.params.practice
    assert found.rule == "front door" and found.values == pytest.approx([a * b])
    assert a * b == pytest.approx(0.385, abs=0.001)
    error = np.hypot(a * second.bse.practice, b * first.bse.tutoring)
    assert found.groups[0].high - found.values[0] == pytest.approx(1.9696 * error, rel=1e-3)


def test_every_rule_gives_the_true_effect_in_the_population():
    rng, rules = np.random.default_rng(0), Counter()
    for _ in range(120):
        dag = random_hidden_dag(rng, 6, 3)
        sem = LinearSEM(dag * rng.uniform(0.5, 1.5, dag.shape), rng.uniform(0.5, 2, 9))
        graph = graph_of(dag, sem.names, roles=tuple((node, "latent") for node in (6, 7, 8)))
        data, total = Covariance(sem.covariance()[:6, :6]), np.linalg.inv(np.eye(9) - sem.weights)
        for cause, outcome in permutations(range(6), 2):
            if total[cause, outcome] > 1e-9 or cause + outcome == 1:
                found = effects(graph, data, cause, outcome)
                rules[found.rule] += 1
                assert found.values == pytest.approx([] if found.rule == "none" else [total[cause, outcome]])
    assert len(rules) == 5 and min(rules.values()) >= 3


def test_a_pag_gives_an_effect_only_where_every_model_agrees():
    sem = dagviz.preset("admissions")
    data, graph = Covariance(sem.covariance(), names=sem.names), dagviz.pag(sem)
    assert effects(graph, data, "score", "grant").values == pytest.approx([1])
    assert effects(graph, data, "score", "sport").values.tolist() == [0]
    unknown = effects(graph, data, "grades", "score")
    assert "cannot identify" in unknown.verdict and unknown.to_frame().empty
    assert "cannot be identified" in repr(unknown) and "many causal models" in unknown._repr_html_()


def test_the_order_of_the_columns_chooses_no_instrument():
    graph, sem = model("a x 1, b x 1, x y 1, u x 1, u y 1")
    rows = rows_of(graph, sem, 200)
    assert effects(graph, rows, "x", "y").values == pytest.approx(
        effects(graph, rows.iloc[:, ::-1], "x", "y").values
    )


def test_an_instruments_interval_ends_where_its_test_turns():
    graph, sem = model("w z 1, w y 1, z x 0.5, x y 1, u x 1, u y 1")
    rows = rows_of(graph, sem, 150)
    (group,) = effects(graph, rows, "x", "y").groups
    for end in (group.low, group.high):
        test = sm.OLS(rows.y - end * rows.x, sm.add_constant(rows[["z", "w"]])).fit()
        assert test.pvalues.z == pytest.approx(0.05)
    useless, sem = model("z x 0.001, x y 1, u x 1, u y 1")
    found = effects(useless, rows_of(useless, sem, 100), "x", "y")
    assert found.groups[0].high == np.inf and "no bound" in found.verdict


MANY = "".join(f", w{k} x 0.4, w{k} y 0.4" for k in range(8))
DESIGNS = {
    "adjustment": "u w 1, w x 1, u y 1, x y 0.5" + MANY,
    "instrument": "z x 1, x y 0.5, u x 1, u y 1" + MANY + "".join(f", w{k} z 0.3" for k in range(8)),
    "weak instrument": "z x 0.1, x y 0.5, u x 1, u y 2",
    "front door": "x m 1, m y 0.5, u x 1, u y 1" + MANY + "".join(f", w{k} m 0.3" for k in range(8)),
    "two front doors": "x m 1, x k 0.5, m k 0.5, m y 0.2, k y 0.3, u x 1, u y 1",
}


@pytest.mark.slow
@pytest.mark.parametrize("design", DESIGNS)
def test_intervals_cover_95_in_100_with_few_rows_and_any_noise(design):
    graph, sem = model(DESIGNS[design])
    for noise in NOISES:
        covered = 0
        for seed in range(200):
            found = effects(graph, rows_of(graph, sem, 40, seed, noise), "x", "y")
            covered += found.groups[0].low <= 0.5 <= found.groups[0].high
        assert found.rule in design and 180 <= covered <= 199, (noise, covered)


def test_a_hidden_cause_as_strong_as_the_robustness_value_erases_the_effect():
    sem = dagviz.preset("coffee")
    found = effects(sem, Covariance(sem.covariance(), names=sem.names), "coffee", "sleep", known=True)
    (share,) = found.robustness
    # Coffee and sleep given stress, with a third variable that has those two partial correlations.
    pair = np.linalg.inv(np.linalg.inv(sem.covariance()[:3, :3])[1:, 1:])
    slope = pair[0, 1] / pair[0, 0]
    with_cause = np.sqrt(share * pair[0, 0])
    with_outcome = slope * with_cause - np.sqrt(share * (1 - share) * (pair[1, 1] - slope * pair[0, 1]))
    inputs = np.array([[pair[0, 0], with_cause], [with_cause, 1]])
    assert np.linalg.solve(inputs, [pair[0, 1], with_outcome])[0] == pytest.approx(0, abs=1e-9)
    assert f"{share:.0%}" in found.sensitivity and found.sensitivity in found._display().sentences
