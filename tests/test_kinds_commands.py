"""Categories and ranks on the command line, and two public tables from file to figure."""

import json

import pytest

import dagviz
from dagviz import cli
from tests.shared import ROOT, shared_file

QUESTIONS = ROOT / "tests/samples/questions"
CLINICS, LIKERT = QUESTIONS / "three-level-cause.csv", QUESTIONS / "likert-words.csv"
TETRAD = [
    ("crx.data.mixed.maximum.14.txt", 16, [], ["--model", "mixed"], {"A9", "A16"}),
    (
        "auto-mpg.data.mixed.max.3.categories.txt",
        8,
        ["origin"],
        ["--categories", "origin"],
        {"mpg", "weight"},
    ),
]


@pytest.fixture
def run(capsys):
    def report(*arguments):
        code, printed = cli.main([*map(str, arguments), "--json"]), capsys.readouterr()
        assert code == 0, printed.err
        return json.loads(printed.out)

    return report


def pairs(report):
    return {frozenset((edge["source"], edge["target"])) for edge in report["edges"]}


@pytest.mark.parametrize(
    ("file", "flags", "model", "p"),
    [
        (CLINICS, "", "linear", 3),
        (CLINICS, "--categories clinic --adjust-for clinic", "linear", 3),
        (CLINICS, "--categories clinic", "mixed", 4),
        (CLINICS, "--columns clinic dose recovery", "mixed", 3),
        (CLINICS, "--model mixed --standardize", "mixed", 4),
        (CLINICS, "--ordinal clinic=north,south,west", "linear", 4),
        (LIKERT, "", "categorical", 3),
        (LIKERT, "--ordinal stress poor_sleep fatigue", "linear", 3),
        (LIKERT, "--ordinal stress", "categorical", 3),
    ],
)
def test_the_model_follows_from_the_kinds(run, file, flags, model, p):
    report = run("fit", file, *flags.split())
    assert (report["model"], len(report["names"]), report["strengths"]) == (model, p, model != "linear")
    assert ("--model mixed" in " ".join(report["notes"])) == (file == CLINICS and not flags)


def test_every_flag_works_with_a_category(run, capsys):
    flags = ["--model", "mixed", "--check", "--posterior", "--bootstrap", "3", "--effect", "dose", "recovery"]
    report = run("fit", CLINICS, *flags)
    assert pairs(report) == {frozenset(("clinic", "dose")), frozenset(("clinic", "recovery"))}
    assert any(each["learned"] for each in report["posterior"]["classes"][:3])
    assert report["bootstrap"]["resamples"] == 3
    assert report["check"] and report["effect"]["posterior"] is None
    assert cli.main(["fit", str(CLINICS), *flags]) == 0
    printed = capsys.readouterr().out
    assert "Mixed score" in printed and "with its strengths" in printed


def test_the_logistic_model_is_checked_and_weighed(run):
    flags = ["--model", "logistic", "--intercepts", "--check", "--posterior"]
    report = run("fit", QUESTIONS / "binary-collider.csv", *flags)
    assert report["certified"] and report["check"] and report["posterior"]["classes"][0]["learned"]


def test_the_scale_check_names_what_it_relabelled(run):
    (check,) = run("check-scale", CLINICS, "--method", "auto", "--categories", "clinic")["checks"]
    assert check["invariant"] and check["relabelled"] == ["clinic"]
    assert run("check-scale", "--method", "exact", "--model", "categorical")["checks"][0]["invariant"]


@pytest.mark.slow
@pytest.mark.parametrize(("file", "p", "categories", "flags", "joined"), TETRAD)
def test_from_a_public_file_to_a_checked_figure(run, tmp_path, file, p, categories, flags, joined):
    path, picture = shared_file(f"data/tetrad/{file}"), tmp_path / "graph.svg"
    table = dagviz.read_table(path, categories=categories)
    result = dagviz.fit(table, model="mixed")
    assert len(result.names) == p and all(name in result.figure().svg for name in result.names)
    assert dagviz.check_fit(result, table).verdict
    report = run("fit", path, *flags, "--check", "--out", picture)
    assert report["names"] == list(result.names) and report["score"] == pytest.approx(result.score)
    assert joined in pairs(report) and report["check"] and "<svg" in picture.read_text("utf-8")
