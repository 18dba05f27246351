"""Published networks open on Build, and serve as an upload's reference."""

import numpy as np
from playwright.sync_api import expect

import dagviz
from dagviz.io.scenarios import scenario_json
from dagviz.models.scenario import Scenario
from tests.shared import shared_file


def test_a_published_network_opens_on_build_and_as_a_reference(tab, tmp_path):
    asia, ecoli = (shared_file(f"data/networks/{name}") for name in ("asia.bif.gz", "ecoli70.json"))
    tab.open("build").press("Open, save, share").upload(asia, "scenario-file")
    panel = tab.page.get_by_test_id("stPopoverBody")
    expect(panel).to_contain_text("not its probability tables")
    expect(panel).to_contain_text("“Categorical” on the Data page")
    assert dagviz.shd(tab.settle().scenario().diagram.sem, dagviz.read_model(asia)) == 0

    tab.upload(ecoli, "scenario-file")
    expect(panel).to_contain_text("intercepts were left out")
    drawn, sem = tab.settle().scenario().diagram.sem, dagviz.read_model(ecoli)
    np.testing.assert_array_equal(drawn.weights, sem.weights)
    np.testing.assert_array_equal(drawn.noise_variances, sem.noise_variances)

    (saved := tmp_path / "scenario.json").write_text(scenario_json(Scenario(), "build"))
    tab.upload(saved, "scenario-file")
    expect(panel).to_have_count(0)
    assert tab.settle().scenario().diagram == Scenario().diagram

    sem = dagviz.LinearSEM(dagviz.read_model(asia), [1] * 8)
    table, header = tmp_path / "patients.csv", ",".join(sem.names)
    np.savetxt(table, sem.sample(200, seed=1), delimiter=",", header=header, comments="")
    tab.go("Data").press("Upload").upload(table).press("Reference and knowledge")
    tab.upload(asia, "reference-file").sees("asia.bif.gz: 8 edges")
