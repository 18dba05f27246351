import io
import json
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import dagviz
from dagviz.cli import main
from tests.shared import shared_file

NAMES = ["R&D spend", "größe", "a-b", "<b>x</b>"]
SEM = dagviz.preset("diamond")
FRAME = pd.DataFrame(SEM.sample(500), columns=NAMES)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    FRAME.to_csv("data.csv", index=False)


@pytest.fixture
def report(capsys):
    def run(*arguments):
        assert main(["fit", *map(str, arguments), "--json"]) == 0
        printed = capsys.readouterr()
        found = json.loads(printed.out)
        assert len(printed.err.splitlines()) == len(found["notes"] + found["warnings"])
        assert all(sentence in printed.err for sentence in found["notes"] + found["warnings"])
        return found

    return run


def weights(found):
    matrix = pd.DataFrame(0.0, found["names"], found["names"])
    for edge in found["edges"]:
        matrix.loc[edge["source"], edge["target"]] = edge["weight"]
    return matrix.to_numpy()


def marks(found):
    return {(tuple if e["directed"] else frozenset)((e["source"], e["target"])) for e in found["cpdag"]}


def test_the_json_layout(report):
    found = report("data.csv")
    np.testing.assert_allclose(weights(found), dagviz.fit(FRAME).weights)
    a, b, c, d = NAMES
    assert marks(found) == {frozenset((a, b)), frozenset((a, c)), (b, d), (c, d)}
    assert found.keys() > {"message", "score"}
    assert found.items() >= {"version": 1, "names": NAMES, "method": "exact", "model": "linear"}.items()
    assert found.items() >= {"status": "converged", "certified": True, "n": 500, "seed": 0}.items()
    assert found.items() >= {"standardized": False, "options": {}, "reference": None}.items()


@pytest.mark.parametrize("p", [8, 20], ids=["exact", "order-search"])
@pytest.mark.slow
def test_column_order_and_units_leave_the_default_cpdag_unchanged(report, p):
    for seed in range(4):
        sem, rng = dagviz.random_sem(p, 2, seed=seed), np.random.default_rng(seed)
        frame = pd.DataFrame(sem.sample(300, seed), columns=sem.names)
        rescaled = frame * np.where(np.arange(p) == rng.integers(p), 1000, 1)
        found = []
        for version in (frame, frame.iloc[:, rng.permutation(p)], rescaled):
            version.to_csv("data.csv", index=False)
            found.append(marks(report("data.csv")))
        assert found[0] and found[0] == found[1] == found[2]


@pytest.mark.parametrize(
    "flags, data, arguments",
    [
        ("--price 0.3", FRAME, {"price": 0.3}),
        ("--lam 0.4 --delta 2", FRAME, {"lam": 0.4, "delta": 2}),
        ("--method dagma --threshold 1 --seed 3", FRAME, {"method": "dagma", "threshold": 1, "seed": 3}),
        ("--standardize", FRAME / FRAME.std(), {}),
        ("--columns a-b größe", FRAME[["a-b", "größe"]], {}),
    ],
)
def test_flags_mean_what_the_librarys_options_do(report, flags, data, arguments):
    expected = dagviz.fit(data, **arguments).weights
    np.testing.assert_allclose(weights(report("data.csv", *flags.split())), expected, atol=1e-5)


def test_reading_flags_notes_and_warnings(report):
    np.exp(FRAME).to_csv("raw.csv", sep=";", decimal=",", header=False, index=False)
    assert "skewed" in report("raw.csv")["warnings"][0]
    logs = report("raw.csv", "--no-header", "--decimal", ",", "--log", *SEM.names)
    np.testing.assert_allclose(weights(logs), dagviz.fit(FRAME).weights)
    FRAME.corr().to_csv("matrix.csv")
    found = report("matrix.csv", "--n", 500, "--bootstrap", 3)
    assert marks(found) == marks(report("data.csv")) and "Wishart" in found["notes"][-1]


def test_the_logistic_model_is_not_warned_of_binary_columns(report):
    pd.DataFrame(dagviz.LogisticSEM([[0, 2], [0, 0]]).sample(800), columns=["a", "b"]).to_csv("binary.csv")
    found = report("binary.csv", "--model", "logistic", "--intercepts")
    assert (len(found["edges"]), found["certified"], found["warnings"]) == (1, True, [])
    assert "Binary" in report("binary.csv")["warnings"][0]


def test_knowledge_binds_the_fit_and_the_bootstrap(report):
    Path("known.txt").write_text('requiredirect\n"R&D spend" <b>x</b>')
    found = report("data.csv", "--knowledge", "known.txt", "--bootstrap", 10)
    assert weights(found)[0, 3] and (found["bootstrap"]["resamples"], found["bootstrap"]["failed"]) == (10, 0)
    shares = dagviz.bootstrap(FRAME, 10, knowledge=dagviz.read_knowledge("known.txt"))
    assert shares.adjacent[0, 3] == 1 and 2 * len(found["bootstrap"]["edges"]) == (shares.adjacent > 0).sum()
    for edge in found["bootstrap"]["edges"]:
        i, j = NAMES.index(edge["source"]), NAMES.index(edge["target"])
        assert (edge["forward"], edge["backward"]) == (shares.directed[i, j], shares.directed[j, i])


def test_a_reference_is_matched_by_name(report):
    truth = pd.DataFrame(SEM.weights, NAMES, NAMES).iloc[::-1, ::-1]
    truth.T.to_csv("truth.csv")
    assert report("data.csv", "--reference", "truth.csv", "--transpose")["reference"]["shd"] == 0
    assert len(report("data.csv", "--reference", "truth.csv")["reference"]["reversed"]) == 4
    truth.loc["R&D spend", ["größe", "<b>x</b>"]] = 0, 1
    truth.to_csv("truth.csv")
    compared = report("data.csv", "--reference", "truth.csv")["reference"]
    assert (compared.pop("kind"), compared.pop("compared")) == ("dag", "cpdag")
    assert (compared.pop("opposite"), compared.pop("opposition")) == ([], "")
    assert compared == {"shd": 2, "missing": [NAMES[::3]], "extra": [NAMES[:2]], "reversed": []}


def test_causal_learns_data_give_their_true_graph(report):
    data, truth = (shared_file(f"data/causal-learn/{name}.txt") for name in ("data_linear_10", "graph.10"))
    assert report(data, "--reference", truth)["reference"]["shd"] == 0


def test_graphs_and_pictures_are_saved(report):
    for name in ("out.dot", "out.graphml"):
        found = report("data.csv", "--out", name)
        np.testing.assert_allclose(dagviz.read_graph(name).aligned(NAMES), weights(found))
    for name, sign in (("out.SVG", "<svg"), ("out.tex", "tikzpicture"), ("out.html", "<html")):
        report("data.csv", "--out", name)
        text = Path(name).read_text("utf-8")
        assert sign in text and "spend" in text and "<b>x</b>" not in text


def test_text_output_suits_any_terminal(capsys, monkeypatch):
    assert main(["fit", "data.csv", "--bootstrap", "5"]) == 0
    text = capsys.readouterr().out
    assert "R&D spend — größe\n" in text and "a-b → <b>x</b>\n" in text and "100%" in text

    FRAME.set_axis(["a", "größe", "c", "\x1b[2Jd"], axis=1).to_csv("data.csv", index=False)
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), "ascii", write_through=True))
    assert main(["fit", "data.csv"]) == 0
    assert rb"gr\xf6\xdfe -> \x1b[2Jd" in sys.stdout.buffer.getvalue()


@pytest.mark.parametrize(
    "arguments, message",
    [
        ("absent.csv", "Cannot read 'absent.csv'"),
        ("", "required: FILE"),
        ("data.csv --lam much", "--lam"),
        ("data.csv --magic", "--magic"),
        ("data.csv --method magic", "not 'magic'"),
        ("data.csv --threshold 1", "no option 'threshold'"),
        ("data.csv --price nan", "finite"),
        ("data.csv --columns nope", "'nope'"),
        ("data.csv --bootstrap 0", "--bootstrap must be between"),
        ("data.csv --transpose", "needs --reference"),
        ("data.csv --knowledge data.csv", "knowledge file"),
        ("data.csv --reference absent.dot", "Cannot read 'absent.dot'"),
        ("data.csv --out graph.png", "not 'png'"),
        ("data.csv --out absent/graph.svg", "folder does not exist"),
        ("data.csv --out ./data.csv", "would overwrite"),
    ],
)
def test_a_refusal_is_one_line(capsys, arguments, message):
    with pytest.raises(SystemExit, match="2"):
        sys.exit(main(["fit", *arguments.split()]))
    printed = capsys.readouterr()
    assert not printed.out and message in printed.err and printed.err.count("\n") == 1
