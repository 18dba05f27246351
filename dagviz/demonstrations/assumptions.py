"""Two assumptions about the noise, each of which singles out one member of a Markov class.

Least squares leaves each residual uncorrelated with its parents, and so independent if the noise is Gaussian.
Otherwise only the true DAG's residuals are independent (Shimizu et al., JMLR 2006). And if all noise
variances are equal, no other DAG gives equal ones (Peters and Bühlmann, Biometrika 2014).
"""

from typing import NamedTuple

import numpy as np
from scipy import special

from dagviz.errors import InputError, check_size
from dagviz.graphs.dag import Edge
from dagviz.inference.dependence import residuals
from dagviz.models.covariance import Covariance

LEVEL = 0.01
MOST_LINGAM_VARIABLES, MOST_LINGAM_ROWS = 12, 5000


class ResidualTest(NamedTuple):
    edge: Edge
    p_value: float
    """That the child's residual is independent of this parent, corrected for all the graph's edges."""
    parent: np.ndarray
    residual: np.ndarray


def residual_tests(centred: np.ndarray, dag: np.ndarray) -> list[ResidualTest]:
    """For each edge, the clearest dependence first. Signs and sizes are correlated in three ways."""
    found, (n, _), tests = [], centred.shape, 3 * int(dag.sum())
    for child in np.flatnonzero(dag.any(axis=0)).tolist():
        rest = residuals(centred[:, child], centred[:, dag[:, child]])
        for parent in np.flatnonzero(dag[:, child]).tolist():
            x = centred[:, parent]
            pairs = (np.abs(x), np.abs(rest)), (x, np.abs(rest)), (np.abs(x), rest)
            strength = max(abs(_correlation(*pair)) for pair in pairs) * np.sqrt(n)
            found.append(
                (
                    strength,
                    ResidualTest(
                        (parent, child), min(2 * tests * float(special.ndtr(-strength)), 1), x, rest
                    ),
                )
            )
    return [test for _, test in sorted(found, key=lambda entry: -entry[0])]


def looks_gaussian(centred: np.ndarray) -> bool:
    """Whether Jarque and Bera's test passes every column, allowing for their number."""
    scaled, (n, p) = centred / centred.std(axis=0), centred.shape
    statistics = n / 6 * ((scaled**3).mean(axis=0) ** 2 + ((scaled**4).mean(axis=0) - 3) ** 2 / 4)
    return bool(special.chdtrc(2, statistics.max()) * p > LEVEL)


def direct_lingam(centred: np.ndarray) -> np.ndarray:
    """causal-learn's DAG for the first rows, standardized so that its pruning has no units."""
    check_size(p := centred.shape[1], MOST_LINGAM_VARIABLES, "DirectLiNGAM")
    rows = centred[:MOST_LINGAM_ROWS]
    if len(rows) <= p + 1 or not rows.std(axis=0).all():
        raise InputError("DirectLiNGAM needs more rows than variables, in which every column varies.")
    from causallearn.search.FCMBased.lingam import DirectLiNGAM

    return DirectLiNGAM().fit(rows / rows.std(axis=0)).adjacency_matrix_.T != 0


def noise_spread(data: Covariance, dag: np.ndarray) -> float:
    """The largest noise variance of the DAG's fit over the smallest: 1 if they are equal."""
    variances = data.regress(dag)[1]
    return float(variances.max() / variances.min())


def _correlation(x: np.ndarray, y: np.ndarray) -> float:
    spread = x.std() * y.std()
    return float((x - x.mean()) @ y / len(x) / spread) if spread else 0.0
