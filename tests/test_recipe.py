from dataclasses import replace

import numpy as np
import pytest

import dagviz
from dagviz.models.diagram import preset_diagram
from dagviz.models.scenario import Scenario
from dagviz.models.study import Study, Upload
from dagviz.ui.solver.recipe import recipe

NAMES = ("it's", '"); raise SystemExit #', "größe")


def run(study, **options):
    exec(recipe(study, {"result": {"standardize": False, **options}}), scope := {})
    return scope["result"]


@pytest.mark.parametrize("family", ["linear", "logistic", "neural"])
def test_the_recipe_repeats_a_simulated_fit(family):
    study = Study(Scenario(replace(preset_diagram("fork"), names=NAMES), family, n=300, seed=4))
    result = run(study, method="dagma")
    assert result.names == NAMES
    np.testing.assert_array_equal(result.weights, dagviz.fit(study.table, "dagma", family, 4).weights)


def test_the_recipe_reads_the_file_as_the_page_did_and_keeps_the_knowledge(tmp_path):
    values = np.exp(dagviz.preset("diamond").sample(200) / 3)
    np.savetxt(path := tmp_path / "mine.csv", values, delimiter=",", header="a,b,c,d", comments="")
    reading = {"columns": ["d", "a", "b"], "log": ["a"], "decimal": None}
    table, knowledge = dagviz.read_table(path, **reading), dagviz.Knowledge(required=[("d", "a")])
    result = run(Study(Scenario(), Upload(str(path), table, reading, knowledge=knowledge)), standardize=True)
    expected = dagviz.fit(table.standardized(), knowledge=knowledge)
    assert result.weights[0, 1] != 0
    np.testing.assert_allclose(result.weights, expected.weights)
