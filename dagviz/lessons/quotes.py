"""The values of the facts that a lesson quotes, computed from its set-up as the pages compute them."""

from typing import NamedTuple

import numpy as np

from dagviz.equivalence.catalogue import Catalogue, catalogue
from dagviz.equivalence.equivalence_class import EquivalenceClass
from dagviz.equivalence.minimality import compare
from dagviz.errors import InputError, quoted
from dagviz.graphs.cpdag import cpdag, v_structures
from dagviz.graphs.dag import edge_list_text
from dagviz.graphs.markov import markov_class_size
from dagviz.graphs.members import member_count, worst_cases
from dagviz.graphs.metrics import shd
from dagviz.graphs.separation import open_path
from dagviz.inference.dependence import partial_correlation, zero_p_value
from dagviz.inference.total_effects import effects, true_effect
from dagviz.lazy import cached_property
from dagviz.lessons import prose
from dagviz.lessons.course import Lesson
from dagviz.lessons.facts import FACTS, Facts
from dagviz.lessons.quotable import QUOTABLE, is_own
from dagviz.models.covariance import Covariance
from dagviz.models.hidden import graph_with_hidden
from dagviz.models.scenario import Scenario
from dagviz.models.study import Study
from dagviz.solvers.fit import fit
from dagviz.words import count, listed, number, p_value


class Solution(NamedTuple):
    answer: str
    explanation: prose.Prose
    problems: tuple[str, ...]
    """What the author should mend."""


def outcome(lesson: Lesson) -> Solution:
    """A fact that cannot be computed says so in its place, so that a class is never left without the rest."""
    quotes, (own, problems) = Quotes(lesson.set_up), _calculated(lesson)

    def value(fact: prose.Piece) -> str:
        if is_own(fact, lesson.computed):
            return str(own.values.get(fact.text, "[not computed]"))
        try:
            return quotes.value(fact.text, fact.variables)
        except InputError as error:
            problems.append(f"{prose.fact_markup(fact.text, fact.variables)} cannot be computed. {error}")
            return "[not computed]"

    explanation = prose.filled(lesson.explanation, value)
    answer = own.answer if own.answer in lesson.choices else lesson.claim
    if own.answer != lesson.claim:
        found = (
            f"“{prose.as_text(lesson.choices[answer])}”" if answer != lesson.claim else "none of the choices"
        )
        problems.append(
            f"On this set-up the built-in calculation's answer is {found}. Reread the explanation."
        )
    return Solution(answer, explanation, tuple(dict.fromkeys(problems)))


def _calculated(lesson: Lesson) -> tuple[Facts, list[str]]:
    if not lesson.computed:
        return Facts(lesson.claim, {}), []
    try:
        return FACTS[lesson.computed](lesson.set_up), []
    except (ArithmeticError, LookupError, TypeError, ValueError) as error:
        # Each was written for its own lesson's page and kind of model.
        cause = f" {error}" if isinstance(error, InputError) else ""
        return Facts(lesson.claim, {}), [f"The built-in calculation does not apply to this set-up.{cause}"]


class Quotes:
    """Each name in QUOTABLE that is not read off the set-up has a method, which takes its variables."""

    def __init__(self, scenario: Scenario):
        self._scenario, self._study = scenario, Study(scenario)
        self._names = self._study.names

    def value(self, name: str, variables: tuple[str, ...] = ()) -> str:
        if read := QUOTABLE[name].read:
            return read(self._scenario)
        if unseen := [each for each in variables if each in self._study.hidden]:
            raise InputError(f"It needs observed variables, and {quoted(unseen)} is hidden.")
        return getattr(self, name)(*map(self._names.index, variables))

    @property
    def _dag(self) -> np.ndarray:
        if self._study.confounded:
            raise InputError("It holds only if no common cause is hidden, and this model hides one.")
        return self._study.drawn.weights != 0

    @property
    def _population(self) -> Covariance:
        if not self._study.is_linear:
            raise InputError(f"It holds only for a linear model, and this one is {self._study.family.name}.")
        return self._study.population

    @cached_property
    def _class(self) -> EquivalenceClass:
        return EquivalenceClass(self._population)

    @cached_property
    def _members(self) -> Catalogue:
        return catalogue(self._class)

    @cached_property
    def _learned(self) -> np.ndarray:
        return fit(self._study.covariance, seed=self._study.seed).cpdag

    def _edges(self, graph: np.ndarray) -> str:
        return edge_list_text(graph, self._names) or "none"

    def mec(self) -> str:
        return count(markov_class_size(self._dag))

    def members(self) -> str:
        return count(len(self._members))

    def minimal(self) -> str:
        found = compare(self._class, self._dag, most=0)
        return ("at least " if not self._class.minimal_classes_complete else "") + count(
            found.n_both + found.n_minimal_only
        )

    def fewest(self) -> str:
        return count(self._class.min_edges)

    def most(self) -> str:
        return count(max(self._class.orders_by_edge_count))

    def tau(self) -> str:
        return number(self._class.tau)

    def graph(self) -> str:
        return edge_list_text(self._study.full.weights != 0, self._study.full.names) or "none"

    def cpdag(self) -> str:
        return self._edges(cpdag(self._dag))

    def compelled(self) -> str:
        return self._edges(self._dag & ~cpdag(self._dag).T)

    def v_structures(self) -> str:
        triples = ([self._names[node] for node in triple] for triple in v_structures(self._dag))
        return ", ".join(f"{a} → {c} ← {b}" for a, c, b in triples) or "none"

    def weight(self, source: int, target: int) -> str:
        return number(self._study.drawn.weights[source, target])

    def separated(self, first: int, second: int, *given: int) -> str:
        a, b, *fixed = (self._study.observed[node] for node in (first, second, *given))
        return "d-connected" if open_path(self._study.full.weights != 0, a, b, fixed) else "d-separated"

    def correlation(self, first: int, second: int, *given: int) -> str:
        return number(round(partial_correlation(self._population, first, second, given), 9))

    def sample_correlation(self, first: int, second: int, *given: int) -> str:
        return number(partial_correlation(self._study.covariance, first, second, given))

    def p_value(self, first: int, second: int, *given: int) -> str:
        found = partial_correlation(self._study.covariance, first, second, given)
        return f"p {p_value(float(zero_p_value(found, self._study.n, len(given))))}"

    def effect(self, cause: int, outcome: int) -> str:
        _ = self._population  # refuses a model that is not linear
        return number(true_effect(self._study.drawn, cause, outcome))

    def effects(self, cause: int, outcome: int) -> str:
        graph = graph_with_hidden(self._scenario.diagram, self._names, "the true graph")
        found = effects(graph, self._population, self._names[cause], self._names[outcome])
        return listed([number(value) for value in found.values], "or") or "unknown"

    def slope(self, cause: int, outcome: int) -> str:
        covariance = self._population.matrix
        return number(round(covariance[cause, outcome] / covariance[cause, cause], 12))

    def left(self, *targets: int) -> str:
        return count(member_count(cpdag(self._dag, [[node] for node in targets])) or 0)

    def best_experiment(self) -> str:
        cases = worst_cases(cpdag(self._dag), self._names)
        best = [self._names[node] for node, left in cases.items() if left == min(cases.values())]
        return listed(best, "or") or "none"

    def learned(self) -> str:
        return self._edges(self._learned)

    def learned_shd(self) -> str:
        return count(shd(self._learned, cpdag(self._dag)))
