"""Functions h that are zero exactly on DAGs.

With A = B∘B, the diagonal of Aᵏ adds up the closed walks of k steps, and no term is negative. So any power
series in A with positive coefficients has a zero trace just when there is no cycle. NOTEARS takes the
exponential (Zheng et al., NeurIPS 2018), and DAGMA the logarithm (Bello et al., NeurIPS 2022).

Each takes A, writes ∂h/∂A into `slope` and returns h. Then ∂h/∂B = 2·B∘slope.
"""

import math

import numpy as np

from dagviz.jit import kernel

TRACE_EXP, LOG_DET = 0, 1


@kernel
def trace_exp(squares: np.ndarray, slope: np.ndarray) -> float:
    """NOTEARS: tr exp(A) − p, which sums the weights of all closed walks."""
    p = len(squares)
    norm = 0.0
    for i in range(p):
        norm = max(norm, squares[i].sum())
    if not norm < 1e30:
        return np.inf
    halvings = max(0, math.ceil(math.log2(norm + 1e-300)) + 2)
    small = squares * 0.5**halvings
    # Series and squarings act on exp(A) − I, whose terms are all positive: a tiny h keeps its digits.
    excess, product = small / 8, np.empty((p, p))
    for degree in range(7, -halvings, -1):
        in_series = degree > 0
        left = small if in_series else excess
        np.dot(left, excess, product)
        for i in range(p):
            for j in range(p):
                if in_series:
                    excess[i, j] = (small[i, j] + product[i, j]) / degree
                else:
                    excess[i, j] = 2 * excess[i, j] + product[i, j]
    h = 0.0
    for i in range(p):
        h += excess[i, i]
        for j in range(p):
            slope[i, j] = excess[j, i]
        slope[i, i] += 1
    return h if h < 1e100 else np.inf


@kernel
def log_det(squares: np.ndarray, s: float, slope: np.ndarray) -> float:
    """DAGMA: −log det(sI − A) + p log s; infinite where sI − A is no M-matrix.

    Gauss–Jordan elimination needs no pivoting on an M-matrix, and a pivot ≤ 0 shows that it is none.
    """
    p = len(squares)
    for i in range(p):
        for j in range(p):
            slope[i, j] = -squares[j, i]
        slope[i, i] += s
    h = 0.0
    row = np.empty(p)
    for k in range(p):
        pivot = slope[k, k]
        if not pivot > 0:
            return np.inf
        h -= math.log(pivot / s)
        slope[k, k] = 1.0
        for j in range(p):
            row[j] = slope[k, j] / pivot
        for i in range(p):
            factor = slope[i, k]
            if factor != 0 and i != k:
                slope[i, k] = 0.0
                for j in range(p):
                    slope[i, j] -= factor * row[j]
        for j in range(p):
            slope[k, j] = row[j]
    return h


@kernel
def acyclicity(kind: int, squares: np.ndarray, s: float, slope: np.ndarray) -> float:
    return trace_exp(squares, slope) if kind == TRACE_EXP else log_det(squares, s, slope)
