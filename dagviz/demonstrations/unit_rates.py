"""How often a change of units changes each method's answer, over many samples."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

import numpy as np

from dagviz.demonstrations.units import COMPARED, fit_all, in_units
from dagviz.errors import InputError
from dagviz.models.covariance import Covariance
from dagviz.models.families import LINEAR
from dagviz.models.linear import generator
from dagviz.models.study import Study
from dagviz.models.table import Table, as_covariance
from dagviz.solvers.bootstrap import resample
from dagviz.solvers.fit import fit
from dagviz.solvers.methods import method_named
from dagviz.solvers.monitor import UNWATCHED, Monitor
from dagviz.solvers.result import Result

Factors = Callable[[Covariance], np.ndarray]
FEWEST_SAMPLES, MOST_SAMPLES = 5, 20
_BUDGET_SECONDS = 10
_SECONDS_A_VALUE = 1e-7
_SAMPLE_STREAM = 31


@dataclass(frozen=True)
class Rates:
    samples: int = 0
    changed: dict[str, int] = field(default_factory=dict)
    """For each method, on how many of the samples its CPDAG changed."""
    failed: int = 0
    """How many more could not be fitted, as when a resample has a constant column."""


def seconds_a_sample(p: int, n: int) -> float:
    """A forecast, for drawing one sample and fitting every method in both units."""
    fits = sum(method_named(name, LINEAR, p).cost.at(p) for name in COMPARED)
    return 2 * fits + _SECONDS_A_VALUE * n * p


def sample_count(p: int, n: int) -> int:
    return int(np.clip(_BUDGET_SECONDS / seconds_a_sample(p, n), FEWEST_SAMPLES, MOST_SAMPLES))


def another_sample(study: Study, seed: int) -> Table | Covariance:
    """A fresh sample of the model, or a resample of an upload."""
    if not study.upload:
        return study.simulate(seed)
    return resample(study.table if study.table.sample_size is None else study.covariance, generator(seed))


def learner_pair(
    name: str, data: Table | Covariance, factors: np.ndarray, monitor: Monitor = UNWATCHED
) -> tuple[Result, Result]:
    """A named learner's results before and after the change of units. It gets rows, and no knowledge."""
    return fit(data, name, stop=monitor.stopped), fit(in_units(data, factors), name, stop=monitor.stopped)


def running_rates(
    study: Study, factors_of: Factors, samples: int, monitor: Monitor = UNWATCHED, learner: str | None = None
) -> Iterator[Rates]:
    """The tally after each sample, of the compared methods or else of that named learner alone.

    A sample that is stopped part-way does not count.
    """

    def pairs(seed: int) -> dict[str, tuple[Result, Result]]:
        data = as_covariance(sample := another_sample(study, seed))
        if learner:
            return {learner: learner_pair(learner, sample, factors_of(data), monitor)}
        # One seed for both, so that only the units differ.
        before = fit_all(data, seed, monitor, study.knowledge)
        after = fit_all(data.rescaled(factors_of(data)), seed, monitor, study.knowledge)
        return {name: (old, after[name]) for name, old in before.items()}

    rates = Rates()
    for seed in generator(study.seed, _SAMPLE_STREAM).integers(2**31, size=samples).tolist():
        try:
            found = pairs(seed)
        except InputError:
            rates = Rates(rates.samples, rates.changed, rates.failed + 1)
        else:
            changed = {
                name: rates.changed.get(name, 0) + (not np.array_equal(old.cpdag, new.cpdag))
                for name, (old, new) in found.items()
            }
            rates = Rates(rates.samples + 1, changed, rates.failed)
        if monitor.stopped():
            return
        yield rates
