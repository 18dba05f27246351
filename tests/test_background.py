"""A reference graph and knowledge, matched by name to whichever columns are chosen."""

import numpy as np

import dagviz
from dagviz.io.background import Background
from dagviz.io.graphs.files import parse_graph
from dagviz.models.study import Upload

GRAPH = parse_graph('dag { a [pos="0,0"] b [pos="1,0"] é [pos="1,1"] a -> b -> é }'.encode(), "")
KNOWLEDGE = dagviz.Knowledge(required=[("a", "b")], tiers=[["a"], ["b", "é"]], closed_tiers=[1])
BACKGROUND = Background(GRAPH, KNOWLEDGE)


def attached(names, left_out=()):
    table = dagviz.Table(np.zeros((5, len(names))), tuple(names))
    return BACKGROUND.attached_to(Upload("mine.csv", table, left_out=tuple(left_out)))


def test_fewer_columns_in_another_order():
    upload = attached("éb", left_out="a")
    assert upload.reference.tolist() == [[0, 0], [1, 0]] and upload.positions == ((1, 1), (1, 0))
    rules = upload.knowledge.constraints(upload.table.names)
    assert not rules.allowed.any() and not rules.required.any()
    assert "'a'" in BACKGROUND.graph_warnings(upload)[0] and "'a'" in BACKGROUND.knowledge_warnings(upload)[0]
    assert attached("baé").knowledge == KNOWLEDGE


def test_what_does_not_fit_is_set_aside_by_name():
    wider, other = attached("abéd"), attached("xy")
    assert wider.reference is None and wider.knowledge == KNOWLEDGE
    assert "graph is matched by name, and lacks 'd'" in BACKGROUND.graph_warnings(wider)[0]
    assert other.knowledge is None and "set aside" in BACKGROUND.knowledge_warnings(other)[0]


def test_an_accent_that_is_composed_otherwise_keeps_its_place():
    assert attached(["e\u0301", "a"]).positions == ((1, 1), (0, 0))
