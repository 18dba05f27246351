"""The page “How sure?” shows the posterior of the study, and says when not to trust it."""

import re
from dataclasses import replace

import numpy as np
import pytest
from streamlit.testing.v1 import AppTest

import dagviz
from dagviz.figures.drawing import Drawing
from dagviz.figures.svg import graph_svg_file
from dagviz.figures.tikz import graph_tikz
from dagviz.graphs.meek import closed
from dagviz.graphs.members import member_count
from dagviz.graphs.patterns import lines_of
from dagviz.inference.posterior.sizes import class_size
from dagviz.models.diagram import Diagram
from dagviz.models.scenario import Scenario
from dagviz.models.study import Study, Upload
from dagviz.ui import show, warm_up
from dagviz.verdicts.account import Account
from dagviz.words import chance, number
from tests.shared import ROOT
from tests.solver_page import solver_page
from tests.test_verdict_pages import words  # noqa: F401

DIAMOND = dagviz.preset("diamond")
TABLE = dagviz.Table(DIAMOND.sample(2000), DIAMOND.names)


@pytest.fixture
def page(words):  # noqa: F811
    return lambda *arguments, **options: words("sure", *arguments, **options)


def test_a_small_class_has_the_size_that_the_general_count_gives():
    rng, sizes = np.random.default_rng(0), set()
    for _ in range(300):
        p = rng.integers(1, 9)
        dag = np.triu(rng.random((p, p)) < rng.choice([0.2, 0.5, 0.9]), 1)
        pattern = dagviz.cpdag(dag)
        known = dag & lines_of(pattern) & (rng.random((p, p)) < rng.choice([0, 0.2]))
        pattern = closed(pattern & ~known.T)
        sizes.add(size := member_count(pattern))
        assert class_size(pattern) == size
    assert len(sizes) > 20 and class_size(~np.eye(12, dtype=bool)) == 479_001_600


def test_an_edge_fades_with_its_probability_in_both_formats():
    chain, places = np.eye(3, k=1, dtype=bool), ((0, 0), (1, 0), (2, 0))
    drawing = Drawing(chain, ("a", "b", "c"), places, probabilities={(1, 2): 0.3})
    assert re.findall(r'data-edge="(.,.)" opacity="(.*?)"', graph_svg_file(drawing)) == [("1,2", "0.3")] * 2
    assert re.findall(r"opacity=([\d.]+).*% (n. to n.)", graph_tikz(drawing)) == [("0.3", "n1 to n2")]


@pytest.mark.slow
def test_the_cards_are_the_librarys_classes(page):
    scenario = Scenario(n=100)
    classes = dagviz.posterior(Study(scenario).table).classes
    said = page("classes", scenario=scenario)
    cards = re.findall(r"Class \d: (\d+%)( ✓ true)?<.*?(\d+) DAG", said)
    assert [(card[0], int(card[2])) for card in cards] == [
        (chance(c.probability), c.size) for c in classes[:4]
    ]
    true = [np.array_equal(each.graph.pattern, dagviz.cpdag(DIAMOND)) for each in classes[:4]]
    assert [bool(card[1]) for card in cards] == true and any(true)


@pytest.mark.slow
def test_a_reference_that_is_unlikely_is_said_to_be(page):
    said = page("classes", Upload("mine.csv", TABLE, reference=np.zeros((4, 4))))
    assert "The reference graph is not in the" in said and "✓" not in said and "Rows n" not in said
    full = Upload("mine.csv", TABLE, reference=np.triu(np.ones((4, 4)), 1))
    place = re.search(r"not in the likeliest class, but in class (\d)", said := page("classes", full))[1]
    assert re.findall(r"Class (\d): [^<]*✓ reference", said) == [place]


@pytest.mark.slow
def test_knowledge_narrows_a_class_and_its_arrows_are_marked(page):
    upload = Upload("mine.csv", TABLE, reference=DIAMOND.weights, knowledge=dagviz.Knowledge([("X2", "X1")]))
    said = page("classes", upload)
    first = said[said.index("Class 1") : said.index("Class 2")]
    assert ">1 DAG<" in first and first.count('stroke-dasharray="12 4"') == 2
    assert "The reference graph is not in the" in said


@pytest.mark.slow
def test_the_effect_is_the_librarys_for_the_pair_of_the_effects_page(page):
    scenario = Scenario(n=100).with_setting("effects.cause", 1).with_setting("effects.outcome", 3)
    effect = dagviz.posterior(Study(scenario).table).effect("X2", "X4")
    said = page("effect", scenario=scenario).replace(show.SEAM, "")
    assert effect.verdict in said and f"No effect: {chance(effect.zero)}" in said
    assert f"The true effect is {number(DIAMOND.weights[1, 3])}" in said


@pytest.mark.slow
@pytest.mark.parametrize("view", ["classes", "edges", "effect"])
def test_chains_that_disagree_and_a_wrong_model_are_warned_of(page, view, monkeypatch):
    weigh, alerts = Account.posterior, []
    monkeypatch.setattr(Account, "posterior", lambda *given: replace(weigh(*given), disagreement=0.4))
    monkeypatch.setattr(show, "say", lambda *alert: alerts.append(alert))
    page(view, scenario=Scenario(family="logistic", n=200))
    text, tone = alerts[-1]
    assert tone == "warn" and text.count("Do not rely") == 1 and "yours is logistic" in text


@pytest.mark.slow
def test_too_many_variables_are_refused_before_any_work(page, monkeypatch):
    monkeypatch.setattr(Account, "posterior", None)
    said = page("effect", scenario=Scenario(Diagram.of(dagviz.random_sem(101, 1))))
    assert "up to 100 variables, and these data have 101" in said


@pytest.mark.slow
def test_a_link_to_solvers_bootstrap_still_gives_its_shares(page):
    scenario = Scenario(n=60).with_setting("solver.bootstrap", 100)
    assert "on 100 resamples" in page("bootstrap", scenario=scenario)
    assert solver_page(scenario).session_state.jobs["bootstrap"].result.resamples == 100
    alone = solver_page(scenario.with_setting("hide", ("pages",)))
    assert any("on 100 resamples" in caption.value for caption in alone.caption)


@pytest.mark.slow
def test_long_work_waits_for_a_click(monkeypatch):
    monkeypatch.setattr(warm_up, "begin", lambda: None)
    monkeypatch.setattr(Account, "posterior", lambda *_: dagviz.posterior(np.ones((1, 2))))
    app = AppTest.from_file(str(ROOT / "app.py"), default_timeout=200)
    app.session_state.scenario = Scenario(Diagram.of(dagviz.random_sem(31, 1)))
    app.switch_page("pages/sure.py").run()
    assert "waits for your click" in app.info[0].value and not app.session_state["jobs"]
    next(button for button in app.button if button.label == "Weigh the graphs").click().run()
    assert "likely-classes" in app.session_state["jobs"] and not app.info
