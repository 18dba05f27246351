"""The Minimality page's verdicts in words. Each says whether it speaks of the population or of the sample."""

import math
from typing import Literal, NamedTuple

from dagviz.equivalence.faithfulness import Faithfulness, SampleFaithfulness
from dagviz.equivalence.minimality import Comparison
from dagviz.scores.edge_count import default_price
from dagviz.verdicts.distribution import Distribution, Zeros
from dagviz.words import count, number


class Statement(NamedTuple):
    text: str
    tone: Literal["good", "note", "warn"]


def _is_mec(found: Comparison) -> bool:
    return not (found.n_minimal_only or found.n_mec_only)


def _continued(sentence: str) -> str:
    return sentence[0].lower() + sentence[1:]


def comparison_verdict(
    found: Comparison, distribution: Distribution, zeros: Zeros, uploaded: bool
) -> Statement:
    verdict = found.verdict.replace("true graph", "reference graph") if uploaded else found.verdict
    if distribution.members(zeros).warning:
        return Statement(
            f"On the {distribution.scope}, unless rounding has misled the search, {_continued(verdict)}",
            "warn",
        )
    return Statement(
        f"On the {distribution.scope}, {_continued(verdict)}", "good" if _is_mec(found) else "warn"
    )


def sampling_note(on_sample: Comparison, on_population: Comparison) -> str:
    """A sentence if the population's verdict is another."""
    if on_sample.verdict == on_population.verdict:
        return ""
    return (
        f"On the population, {_continued(on_population.verdict)} The sample's answer differs "
        "because chance makes it hard to tell which weights are zero."
    )


def faithfulness_verdict(report: Faithfulness, found: Comparison | None, ill_conditioned: bool) -> Statement:
    """Green only if every statement was tried, and E_min bears it out."""
    if ill_conditioned:
        return Statement(
            "Whether the population is faithful cannot be told: here rounding error can look like a "
            "dependence. Try less extreme weights.",
            "warn",
        )
    if report.n_unfaithful:
        extra = count(report.n_unfaithful, "independence")
        opening = f"The population is unfaithful: it has {extra} that its graph does not imply."
        if found and _is_mec(found):
            return Statement(f"{opening} Even so, {_continued(found.verdict)}", "warn")
        return Statement(f"{opening} {found.verdict if found else ''}".strip(), "warn")
    if found and not _is_mec(found):
        opening = "The population is unfaithful, through an independence that the table does not list."
        return Statement(f"{opening} {found.verdict}", "warn")
    if report.set_limit is not None or not found:
        opening = "The population looks faithful, but it has too many variables to check every independence."
        return Statement(f"{opening} {found.verdict if found else ''}".strip(), "note")
    opening = "The population is faithful: it has only the independences that its graph implies."
    return Statement(f"{opening} {found.verdict}", "good")


def weakest_dependence_note(report: Faithfulness, n: int) -> str:
    """Why a sample, or a high price, can miss the MEC of a faithful model."""
    sizes = [abs(finding.correlation) for finding in report.findings if finding.correlation]
    if report.n_unfaithful or not sizes:
        return ""
    weakest, visible = min(sizes), _least_worth(max(n, 2))
    reach = (
        "So a sample of this size can miss the MEC, and so can a high price on edges."
        if weakest < visible
        else "This one is strong enough, though an unlucky sample or a high price can still miss the MEC."
    )
    return (
        f"The weakest dependence has a partial correlation of {number(weakest, 2)}. With {count(n, 'row')}, "
        f"an edge needs about {number(visible, 2)} to be worth its price. {reach}"
    )


def reference_verdict(report: SampleFaithfulness, zeros: Zeros) -> Statement:
    """Never green: a sample cannot prove an independence."""
    expected = number((zeros.alpha or 0) * report.n_separated, 2)
    chance = f", where chance alone would contradict about {expected}" if zeros.alpha else ""
    connected = report.n_statements - report.n_separated
    return Statement(
        f"The sample contradicts {report.n_refuted:,} of the reference graph's "
        f"{count(report.n_separated, 'independence')}{chance}. It shows no sign of {report.n_unseen:,} of "
        f"the graph's {count(connected, 'dependence')}. A sample can cast doubt on faithfulness, but never "
        "prove it.",
        "warn" if report.n_refuted > (zeros.alpha or 0) * report.n_separated else "note",
    )


def _rule_name(zeros: Zeros) -> str:
    if zeros.alpha is not None:
        return f"Fisher-z tests at the level {zeros.alpha:g}"
    return "no rule for zeros" if zeros.threshold is None else f"a threshold of {zeros.threshold:g}"


def rules_note(sample: Distribution, zeros: Zeros, by_score: int) -> str:
    """Why the fewest edges under a rule for zeros are not the `by_score` of the edge-count optimum."""
    n, by_rule = sample.data.n, sample.members(zeros).min_edges
    if n is None or by_rule == by_score:
        return ""
    rule = (
        "They drop only exact zeros, and a sample hardly ever has one."
        if zeros.alpha is None and not zeros.threshold
        else "They judge each edge alone, with many variables held fixed, which can hide an edge."
    )
    knowledge = ", and it alone obeys your background knowledge" if sample.knowledge else ""
    return (
        f"The pages disagree on this sample. Equivalence class and Minimality, with {_rule_name(zeros)}, "
        f"find {count(by_rule, 'edge')}. {rule} Solver and Scale invariance find {by_score}. Prefer Solver's "
        f"graph: it is chosen for how well all of it fits{knowledge}."
    )


def _least_worth(n: int) -> float:
    """The partial correlation ρ whose gain in fit, −½ log(1 − ρ²), is the default price."""
    return math.sqrt(-math.expm1(-2 * default_price(n)))
