"""Total effects against brute force over the listed class."""

import json
from collections import Counter

import numpy as np
import pytest

import dagviz
from dagviz.cli import main
from dagviz.graphs.members import member_count, members
from dagviz.inference.total_effects import spread_when_set
from tests.brute_force import key
from tests.shared import shared_file


def total(rows, dag, cause, outcome):
    centred, weights = rows - rows.mean(axis=0), np.zeros(dag.shape)
    for child, parents in enumerate(dag.T):
        weights[parents, child] = np.linalg.lstsq(centred[:, parents], centred[:, child], rcond=None)[0]
    return round(np.linalg.inv(np.eye(len(dag)) - weights)[cause, outcome], 7)


@pytest.mark.parametrize("seed", range(40))
@pytest.mark.slow
def test_the_groups_are_those_of_the_members_that_obey_the_knowledge(seed):
    sem, rng = dagviz.random_sem(5, (1, 1.6, 2)[seed % 3], seed=seed), np.random.default_rng(seed)
    rows, true_edges = sem.sample(400, seed), rng.permutation(np.argwhere(sem.weights))
    required = [(sem.names[i], sem.names[j]) for i, j in true_edges[: seed % 2 * 2]]
    result = dagviz.fit(rows, price=1e-5 if seed % 5 == 0 else None, knowledge=dagviz.Knowledge(required))
    listed = [
        dag for dag in dagviz.markov_class(result) if all(dag[i, j] for i, j in true_edges[: len(required)])
    ]
    assert member_count(result.pdag) == len(listed)
    assert set(map(key, members(result.weights != 0, result.pdag))) == set(map(key, listed))
    for cause, outcome in (rng.permutation(5)[:2] for _ in range(3)):
        found = dagviz.effects(result, rows, sem.names[cause], sem.names[outcome])
        expected = sorted(Counter(total(rows, dag, cause, outcome) for dag in listed).items())
        assert found.values == pytest.approx([value for value, _ in expected], abs=1e-6)
        assert [group.members for group in found.groups] == [size for _, size in expected]


@pytest.mark.parametrize("seed", range(10))
def test_in_a_population_the_adjustment_set_gives_the_effect_and_the_truth_is_among_them(seed):
    sem = dagviz.random_sem(6, 1.5, seed=seed)
    matrix, (cause, outcome) = sem.covariance(), np.argwhere(sem.weights)[0]
    found = dagviz.effects(dagviz.cpdag(sem), dagviz.Covariance(matrix), sem.names[cause], sem.names[outcome])
    assert np.abs(found.values - np.linalg.inv(np.eye(6) - sem.weights)[cause, outcome]).min() < 1e-9
    for group in (group for group in found.groups if group.adjust_for is not None):
        inputs = [cause, *map(sem.names.index, group.adjust_for)]
        slope = np.linalg.solve(matrix[np.ix_(inputs, inputs)], matrix[inputs, outcome])[0]
        assert slope == pytest.approx(group.effect) == group.low


def test_marks_from_the_command_line(capsys):
    arguments = ["fit", str(shared_file("data/marks/marks.csv")), "--effect", "alg", "sta"]
    assert main([*arguments, "--json"]) == 0
    groups = json.loads(capsys.readouterr().out)["effect"]["groups"]
    assert [(round(group["effect"], 4), group["members"]) for group in groups] == [(0, 2), (1.0796, 8)]
    assert main(arguments) == 0 and "it is 0 or 1.08" in capsys.readouterr().out
    assert main([*arguments[:-1], "stats"]) == 2 and "'stats', is no variable" in capsys.readouterr().err


@pytest.mark.slow
def test_the_interval_covers_the_truth_at_about_its_rate():
    sem = dagviz.preset("coffee")
    known = np.array(sem.weights != 0)
    covered = 0
    for seed in range(300):
        groups = dagviz.effects(known, sem.sample(200, seed), 0, 3).groups
        group = next(group for group in groups if () in group.parent_sets)
        covered += group.low < (-1 - 0.5) * 0.8 < group.high
    assert 0.91 < covered / 300 < 0.985


def test_a_set_cause_leaves_the_outcome_the_spread_of_the_other_noise():
    sem = dagviz.preset("coffee")
    spread = spread_when_set(sem.weights != 0, dagviz.Covariance(sem.covariance()), 1, 3)
    assert spread**2 == pytest.approx(0.8**2 * (1 + 1) + 1)


def test_paths_that_cancel_are_not_called_no_path():
    sem = dagviz.preset("cancelling-triangle")
    data = dagviz.Covariance(sem.covariance())
    zero = next(group for group in dagviz.effects(sem, data, "X1", "X3").groups if group.effect == 0)
    # X1 is before X3 in three orders. In X2, X1, X3 the effect is the direct one, −1.
    assert (zero.members, zero.adjust_for) == (5, ())
    assert zero.recipe.endswith("paths add up to 0 in 2 of these DAGs, and the rest have no such path")
    assert dagviz.effects(sem, data, "X1", "X3", known=True).groups[0].recipe.endswith("add up to 0")
    (back,) = dagviz.effects(sem, data, "X3", "X1", known=True).groups
    assert back.adjust_for is None and back.recipe.startswith("no directed path")


def test_a_hub_needs_no_list_of_members():
    star = np.zeros((60, 60))
    star[0, 1:] = 0.5
    data = dagviz.Covariance(dagviz.LinearSEM(star, [1] * 60).covariance())
    found = dagviz.effects(star, data, "X1", "X2").to_frame()
    assert found["effect"].tolist() == pytest.approx([0, 0.5]) and found["members"].tolist() == [1, 59]


@pytest.mark.parametrize(
    ("graph", "cause", "refusal"),
    [
        (np.triu(np.ones((13, 13)), 1), "X1", "more than 1,024 possible sets of parents"),
        (np.zeros((13, 13)), "X2", "both 'X2'"),
        (np.zeros((13, 13)), "rain", "The cause, 'rain', is no variable"),
    ],
)
def test_refusals(graph, cause, refusal):
    with pytest.raises(dagviz.InputError, match=refusal):
        dagviz.effects(graph, dagviz.Covariance(np.eye(13)), cause, "X2")
