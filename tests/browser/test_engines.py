"""The main flows, written once, in Chromium, Firefox and WebKit."""

from urllib.parse import parse_qs, urlparse

import numpy as np
import pytest

from dagviz.io.scenarios import link_text, parse_link
from dagviz.models.diagram import preset_diagram
from dagviz.models.scenario import Scenario
from tests.browser import engines
from tests.browser.driver import wait_until

EDITOR, PLAYER = ".st-key-editor >> ", ".st-key-player >> "
MEMBERS = ".st-key-gallery >> .card"


@pytest.fixture(params=["chromium", "firefox", "webkit"])
def user(request, address):
    if request.param == "chromium":
        yield engines.User(engines.Playwright(request.getfixturevalue("tab").page), address)
    else:
        with getattr(engines, request.param)() as engine:
            yield engines.User(engine, address)


def saved_once(user, condition):
    """The scenario in the address, once it meets the condition."""

    def saved():
        links = parse_qs(urlparse(user.link()).query).get("s")
        return parse_link(links[0]) if links else Scenario()

    wait_until(lambda: condition(saved()), "the address did not follow the change")
    return saved()


def test_the_main_flows(user):
    user.open().sees("[data-testid=stMain]", "21 models").counts(
        ".st-key-rivals >> .card:first-child .node", 4
    )

    # An arrow from X2 to X3 gives the diamond a fifth edge.
    handle = user.go("Build").point(EDITOR + '[aria-label="Node X2"] .handle circle')
    user.drag(handle, user.point(EDITOR + '[aria-label="Node X3"] ellipse'))
    weights = saved_once(user, lambda saved: saved.diagram.sem.weights[1, 2]).diagram.sem.weights
    assert np.count_nonzero(weights) == 5

    user.go("Data").enter('input[aria-label="Sample size n"]', "2000").sees("[data-testid=stMain]", "2,000")
    saved_once(user, lambda saved: saved.n == 2000)

    slider = '[data-testid=stMain] >> input[aria-label="λ"]'
    user.go("Penalty").drag(user.point(slider), user.point(slider, across=0.3))
    lam = saved_once(user, lambda saved: saved.lam < Scenario().lam).lam
    user.sees("[data-testid=stMain] >> .reading strong", f"λ = {lam:g}")

    user.click(".st-key-terms >> button", "Explain terms").sees(".st-key-terms >> dt", "λ (lambda)")
    user.click(".st-key-terms >> button", "Close").counts(".st-key-terms >> dt", 0)

    user.go("Equivalence class").click(MEMBERS).sees("[data-testid=stMain] >> .chip", "X4")

    user.go("Solver").sees("[data-testid=stBaseButton-primary]", "Start").settle()
    user.click(PLAYER + '[aria-label="Go to the end"]').sees(PLAYER + ".phase", "result")
    [end] = user.texts(PLAYER + ".counter")
    frames = set()
    user.engine.drag(*[user.point(PLAYER + '[aria-label="Play"]')] * 2)
    wait_until(lambda: frames.update(user.texts(PLAYER + ".counter")) or len(frames - {end}) > 2, "no play")

    link = user.go("Build").link()
    user.reload().counts(EDITOR + '[aria-label^="Edge "]', 5)
    user.open(f"equivalence?s={link_text(Scenario(preset_diagram('fork')))}").counts(MEMBERS, 5)
    user.open(link).counts(EDITOR + '[aria-label^="Edge "]', 5)
    saved_once(user, lambda saved: (saved.n, saved.lam) == (2000, lam))
