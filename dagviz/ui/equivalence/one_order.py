"""One order, and the steps by which it gives a member."""

import streamlit as st

from dagviz.equivalence.construction import Construction, construct, usable_order
from dagviz.figures import panels
from dagviz.models.settings import EQUIVALENCE_ORDER, EQUIVALENCE_STEP
from dagviz.ui import components, controls, projector, show, state
from dagviz.ui.equivalence.step_cards import STEPS, member_card, step_cards, step_sentence
from dagviz.ui.source_controls import Source

_MOST_BESIDE_TWO_MATRICES = 6
_READING = (
    "Steps 1 to 4 turn the covariance into the model of your order, and step 5 checks it. Step 3 is the "
    "Cholesky factorisation of Θ, and I is the identity matrix. An order that puts an effect before its "
    "causes tends to need extra edges: once the effect is held fixed, each cause tells you about the others."
)


def chosen_construction(source: Source) -> Construction:
    study = state.study()
    order = usable_order(state.scenario().saved(EQUIVALENCE_ORDER), study.p)
    return state.memo("construction", (source.key, order), lambda: construct(source.eq, order, study.truth))


def choose_order(order: list[int]) -> None:
    state.set_setting(EQUIVALENCE_ORDER, usable_order(tuple(order), state.study().p))


def render(source: Source) -> None:
    study, built = state.study(), chosen_construction(source)
    with show.main_figure():
        with controls.bar("order"):
            with st.container(width="stretch"):
                strip = {"names": list(study.names), "order": list(built.order)}
                components.mount("equivalence/order", "order-strip", strip, reorder=choose_order)
            step = controls.segments(EQUIVALENCE_STEP, "Step", STEPS, label_visibility="collapsed")
        cards = step_cards(built, step, study.names)
        if study.p <= _MOST_BESIDE_TWO_MATRICES or step in ("regressions", "precision", "member"):
            drawing = projector.fitted(
                state.drawing(built.member), len(cards) + 1, 315 if len(cards) == 1 else 300
            )
            cards.append(member_card(built, drawing, study.truth is not None))
        show.picture("construction", panels.sentence(step_sentence(built, step)) + panels.row(cards, 38))
    source.details(_READING)
