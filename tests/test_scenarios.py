import base64
import json
import random
import zlib
from contextlib import suppress

import numpy as np
import pytest

import dagviz
from dagviz import InputError
from dagviz.io.scenarios import MAX_BYTES, link_text, parse_link, parse_scenario, scenario_json
from dagviz.models.diagram import Diagram
from dagviz.models.scenario import Scenario
from tests.awkward import SCENARIOS
from tests.shared import ROOT

FILE = (ROOT / "tests/samples/scenario-v1.json").read_bytes()
LINK = (ROOT / "tests/samples/link-v1.txt").read_text().strip()


def packed(content):
    return base64.urlsafe_b64encode(zlib.compress(content)).decode()


def test_version_1_opens_whole():
    scenario, page = parse_scenario(FILE)
    assert parse_link(LINK) == scenario
    assert page == "equivalence"
    assert scenario.diagram == Diagram(
        ("R&D spend", "größe", "=1+1"), ((0, 2, -0.3), (1, 2, -2)), (7, 3, 2), ((0, 0), (1, 0), (0.5, 1))
    )
    assert (scenario.family, scenario.n, scenario.seed, scenario.lam, scenario.delta) == (
        "linear",
        250,
        7,
        0.05,
        0.01,
    )
    assert dict(scenario.settings) == {
        "equivalence.order": (2, 0, 1),
        "equivalence.view": "order",
        "presenter": True,
        "solver.method": "notears",
        "solver.threshold": 0.15,
    }


def test_a_saved_seed_keeps_its_data():
    first_row = parse_scenario(FILE)[0].diagram.sem.sample(250, 7)[0]
    noise = np.random.default_rng([7, 0]).standard_normal(3) * np.sqrt([7, 3, 2])
    np.testing.assert_allclose(first_row, noise + np.array([0, 0, -0.3 * noise[0] - 2 * noise[1]]))


@pytest.mark.parametrize("name", SCENARIOS)
def test_round_trips(name):
    scenario = SCENARIOS[name]
    assert parse_link(link_text(scenario)) == scenario
    assert parse_scenario(scenario_json(scenario, "data").encode()) == (scenario, "data")


def test_the_largest_model_fits_a_file_but_no_link():
    scenario = Scenario(Diagram.of(dagviz.random_sem(200, 100)))
    assert link_text(scenario) is None
    assert parse_scenario(scenario_json(scenario).encode())[0] == scenario


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 3}, "has format 3.*Update dagviz"),
        ({"format": "other"}, "not a dagviz scenario"),
        ({"edges": [[0, 1, 1], [1, 0, 1]]}, "cycle R&D spend → größe → R&D spend"),
        ({"edges": [[0, 9, 1]]}, "between 0 and 2"),
        ({"nodes": [{"name": "a"}]}, "'noise_variance' is missing"),
        ({"n": 10**9}, "sample size"),
        ({"settings": {"a": {"b": 1}}}, "setting 'a'"),
    ],
)
def test_refusals_name_their_cause(change, message):
    with pytest.raises(InputError, match=message):
        parse_scenario(json.dumps(json.loads(FILE) | change).encode())


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (LINK[:-9], "cut short"),
        ("ü", "damaged"),
        ("A" * 20_000, "longer"),
        (packed(b" " * 2 * MAX_BYTES), "larger"),
    ],
    ids=["cut", "foreign", "long", "swelling"],
)
def test_bad_links_are_refused(text, message):
    with pytest.raises(InputError, match=message):
        parse_link(text)


def test_mangled_files_open_as_usable_scenarios_or_raise_input_error():
    rng, opened = random.Random(0), 0
    junk = [
        b"null",
        b"[]",
        b"{}",
        b'"x"',
        b"NaN",
        b"-1",
        b"1e999",
        b"true",
        b"[[[",
        b"\xff",
        b"0.5",
        b"9" * 5000,
    ]
    pieces = FILE.replace(b",", b" ,").replace(b"]", b" ]").split(b" ")
    for _ in range(1500):
        mangled = list(pieces)
        mangled[rng.randrange(len(pieces))] = rng.choice(junk)
        with suppress(InputError):
            scenario = parse_scenario(b" ".join(mangled))[0]
            assert hash(parse_link(link_text(scenario))) == hash(scenario)
            opened += 1
    assert 0 < opened < 1500
