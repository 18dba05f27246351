from playwright.sync_api import expect

from dagviz.models.diagram import preset_diagram
from dagviz.models.scenario import Scenario


def test_a_variable_is_hidden_by_a_click_and_every_page_follows(tab):
    figure = tab.part("main-figure")
    tab.visit(Scenario(preset_diagram("ice-cream")), "hidden").sees("Nothing is hidden")
    figure.get_by_role("button", name="heat", exact=True).click()
    tab.sees("heat is hidden").sees("needs 1 false edge").settle()
    figure.locator('[data-pick="1,0"]').click()
    tab.sees("cannot tell whether ice cream is a cause of bathers").sees(
        "ice cream does not cause bathers"
    ).settle()
    tab.reload().sees("ice cream does not cause bathers")
    tab.go("Data").sees("heat is hidden, and so left out of the data")
    tab.go("Effects").sees("No directed path leads from ice cream to rescues")
    tab.go("Paths").sees("ice cream ← heat → bathers → rescues")
    expect(figure.get_by_role("button", name="heat", exact=True)).to_have_count(0)
    tab.go("Hidden causes").press("Example: a proven hidden cause").sees("behind cough ↔ fever")
    tab.press("Learned from 1,000 rows").sees("It is the true PAG")
