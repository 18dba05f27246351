"""The inner loop of EM: for each row of data, invert the block of one matrix that belongs to its columns."""

import numpy as np

from dagviz.jit import kernel

# Rows that are inverted side by side, so that the innermost loops vectorize however small the blocks are.
_LANES = 64
# Larger blocks, side by side, overflow the processor's cache.
_LARGEST_SWEPT = 100


def solve_blocks(
    matrix: np.ndarray, columns: np.ndarray, targets: np.ndarray, total: np.ndarray
) -> np.ndarray:
    """For each row c of `columns` and t of `targets`, matrix[c, c]⁻¹ t. Adds each inverse to total[c, c].

    The matrix is positive definite, and each c ascends. Only the lower triangle of `total` is kept right.
    """
    if columns.shape[1] <= _LARGEST_SWEPT:
        solutions = np.empty(columns.shape)
        _sweep(matrix, columns, targets, total, solutions)
        return solutions
    cells = columns[:, :, None] * len(matrix) + columns[:, None, :]
    inverses = np.linalg.inv(matrix.ravel()[cells])
    total += np.bincount(cells.ravel(), inverses.ravel(), total.size).reshape(total.shape)
    return np.einsum("rij,rj->ri", inverses, targets)


@kernel
def _sweep(
    matrix: np.ndarray, columns: np.ndarray, targets: np.ndarray, total: np.ndarray, solutions: np.ndarray
) -> None:
    """Sweeping every pivot of a block (Goodnight 1979) leaves minus its inverse, and solves a last row."""
    rows, size = columns.shape
    blocks = np.empty((size + 1, size + 1, _LANES))
    pivots, ratios = np.empty((size + 1, _LANES)), np.empty((size + 1, _LANES))
    for first in range(0, rows, _LANES):
        lanes = min(_LANES, rows - first)
        for lane in range(lanes):
            own = columns[first + lane]
            for i in range(size):
                blocks[size, i, lane] = targets[first + lane, i]
                for j in range(i + 1):
                    blocks[i, j, lane] = matrix[own[i], own[j]]
        for k in range(size):
            for lane in range(lanes):
                ratios[k, lane] = -1 / blocks[k, k, lane]
            for i in range(size + 1):
                if i != k:
                    high, low = max(i, k), min(i, k)
                    for lane in range(lanes):
                        pivots[i, lane] = blocks[high, low, lane]
                    for lane in range(lanes):
                        ratios[i, lane] = -pivots[i, lane] * ratios[k, lane]
            for i in range(size + 1):
                for j in range(min(i + 1, size)):
                    if i == k or j == k:
                        for lane in range(lanes):
                            blocks[i, j, lane] = ratios[i + j - k, lane]
                    else:
                        for lane in range(lanes):
                            blocks[i, j, lane] -= ratios[i, lane] * pivots[j, lane]
        for lane in range(lanes):
            own = columns[first + lane]
            for i in range(size):
                solutions[first + lane, i] = blocks[size, i, lane]
                for j in range(i + 1):
                    total[own[i], own[j]] -= blocks[i, j, lane]
