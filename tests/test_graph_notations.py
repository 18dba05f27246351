"""Which notation a text is in: bare DAGitty is read, edge lists stay edge lists, and the rest is refused."""

import numpy as np
import pytest

from dagviz import InputError, read_graph
from dagviz.io.graphs.files import parse_graph
from tests.shared import ROOT

QUESTIONS = ROOT / "tests/samples/questions"
BARE = [
    "a [exposure]\nb [outcome]\na -> b",
    "a[e] b[o] a->b",
    'bb="0,0,1,1"\na [pos="0.1,0.2"]\nb [outcome,pos="0.5,0.9"]\na -> b [beta=0.5]',
    '"a b" [exposure]; c [latent]; "a b" <- c',
    "# mine\na [exposure] // the cause\nb [outcome]\n\na -> b",
    "{a b} -> c",
    "c [adjusted]\nc -> {a b}",
    "a\nb\nc\na -> b",
    "a [exposure]\nb [outcome]",
    'a [pos="0,0"]\nb [pos="1,1"]',
    "a [exposure]\nb [outcome]\na -- b",
    "a--b\nb--c",
    "a [exposure], b [outcome], a -> b",
]
NAMED = {
    "Mermaid": [
        "graph TD\nA-->B\nB-->C",
        "graph TD;\n  A-->B;\n  A-->C;",
        "flowchart LR\n  A --> B",
        "graph LR\n  A --- B",
        "flowchart\n  A --> B",
        "```mermaid\n%% mine\ngraph TD\n  A --> B\n```",
        "---\ntitle: Mine\n---\nflowchart TB\n  A --> B",
        "A-->B\nB-->C",
        "A[Rain] --> B[Mud]",
        "A --> B\nB -->|wets| C",
        "stateDiagram-v2\n  A --> B",
    ],
    "lavaan": [
        "y ~ x\nm ~ x",
        "y~x",
        "y ~ 0.5*x + m  # paths",
        "f =~ a + b + c",
        "a ~~ b",
        "model <- '\n  # paths\n  y ~ x + m\n'",
        'model <- "y ~ x"',
    ],
    "PlantUML": ["@startuml\nA --> B\n@enduml", "@startuml mine\nA -> B\n@enduml"],
    "JSON": [
        '{"nodes": ["a", "b"], "links": [{"source": "a", "target": "b"}]}',
        '{\n  "a": ["b"],\n  "b": []\n}',
        '[{"from": "a", "to": "b"}]',
        '[["a", "b"]]',
        "[('a', 'b'), ('b', 'c')]",
        "[[0, 1], [0, 0]]",
    ],
    "XMLBIF": ['<?xml version="1.0"?>\n<BIF VERSION="0.3"></BIF>'],
    "R code": ["g <- dagitty('dag { a -> b }')", "dagify(y ~ x, x ~ z)"],
    "Hugin": ["net\n{\n}\nnode a\n{\n}"],
    "GEXF": ['<?xml version="1.0"?>\n<gexf></gexf>'],
    "Pajek": ['*Vertices 2\n1 "a"\n2 "b"\n*Arcs\n1 2'],
    "TikZ": ["\\node (a) {A};\n\\draw[->] (a) -- (b);"],
    "YAML": ["a: b\nb: c", "a: b, c\nb: c", "a:\n  - b\n  - c"],
    "Matrix Market": ["%%MatrixMarket matrix coordinate pattern general\n2 2 1\n1 2"],
}
UNKNOWN = [
    "(a, b)\n(b, c)",
    "edge(a,b).\nedge(b,c).",
    "CREATE (a)-[:CAUSES]->(b)",
    "a→b b→c",
    "a=>b, b=>c",
    "- a\n* b",
    "rain causes mud",
    "g.add_edge('a', 'b')",
]
EDGE_LISTS = {
    "rain [mm],crop [t]": ("rain [mm]", "crop [t]"),
    "time [s]\t->\tvolume [l]": ("time [s]", "volume [l]"),
    "smoking [exposure],cancer [outcome]": ("smoking [exposure]", "cancer [outcome]"),
    "weight (kg);CD4+": ("weight (kg)", "CD4+"),
    "x[1] --> x[2]": ("x[1]", "x[2]"),
    "log(pay) --> weight[kg]": ("log(pay)", "weight[kg]"),
    "A --> B": ("A", "B"),
    "IL-6 -> TNF-a": ("IL-6", "TNF-a"),
    "age>65 dose=high": ("age>65", "dose=high"),
    "Q1: age,Q2: pay": ("Q1: age", "Q2: pay"),
    "graph,TD": ("graph", "TD"),
    "network size": ("network", "size"),
    "network size {}": ("network", "size"),
    "a~b,c": ("a~b", "c"),
    "a--b,c": ("a--b", "c"),
    '"a->b","c:"': ("a->b", "c:"),
    "from,to\ny ~ x,1) a": ("y ~ x", "1) a"),
    "a b {'weight': 0.5}": ("a", "b"),
    "| from | to |\n|---|---|\n| a | b |": ("a", "b"),
}


def parse(text, name="graph.txt", **options):
    return parse_graph(text.encode(), name, **options)


def test_dagitty_without_its_wrapper():
    graph = read_graph(QUESTIONS / "bare-dagitty.txt")
    assert (graph.names, graph.weights.tolist()) == (("rain", "crop"), [[0, 1], [0, 0]])
    assert graph.roles == ((0, "exposure"), (1, "outcome"))


@pytest.mark.parametrize("text", BARE)
def test_bare_statements_mean_what_they_mean_inside_the_wrapper(text):
    bare, wrapped = parse(text, dag=False), parse(f"dag {{\n{text}\n}}", dag=False)
    assert (bare.names, bare.roles) == (wrapped.names, wrapped.roles)
    np.testing.assert_array_equal(bare.weights, wrapped.weights)
    np.testing.assert_array_equal(bare.positions, wrapped.positions)


def test_a_name_that_a_space_splits_is_pointed_out():
    assert "'blood pressure' was read as several nodes" in parse("blood pressure -> stroke").notes[0]
    assert "several" not in " ".join(parse('"blood pressure" -> stroke a -> b').notes)


@pytest.mark.parametrize(("notation", "text"), [(name, text) for name in NAMED for text in NAMED[name]])
def test_other_notations_are_refused_by_name(notation, text):
    for name in ("graph.txt", "graph.dot"):
        with pytest.raises(InputError, match=f"looks like .*{notation}.*dagviz reads DAGitty text"):
            parse(text, name, dag=False)


@pytest.mark.parametrize("text", UNKNOWN)
def test_an_unknown_notation_is_no_edge_list(text):
    with pytest.raises(InputError, match="dagviz reads DAGitty text"):
        parse(text, dag=False)


@pytest.mark.parametrize("text", EDGE_LISTS)
def test_edge_lists_with_awkward_names_are_still_read(text):
    graph = parse(text)
    assert (graph.names, (graph.weights != 0).tolist()) == (EDGE_LISTS[text], [[0, 1], [0, 0]])


def test_naming_the_format_overrides_the_doubt():
    assert parse("graph TD", format="edges").names == ("graph", "TD")


@pytest.mark.parametrize("text", ["graph TD { a -- b }", "graph\n{ a -- b }", "graph\nG\n{ a -- b }"])
def test_dot_may_start_as_mermaid_does(text):
    assert parse(text, dag=False).names == ("a", "b")
