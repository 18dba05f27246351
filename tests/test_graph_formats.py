import contextlib
from dataclasses import replace

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from dagviz import InputError, LinearSEM, cpdag, random_sem, read_graph, write_graph
from dagviz.graphs.graph import graph_of
from dagviz.io.graphs.files import FORMATS, graph_text, parse_graph
from dagviz.io.graphs.graph import diagram_of, drawn_graph
from dagviz.models.diagram import preset_diagram
from dagviz.models.presets import PRESETS
from tests.shared import shared_file

AWKWARD = [
    *("R&D spend", "a-b", "größe", "=1+1", "<b>x</b>", "![x](y)", 'say "hi"', "back\\", "\\N", "a,b", "a;b"),
    *(
        "#1",
        "1",
        "2",
        "0",
        "1.5",
        "1.",
        "'q",
        "-x",
        "dag",
        "node",
        "from",
        "to",
        "NA",
        "TRUE",
        "a -> b",
        "-->",
    ),
    *("A|B", "//", "{x}", "()", "[]", "&amp;", "血压", "😀", " padded ", "x:y", "graph [", "Graph Nodes:"),
]
FORK = LinearSEM([[0, 0.5, -2], [0, 0, 0], [0, 0, 0]], [1, 2, 3], ["A", "B", "C"])


def parse(text, **options):
    return parse_graph(text.encode(), "", **options)


def arrows(graph):
    return {(graph.names[i], graph.names[j]): graph.weights[i, j] for i, j in np.argwhere(graph.weights)}


def test_shared_graphs_agree_with_other_readers():
    from causallearn.utils.TXT2GeneralGraph import txt2generalgraph

    tetrad = read_graph(shared_file("data/sachs/sachs.2005.ground.truth.graph.txt"))
    dagitty = read_graph(shared_file("data/sachs/sachs.2005.ground.truth.dagitty.txt"))
    assert arrows(tetrad) == arrows(dagitty) and len(arrows(tetrad)) == 20 and not tetrad.weighted
    path = shared_file("data/causal-learn/graph.10.txt")
    coded = txt2generalgraph(str(path)).graph
    assert np.array_equal(read_graph(path).weights, coded == -1)
    assert np.array_equal(parse("\n".join(" ".join(map(str, row)) for row in coded)).weights, coded == -1)
    path = shared_file("data/causal-learn/dag_matrix.csv")
    frame = pd.read_csv(path, index_col=0)
    assert np.allclose(read_graph(path).aligned(frame.columns), frame, rtol=1e-12)
    assert np.allclose(read_graph(path, transpose=True).weights, frame.T, rtol=1e-12)


@pytest.mark.parametrize(
    ("file", "reason"),
    [
        ("tetrad/Network1_amp.ground.truth.graph.txt", "Line 7.*cycle X1 → X2 → X1"),
        ("causal-learn/cpdag_matrix.csv", "undirected edges: 1 — 8"),
        ("causal-learn/linear_10_ges_local_score_BIC_none_none.txt", "undirected edges: X1 — X4"),
        ("marks/marks.csv", "square"),
        ("tetrad/auto-mpg.knowledge.txt", "knowledge"),
    ],
)
def test_shared_files_that_are_no_dag(file, reason):
    with pytest.raises(InputError, match=reason):
        read_graph(shared_file(f"data/{file}"))


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.slow
def test_round_trips_with_awkward_names(format):
    rng, survived = np.random.default_rng(0), set()
    for seed in range(150):
        p = int(rng.integers(1, 6))
        sem, names = (
            random_sem(p, rng.uniform(0, (p - 1) / 2), seed=seed),
            rng.permutation(AWKWARD)[:p].tolist(),
        )
        weights = sem.weights * 10.0 ** rng.integers(-7, 7)
        places = rng.permutation(np.linspace(0, 1, p) if p > 1 else [0.5])[:, None] * [1, -1] + [0, 1]
        graph = graph_of(
            weights, names, positions=places, noise_variances=sem.noise_variances, weighted=bool(seed % 3)
        )
        try:
            text = graph_text(graph, format)
        except InputError as error:
            assert format in ("tetrad", "bnlearn") or " padded " in names
            assert any(name in str(error) for name in names)
            continue
        back = parse(text)
        assert sorted(back.names) == sorted(names), text
        exact = format == "matrix" or (graph.weighted and format not in ("tetrad", "bnlearn"))
        assert np.array_equal(back.aligned(names), weights if exact else weights != 0), text
        if format in ("dagitty", "dot", "gml", "graphml"):
            assert np.allclose(back.positions, places, atol=1e-5)
            assert np.array_equal(back.noise_variances, sem.noise_variances)
        survived |= set(names)
    assert {"a-b", "größe", "=1+1", "<b>x</b>"} <= survived


def test_dagitty_grammar():
    graph = parse(
        'dag { bb="0,0,2,2" "a b" [pos="0,1",exposure,eps=2] "a b" -> C [beta=-0.3] D <- C -> {E F} }'
    )
    assert arrows(graph) == {("a b", "C"): -0.3, ("C", "D"): 1, ("C", "E"): 1, ("C", "F"): 1}
    assert graph.positions[0].tolist() == [0, 0.5] and len(np.unique(graph.positions, axis=0)) == 5
    assert graph.noise_variances.tolist() == [2, 1, 1, 1, 1]


@pytest.mark.parametrize(
    "text",
    [
        'dag{A->B[pos="1,2"];C<-A}',
        "A -> {B C} # a fork",
        "/* fork */ digraph g { rank=LR; node [a=b]; A:n -> B; subgraph s { C -> A [dir=back] } }",
        "digraph { 0 [label=A]; 1 [label=B]; 2 [label=C]; edge [dir=both, arrowtail=none]; 0 -> {1 2} }",
        "Graph Nodes:\nA,B,C\n\nGraph Edges:\n1. A --> B dd nl\n2. C <-- A\n\nGraph Attributes:\nBIC: 3",
        '[1] "[B|A][A][C|A]"',
        '"","from","to"\n"1","A","B"\n"2","A","C"',
        "My edges\n\nTarget;Source\nB;A\nC;A",
        "A B {}\nA C {'weight': 1}",
        "A B C\nA 0 1 1\nB 0 0 0\nC 0 0 0",
        "A;B;C\nFALSE;TRUE;TRUE\nFALSE;FALSE;FALSE\nFALSE;FALSE;FALSE",
        "node,A,B,C\nC,0,0,0\nB,0,0,0\nA,0,1,1",
        "A,B,C\n0,-1,-1\n1,0,0\n1,0,0",
        'Creator "igraph"\ngraph [ directed 1 node [ id 0 name "A" ] node [ id 1 name "B" ]\n'
        'node [ id 2 name "C" ] edge [ source 0 target 1 weight 10e-1 ] edge [ source 0 target 2 ] ]',
    ],
)
def test_a_fork_as_others_write_it(text):
    for encoding in ("utf-8-sig", "utf-16"):
        graph = parse_graph(text.replace("\n", "\r\n").encode(encoding), "fork.txt")
        assert arrows(graph) == {("A", "B"): 1, ("A", "C"): 1} and len(graph.names) == 3


@pytest.mark.filterwarnings("ignore::DeprecationWarning:pydot")
def test_networkx_reads_ours_and_we_read_its(tmp_path):
    theirs = nx.DiGraph([(*edge, {"weight": float(weight)}) for edge, weight in arrows(FORK).items()])
    for name, read, write in [
        ("a.gml", nx.read_gml, nx.write_gml),
        ("a.graphml", nx.read_graphml, nx.write_graphml),
    ]:
        write_graph(FORK, tmp_path / name)
        assert np.array_equal(nx.to_numpy_array(read(tmp_path / name), FORK.names), FORK.weights)
        write(theirs, tmp_path / name)
        assert arrows(read_graph(tmp_path / name)) == arrows(FORK)
    assert arrows(parse(nx.nx_pydot.to_pydot(theirs).to_string())) == arrows(FORK)
    (drawn,) = pytest.importorskip("pydot").graph_from_dot_data(graph_text(FORK, "dot"))
    assert [edge.get("beta") for edge in drawn.get_edges()] == ['"0.5"', '"-2"']


@pytest.mark.parametrize("format", FORMATS)
def test_extensions_choose_the_format_and_cpdags_keep_their_lines(format, tmp_path):
    path = tmp_path / f"graph.{FORMATS[format].extension}"
    write_graph(FORK, path)
    assert path.read_text() == graph_text(FORK, format)
    reason = "cannot hold" if format in ("gml", "bnlearn") else "cannot have undirected"
    with pytest.raises(InputError, match=f"{reason}.*A — B.*A — C"):
        parse(graph_text(graph_of(cpdag(FORK.weights), FORK.names), format))


def test_alignment_is_by_name():
    graph = parse("dag { A -> B [beta=2] B -> größe [beta=3] }")
    assert graph.aligned(["gro\u0308ße", "B"]).tolist() == [[0, 0], [3, 0]]
    assert "'A'" in graph.alignment_notes(["größe", "B"])[0] and not graph.alignment_notes(graph.names)
    with pytest.raises(InputError, match="lacks 'X1', 'X2'"):
        graph.aligned(["X1", "X2", "A"])


def test_names_that_look_alike_are_pointed_out():
    assert "'rain', 'Rain'" in parse("from,to\nrain,mud\nRain,wet").notes[-1]


def test_diagrams_survive_their_text():
    for name in PRESETS:
        diagram = preset_diagram(name)
        assert diagram_of(parse(graph_text(drawn_graph(diagram), "dagitty"))) == diagram


REFUSALS = {
    "Line 2.*A — B.*selection bias": "mag {\nA -- B }",
    "Line 2.*quotation mark": 'dag {\nA -> "B }',
    "Line 3.*weight of A → B": "dag {\n\nA -> B [beta=x] }",
    "decimal point": "dag { A -> B [beta=0,5] }",
    "in quotes": "dag { a-1 -> B }",
    "cycle A → A": "dag { A -> A }",
    "nor the header": "to,weight\nA,1",
    "given twice": "from,to,weight\nA,B,1\nA,B,2",
    "A o-- B": "Graph Nodes:\nA;B\nGraph Edges:\n1. A o-- B",
    "'Z' has no bracket": "[A][B|Z]",
    "two-headed edges cannot also have undirected edges: A — B": "A,B,C\n0,-1,1\n-1,0,0\n1,0,0",
    "differ in 'B', 'Z'": ",A,B,C\nA,0,1,0\nZ,0,0,0\nC,0,0,0",
    "entities": '<?xml version="1.0"?><!DOCTYPE g [<!ENTITY a "b">]><graphml>&a;</graphml>',
}


@pytest.mark.parametrize("reason", REFUSALS)
def test_refusals_name_cause_and_place(reason):
    with pytest.raises(InputError, match=reason):
        parse(REFUSALS[reason])


def test_limits():
    for text in ("dag " + "{" * 10**5, "graph " + "[ a " * 10**5, "<graphml>" * 10**5):
        with pytest.raises(InputError, match="nesting"):
            parse(text)
    with pytest.raises(InputError, match="25 MB"):
        parse(" " * (25 * 2**20 + 1))
    names = [f"v{i}" for i in range(501)]
    for text in (
        f"dag {{ {' '.join(names)} }}",
        "".join(f"[{name}]" for name in names),
        "graph [" + "node [ ]" * 501,
        "<graphml>" + "<node/>" * 501,
        "from,to\n" + "\n".join(names),
        ("0," * 500 + "0\n") * 501,
    ):
        with pytest.raises(InputError, match="500 nodes"):
            parse(text)
    assert len(parse(f"dag {{ {' '.join(names[1:])} }}").names) == 500


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.slow
def test_mangled_files_give_a_dag_or_input_error(format):
    rng, refused = np.random.default_rng(1), 0
    graph = replace(drawn_graph(preset_diagram("collider")), names=("A", "b-c", "ü"))
    pieces = [*(bytes([mark]) for mark in b'[]{}<>",;|:=\n\t\\#&-01 \xff'), b"1e999", b"nan", b"&#0;", b""]
    for _ in range(300):
        content = bytearray(graph_text(graph, format).encode())
        for _ in range(rng.integers(1, 4)):
            start = rng.integers(len(content) + 1)
            content[start : start + rng.choice([0, 1, 3, 30])] = pieces[rng.integers(len(pieces))]
        for stated in (None, format):
            refused += 1
            with contextlib.suppress(InputError):
                found = parse_graph(bytes(content), "", format=stated)
                refused -= 1
                assert nx.is_directed_acyclic_graph(nx.DiGraph(found.weights))
    assert 0 < refused < 600


@pytest.mark.parametrize(
    "content", [b"ab cd  \nef gh  \n\0\n", b"a -> b\nb -> c\n\0\n", b"dag { a -> b }\0 "]
)
def test_a_stray_nul_byte_does_not_pass_for_utf_16(content):
    with pytest.raises(InputError, match="holds binary data"):
        parse_graph(content, "graph.txt")
