"""Each lesson's closing instruction, followed on its page and its set-up, does what it promises."""

import re

import numpy as np
import pytest
from streamlit.testing.v1 import AppTest

import dagviz
from dagviz.demonstrations.penalty_map import OptimumKind
from dagviz.figures import plane
from dagviz.inference.dependence import partial_correlation
from dagviz.lessons.facts import FACTS
from dagviz.lessons.reading import built_in
from dagviz.models import settings
from dagviz.models.study import Study
from dagviz.ui import components, warm_up
from dagviz.ui.assumptions import shape
from dagviz.verdicts.penalty_sentences import HEADLINES
from dagviz.words import number
from tests.brute_force import class_key, key
from tests.shared import ROOT
from tests.solver_page import settled

pytestmark = pytest.mark.slow


class Page:
    """A lesson's page just after the answer. A control is found by the label that a student reads."""

    def __init__(self, lesson, monkeypatch):
        self.lesson, self.patch, self.used = lesson, monkeypatch, set()
        self.drawn, self._events, mount = {}, {}, components.mount

        def noted(name, key, data, **handlers):
            self.drawn[key] = data
            if key in self._events:
                trigger, value = self._events.pop(key)
                handlers[trigger](value)
            mount(name, key, data, **handlers)

        monkeypatch.setattr(components, "mount", noted)
        monkeypatch.setattr(warm_up, "begin", lambda: None)
        self.app = AppTest.from_file(str(ROOT / "app.py"), default_timeout=200)
        self.app.session_state.scenario = lesson.begun(lesson.set_up, lesson.claim)
        self.app.switch_page(f"pages/{lesson.page}.py")
        self.run()

    @property
    def scenario(self):
        return self.app.session_state.scenario

    def run(self):
        self.drawn.clear()
        assert not self.app.run().exception and not self.app.error

    def control(self, kind, label):
        self.used.add(label)
        (found,) = [each for each in self.app.get(kind) if each.label.startswith(label)]
        return found

    def set(self, kind, label, value):
        self.control(kind, label).set_value(value)
        self.run()

    def press(self, label, value):
        """One of a row of buttons, which is saved as `value`."""
        self.used.add(label)
        (row,) = [each for each in self.app.get("button_group") if label in each.options]
        assert row.format_func(value) == label
        row.set_value(value)
        self.run()

    def send(self, component, trigger, value):
        """What the browser sends after a click or a drag there."""
        self._events[component] = trigger, value
        self.run()
        assert not self._events, f"the page has no {component}"
        self.run()

    def picks(self, picture):
        return re.findall(r'data-pick="([^"]*)"', self.drawn[picture]["markup"])

    def click(self, picture, pick):
        assert pick in self.picks(picture)
        self.send(picture, "pick", pick)

    def click_node(self, picture, name):
        self.click(picture, str(self.scenario.diagram.names.index(name)))

    def computed(self, slot):
        return self.app.session_state.jobs[slot].result

    def remembered(self, slot):
        return self.app.session_state.memos[slot][1]

    def watch(self, module, name):
        """The arguments and the result of each later call that the page makes of this function."""
        calls, function = [], getattr(module, name)

        def noted(*arguments, **options):
            calls.append((arguments, function(*arguments, **options)))
            return calls[-1][1]

        self.patch.setattr(module, name, noted)
        return calls


def many_dags(page):
    page.click("first-members", page.picks("first-members")[-1])
    member = page.remembered("construction").member
    assert "construction" in page.drawn and "first-members" not in page.drawn
    for i, j in np.argwhere(member.weights):
        assert (
            f"{number(abs(member.weights[i, j]), 2)}·{member.names[i]}"
            in page.drawn["construction"]["markup"]
        )
    assert member.covariance() == pytest.approx(page.scenario.diagram.sem.covariance())


def order(page):
    names, truth = page.scenario.diagram.names, page.scenario.diagram.sem.weights
    for name, place, extra in (("X4", 3, 1), ("X1", 0, 0)):
        moved = [node for node in page.drawn["order-strip"]["order"] if names[node] != name]
        page.send("order-strip", "reorder", [*moved[:place], names.index(name), *moved[place:]])
        assert len(key(page.remembered("construction").member.weights)) == len(key(truth)) + extra


def minimal(page):
    page.press("MEC", "mec")
    truth = key(page.scenario.diagram.sem.weights)
    page.click("mec", glowing := next(pick for pick in page.picks("mec") if "," in pick))
    assert page.scenario.value(settings.MINIMALITY_REVERSED) == glowing
    i, j = map(int, glowing.split(","))
    assert (i, j) in truth and class_key(truth - {(i, j)} | {(j, i)}) == class_key(truth)


def faithfulness(page):
    def mismatches():
        return sum(finding.mismatch for finding in page.computed("faithfulness")[0].findings)

    slider = page.control("select_slider", "Preview another weight")
    labels, own = slider.options, slider.value
    steps = dict(zip(labels, slider.format_func.__self__, strict=True))
    assert mismatches() == 1
    for step in (-1, 1):
        beside = labels[list(steps.values()).index(own) + step]
        page.set("select_slider", "Preview another weight", steps[beside])
        assert mismatches() == 0


def l1(page):
    def agree():
        board = page.computed("scoreboard")
        return set(board.winners("quasi-mcp")) == set(board.winners("l1"))

    assert not agree()
    sliders = page.drawn["penalty-sliders"]
    page.send("penalty-sliders", "pair", {"lam": sliders["lam"], "delta": sliders["ranges"]["delta"][1]})
    assert agree()


def delta(page):
    grid = page.computed(next(slot for slot in page.app.session_state.jobs if slot.endswith("map")))
    regions = np.unique(grid.verdicts)
    assert len(regions) >= 3
    for region in regions:
        cells = np.argwhere(grid.verdicts == region)
        row, column = cells[len(cells) // 2]
        page.click("consistency-map", f"{grid.lams[row]:g},{grid.deltas[column]:g}")
        assert HEADLINES[OptimumKind(region)] in page.drawn["consistency-map"]["markup"]


def units(page):
    page.press("Why", "why")
    shift = FACTS["units"](page.lesson.set_up).values["shift"]
    assert page.drawn["scale-why"]["markup"].count(shift) >= len(page.remembered("scale-shifts")) > 1
    page.press("Sweep", "sweep")
    (sweep,) = [job.result for job in page.app.session_state.jobs.values() if hasattr(job.result, "flip")]
    assert sweep.flip is not None


def optimum(page):
    page.set("toggle", "Continue with order search", True)
    jobs, truth = settled(page.app).session_state.jobs, key(page.scenario.diagram.sem.weights)
    assert key(jobs["descent-1"].result.weights) != truth
    continued = [job.result for slot, job in jobs.items() if slot.startswith("sequel")]
    assert [key(result.weights) for result in continued] == [truth, truth]


def turning(page):
    def ends():
        """From beside the best point of each axis: the axis on which each panel's solver ends."""
        found = []
        for start in ([-0.7, 0.1], [0.1, -0.7]):
            page.send("landscape", "start", start)
            found.append([np.abs(panel["path"][-1]).argmax() for panel in page.drawn["landscape"]["panels"]])
        return found

    page.press("DAGMA", "dagma")
    page.press("Heavy h", 100)
    assert ends() == [[0] * 4, [1] * 4]
    page.press("Light h", 1)
    first, second = ends()
    assert first == second


def collider(page):
    def correlation():
        given = page.scenario.value(settings.PATHS_GIVEN)
        return round(partial_correlation(Study(page.scenario).population, 0, 1, given), 9)

    before = correlation()
    page.click_node("paths", "score")
    assert correlation() == 0
    page.click_node("paths", "grant")
    assert before < correlation() < 0 and number(correlation()) in page.drawn["paths"]["markup"]


def effects(page):
    curves = page.watch(plane, "Curve")

    def peaks(shift):
        curves.clear()
        page.set("slider", "do()", shift)
        return {arguments[1].argmax() for arguments, _ in curves}

    assert len(peaks(0.0)) == 1 and len(peaks(3.0)) == 3


def experiment(page):
    def left():
        """The DAGs of the class that agree with the truth on each edge at a variable that is set."""
        truth, targets = (
            page.scenario.diagram.sem.weights,
            page.scenario.value(settings.INTERVENTIONS_TARGETS),
        )
        known = {edge for edge in key(truth) if set(edge) & set(targets)}
        return sum(known <= key(dag) for dag in dagviz.markov_class(truth))

    page.click_node("interventions", "ice cream")
    assert left() == 3 and "3 DAGs are left" in page.lesson.entry["further"]
    page.click_node("interventions", "ice cream")
    page.click_node("interventions", "heat")
    assert left() == 1


def noise(page):
    tests = page.watch(shape, "residual_tests")
    (wrong,) = page.remembered("residuals")
    page.set("number_input", "Member of the class", 1)
    (right,) = tests[-1][1]
    assert {right.edge} == key(page.scenario.diagram.sem.weights) and right.p_value > shape.LEVEL
    page.set("number_input", "Member of the class", 2)
    page.set("selectbox", "Noise", "gaussian")
    (passed,) = tests[-1][1]
    assert wrong.edge == passed.edge == (1, 0) and wrong.p_value < shape.LEVEL < passed.p_value


def sure(page):
    def true_block():
        markup = page.drawn["likely-classes"]["markup"]
        ((width, slices),) = re.findall(r'class="true" style="width:([\d.]+)%">.*?<p>(.*?)</p>', markup)
        return float(width), slices.count("<i>")

    before = true_block()
    page.set("select_slider", "Rows n", 100_000)
    assert before[0] < 85 < true_block()[0] and before[1] == true_block()[1] == 3
    page.press("Edges", "edges")
    for other in ("X2", "X3"):
        cells = ("X1", other, "&gt;99%", "&lt;1%", "&lt;1%", "&gt;99%")
        assert "".join(f"<td>{cell}</td>" for cell in cells) in page.drawn["likely-edges"]["markup"]


def hidden(page):
    page.click("hidden", "1,0")
    causing, other = page.remembered("hidden-rivals")
    assert (
        causing.arrows[0, 1]
        and other.two_headed[0, 1]
        and "dust does not cause cough" in page.drawn["hidden"]["markup"]
    )
    assert np.array_equal(dagviz.pag(causing).marks, dagviz.pag(other).marks)


def instrument(page):
    page.press("Sample", "sample")
    page.used.symmetric_difference_update({"Sample", "Weights from"})
    spans = re.findall(r"<td>([\d.]+) to ([\d.]+)</td>", page.drawn["effect-table"]["markup"])
    (low, high), *regressions = np.array(spans, dtype=float)
    assert low < 0.5 < high and len(regressions) == 2
    assert all(first > 0.5 and last - first < high - low for first, last in regressions)


def categories(page):
    *members, other = re.findall(r"Log-likelihood (\S+), with", page.drawn["networks"]["markup"])
    assert len(members) == 3 and len(set(members)) == 1 and other not in members


@pytest.mark.parametrize("lesson", built_in().lessons, ids=lambda lesson: lesson.id)
def test_the_instruction_does_what_it_promises(lesson, monkeypatch):
    page = Page(lesson, monkeypatch)
    globals()[lesson.id.replace("-", "_")](page)
    assert page.used == set(re.findall(r"\*\*(.+?)\*\*", lesson.entry["further"]))
