"""Published networks open on Build, and serve as an upload's reference."""

import numpy as np

import dagviz
from dagviz.io.scenarios import scenario_json
from dagviz.models.scenario import Scenario
from tests.shared import shared_file


def test_a_published_network_opens_on_build_and_as_a_reference(tab, tmp_path):
    asia, ecoli = (shared_file(f"data/networks/{name}") for name in ("asia.bif.gz", "ecoli70.json"))
    tab.open("build").press("Open, save, share").upload(asia, "scenario-file")
    tab.sees("not its probability tables").sees("“Categorical” on the Data page")
    assert dagviz.shd(tab.scenario().diagram.sem, dagviz.read_model(asia)) == 0

    tab.upload(ecoli, "scenario-file").sees("intercepts were left out")
    drawn, sem = tab.scenario().diagram.sem, dagviz.read_model(ecoli)
    np.testing.assert_array_equal(drawn.weights, sem.weights)
    np.testing.assert_array_equal(drawn.noise_variances, sem.noise_variances)

    (saved := tmp_path / "scenario.json").write_text(scenario_json(Scenario(), "build"))
    tab.upload(saved, "scenario-file")
    assert tab.scenario().diagram == Scenario().diagram

    table, header = tmp_path / "genes.csv", ",".join(sem.names)
    np.savetxt(table, sem.sample(200, seed=1), delimiter=",", header=header, comments="")
    tab.go("Data").press("Upload").upload(table).press("Reference and knowledge")
    tab.upload(ecoli, "reference-file").sees("ecoli70.json: 70 edges")
