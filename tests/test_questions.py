"""The small inputs of samples/questions, each with its right answer, through the library and the commands."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as formulas

import dagviz
from dagviz import InputError, cli

QUESTIONS = Path(__file__).with_name("samples") / "questions"
KNOCKOUT = {"conditions": "cond", "targets": {"koB": ["B"]}}
FLAGS = "--conditions cond --target koB B"


def frame(name):
    return pd.read_csv(QUESTIONS / f"{name}.csv")


@pytest.fixture
def run(capsys, monkeypatch):
    monkeypatch.chdir(QUESTIONS)

    def run(command, code=0):
        assert cli.main(command.split()) == code
        printed = capsys.readouterr()
        return json.loads(printed.out) if "--json" in command else printed.out + printed.err

    return run


def arrows(report):
    return [(edge["source"], edge["target"]) for edge in report["pdag"] if edge["directed"]]


def test_an_effect_is_adjusted_as_the_fit_was(run):
    data = frame("adjusted-then-effect")
    result = dagviz.fit(data, adjust_for=["clinic"])
    theirs = formulas.ols("recovery ~ dose + C(clinic)", data).fit()
    table = dagviz.read_table(QUESTIONS / "adjusted-then-effect.csv")
    for graph, rows in (
        (result, data),
        (result.graph, table),
        (result, data.drop(columns="clinic")),
        (result, data[::-1]),
    ):
        found = dagviz.effects(graph, rows, "dose", "recovery").groups[-1]
        assert round(found.effect, 3) == 0.352 and found.adjust_for == ("clinic",)
        assert (found.effect, found.low, found.high) == pytest.approx(
            (theirs.params.dose, *theirs.conf_int().loc["dose"])
        )
    assert "0.35191  1 DAG" in run(
        "fit adjusted-then-effect.csv --adjust-for clinic --effect dose recovery"
    ).replace(f"{found.effect:.5g}", "0.35191")
    assert found.recipe == "adjust for the levels of clinic"
    for other in (data.drop(columns="clinic")[:150], dagviz.Covariance(data.iloc[:, 1:].cov(), 200)):
        with pytest.raises(InputError, match="was adjusted for 'clinic', and these data"):
            dagviz.check_fit(result, other)


@pytest.mark.parametrize("seed", range(3))
def test_experiments_are_remembered_in_any_order(seed):
    data = frame("knockout")
    shuffled = data.sample(frac=1, random_state=seed).sample(frac=1, axis=1, random_state=seed)
    by_series = dagviz.fit(shuffled.drop(columns="cond"), conditions=data.cond, targets={"koB": ["B"]})
    for result in (dagviz.fit(data, **KNOCKOUT), by_series):
        for rows in (data, shuffled, shuffled.drop(columns="cond")):
            found = dagviz.effects(result, rows, "A", "B")
            assert found.values.round(3).tolist() == [0.705] and dagviz.check_fit(result, rows).p_value > 0.05
        assert found.groups[0].recipe == "adjust for nothing, leaving out the rows of 'koB'"
    assert found.values[0] == pytest.approx(formulas.ols("B ~ A", data[data.cond != "koB"]).fit().params.A)


def test_other_rows_need_their_own_conditions():
    data = frame("knockout")
    result, listed = (
        dagviz.fit(data, **KNOCKOUT),
        dagviz.fit(data[["A", "B", "C"]], conditions=list(data.cond), targets={"koB": "B"}),
    )
    assert dagviz.effects(result, data[data.cond == "control"], "A", "B").values.round(3) == 0.705
    for fitted in (result, listed):
        with pytest.raises(InputError, match="which rows are experiments"):
            dagviz.effects(fitted, data[["A", "B", "C"]][1:], "A", "B")
    assert dagviz.check_fit(listed, data[1:], conditions="cond").n == 159
    with pytest.raises(InputError, match="matched to the rows by its index"):
        dagviz.fit(
            data[["A", "B", "C"]][1:], conditions=data.cond[1:].rename(lambda row: -row), targets={"koB": "B"}
        )


def test_the_bootstrap_and_the_scale_check_use_the_experiments(run):
    shares = dagviz.bootstrap(frame("knockout"), 20, **KNOCKOUT)
    assert shares.directed[0, 1] > 0.9 and shares.directed[1, 2] > 0.9
    check = dagviz.check_scale_invariance("exact", frame("knockout"), **KNOCKOUT)
    assert check.invariant and np.argwhere(check.original).tolist() == [[0, 1], [1, 2]]
    report = run(f"fit knockout.csv {FLAGS} --bootstrap 10 --check --standardize --json")
    assert report["check"]["p_value"] > 0.05 and report["bootstrap"]["edges"][0]["forward"] == 1
    assert "A → B, B → C" in run(f"check-scale knockout.csv --method exact {FLAGS}")


def test_a_reference_that_the_experiments_oppose_is_named(run):
    said = run(f"fit knockout.csv {FLAGS} --reference chain-reversed.dagitty --check")
    assert (
        "By the experiments, the learned graph has A → B and B → C. The reference has both arrows the opp"
        in said
    )
    assert "do not refute the learned graph" in said and "run 'dagviz check" in said
    assert run(f"fit knockout.csv {FLAGS} --reference chain.dagitty --json")["reference"]["opposite"] == []
    known = dagviz.fit(frame("chain-other-order"), knowledge=dagviz.Knowledge(tiers=[["A"], ["B", "C"]]))
    compared = dagviz.compare(known, dagviz.read_graph(QUESTIONS / "chain-reversed.dagitty"))
    assert compared.shd == 0 and compared.notes[0].startswith("By the knowledge, the learned graph has")


def test_labels_taken_as_observation_are_listed(run):
    said = run(f"fit knockout-two-spellings.csv {FLAGS}")
    assert "labelled 'KOB' and 100 rows labelled 'control'" in said
    assert "The label 'KOB' was taken as observation, but it nearly matches the experiment 'koB'" in said
    assert any(
        "nearly matches" in line for line in dagviz.fit(frame("knockout-two-spellings"), **KNOCKOUT).warnings
    )
    assert "nearly matches" not in run(f"fit knockout.csv {FLAGS}")


def test_a_blank_label_is_observation(run):
    report = run("fit targets-blank.csv --conditions intervention_targets --target B B --json")
    assert arrows(report) == [("A", "B"), ("B", "C")] and report["n"] == 160
    result = dagviz.fit(frame("targets-blank"), conditions="intervention_targets", targets={"B": ["B"]})
    assert repr(result.graph).endswith("A → B, B → C>") and "100 rows with a blank label" in result.summary()


def test_graphs_are_compared_by_name():
    result = dagviz.fit(dagviz.read_table(QUESTIONS / "chain-other-order.csv"))
    chain = dagviz.read_graph(QUESTIONS / "chain.dagitty")
    assert dagviz.compare(result.graph, chain).shd == dagviz.compare(result, chain).shd == 0


def test_a_diagram_is_tested_as_it_is_drawn(run):
    report = run(f"check chain.dagitty knockout.csv {FLAGS} --effect A B --json")
    assert report["check"]["verdict"].startswith("The data do not refute the graph in 'chain.dagitty'")
    assert [round(group["effect"], 3) for group in report["effect"]["groups"]] == [0.705]
    said = run(f"check chain-reversed.dagitty knockout.csv {FLAGS} --effect A B")
    assert (
        "The data refute the graph in 'chain-reversed.dagitty'" in said
        and "experiments speak against it" in said
    )
    assert "If the graph in 'chain-reversed.dagitty' is right, the effect of A on B is 0." in said


def test_a_diagram_uses_only_its_own_columns(run, tmp_path):
    data = frame("chain-other-order")
    data.assign(spare=data.A.where(data.A > 0) ** 2, remark="x").to_csv(
        wide := tmp_path / "wide.csv", index=False
    )
    report = run(f"check chain.dagitty {wide} --json")
    assert report["n"] == len(data) and any("no node for 'spare'" in note for note in report["notes"])
    assert "There is no column 'A'" in run("check chain.dagitty frontdoor.csv", 2)
    (cyclic := tmp_path / "cyclic.dot").write_text("digraph { A -> B; B -> A }")
    assert "cannot have the cycle" in run(f"check {cyclic} knockout.csv", 2)


def test_known_takes_a_dag_as_it_is():
    data, chain = frame("chain-other-order"), dagviz.read_graph(QUESTIONS / "chain.dagitty")
    assert len(dagviz.effects(chain, data, "A", "C").values) == 2
    assert dagviz.effects(chain, data, "A", "C", known=True).values == pytest.approx(
        np.polyfit(data.A, data.B, 1)[:1] * np.polyfit(data.B, data.C, 1)[:1]
    )
    with pytest.raises(InputError, match=r"the learned graph leaves '.' — '.' without a direction"):
        dagviz.effects(dagviz.fit(data), data, "A", "C", known=True)


def test_experiments_narrow_the_class_of_a_drawn_dag_and_lose_no_rows():
    data, chain = frame("knockout"), dagviz.read_graph(QUESTIONS / "chain.dagitty")
    first, second, both = (
        dagviz.effects(chain, data, *ends, **KNOCKOUT).groups for ends in ("AB", "BC", "AC")
    )
    assert len(second) == 1 and both[0].effect == pytest.approx(first[0].effect * second[0].effect)
    assert both[0].recipe.startswith("regress B on A, leaving out the rows of 'koB'; regress C on B; then")


def test_em_counts_no_fewer_rows_than_are_complete():
    table = dagviz.read_table(QUESTIONS / "missing-code.csv", missing_codes=[-999], missing="em")
    assert table.covariance.n == np.isfinite(table.values).all(axis=1).sum() == 190


def test_a_path_is_no_graph():
    with pytest.raises(InputError, match="To open a file, use read_graph"):
        dagviz.check_fit("chain.dagitty", frame("chain-other-order"))


@pytest.mark.parametrize("name", ["knockout", "targets-blank"])
def test_a_column_that_looks_like_conditions_is_pointed_out(name, run):
    assert "says which rows come from experiments" in run(f"fit {name}.csv")
    assert "says which rows" not in run(f"fit knockout.csv {FLAGS}") + run("fit adjusted-then-effect.csv")
