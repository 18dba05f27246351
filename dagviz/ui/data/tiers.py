"""Tiers as a box of variables for each, and a sentence on what the knowledge rules out."""

from collections.abc import Callable, Sequence

import streamlit as st

from dagviz.errors import InputError
from dagviz.graphs.knowledge import Knowledge
from dagviz.ui import controls, show, state
from dagviz.words import count

_MOST_BOXES = 20


def render(
    knowledge: Knowledge, names: Sequence[str], write: Callable[[Knowledge], None], disabled: bool
) -> None:
    """One box more than there are tiers, to start the next. `write` gets the changed knowledge."""

    def change(index: int, key: str) -> None:
        if controls.moved(key):
            try:
                write(with_tier(knowledge, index, st.session_state[key]))
            except InputError as error:
                state.refuse(InputError(f"{error} The tiers were not changed."))

    show.caption(
        "Do you know what came first? Sort variables into tiers, earliest first. No arrow may point back to "
        "an earlier tier. A variable in no tier is free."
    )
    if len(knowledge.tiers) > _MOST_BOXES:
        return show.caption(f"You have more than {_MOST_BOXES} tiers. Edit them in the text below.")
    tiers = [*knowledge.tiers, ()] if knowledge.tiers else [(), ()]
    # The knowledge may name a column that is left out for now.
    offered = list(dict.fromkeys([*names, *knowledge.names]))
    with st.container(horizontal=True):
        for index, tier in enumerate(tiers):
            key, closed = f"tier-{index + 1}", index in knowledge.closed_tiers
            controls.put(
                st.multiselect,
                key,
                list(tier),
                label=f"Tier {index + 1}" + (", with no arrow inside" if closed else ""),
                options=offered,
                placeholder="Choose variables",
                on_change=change,
                args=(index, key),
                disabled=disabled,
                select_all=False,  # it would empty the other tiers
                wrap=True,
                width=270,
            )


def with_tier(knowledge: Knowledge, index: int, members: Sequence[str]) -> Knowledge:
    """The members leave their other tiers, and empty tiers at the end are dropped."""
    tiers = [set(tier).difference(members) for tier in knowledge.tiers]
    tiers += [set() for _ in range(index + 1 - len(tiers))]
    tiers[index] = set(members)
    while tiers and not tiers[-1]:
        tiers.pop()
    closed = [tier for tier in knowledge.closed_tiers if tier < len(tiers)]
    return Knowledge(knowledge.required, knowledge.forbidden, tiers, closed)


def summary(knowledge: Knowledge, names: Sequence[str]) -> str:
    constraints, p = knowledge.constraints(names), len(names)
    barred = count(p * (p - 1) - constraints.allowed.sum(), "arrow")
    tiers = sum(map(bool, knowledge.tiers))
    if knowledge.required or knowledge.forbidden or not tiers:
        required = f", and requires {count(len(knowledge.required))}" if knowledge.required else ""
        return f"Your knowledge rules out {barred}{required}. Solver, Effects and How sure? obey it."
    if tiers == 1:
        return f"Your one tier rules out {barred}. Fill another tier to say which variables come first."
    return f"Your {tiers} tiers rule out {barred}. Solver, Effects and How sure? obey them."
