"""Graphs as other tools write them."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from dagviz import InputError, read_graph
from dagviz.graphs.marks import edge_texts
from tests.shared import ROOT
from tests.test_graph_formats import arrows, parse

SAMPLES = ROOT / "tests/samples/graphs"
FARM = {("rain", "soil"): 1, ("soil", "crop"): 1}


def plain(*edges):
    return {tuple(edge): 1 for edge in edges}


READ = {
    "dot-comma.dot": plain("ac", "bc", "cd", "ce"),
    "dot-some-labels.dot": {("a", "b"): 0.4, ("b", "c"): -0.7, ("a", "c"): 1},
    "dot-layout-weight.dot": {("a", "b"): 0.4, ("b", "c"): -0.7},
    "igraph.dot": {("age", "bmi"): 0.5, ("bmi", "sbp"): -1e-5},
    "dot-html.dot": {("X1", "X2"): 1},
    "old-dagitty.txt": plain("ZX", "ZY", "XY"),
    "single-quotes.dagitty": {("screen time", "sleep"): 1},
    "nx-numpy.edgelist": {("age", "bmi"): 0.5, ("bmi", "sbp"): -2e-5},
    "numeric-names-matrix.csv": plain(("4", "8"), ("8", "13"), ("13", "20")),
    "pandas-edges.csv": FARM,
    "header-v1-v2.csv": FARM,
    "pcalg-amat-pag.txt": plain("AB", "CB"),
}


@pytest.mark.parametrize("file", READ)
def test_samples(file):
    graph = read_graph(SAMPLES / file)
    assert arrows(graph) == READ[file]
    assert set(graph.names) == {name for edge in READ[file] for name in edge}


def test_a_column_of_marks():
    assert {"B → A", "B o→ C", "C o–o D"} <= set(edge_texts(read_graph(SAMPLES / "edges-type.csv")))
    assert arrows(parse((SAMPLES / "edges-type.csv").read_text().partition("B,o->")[0])) == plain("BA")


def test_yed_is_read_as_it_draws():
    text = (SAMPLES / "yed-arrows.graphml").read_text()
    two_heads = 'source="standard" target="standard"'
    assert edge_texts(parse(text)) == ["B → A", "B ↔ C"]
    with pytest.raises(InputError, match=r"B –.t_shape.– C"):
        parse(text.replace(two_heads, 'source="none" target="t_shape"'))
    mended = text.replace(two_heads, 'source="none" target="delta"')
    assert arrows(parse(mended)) == {("B", "A"): 0.7, ("B", "C"): 0.7}


def test_pcalg_is_named_as_needing_a_flip():
    path = SAMPLES / "pcalg-amat-cpdag.txt"
    assert any("pcalg" in note and "Flip" in note for note in read_graph(path).notes)
    assert arrows(read_graph(path, transpose=True)) == plain("AB", "CB")


def test_old_dagitty_keeps_roles_and_spaces():
    graph = parse("tea%20time E @0,0\nsore throat O @1,1\n\ntea%20time sore throat @0.5,0.2\n")
    assert arrows(graph) == {("tea time", "sore throat"): 1}
    assert graph.roles == ((0, "exposure"), (1, "outcome"))


GML = 'graph [ directed 1 node [ id 0 label "A" ] node [ id 1 label "B" ] edge [ source 1 target 0 {} ] ]'


@pytest.mark.parametrize(
    "text",
    [
        "digraph { subgraph s { A } subgraph s { } -> B }",
        'digraph { "" + "A":n -> <<b>B</b>> [arrowhead=lvee] }',
        'digraph { B -> A [dir=back, weight=0]; A -> B; B -> A [style="dashed,invis"] }',
        "A --> B",
        "B <-- A",
        "B,A,<-",
        "from,to,relation\nB,A,←",
        "from,to,type\nA,B,activation",
        '"","v","w","e"\n"1","A","B","->"',
        '"","V1","V2"\n"1","A","B"',
        "A,B,{'color': 'red', 'weight': 1}",
        "My edges\nv2,v1,remarks\nB,A,sure",
        "A, B\n0, 1\n0, 0",
        "A E\nB O\n\nA B",
        "'A' -> 'B'",
        GML.format('graphics [ sourceArrow "standard" ]'),
    ],
)
def test_one_arrow(text):
    graph = parse(text)
    assert arrows(graph) == plain("AB") and len(graph.names) == 2


@pytest.mark.parametrize(
    ("text", "edge"),
    [
        ("from,to,type\nA,B,bidirectional", "A ↔ B"),
        ("A B {'type': 'o-o'}", "A o–o B"),
        ("dag { A @-> B }", "A o→ B"),
        ("A,B\n0,2\n1,0", "A o→ B"),
        ("A,B\n0,2\n2,0", "A ↔ B"),
        (GML.format('graphics [ arrow "both" ]'), "A ↔ B"),
    ],
)
def test_one_edge_with_two_marks(text, edge):
    assert edge_texts(parse(text)) == [edge]


@pytest.mark.parametrize("dag", [True, False])
@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("from,to,kind\nA,B,~~", "A ~~ B"),
        ("from,to,note\nA,B,--|\nB,C,sure", "A --. B"),
        ("digraph { A -> B [arrowhead=tee] }", "tee"),
        ("%%MatrixMarket matrix coordinate integer general\n2 2 1\n1 2 1", "Matrix Market"),
    ],
)
def test_other_marks_are_refused_by_name(text, named, dag):
    with pytest.raises(InputError, match=named):
        parse(text, dag=dag)


def test_nodes_that_are_named_like_default_titles_stay_nodes():
    assert arrows(parse("V1,V2\nV2,V3")) == plain(("V1", "V2"), ("V2", "V3"))
    assert arrows(parse("0 1\n1 2")) == plain("01", "12")


def test_what_networkx_and_pandas_write():
    weights = {("rain", "soil"): 0.5, ("soil", "crop"): -2e-5, ("rain", "crop"): 3}
    theirs = nx.DiGraph([(*edge, {"colour": "red", "weight": np.float64(w)}) for edge, w in weights.items()])
    unnamed = pd.DataFrame([(*edge, weight) for edge, weight in weights.items()])
    texts = ["\n".join(nx.generate_edgelist(theirs, delimiter)) for delimiter in " ,\t"]
    for frame in (nx.to_pandas_edgelist(theirs), unnamed):
        texts += [frame.to_csv(), frame.to_csv(index=False)]
    for text in texts:
        assert arrows(parse(text)) == weights, text
