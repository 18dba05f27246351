"""Ways to lose cells, all of them "missing at random"."""

import numpy as np


def _generator(seed):
    """Not the stream that drew the rows, or a cell would be blank because of its own noise."""
    return np.random.default_rng([seed, 1234])


def at_random(rows, share=0.15, seed=0):
    return np.where(_generator(seed).random(rows.shape) < share, np.nan, rows)


def where_high(rows, driver, hidden, seed=0):
    """Each hidden column loses about half its cells: 2% where the driver is 1 SD low, 98% where 1 SD high."""
    rows, scores = rows.copy(), (rows[:, driver] - rows[:, driver].mean()) / rows[:, driver].std()
    draws = _generator(seed).logistic(size=(len(rows), len(hidden)))
    rows[:, hidden] = np.where(draws < 4 * scores[:, None], np.nan, rows[:, hidden])
    return rows
