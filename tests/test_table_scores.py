"""The scores of the categorical, mixed and logistic models, and the searches on them."""

import math
from itertools import combinations, product

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression

import dagviz
from dagviz import InputError, Knowledge, fit
from dagviz.graphs.constraints import Constraints
from dagviz.graphs.dag import to_parents
from dagviz.models.categorical import random_network
from dagviz.models.families import CATEGORICAL, LOGISTIC, MIXED, family_named
from dagviz.models.preparation import arranged
from dagviz.scores.logistic_loss import PRIOR_VARIANCE
from dagviz.scores.tables import score_of
from dagviz.solvers.order_search.walks import AnyScoreWalk, CountedWalk
from tests.shared import ROOT, lacking, shared_file

QUESTIONS = ROOT / "tests/samples/questions"
MODELS = ("categorical", "mixed", "logistic")
SEARCHES = ("exact", "order-search")


def frame_for(model, n=600, seed=0):
    """From a diamond, with columns of unlike sizes."""
    rows = dagviz.preset("diamond").sample(n, seed)
    cuts = {"categorical": (2, 3, 4, 3), "mixed": (3, 0, 2, 0), "logistic": (2, 2, 2, 2)}[model]
    return pd.DataFrame(
        {
            name: np.array(list("pqrs"))[pd.qcut(np.exp(column), k, labels=False)] if k else column
            for name, column, k in zip("abcd", rows.T, cuts, strict=True)
        }
    )


def scored(frame, model, price=None, **options):
    family = family_named(model)
    return score_of(arranged(frame, variables=family.variables, **options), family, price, intercepts=True)


def with_intercepts(model):
    return {"intercepts": True} if model == "logistic" else {}


@pytest.fixture(scope="module")
def dags():
    pairs, found = list(combinations(range(4), 2)), []
    for ways in product(range(3), repeat=len(pairs)):
        dag = np.zeros((4, 4), int)
        for (i, j), way in zip(pairs, ways, strict=True):
            dag[i, j], dag[j, i] = way == 1, way == 2
        if not np.linalg.matrix_power(dag, 4).any():
            found.append(dag == 1)
    assert len(found) == 543
    return found


def edges_of(result):
    return {(result.names[i], result.names[j]) for i, j in np.argwhere(result.graph.pattern)}


@pytest.mark.parametrize("model", ["categorical", "mixed"])
@pytest.mark.parametrize("n", [600, 40])
def test_a_score_is_equal_across_a_class_and_differs_between_classes(model, n, dags):
    score, classes = scored(frame_for(model, n), model), {}
    for dag in dags:
        classes.setdefault(dagviz.cpdag(dag).tobytes(), []).append(score.total(dag, score.price))
    assert len(classes) == 185
    assert all(totals == pytest.approx([totals[0]] * len(totals), abs=1e-10) for totals in classes.values())
    assert len({round(totals[0], 8) for totals in classes.values()}) > 100


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("method", SEARCHES)
@pytest.mark.parametrize("told", [False, True])
def test_the_searches_agree_with_every_dag(model, method, told, dags):
    frame, options = frame_for(model), {}
    if told:
        options = {"conditions": np.arange(len(frame)) % 3, "targets": {1: ["b"], 2: ["b", "d"]}}
        dags = [dag for dag in dags if dag[3, 0] and not dag[1, 3]]
    knowledge = Knowledge(required=[("d", "a")], forbidden=[("b", "d")]) if told else None
    score = scored(frame, model, **options)
    result = fit(frame, method, model, knowledge=knowledge, **options, **with_intercepts(model))
    assert result.score == pytest.approx(min(score.total(dag, score.price) for dag in dags), abs=1e-6)
    assert result.certified == (method == "exact")


@pytest.mark.parametrize("model", MODELS)
def test_the_posterior_agrees_with_every_dag(model, dags):
    frame = frame_for(model, 150)
    score = scored(frame, model, math.log(150) / 300)
    totals = np.array([score.total(dag, score.price) for dag in dags])
    weights = np.exp(-150 * (totals - totals.min()))
    weights /= weights.sum()
    found = dagviz.posterior(frame, model=model, **with_intercepts(model))
    assert found.adjacent == pytest.approx(np.tensordot(weights, [d | d.T for d in dags], 1), abs=0.025)
    best = found.classes[0]
    members = [np.array_equal(dagviz.cpdag(dag), best.graph.pattern) for dag in dags]
    assert best.probability == pytest.approx(
        weights[members].sum(), abs=0.025 if model == "logistic" else 1e-6
    )
    with pytest.raises(InputError, match=f"the {model} model has no such slopes"):
        found.effect("a", "d")


def test_the_multinomial_score_is_pyagrums_bic():
    try:
        import pyagrum
    except ImportError:
        lacking("pyagrum is absent")
    frame = frame_for("categorical")
    learner, score = pyagrum.BNLearner(frame), scored(frame, "categorical")
    learner.useScoreBIC()
    learner.useNoPrior()
    for node, parents in product(range(4), range(16)):
        if not parents >> node & 1:
            bits = learner.score(
                frame.columns[node], [frame.columns[i] for i in range(4) if parents >> i & 1]
            )
            assert score.cost(node, parents) == pytest.approx(-bits * math.log(2) / len(frame))


def test_the_mixed_score_is_that_of_regressions_on_indicators():
    frame = frame_for("mixed", 20_000)
    score = scored(frame, "mixed")
    child, parents = (
        pd.get_dummies(frame[each], drop_first=True).to_numpy(float) for each in (["a"], ["b", "c"])
    )
    design = np.column_stack([parents, np.ones(len(frame))])
    left = child - design @ np.linalg.lstsq(design, child)[0]
    expected = math.log(np.linalg.det(np.cov(left.T)) / np.linalg.det(np.cov(child.T))) / 2
    assert score.misfit(0, 0b110) == pytest.approx(expected, rel=1e-3) and score.parameters(0, 0b110) == 4


def test_on_numbers_the_mixed_model_is_the_linear_one_and_a_strength_is_a_correlation():
    rows = dagviz.preset("collider").sample(500)
    mixed, linear = fit(rows, model="mixed"), fit(rows)
    assert mixed.score == pytest.approx(linear.score) and np.array_equal(mixed.cpdag, linear.cpdag)
    precision = np.linalg.inv(np.cov(rows.T))
    assert mixed.weights[0, 2] == pytest.approx(
        abs(precision[0, 2]) / (precision[0, 0] * precision[2, 2]) ** 0.5
    )
    assert "Numbers are strengths" in mixed.figure().caption


@pytest.mark.parametrize("intercepts", [False, True])
@pytest.mark.parametrize(("n", "k"), [(2000, 3), (60, 8)])
def test_the_logistic_score_is_scikit_learns(intercepts, n, k):
    rng = np.random.default_rng(0)
    parents = rng.random((n, k)) < 0.4
    rows = np.column_stack([parents, rng.random(n) < 0.2 + 0.5 * parents[:, 0]]) * 1.0
    peer = LogisticRegression(C=PRIOR_VARIANCE, fit_intercept=intercepts, tol=1e-10, max_iter=1000)
    chances = peer.fit(parents, rows[:, k]).predict_proba(parents)[np.arange(n), rows[:, k].astype(int)]
    score = score_of(arranged(rows), LOGISTIC, intercepts=intercepts)
    assert score.misfit(k, 2**k - 1) == pytest.approx(-np.log(chances).mean(), rel=1e-4)
    dag = np.outer(np.arange(k + 1) < k, np.arange(k + 1) == k)
    assert score.weights(dag)[:k, k] == pytest.approx(peer.coef_[0], abs=0.01)


def test_separated_rows_have_finite_weights():
    causes = np.random.default_rng(0).random((5000, 2)) < 0.5
    rows = np.column_stack([causes, causes.all(axis=1)]) * 1.0
    result = fit(rows, model="logistic", intercepts=True)
    assert 5 < result.weights[0, 2] < 30 and result.predict(rows)[:, 2] == pytest.approx(rows[:, 2], abs=0.01)


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("method", SEARCHES)
def test_labels_units_and_the_order_of_columns_change_nothing(model, method):
    frame = frame_for(model)
    other = frame.replace({"p": "z", "q": "b", "r": "m", "s": "a"}).iloc[:, ::-1]
    other = other.assign(**{name: other[name] * -1e6 + 5 for name in other.select_dtypes("number")})
    first, second = (fit(each, method, model, **with_intercepts(model)) for each in (frame, other))
    assert first.score == pytest.approx(second.score) and np.count_nonzero(first.weights) >= 3
    assert np.abs(first.weights) == pytest.approx(np.abs(second.weights[::-1, ::-1]))


def test_the_compiled_walk_takes_the_steps_of_the_plain_one():
    frame = random_network(dagviz.random_sem(10, 2, "ER"), 0).sample(1500)
    score, rng = scored(frame, "categorical"), np.random.default_rng(0)
    rules = Knowledge(required=[("X1", "X2")], forbidden=[("X3", "X4")]).constraints(score.names)
    plain, compiled = walks = [kind(score, rules, rules.required) for kind in (AnyScoreWalk, CountedWalk)]
    for walk in walks:
        list(walk.resume())
    for step in range(300):
        node, chance = rng.integers(10, size=1), rng.random(1)
        for walk in walks:
            walk.advance(node, chance, step % 4 * 3.0, 30.0)
        assert compiled.total() == pytest.approx(plain.total(), abs=1e-10)
    assert to_parents(compiled.best_dag()) == to_parents(plain.best_dag())
    assert compiled.best_score < score.total(Constraints.none(10).required, score.price) - 0.5


@pytest.mark.parametrize("read", [pd.read_csv, dagviz.read_table])
@pytest.mark.parametrize(
    ("file", "options", "arrows", "lines"),
    [
        ("three-level-cause", {"model": "mixed"}, [], ["clinic dose", "clinic recovery"]),
        ("likert-words", {"model": "categorical"}, [], ["stress poor_sleep", "poor_sleep fatigue"]),
        (
            "likert-words",
            {"ordinal": ["stress", "poor_sleep", "fatigue"]},
            [],
            ["stress poor_sleep", "poor_sleep fatigue"],
        ),
        (
            "binary-collider",
            {"model": "logistic", "intercepts": True},
            ["smoke cough", "dust cough", "cough sleeps"],
            [],
        ),
    ],
)
def test_the_sample_files(read, file, options, arrows, lines):
    expected = {tuple(edge.split()) for edge in (*arrows, *lines)} | {tuple(e.split()[::-1]) for e in lines}
    data = read(QUESTIONS / f"{file}.csv")
    assert edges_of(fit(data, **options)) == expected
    for found in (dagviz.bootstrap(data, 5, **options), dagviz.posterior(data, draws=200, **options)):
        assert all(found.adjacent[found.names.index(a), found.names.index(b)] > 0.9 for a, b in expected)


def test_a_descent_has_a_score_and_so_a_gap():
    table = dagviz.read_table(QUESTIONS / "binary-collider.csv")
    best, descent = (fit(table, method, "logistic", intercepts=True) for method in ("auto", "logll-dagma"))
    score = score_of(table, LOGISTIC, intercepts=True)
    assert descent.graph_score == pytest.approx(score.total(descent.weights != 0, score.price))
    assert (
        best.method == "exact"
        and best.score <= descent.graph_score + 1e-9
        and "Logistic score" in best.summary()
    )
    assert fit(table, model="logistic", threshold=0.2).method == "logll-dagma"


def test_ranks_are_in_the_summary_and_the_mixed_model_says_how_it_takes_them():
    frame = pd.read_csv(QUESTIONS / "likert-words.csv")
    result = fit(frame, model="mixed", ordinal=["stress"])
    assert "ordinal={'stress': ['never', 'rarely'" in result.summary()
    assert "takes a rank as a category, so it does not use the order of 'stress'" in " ".join(result.warnings)


def test_a_level_that_no_row_has_costs_nothing():
    table = arranged(frame_for("categorical"), variables="categories")
    fewer = table.take(table.values[:, 2] != 1)
    assert score_of(fewer, CATEGORICAL).parameters(2, 0b10) == 6
    assert score_of(fewer, MIXED).parameters(2, 0b10) == 4


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("method", SEARCHES)
def test_progress_stop_and_dropped_blanks(model, method):
    frame, frames = frame_for(model), []
    gappy = frame.assign(a=frame["a"].mask(frame.index < 10))
    result = fit(gappy, method, model, missing="drop", progress=frames.append)
    assert result.score == pytest.approx(fit(frame[10:], method, model).score)
    assert frames[-1].done == 1 and frames[-1].weights == pytest.approx(result.weights)
    assert fit(frame, method, model, stop=lambda: True).status == "stopped"
    with pytest.raises(InputError, match=f"The {model} model needs complete rows"):
        fit(gappy, method, model, missing="em")
    with pytest.raises(InputError, match=f"The {model} model cannot use adjust_for"):
        fit(frame, method, model, adjust_for="a")


def test_refusals_name_the_column():
    wide = pd.DataFrame({f"c{k}": [f"v{i % k}" for i in range(60)] for k in (25, 29, 11)})
    with pytest.raises(InputError, match="'c29' has 29 levels and 'c25' has 25"):
        fit(wide, model="categorical")
    with pytest.raises(InputError, match=r"too many for 60 rows\. Column 'c29'"):
        fit(wide, model="mixed")
    with pytest.raises(InputError, match="'b' has 600 different values"):
        fit(frame_for("mixed"), model="categorical")
    frame = frame_for("mixed")
    for options in ({"model": "neural"}, {"model": "logistic", "method": "dagma"}, {"method": np.cov}):
        with pytest.raises(InputError, match="'a' is not numeric"):
            fit(frame, **options)
    for model in ("neural", "logistic"):
        with pytest.raises(InputError, match="'a' is a rank"):
            fit(frame, model=model, ordinal={"a": list("pqr")})
    with pytest.raises(InputError, match=r"posterior of the mixed model.* 16"):
        dagviz.posterior(np.random.default_rng(0).random((50, 17)), model="mixed")


@pytest.mark.parametrize(
    ("model", "options"), [("categorical", {}), ("mixed", {}), ("linear", {"ordinal": {"a": list("pqr")}})]
)
def test_the_scale_check_reorders_levels(model, options):
    frame = frame_for("mixed" if options else model)
    found = dagviz.check_scale_invariance("exact", frame, model=model, **options)
    assert found.invariant and "renamed and reordered its levels" in found.summary()


def test_the_scale_check_catches_a_learner_that_takes_codes_for_numbers():
    def learner(rows):
        return np.triu(np.corrcoef(rows.T) > 0.1, 1)

    found = dagviz.check_scale_invariance(learner, frame_for("categorical"), model="categorical")
    assert found.invariant is False and "if you rename and reorder the levels of 'a'" in found.summary()


@pytest.mark.parametrize("name", ["sachs", "child"])
def test_a_published_network_is_found(name):
    network = dagviz.read_model(shared_file(f"data/networks/{name}.bif.gz"))
    result = fit(network.sample(20_000, 1), model="categorical")
    assert dagviz.shd(result.cpdag, dagviz.cpdag(network.weights)) == 0
