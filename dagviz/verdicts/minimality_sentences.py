"""The Minimality page's verdicts in words. Each says whether it speaks of the population or of the sample."""

import math
from statistics import NormalDist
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
            f"On the {distribution.scope}, if rounding has not misled it, {_continued(verdict)}", "warn"
        )
    return Statement(
        f"On the {distribution.scope}, {_continued(verdict)}", "good" if _is_mec(found) else "warn"
    )


def sampling_note(on_sample: Comparison, on_population: Comparison) -> str:
    """A sentence if the population's verdict is another."""
    if on_sample.verdict == on_population.verdict:
        return ""
    return (
        f"On the population, {_continued(on_population.verdict)} The answers part because a sample's zeros "
        "must be guessed."
    )


def faithfulness_verdict(report: Faithfulness, found: Comparison | None, ill_conditioned: bool) -> Statement:
    """Green only if every statement was tried, and E_min bears it out."""
    if ill_conditioned:
        return Statement(
            "No verdict on the population: rounding error can pass for a dependence here.", "warn"
        )
    if report.n_unfaithful:
        extra = count(report.n_unfaithful, "independence")
        opening = f"Unfaithful on the population: {extra} that the graph does not imply."
        if found and _is_mec(found):
            return Statement(f"{opening} It does no harm here: {_continued(found.verdict)}", "warn")
        return Statement(f"{opening} {found.verdict if found else ''}".strip(), "warn")
    if found and not _is_mec(found):
        return Statement(
            f"Unfaithful on the population, by an independence that is not listed. {found.verdict}", "warn"
        )
    if report.set_limit is not None or not found:
        opening = "No mismatch on the population among the statements tried, which are not all."
        return Statement(f"{opening} {found.verdict if found else ''}".strip(), "note")
    return Statement(f"Faithful on the population. {found.verdict}", "good")


def weakest_dependence_note(report: Faithfulness, n: int) -> str:
    """Why a sample, or a high price, can miss the MEC of a faithful model."""
    sizes = [abs(finding.correlation) for finding in report.findings if finding.correlation]
    if report.n_unfaithful or not sizes:
        return ""
    weakest, visible = min(sizes), _least_worth(max(n, 2))
    reach = (
        f"under the {number(visible, 2)} that pays for an edge at n = {count(n)}, so verdicts on the sample "
        "can miss the MEC, as can a high price."
        if weakest < visible
        else f"enough to pay for an edge at n = {count(n)}. An unlucky sample or a high price can still miss "
        "the MEC."
    )
    return f"The weakest dependence is a partial correlation of {number(weakest, 2)}: {reach}"


def reference_verdict(report: SampleFaithfulness, zeros: Zeros) -> Statement:
    """Never green: a sample cannot prove an independence."""
    chance = f" (by chance: about {number(zeros.alpha * report.n_separated, 2)})" if zeros.alpha else ""
    connected = report.n_statements - report.n_separated
    return Statement(
        f"On the sample, by {rule_name(zeros)}. The reference graph's d-separations that fail: "
        f"{report.n_refuted:,} of {report.n_separated:,}{chance}. Its dependences that pass for zero: "
        f"{report.n_unseen:,} of {connected:,}. A sample can cast doubt on faithfulness, but never prove it.",
        "warn" if report.n_refuted > (zeros.alpha or 0) * report.n_separated else "note",
    )


def rule_name(zeros: Zeros) -> str:
    if zeros.alpha is not None:
        return f"Fisher-z tests at {zeros.alpha:g}"
    return "exact zeros" if zeros.threshold is None else f"a threshold of {zeros.threshold:g}"


def rules_note(sample: Distribution, zeros: Zeros, by_score: int) -> str:
    """Why the fewest edges under a rule for zeros are not the `by_score` of the edge-count optimum."""
    n, by_rule = sample.data.n, sample.members(zeros).min_edges
    if n is None or by_rule == by_score:
        return ""
    if zeros.alpha is not None:
        bar = math.tanh(-NormalDist().inv_cdf(zeros.alpha / 2) / math.sqrt(max(n - 3, 1)))
    else:
        bar = zeros.threshold or 0
    rule = (
        f"The first drops an edge whose partial correlation, given all earlier variables, is under about "
        f"{number(bar, 2)}, and takes the order that drops most, however badly the rest then fits."
        if bar
        else "The first drops only exact zeros, which a sample hardly ever has."
    )
    knowledge = " Only the second obeys your knowledge." if sample.knowledge else ""
    return (
        f"Two rules part on this sample. By {rule_name(zeros)}, as on the Equivalence and Minimality pages, "
        f"the sparsest members have {count(by_rule, 'edge')}. The edge-count optimum, as on the Solver and "
        f"Scale pages, has {by_score}. {rule} The second scores whole graphs, and keeps an edge that gains "
        f"log(n)/n in fit: a partial correlation of {number(_least_worth(n), 2)}, given just the other "
        f"parents.{knowledge}"
    )


def _least_worth(n: int) -> float:
    """The partial correlation ρ whose gain in fit, −½ log(1 − ρ²), is the default price."""
    return math.sqrt(-math.expm1(-2 * default_price(n)))
