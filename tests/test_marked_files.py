"""Graph files with latent nodes, two-headed edges and circles."""

import numpy as np
import pytest

import dagviz
from dagviz.errors import InputError
from dagviz.graphs.graph import graph_of
from dagviz.graphs.hidden import mag, pag, projected
from dagviz.graphs.marks import edge_texts
from dagviz.io.graphs.files import FORMATS, graph_text, parse_graph
from dagviz.io.graphs.graph import diagram_notes, diagram_of, drawn_graph


def read(text, **options):
    return parse_graph(text.encode(), "graph", **options)


def random_diagrams():
    rng = np.random.default_rng(23)
    for _ in range(25):
        order = rng.permutation(7)
        dag = np.triu(rng.random((7, 7)) < 0.4, 1)[np.ix_(order, order)]
        yield graph_of(
            dag, list("abcdefg"), roles=tuple((int(node), "latent") for node in np.flatnonzero(order < 2))
        )


PAG = ["a o→ b", "b ↔ c", "d o→ c", "e o–o f"]


@pytest.mark.parametrize(
    "text",
    [
        "pag { a @-> b <-> c <-@ d  e @-@ f }",
        "a @-> b\nb <-> c\nc <-@ d\ne @-@ f",
        "Graph Nodes:\na;b;c;d;e;f\n\nGraph Edges:\n1. a o-> b\n2. b <-> c\n3. c <-o d\n4. e o-o f\n",
        "a o-> b\nb <-> c\nd o-> c\ne o-o f\n",
        "digraph { edge [dir=both]; a -> b [arrowtail=odot]; b -> c; c -> d [arrowhead=odot];"
        "e -> f [arrowhead=odot, arrowtail=odot] }",
        "from;to;type\na;b;o->\nb;c;<->\nd;c;o->\ne;f;o-o\n",
        "from\tto\ttype\na\tb\to->\nb\tc\t<->\nd\tc\to->\ne\tf\to-o\n",
        # pcalg, then causal-learn
        "a,b,c,d,e,f\n0,2,0,0,0,0\n1,0,2,0,0,0\n0,2,0,1,0,0\n0,0,2,0,0,0\n0,0,0,0,0,1\n0,0,0,0,1,0\n",
        "a,b,c,d,e,f\n0,2,0,0,0,0\n1,0,1,0,0,0\n0,1,0,1,0,0\n0,0,2,0,0,0\n0,0,0,0,0,2\n0,0,0,0,2,0\n",
    ],
)
def test_each_notation_of_a_pag_is_read_with_default_arguments(text, tmp_path):
    (path := tmp_path / "graph").write_text(text)
    graph = dagviz.read_graph(path)
    assert (graph.kind, edge_texts(graph)) == ("pag", PAG)


@pytest.mark.parametrize(
    ("text", "kind", "edges", "hidden"),
    [
        ("dag { x -> y [beta=2]  x <-> y }", "admg", ["x → y", "x ↔ y"], ()),
        ("mag { x -> y }", "mag", ["x → y"], ()),
        ("mag { x -> y <-> z }", "mag", ["x → y", "y ↔ z"], ()),
        ("pag { x -> y }", "pag", ["x → y"], ()),
        ("dag { u [latent] u -> x }", "dag", ["u → x"], (0,)),
        ("x E @0,0\ny O @1,0\nu U @1,1\n\nx y\ny x\nu x", "admg", ["x ↔ y", "u → x"], (2,)),
        ("Graph Nodes:\nx;(u)\n\nGraph Edges:\n1. u --> x\n", "dag", ["u → x"], (1,)),
        ("x,y,z\n0,2,0\n3,0,2\n0,2,0\n", "mag", ["x → y", "y ↔ z"], ()),
        ("x,y,z\n0,-1,0\n1,0,1\n0,2,0\n", "pag", ["x → y", "z o→ y"], ()),
    ],
)
def test_the_kind_and_the_hidden_nodes(text, kind, edges, hidden):
    graph = read(text)
    assert (graph.kind, edge_texts(graph), graph.hidden) == (kind, edges, hidden)
    assert "ordinary" not in str(graph.notes)


@pytest.mark.parametrize("dag", [True, False])
@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("mag {\na -- b }", "Line 2: .*a — b.*selection bias"),
        ("pag { a @-- b }", "a @-- b.*selection bias"),
        ("Graph Nodes:\na;b;c\nGraph Edges:\n1. a --- b\n2. b o-> c", "Line 4: .*a — b.*selection bias"),
        ("Graph Nodes:\na;b;c\nGraph Edges:\n1. a --- b\n2. b <-> c", "a — b.*selection bias"),
        ("a,b\n0,1\n3,0\n", "a --o b.*selection bias"),
        ("digraph { a -> b [arrowhead=odot] }", "a --o b.*selection bias"),
        ("pag { a @-> b\na <-> b }", "Line 2: 'a' and 'b' are joined twice"),
        ("pag { a @-> a }", "joins a variable to itself"),
        ("pag { a o-> b }", "writes a circle as @"),
        ("mag { a -> b -> c  a <-> c }", "neither causes the other"),
        ("mag { a -> b -> c -> a }", "cycle"),
    ],
)
def test_refusals_name_the_edge_and_the_cause(text, words, dag):
    with pytest.raises(InputError, match=words):
        read(text, dag=dag)


@pytest.mark.parametrize("format", FORMATS)
def test_a_format_gives_back_the_marks_or_refuses_and_names_one_that_does(format):
    written = set()
    for diagram in random_diagrams():
        for graph in (diagram, projected(diagram), mag(diagram), pag(diagram)):
            try:
                again = read(graph_text(graph, format), format=format)
            except InputError as error:
                assert "Choose DAGitty text" in str(error)
                continue
            places = [again.names.index(name) for name in graph.names]
            block = np.ix_(places, places)
            assert np.array_equal(again.marks[block], graph.marks)
            assert np.array_equal(again.two_headed[block], graph.two_headed)
            assert again.hidden == graph.hidden
            assert again.kind == graph.kind or (
                graph.kind == "mag" and format in ("tetrad", "edges", "matrix")
            )
            written |= {"latent" if graph.hidden else graph.kind} - {"dag"}
    narrow = {"gml": set(), "bnlearn": set(), "edges": {"admg", "mag", "pag"}, "matrix": {"mag", "pag"}}
    assert written == narrow.get(format, {"latent", "admg", "mag", "pag"})


@pytest.mark.parametrize("format", ["dagitty", "dot", "graphml", "edges"])
def test_the_arrows_beside_a_two_headed_edge_keep_their_weights(format):
    graph = read("dag { x -> y [beta=-0.5]  x <-> y  y <-> z }")
    again = read(graph_text(graph, format))
    assert np.array_equal(again.weights, graph.weights)
    assert edge_texts(again) == edge_texts(graph)


@pytest.mark.parametrize("places", ["", 'x [pos="0,0"] U1 [pos="0.5,0"] y [pos="1,0"]'])
def test_a_drawn_model_gets_a_hidden_cause_for_each_two_headed_edge(places):
    graph = read(f"dag {{ {places} x -> U1 -> y  x <-> y  x <-> U1 }}")
    diagram = diagram_of(graph)
    assert [diagram.names[node] for node in diagram.hidden] == ["U2", "U3"]
    assert edge_texts(projected(drawn_graph(diagram))) == edge_texts(graph)
    assert "U3 for x ↔ y" in diagram_notes(graph)[0]
    points = np.array(diagram.positions)
    assert np.linalg.norm(points[:, None] - points, axis=2)[np.triu_indices(5, 1)].min() > 0.2


def test_a_mag_is_no_model_to_draw():
    with pytest.raises(InputError, match=r"is a MAG.*reference"):
        diagram_of(read("mag { a -> b }"))


def test_write_graph_still_saves_a_latent_node_where_no_mark_fits_and_warns(tmp_path):
    with pytest.warns(UserWarning, match="cannot mark 'u' as latent"):
        dagviz.write_graph(read("dag { u [latent] u -> x }"), tmp_path / "graph.gml")
    assert repr(dagviz.read_graph(tmp_path / "graph.gml")) == "<Graph on 2 variables: u → x>"
