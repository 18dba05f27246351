"""A few methods in front, and the rest behind "More methods"."""

import pytest
from streamlit.testing.v1 import AppTest

from dagviz.experiments.contenders import contenders_of
from dagviz.models.families import LINEAR
from dagviz.models.scenario import Scenario
from dagviz.ui.show import literal

LABELS = {name: each.label for name, each in contenders_of(LINEAR).items()} | {"mine:learn": "mine:learn"}


def page(labels):
    import streamlit as st

    from dagviz.models.settings import EXPERIMENTS_METHODS, SCALE_CHECKED
    from dagviz.ui import method_controls

    st.session_state.one = method_controls.choose(SCALE_CHECKED.with_default("dagma"), labels)
    st.session_state.some = method_controls.several(
        EXPERIMENTS_METHODS.of("linear").with_default(("auto",)), labels
    )


def opened(scenario, *panels):
    app = AppTest.from_function(page, args=(LABELS,), default_timeout=60)
    app.session_state.scenario = scenario
    for panel in panels:
        app.session_state[panel] = True
    return app.run()


def test_a_few_methods_and_a_learner_stand_in_front_and_every_other_is_behind():
    assert not opened(Scenario()).button
    app = opened(Scenario(), "more-scale-checked")
    front = app.selectbox[0].options
    assert front == ["auto (ours)", "LOGLL-DAGMA", "DAGMA", "PC", "empty graph", "mine:learn"]
    behind = [button.label for button in app.button]
    assert sorted([*map(literal, front), *behind]) == sorted(map(literal, LABELS.values()))


@pytest.mark.parametrize(("saved", "shown"), [("golem", "golem"), ("unknown", "dagma")])
def test_a_saved_method_is_named_in_front(saved, shown):
    app = opened(Scenario().with_setting("scale.checked", saved))
    assert app.session_state.one == app.selectbox[0].value == shown


def test_a_method_from_behind_is_saved_and_closes_the_panel():
    app = opened(Scenario(), "more-scale-checked").button("more-scale-checked-ges").click().run()
    assert app.session_state.scenario.setting("scale.checked") == app.selectbox[0].value == "ges"
    assert not app.button


def test_a_method_from_behind_joins_those_chosen():
    panel = "more-experiments-linear-methods"
    app = opened(Scenario(), panel).button(f"{panel}-ges").click().run()
    assert app.session_state.some == tuple(app.multiselect[0].value) == ("auto", "ges")
