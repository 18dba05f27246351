"""The experiments that were chosen on Interventions for a simulated model. Effects honours them too."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from dagviz.graphs.cpdag import cpdag
from dagviz.graphs.members import member_count
from dagviz.models.conditions import experiment_rows
from dagviz.models.covariance import Covariance
from dagviz.models.settings import INTERVENTIONS_TARGETS
from dagviz.models.table import Table, as_covariance
from dagviz.solvers.fit import fit
from dagviz.ui import jobs, state, subject
from dagviz.ui.job_queue import Job

MOST_EXPERIMENTS, _MOST_ROWS = 10, 10_000


class Evidence(NamedTuple):
    learned: subject.Subject
    """From the rows of observation and of all the experiments."""
    last_rows: np.ndarray
    """Those of the last experiment. Observation and each other experiment have as many."""
    all_rows: Covariance
    """What the graph was learned from, with the experiments."""


def targets() -> list[int]:
    """The variables that are set, one in each experiment. An upload brings its own experiments instead."""
    study = state.study()
    chosen: Iterable[int] = () if study.upload else state.scenario().value(INTERVENTIONS_TARGETS)
    return list(dict.fromkeys(chosen))[:MOST_EXPERIMENTS] if set(chosen) <= set(range(study.p)) else []


def narrowed(truth: subject.Subject, nodes: list[int]) -> subject.Subject:
    """The members of the true class that those experiments cannot tell from the true graph."""

    def narrow() -> subject.Subject:
        essential = cpdag(truth.dag, [[node] for node in nodes])
        return truth._replace(pdag=essential, size=member_count(essential))

    return state.memo("essential", (truth.key, *nodes), narrow)


def evidence(nodes: list[int]) -> Evidence:
    """Simulates the experiments on the drawn model, read as linear, and searches all the rows for a graph."""
    study = state.study()
    n = min(study.n, _MOST_ROWS)

    def learn(job: Job) -> Evidence:
        _ = study.population  # refuses a model whose variances overflow
        blocks = [study.full.sample(n, study.seed, study.noise)]
        blocks += [experiment_rows(study.full, study.observed[j], n, study.seed, study.noise) for j in nodes]
        blocks = list(map(study.observed_columns, blocks))
        result = fit(
            Table(np.vstack(blocks), study.names),
            seed=study.seed,
            conditions=np.repeat(np.arange(len(blocks)).astype(str), n),
            targets={str(place): [study.names[node]] for place, node in enumerate(nodes, 1)},
            stop=job.monitor().stopped,
        )
        assert result.provenance is not None
        return Evidence(subject.of_result(result), blocks[-1], as_covariance(result.provenance.data))

    return jobs.compute("interventions", (study.key, *nodes), "Learning from the experiments", learn)
