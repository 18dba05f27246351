"""Sparse rotation: a differentiable solver with no units, for up to 200 variables. It is ours.

Write the precision as CCᵀ, with one equation in each column of C. For any rotation U, CU fits exactly as
well, and the members of E(Θ) are the CU that are triangular in some order. So only the penalty is left to
descend, and an edge turns round by a plane rotation, with no barrier in the likelihood.

    1. From the symmetric C, descend on the penalty over all rotations, with falling noise.
    2. Rotate on to a nearby triangular C, refit, and drop the edges that are not worth their price.
    3. Many times over: reheat the equations of one neighbourhood, repeat 1 and 2 on them, and keep the
       result unless it scores worse.

It sees only the correlations, rounded and in an order that they decide, so neither units nor the order of
the columns steer it. It proves nothing of its result.
"""

import math

import numpy as np

from dagviz.graphs.constraints import Constraints
from dagviz.graphs.dag import check_dag
from dagviz.models.covariance import Covariance
from dagviz.solvers.monitor import Monitor
from dagviz.solvers.result import Result, Status
from dagviz.solvers.rotation.frames import Camera
from dagviz.solvers.rotation.search import Rotation
from dagviz.solvers.unit_free import choose_price, pivoted_order

_BLOCKS_PER_VARIABLE, _BLOCKS_PER_POLL = 75, 50
# Under this range every edge pays, and above it none does.
_PRICES = (1e-12, 18.0)
_FIRST_FRAMES, _MOST_SHOWN_BLOCKS, _BLOCK_PAUSES = 24, 8, [2, 10, 22]


def rotation(
    data: Covariance,
    constraints: Constraints,
    monitor: Monitor,
    *,
    rng: np.random.Generator,
    price: float | None = None,
    lam: float | None = None,
    delta: float | None = None,
    effort: float = 1.0,
) -> Result:
    price = choose_price(data, price, lam, delta)
    check_dag(constraints.required, data.names)
    order, charged = pivoted_order(data.correlation), float(np.clip(price, *_PRICES))
    correlation = _rounded(data.correlation[np.ix_(order, order)], charged)
    search = Rotation(correlation, constraints.permuted(order).rules, charged, rng)
    camera = Camera(data, order, price, search.width, monitor)

    spin = search.whole()
    steps, done = len(spin.heats), 0.0
    pauses = sorted({round(steps * (k / _FIRST_FRAMES) ** 2) for k in range(_FIRST_FRAMES)})
    for factor in search.turned(spin, pauses):
        camera.turning("rotate", done, search.dag, factor)
        if monitor.stopped():
            break
    search.settle(spin, factor)
    best, lowest, shown = search.dag.copy(), search.score, 0
    camera.acyclic("prune", done, best)

    blocks = math.ceil(effort * min(_BLOCKS_PER_VARIABLE, 10 * len(order)) * len(order))
    number, reported = 0, 0
    while number < blocks and not monitor.stopped():
        number, better = search.reheat(number, min(number + _BLOCKS_PER_POLL, blocks), blocks, lowest)
        done = (number - 1) / blocks
        if better is not None:
            best, lowest, shown = search.dag.copy(), search.score, shown + 1
            if monitor.watching and shown <= _MOST_SHOWN_BLOCKS:
                for factor in search.turned(better, _BLOCK_PAUSES):
                    camera.turning("reheat", done, best, factor)
                camera.acyclic("reheat", done, best)
        if number - reported >= blocks / 8:
            camera.progress("reheat", done, best)
            reported = number

    status: Status = "stopped" if monitor.stopped() else "converged"
    camera.acyclic("best", done if monitor.stopped() else 1.0, best)
    opening = "Stopped early: the best graph so far" if status == "stopped" else "The best graph found"
    message = f"{opening} by rotation, at a price of {price:.3g} an edge."
    return Result(camera.refit(best), data.names, status, message)


def _rounded(correlation: np.ndarray, price: float) -> np.ndarray:
    """Noisy steps magnify the last digits, which depend on the units. No edge's worth can feel this grid."""
    least = max(np.linalg.eigvalsh(correlation)[0], math.ulp(1))
    grid = 2.0 ** math.floor(math.log2(0.01 * least * math.sqrt(min(price, 1) / len(correlation))))
    return np.round(correlation / grid) * grid
