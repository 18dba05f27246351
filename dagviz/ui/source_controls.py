"""Which covariance the equivalence pages work on, and what decides its zeros."""

from collections.abc import Hashable
from typing import NamedTuple

import streamlit as st

from dagviz.equivalence.equivalence_class import EquivalenceClass
from dagviz.models.covariance import Covariance
from dagviz.models.settings import (
    EQUIVALENCE_ALPHA,
    EQUIVALENCE_SOURCE,
    EQUIVALENCE_THRESHOLD,
    EQUIVALENCE_ZEROS,
)
from dagviz.solvers.monitor import Monitor
from dagviz.ui import controls, show, state
from dagviz.ui.account import account, ask
from dagviz.verdicts.account import Account
from dagviz.verdicts.distribution import NO_TEST, Distribution, Zeros
from dagviz.verdicts.minimality_sentences import rules_note
from dagviz.words import count

_LEVELS = {level: f"{level:g}" for level in (1e-6, 1e-4, 1e-3, 0.01, 0.05, 0.1, 0.2)}
_RULES = {"none": "No rule", "fisher": "Fisher-z test", "threshold": "Threshold"}
_THRESHOLD_RANGE = 0.01, 0.9
# Beyond this, two more searches of all orders would hold the page up for a footnote.
_MOST_COMPARED_VARIABLES = 16


class Source(NamedTuple):
    distribution: Distribution
    zeros: Zeros
    key: Hashable
    """Equal when `eq` is."""

    @property
    def eq(self) -> EquivalenceClass:
        return self.distribution.members(self.zeros)

    @property
    def covariance(self) -> Covariance:
        return self.distribution.data

    def disclose(self) -> None:
        """The caveats that change what the page shows."""
        # The place is held either way, or every graph below would be remounted when a caveat comes and goes.
        with st.empty():
            if warning := self.eq.warning:
                show.say(f"{warning} {self._sample_caveat()}".strip(), "warn")
            elif caveat := self._sample_caveat():
                show.caption(caveat)

    def details(self, *notes: str) -> None:
        """A view's other notes, with those on the rule for zeros."""
        with show.details(*notes):
            explain_rules(self.zeros)

    def _sample_caveat(self) -> str:
        if self.distribution.scope != "sample":
            return ""
        ignored = " Your background knowledge plays no part here." if self.distribution.knowledge else ""
        return _rule_sentence(self.zeros) + ignored


def choose_source() -> Source:
    """Call it inside a bar of controls."""
    study = state.study()
    choices = {"sample": "Sample"} if study.upload else {"population": "Population", "sample": "Sample"}
    rows = count(study.n, "row")
    st.caption(f"Using {rows}" if study.upload else f"Exact distribution, or {rows}:", width="content")
    scope = controls.segments(EQUIVALENCE_SOURCE, "Covariance", choices, label_visibility="collapsed")
    # The population needs no rule. Its button stays, so that the switch does not move under the pointer.
    with controls.drawer("Rule for zeros", "zeros-drawer", disabled=scope == "population"):
        rule = controls.segments(
            EQUIVALENCE_ZEROS.with_default(_usual_rule()), "What decides that a weight is zero", _RULES
        )
        if rule == "fisher":
            controls.steps(EQUIVALENCE_ALPHA, "Level of the test: a lower one keeps fewer edges", _LEVELS)
        elif rule == "threshold":
            controls.slider(
                EQUIVALENCE_THRESHOLD, "Smallest partial correlation that keeps an edge", *_THRESHOLD_RANGE
            )
    if scope == "population":
        return Source(account().population, NO_TEST, (study.key, scope))
    zeros = saved_zeros()
    return Source(account().sample, zeros, (study.key, scope, zeros))


def saved_zeros() -> Zeros:
    """The rule as its controls show it, also on a page without them."""
    scenario = state.scenario()
    rule = scenario.choice(EQUIVALENCE_ZEROS.with_default(_usual_rule()), _RULES)
    if rule == "fisher":
        return Zeros(alpha=scenario.choice(EQUIVALENCE_ALPHA, _LEVELS))
    if rule == "threshold":
        least = scenario.value(EQUIVALENCE_THRESHOLD)
        usable = _THRESHOLD_RANGE[0] <= least <= _THRESHOLD_RANGE[1]
        return Zeros(threshold=least if usable else EQUIVALENCE_THRESHOLD.usual)
    return NO_TEST


def explain_rules(zeros: Zeros) -> None:
    """Say why the sample's sparsest members and its edge-count optimum differ in size, if they do."""
    if zeros == NO_TEST:
        return
    if state.study().p > _MOST_COMPARED_VARIABLES:
        return show.caption(
            "The Equivalence class and Minimality pages test each edge by itself, by their rule for zeros. "
            "The Solver and Scale invariance pages score whole graphs. On a sample, these two ways can keep "
            "different edges."
        )

    def compare(asked: Account, monitor: Monitor) -> str:
        by_score = int((asked.sample.edge_count_optimum(monitor=monitor).weights != 0).sum())
        return rules_note(asked.sample, zeros, by_score)

    if note := ask("two-rules", zeros, "Comparing the test with the score", compare):
        show.caption(note)


def _usual_rule() -> str:
    return "fisher" if state.upload() else "none"


def _rule_sentence(zeros: Zeros) -> str:
    opening = "An edge stays only if the partial correlation of its ends, given the earlier variables,"
    rough = "With edges dropped, the members fit only about equally well."
    if zeros.alpha is not None:
        return f"{opening} is significant at the level {zeros.alpha:g}. {rough}"
    if zeros.threshold is not None:
        return f"{opening} is at least {zeros.threshold:g} in size. {rough}"
    return (
        "In a sample no weight is exactly zero, so every member has all possible edges. "
        "To drop the weak ones, choose a test under “Rule for zeros”."
    )
