"""Essential graphs and learning from experiments, against brute force and the gies package."""

import json
from collections import Counter

import gies.utils
import numpy as np
import pandas as pd
import pytest

import dagviz
from dagviz.cli import main
from dagviz.graphs.members import member_count, worst_cases
from dagviz.models.conditions import experiment_rows
from tests.brute_force import all_dags, key, matrix
from tests.shared import shared_file


def cut_skeletons(dag, targets):
    return tuple(
        frozenset(frozenset(edge) for edge in key(dag) if edge[1] not in target) for target in targets
    )


@pytest.mark.parametrize("seed", range(60))
def test_the_essential_graph_is_the_union_of_the_members_that_no_experiment_refutes(seed):
    rng, p = np.random.default_rng(seed), 4 + seed % 3
    dag = dagviz.random_sem(p, rng.uniform(0.8, (p - 1) / 2), seed=seed).weights != 0
    targets = [rng.permutation(p)[: rng.integers(1, 3)].tolist() for _ in range(seed % 3)]
    left = [
        each
        for each in dagviz.markov_class(dag)
        if cut_skeletons(each, targets) == cut_skeletons(dag, targets)
    ]
    essential = dagviz.cpdag(dag, targets)
    np.testing.assert_array_equal(essential, np.any(left, axis=0))
    np.testing.assert_array_equal(
        essential, gies.utils.replace_unprotected(dag.astype(int), [[], *targets]) != 0
    )
    assert member_count(essential) == len(left)
    for node, worst in worst_cases(essential, tuple("abcdef")).items():
        assert worst == max(Counter(cut_skeletons(each, [[node]]) for each in left).values())


def mixed(sem, nodes, n, seed=0):
    blocks = [sem.sample(n, seed), *(experiment_rows(sem, node, n, seed, "gaussian") for node in nodes)]
    labels = np.repeat(["plain", *(f"set {node}" for node in nodes)], n)
    return np.vstack(blocks), labels, {f"set {node}": [sem.names[node]] for node in nodes}


@pytest.mark.parametrize("seed", range(8))
def test_both_searches_find_the_best_of_all_dags(seed):
    rows, labels, targets = mixed(dagviz.random_sem(4, 1, seed=seed), [seed % 4, (seed + 1) % 4], 40, seed)
    n, losses = len(rows), {}

    def loss(child, parents):
        own = rows[labels != f"set {child}"]
        own = (own - own.mean(axis=0)) / own.std(axis=0)
        rest = (
            own[:, child] - own[:, parents] @ np.linalg.lstsq(own[:, parents], own[:, child], rcond=None)[0]
        )
        return len(own) / n * np.log(rest.var()) / 2

    def score(dag):
        families = [(child, tuple(np.flatnonzero(dag[:, child]))) for child in range(4)]
        losses.update(
            {family: loss(family[0], list(family[1])) for family in families if family not in losses}
        )
        return sum(map(losses.get, families)) + dag.sum() * np.log(n) / n

    best = min(score(matrix(edges, 4)) for edges in all_dags(4))
    for method in ("exact", "order-search"):
        result = dagviz.fit(rows, method, conditions=labels, targets=targets)
        assert score(result.weights != 0) == pytest.approx(best) == result.score


def test_an_experiment_orients_what_observation_cannot_and_gives_one_effect():
    sem = dagviz.preset("coffee")
    rows, labels, targets = mixed(sem, [1, 2], 2000)
    frame = pd.DataFrame(rows, columns=sem.names).assign(arm=labels)
    frame.iloc[::9, 0] = np.nan
    result = dagviz.fit(frame, conditions="arm", targets=targets, missing="drop")
    assert (result.cpdag == result.cpdag.T).all() and (result.pdag == (sem.weights != 0)).all()
    assert "from the experiments" in result.figure().caption and "set 1" in result.summary()
    found = dagviz.effects(result, frame, "coffee", "focus")
    assert found.values == pytest.approx([-0.4], abs=0.03)


ROWS, LABELS, TARGETS = mixed(dagviz.preset("chain"), [0], 30)


@pytest.mark.parametrize(
    ("changes", "refusal"),
    [
        ({"method": "dagma"}, "cannot use rows from experiments"),
        ({"method": "rotation"}, "cannot use rows from experiments"),
        ({"method": lambda values: np.zeros((3, 3))}, "cannot use rows from experiments"),
        ({"lam": 0.4, "delta": 0.2}, "takes a price"),
        ({"targets": None}, "go together"),
        (
            {"targets": {"drug": ["X1"]}},
            "condition 'drug', but no row has that label. The rows have 'plain', 'set 0'",
        ),
        ({"targets": {"set 0": ["rain"]}}, "The target of 'set 0', 'rain', is no variable"),
        ({"targets": {"set 0": ["X1"], "plain": ["X1"]}}, "Every condition sets 'X1'"),
        ({"conditions": LABELS[1:]}, "59 labels for 60 rows"),
        ({"conditions": "arm"}, "'arm', which is no column"),
        ({"data": dagviz.Covariance(np.eye(3), 9)}, "needs rows"),
    ],
)
def test_refusals(changes, refusal):
    with pytest.raises(dagviz.InputError, match=refusal):
        dagviz.fit(**{"data": ROWS, "conditions": LABELS, "targets": TARGETS} | changes)


def test_the_bootstrap_refuses_a_method_that_would_pool_the_experiments():
    with pytest.raises(dagviz.InputError, match="cannot use rows from experiments"):
        dagviz.bootstrap(ROWS, 2, "dagma", conditions=LABELS, targets=TARGETS)


@pytest.mark.parametrize("arms", [("control", "drug"), (0, 1)])
def test_the_command_reads_a_column_of_conditions(arms, tmp_path, capsys):
    rows, labels, _ = mixed(dagviz.preset("chain"), [0], 500)
    frame = pd.DataFrame(rows, columns=list("abc")).assign(arm=np.where(labels == "plain", *arms))
    frame.to_csv(path := tmp_path / "trial.csv", index=False)
    assert main(["fit", str(path), "--conditions", "arm", "--target", str(arms[1]), "a", "--json"]) == 0
    found = [
        (e["source"], e["target"], e["by_experiments"]) for e in json.loads(capsys.readouterr().out)["pdag"]
    ]
    assert found == [("a", "b", True), ("b", "c", True)]


def test_an_unknown_target_in_sachs_is_named(capsys):
    path = str(shared_file("data/sachs/sachs.conditions.csv"))
    assert main(["fit", path, "--conditions", "condition", "--target", "u0126", "MEK"]) == 2
    assert "'MEK', is no variable" in capsys.readouterr().err
