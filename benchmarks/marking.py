"""Whether students who follow their evidence in find-the-graph are marked right, also on paper."""

import argparse
from collections import Counter
from dataclasses import replace

import numpy as np

from benchmarks.harness import print_table, timed
from dagviz.lessons.evidence_table import evidence_html
from dagviz.lessons.find_graph import FindGraph
from dagviz.lessons.hidden_model import hidden_model
from dagviz.lessons.reading import built_in
from tests.students import sit

COLUMNS = (
    "answers",
    "marked wrong",
    "false findings",
    "contradictions",
    "stuck",
    "warned",
    "first rows kept",
)


def totals(p: int, n: int, seeds: range) -> Counter[str]:
    found: Counter[str] = Counter()
    for seed in seeds:
        exercise = replace(built_in().named("find-graph"), seed=seed, variables=p, n=n, experiments=2)
        task, paper = FindGraph(exercise), FindGraph(replace(exercise, experiments=0))
        found.update(sit(task, paper, evidence_html(paper), np.random.default_rng(seed)))
        found["warned"] += bool(task.caution())
        found["first rows kept"] += np.array_equal(
            task.table().values, hidden_model(exercise).sample(n, seed)
        )
    return found


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=1000)
    parser.add_argument("--first", type=int, default=1_000_000, help="the first seed")
    parser.add_argument("--rows", type=int, default=2000)
    options = parser.parse_args()
    seeds = range(options.first, options.first + options.seeds)
    results, seconds = timed(lambda: {p: totals(p, options.rows, seeds) for p in range(3, 9)})
    print_table(
        ["variables", *COLUMNS], [[p, *(found[name] for name in COLUMNS)] for p, found in results.items()]
    )
    print(f"{seconds:.0f} CPU seconds")
