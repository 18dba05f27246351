"""Each check of the layout fires on a planted fault, and not on its harmless twin."""

import pytest

from tests.browser import layout

NARROW = "width: 60px; white-space: nowrap"
COVERING = "position: absolute; left: 0; width: 24px; height: 24px"
SLANTED = '<text transform="translate({}, 20) rotate(40)">a long label on an axis</text>'
# The check, the start of its finding, the markup, and what makes that a fault or harmless.
PLANTED = {
    "lines": (
        layout.faults,
        "text over",
        '<div>Term</div><div style="margin-top: {}px">Meaning</div>',
        -14,
        -2,
    ),
    "wrapped": (
        layout.faults,
        "text over",
        '<p style="width: 0">a b<span style="{}">c</span></p>',
        "margin: -8px",
        "",
    ),
    "slanted": (layout.faults, "text over", f"<svg>{SLANTED.format(20)}{SLANTED}</svg>", 26, 50),
    "covered": (layout.faults, "text over", 'Title<button class="save" style="{}"></button>', COVERING, ""),
    "cut": (
        layout.faults,
        "clipped",
        f'<p style="{NARROW}; overflow: {{}}">A long sentence</p>',
        "hidden",
        "auto",
    ),
    "cut below": (layout.faults, "clipped", '<p style="height: {}px; overflow: hidden">Tall</p>', 8, 20),
    "past its picture": (layout.faults, "clipped", '<svg><text x="{}" y="20">Label</text></svg>', 280, 200),
    "left of the page": (layout.faults, "clipped", '<p style="margin-left: {}px">A sentence</p>', -30, 0),
    "drop-down": (
        layout.faults,
        "clipped",
        '<input role="combobox" size="5" value="{}">',
        "A long choice",
        "A",
    ),
    "wide": (layout.faults, "too wide", '<hr style="width: {}px">', 1300, 1200),
    "small": (
        layout.small_type,
        "small",
        '<svg width="{}" viewBox="0 0 99 99"><text y="20">A</text></svg>',
        80,
        99,
    ),
    "tall": (layout.figure_off_screen, "main figure", '<div style="height: {}px"></div>', 721, 700),
    "faint": (layout.barriers, "axe color-contrast", '<p style="color: {}">Words</p>', "#aaa", "#333"),
    "nameless": (layout.barriers, "axe button-name", "<button>{}</button>", "", "Save"),
}


@pytest.fixture(scope="module")
def page(browser):
    with browser.new_context(viewport=layout.DESKTOP) as context:
        page = context.new_page()
        page.set_content(
            '<!doctype html><html lang="en"><title>Planted</title>'
            '<body style="margin: 0; font: 16px sans-serif">'
            '<main data-testid="stMain" style="overflow: auto"><div class="st-key-main-figure"></div></main>'
        )
        page.locator("div").evaluate("host => { host.attachShadow({ mode: 'open' }) }")
        yield page


@pytest.mark.parametrize("name", PLANTED)
def test_a_fault_inside_a_shadow_root_is_found(page, name):
    check, finding, markup, faulty, harmless = PLANTED[name]

    def findings(value):
        plant = "(host, markup) => { host.shadowRoot.innerHTML = markup }"
        page.locator(".st-key-main-figure").evaluate(plant, markup.format(value))
        return check(page)

    assert [found[: len(finding)] for found in findings(faulty)] == [finding]
    assert findings(harmless) == []
