"""Published networks: BIF and bnlearn's Gaussian JSON."""

import gzip
import json

import numpy as np
import pytest

import dagviz
from dagviz import InputError, read_graph, read_model
from dagviz.io.graphs.files import FORMATS
from tests.shared import ROOT, shared_file

WET_FILE = ROOT / "tests/samples/questions/wet.bif"
WET = WET_FILE.read_text()
ROWS = "(yes) 0.9, 0.1;\n  (no) 0.2, 0.8;"
GAUSSIAN = """{"nodes": ["mud", "rain"],
"arcs": [["rain", "mud"]],
"cpds": {
"rain": {"coefficients": {"(Intercept)": [3]}, "variance": [4], "parents": []},
"mud": {"coefficients": {"(Intercept)": [1], "rain": [-0.5]}, "variance": [0.25], "parents": ["rain"]}}}"""


@pytest.fixture
def saved(tmp_path):
    def save(content, name="network"):
        (path := tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.mark.parametrize(
    "content",
    [
        WET,
        gzip.compress(WET.encode()),
        WET.replace("\n", "\r\n").encode("utf-16"),
        WET.replace("\n", ""),
        WET.replace("{\n}", "{}"),
        WET.replace(",", " ").replace("|", ""),
        WET.replace("rain", '"rain"').replace("yes", '"yes"'),
        "// a {\n/* b;\n} */" + WET.replace(";", '; // c } "\n').replace("0.9,", "0.9, /* ; */"),
        WET.replace("{\n", '{\n property "a; } b" ;\n property position = (1, 2);\n'),
        WET.replace(ROWS, "table 0.9 0.2 0.1 0.8;"),
        WET.replace(ROWS, "(no) 2e-1, .8; default 0.9, 0.1;"),
        WET[WET.index("probability") :] + WET[: WET.index("probability")],
    ],
    ids=lambda _: "wet",
)
def test_each_spelling_of_bif_gives_the_same_network(saved, content):
    network = read_model(saved(content))
    assert (network.names, network.levels) == (("rain", "grass"), (("yes", "no"), ("wet", "dry")))
    assert network.weights.tolist() == read_graph(saved(content)).weights.tolist() == [[0, 1], [0, 0]]
    assert [table.tolist() for table in network.tables] == [[0.3, 0.7], [[0.9, 0.1], [0.2, 0.8]]]


@pytest.mark.parametrize("level", ["<5", "12+", ">=7.5", "a/b", "very low", '"(1, 2]"', "table", "é"])
def test_odd_levels_keep_their_names(saved, level):
    network = read_model(saved(WET.replace("yes", level)))
    assert network.levels[0] == (level.strip('"'), "no") and network.tables[1][0, 0] == 0.9


def test_a_whole_table_is_read_in_the_files_order_and_kept_in_that_of_the_names(saved):
    text = """variable a { type discrete [2] {x y}; } variable b { type discrete [3] {x y z}; }
    variable c { type discrete [2] {x y}; }
    probability (a) { table 0.5 0.5; } probability (b) { table 0.33 0.33 0.33; }
    probability (c | b, a) { table .1 .2 .3 .4 .5 .6  .9 .8 .7 .6 .5 .4; }"""
    _, thirds, table = read_model(saved(text)).tables
    np.testing.assert_allclose(table[..., 0], [[0.1, 0.3, 0.5], [0.2, 0.4, 0.6]])
    np.testing.assert_allclose(thirds, 1 / 3)


@pytest.mark.parametrize("name", ["asia", "sachs", "alarm", "child"])
def test_tables_and_sampled_frequencies_agree_with_pyagrum(saved, name):
    gum = pytest.importorskip("pyagrum")
    path = shared_file(f"data/networks/{name}.bif.gz")
    network, text = read_model(path), gzip.decompress(path.read_bytes()).decode()
    if name == "child":  # pyAgrum cannot read its levels
        for sign, word in {"<": "lt", ">=": "ge", "+": "up", "/": "_", "Transp.": "Transp"}.items():
            text = text.replace(sign, word)
        for span in ("5-12", "12up", "0-3_days", "4-10_days", "11-30_days"):
            text = text.replace(span, f"from{span.replace('-', 'to')}")
        text = text.replace("7.5", "7_5")
    peer = gum.loadBN(str(saved(text, "peer.bif")))
    exact, rows = gum.LazyPropagation(peer), network.sample(20_000, seed=1)
    for node, child in enumerate(network.names):
        family = [*np.array(network.names)[network.weights[:, node]], child]
        axes = peer.cpt(child).names[::-1]
        assert sorted(axes) == sorted(family)
        theirs = peer.cpt(child).toarray().transpose([axes.index(each) for each in family])
        np.testing.assert_allclose(network.tables[node], theirs, atol=1e-6)
        chances = exact.posterior(child).toarray()
        shares = rows[child].value_counts(normalize=True)[list(network.levels[node])]
        assert (abs(shares - chances) < 4.5 * np.sqrt(chances * (1 - chances) / len(rows))).all()


def test_a_network_serves_as_a_graph(tmp_path):
    path = shared_file("data/networks/asia.bif.gz")
    network, graph = read_model(path), read_graph(path)
    assert isinstance(network, dagviz.CategoricalNetwork) and network.weights.sum() == 8
    assert dagviz.d_separated(network, "tub", "lung")
    assert not dagviz.d_separated(network, "tub", "lung", ["xray"])
    np.testing.assert_array_equal(dagviz.cpdag(network), dagviz.cpdag(graph))
    assert dagviz.markov_class_size(network) == 6
    assert dagviz.adjustment_sets(network, "lung", "dysp") == dagviz.adjustment_sets(graph, "lung", "dysp")
    result = dagviz.fit(dagviz.Covariance(dagviz.LinearSEM(network, [1] * 8).covariance(), names=graph.names))
    assert dagviz.compare(result, network).shd == 0
    for format in FORMATS:
        dagviz.write_graph(network, tmp_path / "saved", format)
        assert dagviz.shd(read_graph(tmp_path / "saved"), network) == 0
    assert "<svg" in network._repr_html_() and network.to_networkx().has_edge("smoke", "lung")


def test_a_gaussian_network_keeps_its_weights_and_variances(saved):
    path = shared_file("data/networks/ecoli70.json")
    sem, regressions = read_model(path), json.loads(path.read_text())["cpds"]
    assert isinstance(sem, dagviz.LinearSEM) and np.count_nonzero(sem.weights) == 70
    for name, variance in zip(sem.names, sem.noise_variances, strict=True):
        assert [variance] == regressions[name]["variance"]
        for parent in regressions[name]["parents"]:
            assert [sem.to_frame().loc[parent, name]] == regressions[name]["coefficients"][parent]
    graph = read_graph(saved(gzip.compress(GAUSSIAN.encode())))
    assert (graph.weights.tolist(), graph.noise_variances.tolist()) == ([[0, 0], [-0.5, 0]], [0.25, 4])
    assert "intercepts were left out" in graph.notes[0]


HUGE = "".join(f"variable v{k} {{ type discrete [2] {{a b}}; }}\n" for k in range(70))
HUGE += f"probability (v0 | {' '.join(f'v{k}' for k in range(1, 30))}) {{ default 0.5 0.5; }}"
FAULTS = {
    "Line 10: .*'rain' needs 2 numbers.* has 3": WET.replace("0.3,", "0.2, 0.1,"),
    "Line 13: .*'grass' needs 4 numbers": WET.replace(ROWS, "table 0.5 0.5;"),
    "Line 14: .*'grass' for rain = no sum to 1.1": WET.replace("0.2", "0.3"),
    "Line 10: .*'rain' sum to 0.9": WET.replace("0.3", "0.2"),
    "Line 12: .*'grass' names the parent 'snow'": WET.replace("| rain", "| snow"),
    "Line 12: .*'rain' twice": WET.replace("| rain", "| rain, rain"),
    "Line 12: .*cycle .*grass → rain": WET.replace("( rain )", "( rain | grass )"),
    "Line 12: .*'grass' has no probabilities for rain = no": WET.replace("(no) 0.2, 0.8;", ""),
    "Line 14: .*'grass' already has": WET.replace("(no)", "(yes)"),
    "Line 14: .*'maybe', which is no level of 'rain'": WET.replace("(no)", "(maybe)"),
    "Line 14: .*'grass' has 1 parent, but this row names 2": WET.replace("(no)", "(no, no)"),
    "Line 10: .*'rain' has '-0.3'": WET.replace("0.3", "-0.3"),
    "Line 10: .*'rain' has 'nan'": WET.replace("0.3", "nan"),
    "Line 4: .*'rain' gives its number of levels as 3": WET.replace("[ 2 ]", "[ 3 ]"),
    "Line 3: 'rain' lists the level 'no' twice": WET.replace("yes", "no"),
    "Line 6: two variables are named 'rain'": WET.replace("variable grass", "variable rain"),
    "Line 6: .*'grass' has no probability table": WET[: WET.index("probability ( grass")],
    "Line 14: .*'grass' needs '}' here, but the file ends": WET[: WET.index("0.8")],
    "Line 4: .*'rain' needs 'discrete'": WET.replace("discrete", "continuous"),
    "Line 71: .*'v0' needs 1,073,741,824 probabilities": HUGE,
    "Line 5: 'mud' has the parent 'snow'": GAUSSIAN.replace('"rain": [-', '"snow": [-').replace(
        '["rain"]', '["snow"]'
    ),
    "Line 5: .*'mud' must name the same variables": GAUSSIAN.replace('["rain"]', "[]"),
    "Line 4: the noise variance of 'rain' must be positive": GAUSSIAN.replace("[4]", "[0]"),
    "Line 5: the weight of rain → mud must be a finite": GAUSSIAN.replace("[-0.5]", "null"),
    "Line 4: 'rain' needs .*Gaussian": GAUSSIAN.replace('"variance": [4]', '"prob": [4]'),
    "Line 2: .*same arrows.*mud → rain": GAUSSIAN.replace('[["rain", "mud"]]', '[["mud", "rain"]]'),
    "Line 5: .*cycle": GAUSSIAN.replace('"arcs"', '"other"')
    .replace("[3]", '[3], "mud": [1]')
    .replace("[]", '["mud"]'),
    "Line 5: the JSON is damaged": GAUSSIAN[:-1],
    "gives 'rain' twice": GAUSSIAN.replace('"mud": {', '"rain": {'),
    "damaged or cut short": gzip.compress(WET.encode())[:-12],
    "unpacks to more than the limit of 25 MB": gzip.compress(b" " * 2**20) * 2000,
}


@pytest.mark.parametrize("message", FAULTS)
def test_a_faulty_network_is_refused_with_its_line_and_variable(saved, message):
    for read in (read_model, read_graph):
        with pytest.raises(InputError, match=message):
            read(saved(FAULTS[message]))


def test_a_graph_alone_is_no_model_and_networks_are_not_written(saved, tmp_path):
    with pytest.raises(InputError, match=r"neither BIF nor .* read_graph"):
        read_model(saved("digraph { a -> b }"))
    for name, format in (("a.bif", None), ("a.json", None), ("a", "bif"), ("a", "bnlearn-json")):
        with pytest.raises(InputError, match="format"):
            dagviz.write_graph(read_model(WET_FILE), tmp_path / name, format)
