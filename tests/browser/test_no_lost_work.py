"""Work outlives a cut, a restart of the server, Back and reloads."""

import os
import random
import re
from contextlib import closing, contextmanager
from urllib.parse import urlparse
from urllib.request import urlopen

import pytest
from playwright.sync_api import expect

import dagviz
from dagviz.io.scenarios import link_text, parse_scenario, scenario_json
from dagviz.lessons.prose import as_text
from dagviz.lessons.reading import built_in
from dagviz.models.diagram import Diagram, preset_diagram
from dagviz.models.scenario import Scenario
from tests.browser.driver import STREAMLIT_RUN, Tab, serve, wait_until
from tests.browser.gestures import acknowledged
from tests.browser.relay import Relay
from tests.shared import ROOT

CHAIN = Scenario(preset_diagram("chain"), n=321)
TABLE = "secret,other\n1,2\n2,1\n3,5\n5,3\n4,9\n"


def tool(tab, name):
    return tab.part("editor").get_by_role("button", name=name, exact=True)


def use(tab, name):
    tool(tab, name).click()
    return acknowledged(tab)


def connected(tab, wanted=True):
    state = expect(tab.page.get_by_test_id("stApp"))
    (state.to_have_attribute if wanted else state.not_to_have_attribute)(
        "data-test-connection-state", "CONNECTED", timeout=90_000
    )


@contextmanager
def forgetful_server(port=0):
    """It ends a session as soon as its tab is cut off. A user's server does so after a minute."""
    with serve((*STREAMLIT_RUN, "app.py", "--server.disconnectedSessionTTL=0"), port=port) as started:
        yield started


def has_no_session(address):
    with urlopen(f"{address}/_stcore/metrics?families=active_sessions") as reply:
        return b"\nactive_sessions 0" in reply.read()


def cut(tab, relay, address):
    """Until the server has forgotten the tab, and then until a new session has taken over the tab's work."""
    session = "JSON.parse(sessionStorage['dagviz-work-1']).session"
    old = tab.page.evaluate(session)
    with relay.cut():
        connected(tab, False)
        wait_until(lambda: has_no_session(address), "the server kept the session")
    connected(tab)
    tab.page.wait_for_function(f"old => {session} !== old", arg=old)


def test_a_cut_while_the_solver_runs_changes_no_setting(browser):
    slow = Scenario(Diagram.of(dagviz.random_sem(10, 2)), family="neural")
    with forgetful_server() as (address, _), closing(Relay(address)) as relay:
        tab = Tab(browser, relay.address)
        tab.page.goto(f"{relay.address}/solver?s={link_text(slow)}")
        tab.sees("Stop").page.get_by_text("Present", exact=True).click()
        tab.page.wait_for_url(lambda url: not url.endswith(link_text(slow)))
        cut(tab, relay, address)
        assert tab.go("Lessons").scenario() == slow.with_setting("presenter", True)
        tab.context.close()


def test_edits_outlive_a_cut_and_a_restart_and_the_upload_is_asked_for(browser, tmp_path):
    (path := tmp_path / "mine.csv").write_text(TABLE)
    with forgetful_server() as (address, server), closing(Relay(address)) as relay:
        # Until it changes page, a tab asks each new session for the link that it loaded with.
        tab = Tab(browser, relay.address).visit(CHAIN, "data").choose("Worked example", "fork")
        edited = tab.enter("Seed", 11).press("Upload").upload(path).sees("now uses mine.csv").scenario()
        assert (edited.n, edited.seed, edited.diagram.preset_name) == (321, 11, "fork")
        cut(tab, relay, address)
        assert tab.sees("Your upload mine.csv is no longer on the server").settle().scenario() == edited
        expect(tab.page.get_by_role("spinbutton", name="Seed")).to_have_value("11")

        use(tab.go("Build").reload(), "Add node")
        server.kill()
        server.wait()
        connected(tab, False)
        tool(tab, "Add node").dispatch_event("click")
        with forgetful_server(urlparse(address).port):
            connected(tab)
            assert len(acknowledged(tab).scenario().diagram.names) == 5
            assert use(use(tab, "Undo"), "Undo").scenario() == edited
            assert use(tab, "Undo").scenario().diagram == CHAIN.diagram
            tab.sees("mine.csv is no longer").press("Upload it again").upload(path).sees("now uses mine.csv")
            expect(tab.part("freed-upload")).to_have_count(0)
            cut(tab, relay, address)
            tab.sees("mine.csv is no longer").settle().press("Go on without it")
            expect(tab.part("freed-upload")).to_have_count(0)
            tab.context.close()


def test_a_short_cut_keeps_the_upload_itself(browser, address, tmp_path):
    (path := tmp_path / "mine.csv").write_text(TABLE)
    with closing(Relay(address)) as relay:
        tab = Tab(browser, relay.address).visit(CHAIN.with_setting("data.view", "upload"), "data")
        tab.upload(path).sees("now uses mine.csv")
        with relay.cut():
            connected(tab, False)
        connected(tab)
        tab.settle().press("Covariance").sees("secret")
        expect(tab.part("freed-upload")).to_have_count(0)
        tab.context.close()


def test_back_out_of_a_lesson_returns_the_own_model_and_a_reload_keeps_undo(tab):
    lesson = built_in().lessons[0]
    own = use(tab.visit(CHAIN).go("Build"), "Add node").scenario()
    in_lesson = tab.go("Lessons").press(as_text(lesson.choices[lesson.claim])).sees("✓ Right").scenario()
    tab.reload().page.evaluate("history.go(-2)")
    assert tab.sees("Draw the true model").settle().reload().scenario() == own
    assert use(tab, "Undo").scenario() == in_lesson
    assert use(tab.reload(), "Redo").scenario() == own


def tap_on_data(tab):
    """Unlike a mouse's click, a tap may leave the focus in the field."""
    tab.page.get_by_test_id("stTopNavLink").filter(has_text="Data", visible=True).first.dispatch_event(
        "click"
    )
    expect(tab.page).to_have_title("Data · dagviz")
    return tab.settle()


@pytest.mark.parametrize("leave", [Tab.back, tap_on_data], ids=["back", "tap"])
def test_a_name_that_is_being_typed_outlives_leaving_build(tab, leave):
    tab.visit(CHAIN.with_setting("build.view", "table"), "data").go("Build")
    tab.part("editor").get_by_label("Name of X1", exact=True).filter(visible=True).fill("rain")
    leave(tab).page.wait_for_function("window.dagvizOutbox.count && !window.dagvizOutbox.edits.length")
    expect(tab.settle().page.locator("h1")).to_have_text("Data")
    assert tab.scenario().diagram.names == ("rain", "X2", "X3")
    assert use(tab.go("Build"), "Undo").scenario().diagram == CHAIN.diagram


def test_back_past_a_lesson_and_a_reload_keep_later_edits(tab):
    lesson = built_in().lessons[0]
    tab.visit(CHAIN, "lessons").press(as_text(lesson.choices[lesson.claim])).sees("✓ Right")
    edited = use(tab.go("Build"), "Add node").scenario()
    entries = "navigation.entries().map((entry) => new URL(entry.url).pathname)"
    assert tab.page.evaluate(entries).count("/lessons") == 1
    # The reload comes before the server has answered the step back.
    tab.page.evaluate("addEventListener('popstate', () => location.reload())")
    with tab.page.expect_event("load"):
        tab.page.evaluate("history.back()")
    assert tab.sees("Equivalence class").settle().scenario() == edited
    assert tab.back().reload().scenario() == edited


def test_a_reload_keeps_the_upload_with_all_that_was_chosen_for_it(tab, browser, address, tmp_path):
    rows = dagviz.preset("chain").sample(60)
    lines = [f"{a},{b},{c},{'drug' if row % 2 else 'control'}" for row, (a, b, c) in enumerate(rows)]
    (table := tmp_path / "mine.csv").write_text("\n".join(["secret,other,spare,arm", *lines]))
    (graph := tmp_path / "mine.dot").write_text("digraph { secret -> other }")
    (tiers := tmp_path / "tiers.txt").write_text("/knowledge\naddtemporal\n1 secret\n2 other\n")
    tab.visit(CHAIN.with_setting("data.view", "upload"), "data").upload(table).sees("of 3 variables")
    tab.take_as("spare", "left out")
    tab.sees("of 2 variables").settle().reload().sees("of 2 variables").press("Reference and knowledge")
    tab.upload(graph, "reference-file").upload(tiers, "knowledge-file").sees("2 tiers rule out 1 arrow")
    chosen = tab.go("Glossary").reload().reload().go("Data").sees("mine.dot: 1 edge").scenario()
    tab.sees("2 tiers rule out 1 arrow").press("Upload").sees("of 2 variables")
    assert "secret" not in repr(chosen) + tab.page.evaluate("JSON.stringify(sessionStorage)")
    other = Tab(browser, address).visit(chosen, "data")
    expect(other.page.get_by_test_id("stMain")).not_to_contain_text("mine.csv")
    other.context.close()


def test_a_reload_keeps_the_experiments_of_an_upload(tab):
    tab.visit(CHAIN.with_setting("data.view", "upload"), "data")
    tab.upload(ROOT / "tests/samples/questions/knockout.csv").go("Interventions").choose("“koB” sets", "B")
    named = tab.sees("learned with your experiments").scenario()
    assert tab.reload().sees("learned with your experiments").scenario() == named
    # The Data page reads the file again, and other data would end these choices.
    tab.go("Data").reload().sees("now uses knockout.csv").sees("only the 100 rows of observation")
    assert tab.scenario() == named


def test_a_reload_keeps_finished_runs(tab):
    grid = {"preset": "own", "linear-methods": ("varsort",), "p": (4,), "repeats": 2}
    own = Scenario(settings=tuple(sorted((f"experiments.{key}", value) for key, value in grid.items())))
    run = tab.visit(own, "experiments").page.get_by_role("button", name=re.compile(r"^Run \("))
    run.click()
    expect(tab.page.get_by_role("button", name=re.compile(r"^Run \(|^Stop"))).to_have_count(0)
    tab.settle().reload()
    expect(tab.page.get_by_role("button", name="CSV").first).to_be_enabled()
    expect(run).to_have_count(0)


def test_with_storage_blocked_the_pages_work_and_the_address_keeps_the_model(tab):
    tab.context.add_init_script(
        """for (const kind of ["localStorage", "sessionStorage"])
            Object.defineProperty(window, kind, { get() { throw new DOMException("Denied"); } });"""
    )
    edited = use(tab.visit(CHAIN, "build"), "Add node").scenario()
    assert len(edited.diagram.names) == 4 and tab.reload().scenario() == edited
    tab.go("Course").sees("This browser blocks storage")


def test_another_link_in_the_same_tab_can_be_undone(tab):
    own = use(tab.visit(CHAIN, "build"), "Add node").scenario()
    assert tab.visit(other := Scenario(seed=5), "build").scenario() == other
    assert use(tab, "Undo").scenario() == own
    assert use(tab, "Undo").scenario() == CHAIN


def test_a_model_too_large_for_a_link_outlives_a_reload(tab, tmp_path):
    large = Scenario(Diagram.of(dagviz.random_sem(60, 25)), n=77)
    (path := tmp_path / "large.json").write_text(scenario_json(large, "lessons"))
    tab.open("lessons").press("Open, save, share").upload(path, "scenario-file").sees("too large for a link")
    tab.reload().sees("too large for a link").press("Open, save, share")
    with tab.page.expect_download() as download:
        tab.page.get_by_role("button", name="Save the scenario").click()
    assert parse_scenario(download.value.path().read_bytes())[0] == large


def _shown(tab):
    """All the text of a page, that of its components included."""
    return tab.page.get_by_test_id("stMain").evaluate(
        """(main) => [main.innerText, ...[...main.querySelectorAll("*")]
            .flatMap((host) => [...(host.shadowRoot?.querySelectorAll(".root") ?? [])])
            .map((root) => root.textContent)]"""
    )


def test_a_random_walk_ends_on_the_numbers_of_its_link(tab, browser, address):
    dice = random.Random(int(os.environ.get("DAGVIZ_WALK_SEED", 0)))
    views = {
        "Data": ["Covariance", "Variances"],
        "Equivalence class": ["Members", "One order", "Sample", "Population"],
        "Minimality": ["MEC", "Faithfulness"],
        "Paths": ["Learned"],
        "Effects": ["Learned"],
        "Assumptions": ["Equal noise"],
    }
    pages = ["Build"]

    def go(title):
        if title != pages[-1]:
            pages.append(title)
            tab.go(title)

    def edit():
        go("Build")
        usable = [name for name in ("Add node", "Undo", "Redo", "Tidy") if tool(tab, name).is_enabled()]
        use(tab, dice.choice(usable))

    def example():
        tab.choose("Worked example", dice.choice(["fork", "collider", "diamond", "cancelling-triangle"]))

    def number():
        go("Data")
        tab.enter(dice.choice(["Seed", "Sample size n"]), dice.randrange(50, 500))

    def view():
        go(title := dice.choice(list(views)))
        tab.press(dice.choice(views[title]))

    def back():
        if len(pages) > 1:
            pages.pop()
            before = tab.scenario()
            assert tab.back().scenario() == before
            expect(tab.page.locator("h1")).to_have_text(pages[-1])

    def reload():
        before = tab.scenario()
        assert tab.reload().scenario() == before

    tab.visit(CHAIN, "build")
    for move in dice.sample(moves := [edit, example, number, view, back, reload] * 2, len(moves)):
        move()
    assert tab.scenario() != CHAIN
    fresh = Tab(browser, address)
    for title in views:
        go(title)
        fresh.page.evaluate("() => location.origin === 'null' || sessionStorage.clear()")
        fresh.open(tab.page.url.removeprefix(f"{address}/"))
        assert _shown(fresh) == _shown(tab)
    fresh.context.close()
