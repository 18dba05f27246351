"""A total effect in a graph with hidden causes: by adjustment, by an instrument, or by the front door.

An instrument's interval is Anderson and Rubin's (1949): the effects β for which outcome − β · cause is not
significantly correlated with the instrument. It keeps its level however weak the instrument is, because it
then becomes unbounded.
"""

from dataclasses import replace
from math import inf

import numpy as np
from scipy import special

from dagviz.errors import InputError, quoted
from dagviz.graphs.adjustment import minimal_adjustments, possibly_between
from dagviz.graphs.dag import reachable
from dagviz.graphs.graph import Graph, among
from dagviz.graphs.hidden import unfolded
from dagviz.graphs.identification import FrontDoor, Instrument, front_door, instruments
from dagviz.graphs.separation import open_path
from dagviz.inference.dependence import partial_correlation
from dagviz.inference.effect_estimates import SAME, Steps, contrast_of, estimate_by, recipe_of, robustness_of
from dagviz.inference.effect_report import NO_PATH, Effects, Group, Rule
from dagviz.inference.matching import Matched
from dagviz.models.conditions import MixedRows
from dagviz.models.covariance import Covariance
from dagviz.models.table import Table, as_covariance
from dagviz.words import listed, number

# Staiger and Stock's rule of thumb for the instrument's F statistic.
_WEAK = 10
_ASSUMPTIONS = (
    "This answer assumes that every effect is linear, and that the graph shows every arrow and every hidden "
    "common cause. Observed data alone cannot confirm that."
)
_OBSERVATION = "With hidden causes in the graph, only the rows of observation are used, and no experiment."
_NO_SET = "No adjustment removes the hidden cause's bias"


def hidden_effects(found: Matched, cause: int, outcome: int, learned: bool) -> Effects:
    source, notes, names = found.data, found.notes, found.graph.names
    if isinstance(source, MixedRows):
        raise InputError(f"{_OBSERVATION} Pass the table, and not its covariance.")
    if isinstance(source, Table) and source.experiments:
        source, notes = source.observed(), (*notes, _OBSERVATION)
    rule, group, reason = _Question(found.graph, source, cause, outcome).answer()
    if group and -inf < group.low < group.high:
        reason = f"Its 95% interval is {number(group.low)} to {number(group.high)}. {reason}"
    slope, contrast = contrast_of(source, names, cause, outcome)
    groups, notes = (group,) if group else (), (*notes, _ASSUMPTIONS)
    answer = Effects(
        names[cause], names[outcome], groups, slope, notes, found.graph.title, True, contrast, learned
    )
    adjusted = group if rule == "adjustment" else None
    robustness = adjusted and robustness_of(as_covariance(source), names, cause, outcome, adjusted)
    return replace(answer, rule=rule, reason=reason, robustness=(robustness,) * len(groups))


class _Question:
    def __init__(self, graph: Graph, source: Table | Covariance, cause: int, outcome: int):
        self.graph, self.source, self.cause, self.outcome = graph, source, cause, outcome
        self.names, self.data = graph.names, as_covariance(source)

    def answer(self) -> tuple[Rule, Group | None, str]:
        # The rules take the first choice that works. In the order of the names, columns cannot sway them.
        order = sorted(range(len(self.names)), key=self.names.__getitem__)
        graph, ends = among(self.graph, order), (order.index(self.cause), order.index(self.outcome))
        dag, observed = unfolded(graph)

        def own(nodes: tuple[int, ...]) -> tuple[int, ...]:
            return tuple(order[node] for node in nodes)

        if not possibly_between(graph.pattern, *ends).any():
            reason = f"No directed path leads from {self.names[self.cause]} to {self.names[self.outcome]}."
            return "no path", self._group(0, 0, 0, None, NO_PATH), reason
        if (given := next(minimal_adjustments(graph, *ends), None)) is not None:
            return "adjustment", *self._adjusted(own(given))
        if graph.ancestral:
            return (
                "none",
                None,
                (
                    f"A {graph.kind.upper()} stands for many causal models, and no one adjustment is right "
                    "in all of them. If you know more, draw a diagram with the hidden causes in it."
                ),
            )
        for node, given in sorted(instruments(dag, observed, *ends), key=lambda found: len(found.given)):
            if abs(partial_correlation(self.data, order[node], self.cause, own(given))) > SAME:
                return "instrument", *self._instrumented(Instrument(order[node], own(given)))
        if door := front_door(dag, observed, *ends):
            return "front door", *self._mediated(FrontDoor(own(door.mediators), own(door.given)))
        return (
            "none",
            None,
            (
                f"{_NO_SET}. There is also no instrument and no front door, which are the other two rules "
                "that dagviz knows. Measuring the hidden cause would help, and so would an experiment."
            ),
        )

    def _adjusted(self, given: tuple[int, ...]) -> tuple[Group, str]:
        group = self._regressed(((self.outcome, (self.cause, *given)),), given)
        said = "No hidden cause biases this pair, so a plain regression gives the effect."
        if given:
            said = f"This uses adjustment: adding {self._listed(given)} to the regression removes the bias."
        dag, observed = unfolded(self.graph)
        below, dag[self.cause] = reachable(dag, [self.cause]), False
        traps = [
            node
            for node in observed
            if not (below[node] or self.graph.ancestral)
            and open_path(dag, self.cause, self.outcome, [*given, node])
        ]
        if traps:
            said += f" Do not adjust for {self.names[traps[0]]}: that would open a path, and bring a bias in."
        return group, said

    def _mediated(self, door: FrontDoor) -> tuple[Group, str]:
        chain, inputs = (*door.mediators, self.outcome), (self.cause, *door.given)
        steps = tuple((node, (*chain[:place], *inputs)) for place, node in enumerate(chain))
        cause, outcome, mediators = (
            self.names[self.cause],
            self.names[self.outcome],
            self._listed(door.mediators),
        )
        ending = f"then multiply the two slopes of {cause} → {mediators} → {outcome}"
        if len(door.mediators) > 1:
            ending = (
                f"then multiply the slopes along each path, and add up the paths, but leave out the slope "
                f"of {outcome} on {cause}"
            )
        return self._regressed(steps, door.given, ending), (
            f"{_NO_SET}, so this uses the front door: the whole effect passes through {mediators}, and "
            "each of the two steps can be estimated without that bias."
        )

    def _regressed(self, steps: Steps, given: tuple[int, ...], ending: str = "") -> Group:
        effect, reach = estimate_by(self.data, self.cause, steps, direct=not ending)
        effect = (
            effect
            if abs(effect) > SAME * self.data.scales[self.outcome] / self.data.scales[self.cause]
            else 0.0
        )
        recipe = recipe_of(self.source, self.data, self.names, steps, self._adjusting(given), ending)
        return self._group(effect, effect - reach, effect + reach, given, recipe)

    def _instrumented(self, instrument: Instrument) -> tuple[Group, str]:
        node, given = instrument
        used = (self.data.names[each] for each in (node, self.cause, self.outcome, *given))
        if ranks := [name for name in used if name in self.data.ordinal]:
            raise InputError(
                f"This effect needs {self.names[node]} as an instrument, and an instrument's interval does "
                f"not hold for the rank {quoted(ranks)}. Take the rank as a number."
            )
        effect, low, high, strength = _anderson_rubin(self.data, instrument, self.cause, self.outcome)
        name, cause, outcome = (self.names[each] for each in (node, self.cause, self.outcome))
        steps = ((self.cause, (node, *given)), (self.outcome, (node, *given)))
        ending = f"then divide the second slope on {name} by the first"
        recipe = recipe_of(self.source, self.data, self.names, steps, self._adjusting(given), ending)
        fixed = f"with {self._listed(given)} held fixed, " if given else ""
        reason = (
            f"{_NO_SET}, so this uses an instrument: {fixed}{name} moves with {cause}, and is linked to "
            f"{outcome} only through {cause}."
        )
        if high == inf:
            reason += f" But {name} moves with {cause} so weakly that these rows put no bound on the effect."
        elif strength < _WEAK:
            reason += (
                f" But {name} is a weak instrument (F = {number(strength, 2)}), so report the interval, and "
                "not the single number."
            )
        return self._group(effect, low, high, given, recipe), reason

    def _group(
        self, effect: float, low: float, high: float, given: tuple[int, ...] | None, recipe: str
    ) -> Group:
        arrows, adjusting = self.graph.arrows, None if given is None else self._adjusting(given)
        parents = frozenset([tuple(np.flatnonzero(arrows[:, self.cause]).tolist())])
        return Group(float(effect), float(low), float(high), 1, adjusting, arrows, parents, recipe)

    def _adjusting(self, given: tuple[int, ...]) -> tuple[str, ...]:
        categories = self.source.adjust_for if isinstance(self.source, Table) else ()
        return *(self.names[node] for node in given), *categories

    def _listed(self, nodes: tuple[int, ...]) -> str:
        return listed([self.names[node] for node in nodes])


def _anderson_rubin(
    data: Covariance, instrument: Instrument, cause: int, outcome: int
) -> tuple[float, float, float, float]:
    """The effect, the ends of its 95% interval, and the instrument's F statistic."""
    node, given = instrument.node, list(instrument.given)
    nodes = [node, cause, outcome, *given]
    left = np.linalg.inv(np.linalg.inv(data.correlation[np.ix_(nodes, nodes)])[:3, :3])
    unit, explained = data.scales[outcome] / data.scales[cause], np.outer(left[0], left[0]) / left[0, 0]
    effect = left[0, 2] / left[0, 1] * unit
    if data.n is None:
        return effect, effect, effect, inf
    freedom = max(data.rows_to_test(node, [cause, outcome], given).min() - len(given) - 2, 1)
    critical = special.stdtrit(freedom, 0.975) ** 2
    # β passes if this quadratic form is negative at (−β, 1).
    (square, linear), (_, constant) = (explained - critical / (critical + freedom) * left)[1:, 1:]
    strength = freedom * explained[1, 1] / (left[1, 1] - explained[1, 1])
    if square <= 0:
        return effect, -inf, inf, strength
    reach = np.sqrt(max(linear**2 - square * constant, 0))
    return effect, (linear - reach) / square * unit, (linear + reach) / square * unit, strength
