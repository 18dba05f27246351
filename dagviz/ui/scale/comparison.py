"""The first view's figure: a card for each method, beside the two graphs of the one that is picked."""

from collections.abc import Mapping
from html import escape
from typing import NamedTuple

import numpy as np

from dagviz.demonstrations.unit_rates import Rates
from dagviz.figures import panels
from dagviz.figures.markup import joined
from dagviz.graphs.metrics import shd
from dagviz.graphs.reference import Reference
from dagviz.solvers.result import Result
from dagviz.ui.scale.cards import Draw, glowing_pair
from dagviz.words import count


class Entry(NamedTuple):
    """What is known so far of one method."""

    title: str
    about: str
    """How it works, or else why it has no results."""
    results: tuple[Result, Result] | None = None
    """In the original units, and in the new."""
    rates: Rates = Rates()
    state: str = ""
    """For one with no results: a word or two in place of the verdict."""
    hint: str = ""
    """And a line in place of its rate."""

    @property
    def change(self) -> int:
        return shd(self.results[0].cpdag, self.results[1].cpdag) if self.results else 0


def verdict(entries: Mapping[str, Entry]) -> str:
    fitted = [entry for entry in entries.values() if entry.results]
    if not (changed := sum(entry.change > 0 for entry in fitted)):
        return "On this sample, the new units changed no method's answer."
    return f"On this sample, the new units changed the answer of {changed} of the {len(fitted)} methods."


def figure(entries: Mapping[str, Entry], shown: str, truth: Reference | None, draw: Draw, noun: str) -> str:
    """`noun` is the word for one of the samples that the rates count."""
    cards = [_card(method, entry, method == shown, noun) for method, entry in entries.items()]
    return panels.box(
        panels.box(*cards, kind="choices"), _graphs(entries[shown], truth, draw), kind="chooser"
    )


def _card(method: str, entry: Entry, shown: bool, noun: str) -> str:
    headline, tone, line = entry.state, "", entry.hint
    if entry.results:
        changes = entry.rates.changed.get(method, 0)
        headline, tone = ("changed", "bad") if entry.change else ("same", "good")
        if changes and not entry.change:
            headline, tone = "same, this time", ""
        line = (
            f"Changes on {changes} of {count(entry.rates.samples, f'other {noun}')}."
            if entry.rates.samples
            else f"No other {noun}s counted yet."
        )
    return (
        f'<div class="card {tone}" data-pick="{escape(method)}" tabindex="0" role="button" '
        f'aria-pressed="{str(shown).lower()}"><b>{escape(entry.title)}</b><strong>{escape(headline)}</strong>'
        f"<p>{escape(line)}</p></div>"
    )


def _graphs(entry: Entry, truth: Reference | None, draw: Draw) -> str:
    parts = [f'<p class="about"><b>{escape(entry.title)}.</b> {escape(entry.about)}</p>']
    if entry.results:
        pictures = glowing_pair(entry.results[0].cpdag, entry.results[1].cpdag, draw)
        sides = zip(pictures, ("Original units", "New units"), entry.results, strict=True)
        parts.append(
            panels.row(
                (panels.card(svg, title, _note(result, truth), "plain") for svg, title, result in sides), 36
            )
        )
        glow = f"The graphs differ at {count(entry.change, 'glowing pair')}. " if entry.change else ""
        parts.append(f'<p class="note">{glow}A line with no arrowhead could point either way.</p>')
    return joined(['<div class="card chosen">', *parts, "</div>"])


def wrong_pairs(found: np.ndarray, truth: Reference) -> int:
    return shd(truth.comparable(found), truth.pattern)


def _note(result: Result, truth: Reference | None) -> str:
    notes = []
    if truth is not None:
        wrong = wrong_pairs(result.cpdag, truth)
        if truth.fault:
            notes.append(f"{count(wrong, 'pair')} wrongly joined or left apart.")
        else:
            notes.append(
                f"Wrong at {count(wrong, 'pair')} of variables." if wrong else "Right at every pair."
            )
    if result.status != "converged":
        notes.append("The search ended before it settled.")
    return " ".join(notes)
