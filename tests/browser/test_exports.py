import csv
import xml.etree.ElementTree as ET
from pathlib import Path

import numpy as np
from playwright.sync_api import expect

import dagviz
from dagviz.io.csv_export import unguard
from tests.browser.driver import STREAMLIT_RUN, Tab, serve
from tests.browser.gestures import acknowledged

NAMES = ["R&D spend", "a-b", "größe", "=1+1", "<b>x</b>", "![x](y)"]
MARKUP = [":smile:", "$x$", "www.example.com", "a -> b", ":red[x]", "a <- b -- c >= d", "me@example.com"]
MARKUP += ["https://example.com", ":material/home:", ":+1:", ":100:", "`x` *y* ~z~", "# 1. &amp;", *NAMES]
MARKUP += [
    "WWW.example.com",
    "a <-> b <--> c ~= d <= e",
    "--share",
    ":-1: :a:smile:",
    ":streamlit:",
    "a@-- b",
]
MARKUP += ["http://127.0.0.1:8501/join", "me@www.example.com", "a_@1.org", ":material_home:", "www.{a}"]
PAGES = ["Start", "Penalty", "Equivalence class", "Minimality", "Solver"]


def download(tab, button):
    with tab.page.expect_download() as started:
        button.click()
    return Path(started.value.path()).read_text(encoding="utf-8-sig")


def from_dialog(tab, opener, *labels):
    opener.click()
    dialog = tab.page.get_by_role("dialog")
    expect(dialog).to_be_visible()
    tab.settle()
    files = [download(tab, dialog.get_by_role("button", name=label)) for label in labels]
    dialog.get_by_role("button", name="Close").click()
    expect(dialog).to_have_count(0)
    tab.settle()
    return files


def saver(tab, key):
    return tab.part(key).get_by_role("button", name="Save").first


def rows(text):
    return [list(map(unguard, row)) for row in csv.reader(text.splitlines())]


def assert_plain(tab):
    made = tab.page.locator("b:text-is('x'), img[src='y'], img[alt='x'], a[href='y']")
    assert made.count() == 0, tab.page.url[:60]


def test_awkward_names_stay_text_on_the_pages_and_in_the_files(tab, tmp_path):
    page, requests = tab.page, []
    page.on("request", lambda request: requests.append(request.url))
    tab.open("build").press("Table")
    for old, new in zip(("X1", "X2", "X3"), NAMES[3:], strict=True):
        field = tab.part("editor").get_by_label(f"Name of {old}", exact=True).filter(visible=True)
        field.fill(new)
        field.press("Enter")
    assert_plain(acknowledged(tab).settle())
    (nodes,) = from_dialog(tab, page.get_by_role("button", name="Export"), "nodes.csv")
    assert [row[0] for row in rows(nodes)[1:4]] == NAMES[3:] and "\n'=1+1," in nodes

    # Saving a card must not also pick it, which would leave the gallery.
    tab.go("Equivalence class")
    image, tikz, zoomable = from_dialog(tab, saver(tab, "first-members"), "SVG", "TikZ", "Zoomable")
    expect(tab.part("first-members")).to_be_visible()
    assert set(NAMES[3:]) <= set(ET.fromstring(image).itertext())
    assert r"\textless{}b\textgreater{}x" in tikz
    for title in ("Scale invariance", "Consistency"):
        assert_plain(tab.go(title))

    sample = dagviz.random_sem(6, 1).sample(200)
    table = tmp_path / "names.csv"
    np.savetxt(table, sample, delimiter=",", header=",".join(NAMES), comments="", encoding="utf-8")
    assert_plain(tab.go("Data").press("Upload").upload(table))
    tab.press("Covariance")
    header, *body = rows(from_dialog(tab, saver(tab, "covariances"), "covariances.csv")[0])
    assert header[1:] == NAMES
    np.testing.assert_allclose(np.array(body)[:, 1:].astype(float), np.cov(sample.T, bias=True), rtol=1e-12)
    tab.press("Variances")
    expect(tab.part("variances").locator(".xtick")).to_have_text(NAMES)
    tab.press("Scatter matrix")
    assert set(NAMES[:4]) <= set(ET.fromstring(download(tab, saver(tab, "scatter"))).itertext())
    for title in PAGES:
        assert_plain(tab.go(title))
        if title == "Penalty":
            verdicts = rows(from_dialog(tab.press("Details"), saver(tab, "verdicts"), "verdicts.csv")[0])
            assert verdicts[0][1:] == tab.part("verdicts").locator("td:first-child").all_inner_texts()
            assert [row[0] for row in verdicts[1:]] == ["Raw", "Standardized"]
        if title == "Solver":
            assert rows(from_dialog(tab, saver(tab, "player"), "weights.csv")[0])[0][1:] == NAMES
    assert not [url for url in requests if url.endswith("/y")]

    (tmp_path / "graph.html").write_text(zoomable, encoding="utf-8")
    offline = tab.context.browser.new_context(offline=True).new_page()
    heard = []
    offline.on("request", lambda request: request.url.startswith("data:") or heard.append(request.url))
    offline.on("pageerror", lambda error: heard.append(error))
    offline.goto((tmp_path / "graph.html").as_uri())
    assert offline.evaluate("nodes.map((node) => node.label)")[:3] == NAMES[3:]
    # The first drawing finds the window's size, and the page then fits the graph to it in a timer.
    offline.evaluate("new Promise((done) => (network.redraw(), setTimeout(done)))")
    point = offline.evaluate("network.canvasToDOM(network.getPosition(1))")
    offline.mouse.move(point["x"], point["y"], steps=2)
    expect(offline.locator(".vis-tooltip")).to_contain_text("<b>x</b>")
    assert heard == [offline.url]
    offline.context.close()


def test_literal_text_is_shown_as_typed(browser, tmp_path):
    script = tmp_path / "literal.py"
    script.write_text(f"from dagviz.ui import show\nfor text in {MARKUP!a}:\n    show.caption(text)\n")
    with serve((*STREAMLIT_RUN, str(script))) as (address, _):
        tab = Tab(browser, address)
        tab.page.goto(address)
        captions = tab.page.get_by_test_id("stCaptionContainer")
        expect(captions).to_have_count(len(MARKUP))
        tab.settle()
        assert captions.all_inner_texts() == MARKUP
        assert captions.locator("p :not(span:empty)").count() == 0
        tab.context.close()
    assert tab.problems == []
