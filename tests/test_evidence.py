"""The samples of find-the-graph are sound, and students who follow them are marked right."""

import re
from dataclasses import replace
from itertools import combinations

import networkx as nx
import numpy as np
import pytest
from scipy import stats

import dagviz
from dagviz.errors import InputError
from dagviz.inference.dependence import partial_correlation
from dagviz.lessons.all_tests import critical_correlations, partial_correlations, separations
from dagviz.lessons.evidence_table import evidence_html
from dagviz.lessons.exercises import task_of
from dagviz.lessons.handout import handout
from dagviz.lessons.hidden_model import hidden_model
from dagviz.lessons.prose import as_text
from dagviz.lessons.reading import built_in, parse_course
from dagviz.lessons.tasks import edges_text
from dagviz.models.conditions import experiment_rows
from dagviz.models.diagram import Diagram, preset_diagram
from dagviz.models.table import Table
from tests import students
from tests.brute_force import all_dags
from tests.shared import ROOT

HARD = parse_course((ROOT / "tests/samples/hard-cases.toml").read_bytes(), "'hard-cases.toml'")
NOTHING_WRONG = {"marked wrong": 0, "false findings": 0, "contradictions": 0, "stuck": 0}


def exercise(seed=0, **changes):
    return replace(built_in().named("find-graph"), seed=seed, **changes)


def every_test(p):
    for mask in range(2**p):
        given = students.inside(mask)
        yield from ((mask, a, b, given) for a, b in combinations(sorted(set(range(p)) - set(given)), 2))


def critical(n, given=()):
    t = stats.t.isf(0.005, freedom := n - len(given) - 2)
    return t / np.sqrt(t**2 + freedom)


def is_sound(rows, sem):
    """By the manual's definition, one test at a time."""
    sample, population = Table(rows, sem.names).covariance, dagviz.Covariance(sem.covariance())
    for _, a, b, given in every_test(len(sem.names)):
        limit = critical(len(rows), given)
        seen, real = (abs(partial_correlation(data, a, b, given)) for data in (sample, population))
        if (real < 1e-10 and seen > limit) or (real >= 1.1 * limit and seen <= limit):
            return False
    return True


@pytest.mark.parametrize("p", [2, 3, 5, 7])
def test_all_tests_at_once_are_those_done_one_by_one(p):
    sem = dagviz.random_sem(p, 1.2, seed=p)
    graph, data = nx.DiGraph(sem.weights != 0), dagviz.Covariance(sem.covariance())
    parted, found = separations(sem.weights != 0), partial_correlations(data.matrix)
    for mask, a, b, given in every_test(p):
        assert parted[mask, a, b] == parted[mask, b, a] == nx.is_d_separator(graph, a, b, set(given))
        assert found[mask, a, b] == pytest.approx(partial_correlation(data, a, b, given), abs=1e-9)
    assert critical_correlations(p, 100)[[0, 3], 0, 0] == pytest.approx([critical(100), critical(100, "ab")])


@pytest.mark.slow
def test_a_sound_sample_is_kept_and_any_other_is_mended():
    kept = []
    for seed in range(16):
        item = exercise(seed, variables=5 + seed % 2, n=2000 if seed % 4 else 300)
        sem, rows = hidden_model(item), task_of(item).table().values
        first = sem.sample(item.n, seed)
        kept.append(np.array_equal(rows, first))
        assert is_sound(rows, sem) and kept[-1] == is_sound(first, sem)
        assert np.array_equal(rows, task_of(item).table().values)
    assert 3 < sum(kept) < 13


def test_only_the_experiment_that_misled_is_drawn_again():
    item = HARD.named("chance")
    sem, task = hidden_model(item), task_of(item)
    graph, misled = nx.DiGraph(sem.weights != 0), []
    assert np.array_equal(task.table().values, sem.sample(item.n, item.seed))
    for target in range(4):
        first = experiment_rows(sem, target, item.n, item.seed, "gaussian")
        moved = set(np.flatnonzero(np.abs(np.corrcoef(first.T)[target]) > critical(item.n))) - {target}
        misled.append(moved != nx.descendants(graph, target))
        assert np.array_equal(task.table(target).values, first) != misled[-1]
        assert students.run_experiment(task, target) == nx.descendants(graph, target)
    assert sum(misled) == 1


@pytest.mark.parametrize("name", ["chance", "table", "eight", "eightx", "cof"])
def test_the_hard_cases_on_screen_and_on_paper(name):
    item = HARD.named(name)
    page, paper = handout(replace(HARD, items=(item,)), True), task_of(replace(item, experiments=0))
    found = students.sit(task_of(item), paper, page, np.random.default_rng(0))
    assert found.pop("answers") > 10 and found == NOTHING_WRONG


@pytest.mark.slow
@pytest.mark.parametrize("p", range(3, 9))
def test_a_student_who_follows_the_evidence_is_right(p):
    for seed in range(6):
        task, paper = (task_of(exercise(seed, variables=p, experiments=budget)) for budget in (2, 0))
        found = students.sit(task, paper, evidence_html(paper), np.random.default_rng(seed))
        assert found.pop("answers") > p and found == NOTHING_WRONG and not task.caution()


def test_an_edge_too_faint_to_show_may_be_left_out_and_no_other():
    weights = [[0, 0.8, 0], [0, 0, 0.001], [0, 0, 0]]
    item = exercise(model=Diagram.of(dagviz.LinearSEM(weights, [1, 1, 1])))
    task, gap = task_of(item), "X2 and X3 look independent, though an edge joins them"
    assert all(task.is_right(answer, []) for answer in ("0>1", "1>0", "0>1 1>2"))
    assert not any(task.is_right(answer, []) for answer in ("", "1>2", "0>1 0>2 1>2"))
    assert task.is_right("0>1", [1]) and not task.is_right("1>0", [0])
    assert gap in task.caution() and gap in task.feedback("0>1", [])[1]
    key = handout(replace(HARD, items=(item,)), True)
    assert gap in key and "at least as well is right too" in key


def test_a_child_that_is_not_seen_to_move_may_be_drawn_as_a_parent():
    task = task_of(exercise(model=preset_diagram("cancelling-triangle")))
    assert task.experiment(0).endswith("and not X3.")
    assert "setting X1 is not seen to move its child X3" in task.caution()
    assert task.is_right("0>1 2>1", [0]) and task.is_right(task.solution.answer, [0])


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(4))
def test_feedback_quotes_what_the_student_saw_even_with_few_rows(seed):
    task, targets, quoted = task_of(exercise(seed, n=100)), [seed, (seed + 1) % 4], 0
    for dag in all_dags(4):
        said = task.feedback(answer := edges_text(dag), targets)
        assert said and task.is_right(answer, targets) == said[0].startswith(("Yours", "Your evidence"))
        for line in said:
            if found := re.search(
                r"(X\d and X\d are independent.*?), (but|which) .*r = (.*), with (.*)\.", line
            ):
                verdict = "dependent" if found[2] == "but" else "no dependence seen"
                shown = task.test([int(node) - 1 for node in re.findall(r"X(\d)", found[1])])
                assert shown.endswith(f": {verdict} (r = {found[3]}, {found[4]})")
                quoted += 1
            if found := re.search(r"refutes .* setting X(\d) (moves|does not move) X(\d)", line):
                target, other = int(found[1]) - 1, int(found[3]) - 1
                assert target in targets
                assert (other in students.run_experiment(task, target)) == (found[2] == "moves")
    assert quoted > 100


@pytest.mark.parametrize("weight", [1e-6, 30, 1000])
def test_extreme_weights_give_sound_samples_or_a_plain_refusal(weight):
    model = Diagram.of(dagviz.LinearSEM(np.eye(5, k=1) * weight, np.ones(5)))
    task = task_of(exercise(model=model))
    if weight < 1000:
        assert task.is_right(task.solution.answer, range(5)) and "too faint" in task.caution()
    else:
        with pytest.raises(InputError, match="smaller weights or more noise"):
            task.table()


@pytest.mark.slow
def test_paper_speaks_of_nothing_that_it_lacks():
    page = handout(built_in(), answers=True)
    assert not re.search(
        r"curve|map below|shown below|The page|[Cc]lick|slider", re.sub("<.*?>", " ", page, flags=re.S)
    )
    assert "xperiment" not in re.sub('base64,[^"]*', "", page[page.rindex("<section") :])
    assert "An experiment shows" in as_text(task_of(exercise(4)).solution.text)
