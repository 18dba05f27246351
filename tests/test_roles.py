"""DAGitty's exposure, outcome and other marks, all the way through."""

import json

import pytest

import dagviz
from dagviz.io.graphs.files import graph_text, parse_graph
from dagviz.io.graphs.graph import diagram_of, drawn_graph
from dagviz.io.scenarios import link_text, parse_link, parse_scenario, scenario_json
from dagviz.models import edits
from dagviz.models.scenario import Scenario
from tests.shared import ROOT

TEXT = b"dag { Z [adjusted] U [latent] X [exposure] Y [outcome] Z -> {X Y} U -> Y X -> Y }"
MARKS = {("Z", "adjusted"), ("U", "latent"), ("X", "exposure"), ("Y", "outcome")}


def drawn(text=TEXT):
    return diagram_of(parse_graph(text, ""))


def marks(graph):
    return {(graph.names[node], role) for node, role in graph.roles}


def test_marks_are_read_in_every_spelling_and_written_back(tmp_path):
    assert marks(drawn()) == marks(drawn(b"dag { Z [a] U [unobserved] X [e] Y [target] }")) == MARKS
    (path := tmp_path / "mine.dagitty").write_bytes(TEXT)
    dagviz.write_graph(dagviz.read_graph(path), path)
    assert {f"{name} [{role}]" for name, role in MARKS} <= set(path.read_text().splitlines())


def test_marks_follow_their_nodes_through_edits_a_link_a_file_and_the_export():
    diagram = edits.rename_node(edits.delete_node(drawn(), "U"), "X", "dose")
    diagram = edits.tidy(edits.add_edge(edits.add_node(diagram), "X1", "Y"))
    scenario = parse_link(link_text(Scenario(edits.move_node(diagram, "Y", (0.3, 0.3)))))
    saved = parse_scenario(scenario_json(scenario).encode())[0].diagram
    exported = drawn(graph_text(drawn_graph(saved), "dagitty").encode())
    assert marks(exported) == {("Z", "adjusted"), ("dose", "exposure"), ("Y", "outcome")}


def test_a_file_from_before_the_marks_has_none_and_a_bad_mark_is_refused():
    content = (ROOT / "tests" / "samples" / "scenario-v1.json").read_bytes()
    assert parse_scenario(content)[0].diagram.roles == ()
    for bad in ([[9, "exposure"]], [[0, "pos=1]"]]):
        with pytest.raises(dagviz.InputError, match="role"):
            parse_scenario(json.dumps(json.loads(content) | {"roles": bad}).encode())
