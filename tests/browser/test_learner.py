import sys

from dagviz.models.scenario import Scenario
from tests.browser.driver import Tab, serve

VERDICTS = {"by_variance": "depends on the units", "by_correlation": "no proof", "by_coin": "cannot tell"}


def test_the_check_judges_learners_named_at_the_start(browser):
    flags = [f"--learner=tests.learners:{name}" for name in VERDICTS]
    with serve([sys.executable, "-m", "dagviz", *flags], "--port") as (address, _):
        tab = Tab(browser, address).visit(Scenario().with_setting("scale.view", "check"), "scale")
        tab.sees(VERDICTS["by_variance"]).sees("Changed units")
        for name in ("by_correlation", "by_coin"):
            tab.choose("Method", f"tests.learners:{name}").sees(VERDICTS[name])
        tab.context.close()
    assert tab.problems == []
