"""Simulated students of find-the-graph. They read what a student reads, and share no code with the marking.

A DAG is a frozenset of (cause, effect), and a set of variables is a bit mask.
"""

import re
from functools import cache
from html import unescape
from itertools import combinations, product

import networkx as nx
import numpy as np

from dagviz.lessons.tasks import edges_text


@cache
def inside(mask):
    return [node for node in range(mask.bit_length()) if mask >> node & 1]


def run_tests(task):
    """For each pair, the sets given which the test sees no dependence, the smallest first."""
    p = len(task.names)
    masks = sorted(range(2**p), key=int.bit_count)
    return {
        (a, b): [
            mask
            for mask in masks
            if not mask & (1 << a | 1 << b) and ": no dependence seen (" in task.test([a, b, *inside(mask)])
        ]
        for a, b in combinations(range(p), 2)
    }


def run_experiment(task, target):
    said = task.experiment(target).split(" moves ")[1]
    return {node for node, name in enumerate(task.names) if f"{name} (r = " in said}


def read_table(html, names):
    """As `run_tests`, with the one set that a handout names."""
    found = {}
    rows = re.findall("<td>([^<]*)</td></tr>", html)
    for pair, said in zip(combinations(range(len(names)), 2), rows, strict=True):
        given = re.split(", | and ", unescape(said).removeprefix("given "))
        mask = sum(1 << node for node, name in enumerate(names) if name in given)
        found[pair] = [] if said == "never" else [mask]
    return found


def descendants(dag, node):
    found, pending = set(), [node]
    while pending:
        cause = pending.pop()
        new = {b for a, b in dag if a == cause} - found
        found |= new
        pending += new
    return found


def pc_student(parting, p):
    """Joins the pairs that nothing parts, and takes the v-structures from the first set that parts a pair."""
    joined = [pair for pair, sets in parting.items() if not sets]
    near = [{a + b - node for a, b in joined if node in (a, b)} for node in range(p)]
    triples = [
        ((a, c), (b, c), not sets[0] >> c & 1)
        for (a, b), sets in parting.items()
        if sets
        for c in near[a] & near[b]
    ]
    directed = map(frozenset, product(*[(pair, pair[::-1]) for pair in joined]))
    return [
        dag
        for dag in directed
        if all((one in dag and other in dag) == collider for one, other, collider in triples)
        and not any(node in descendants(dag, node) for node in range(p))
    ]


def by_own_edges(dags, moved):
    """Those whose edges at each variable that was set point to just the neighbours that moved."""
    return [
        dag
        for dag in dags
        if all((a == t) == (a + b - t in moved[t]) for t in moved for a, b in dag if t in (a, b))
    ]


def arrows_by_place(parting, p):
    """For a variable and those before it: an arrow from each that it depends on, given the rest."""
    parts = {pair: set(sets) for pair, sets in parting.items()}
    return {
        (node, before): frozenset(
            (a, node) for a in inside(before) if before ^ 1 << a not in parts[min(a, node), max(a, node)]
        )
        for node in range(p)
        for before in range(2**p)
        if not before >> node & 1
    }


def sparsest_student(arrows, p, moved):
    """Of the orders in which a variable stands before all that it moved, takes those with the fewest edges.

    Among their DAGs, it keeps those whose descendants are most like what the experiments moved.
    """
    later = [sum(1 << node for node in moved.get(target, ())) for target in range(p)]
    best = {0: (0, {frozenset()})}
    for placed in range(1, 2**p):
        steps = [
            (best[before][0] + len(arrows[last, before]), last, before)
            for last in inside(placed)
            if (before := placed ^ 1 << last) in best and not before & later[last]
        ]
        if steps:
            fewest = min(steps)[0]
            ends = [(last, before) for size, last, before in steps if size == fewest]
            best[placed] = fewest, {dag | arrows[end] for end in ends for dag in best[end[1]][1]}
    misses = {dag: sum(len(descendants(dag, t) ^ moved[t]) for t in moved) for dag in best[2**p - 1][1]}
    return [dag for dag in misses if misses[dag] == min(misses.values())]


def false_dependences(parting, weights):
    """How many tests say "dependent" where the partial correlation is zero, with unit noise variances."""
    p = len(weights)
    factor = np.eye(p) - weights
    covariance, found = np.linalg.inv(factor @ factor.T), 0
    parts = {pair: set(sets) for pair, sets in parting.items()}
    for mask in range(3, 2**p):
        nodes = inside(mask)
        zeros = np.abs(np.linalg.inv(covariance[np.ix_(nodes, nodes)])) < 1e-11
        for a, b in ((nodes[i], nodes[j]) for i, j in np.argwhere(zeros) if i < j):
            found += mask ^ (1 << a | 1 << b) not in parts[a, b]
    return found


def contradictions(table, paper):
    """The rows of a handout's table that the hidden graph belies, and that its key does not own up to."""
    graph = nx.DiGraph(paper.solution.figures[0][1].graph != 0)
    said, names = "".join(piece.text for piece in paper.solution.text), paper.names
    return [
        (a, b)
        for (a, b), sets in table.items()
        if not (
            nx.is_d_separator(graph, a, b, set(inside(sets[0])))
            if sets
            else graph.has_edge(a, b) or graph.has_edge(b, a)
        )
        and not (sets and re.search(f"{names[a]} and {names[b]} look|{names[b]} and {names[a]} look", said))
    ]


def sit(task, paper, html, rng):
    """What goes wrong when all the students take one exercise, on screen and on paper.

    They do no experiment, each single one, and a random two. Every DAG that they are left with is marked.
    """
    p, weights = len(task.names), task.solution.figures[0][1].graph
    parting, table = run_tests(task), read_table(html, task.names)
    moves = [run_experiment(task, target) for target in range(p)]
    by_pc, arrows = pc_student(parting, p), arrows_by_place(parting, p)
    on_paper = pc_student(table, p)
    marks, stuck = [paper.is_right(edges_text(dag), []) for dag in on_paper], not on_paper
    for targets in ([], *([node] for node in range(p)), rng.permutation(p)[:2].tolist()):
        moved = {target: moves[target] for target in targets}
        left = by_own_edges(by_pc, moved)
        stuck |= not left
        marks += [
            task.is_right(edges_text(dag), targets) for dag in left + sparsest_student(arrows, p, moved)
        ]
    truth = frozenset(map(tuple, np.argwhere(weights).tolist()))
    return {
        "answers": len(marks),
        "marked wrong": marks.count(False),
        "false findings": false_dependences(parting, weights)
        + sum(len(moves[node] - descendants(truth, node)) for node in range(p)),
        "contradictions": len(contradictions(table, paper)),
        "stuck": int(stuck),
    }
