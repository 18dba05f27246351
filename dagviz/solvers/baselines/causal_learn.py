"""causal-learn's searches with their defaults: stable PC and FCI with Fisher's z test, and GES with BIC.

`elsewhere` runs this module in another process. causal-learn's test wants rows, and we may have only a
covariance matrix, so `_FisherZ` sets two of its inner attributes. tests/test_internals.py fails when they
change.
"""

from collections.abc import Callable, Sequence
from contextlib import redirect_stdout
from io import StringIO
from typing import Any

import numpy as np
from causallearn.search.ConstraintBased.FCI import fci
from causallearn.search.ConstraintBased.PC import pc
from causallearn.search.ScoreBased.GES import ges
from causallearn.utils.cit import FisherZ, register_ci_test

_TEST = "Fisher's z from correlations"


class _FisherZ(FisherZ):
    def __init__(self, rows: np.ndarray, correlation: np.ndarray, n: int):
        super().__init__(rows)
        self.correlation_matrix, self.sample_size = correlation, n

    def __call__(self, first: int, second: int, given: Sequence[int] = ()) -> Any:
        # With no degrees of freedom left, the test can reject nothing.
        return super().__call__(first, second, given) if self.sample_size > len(given) + 3 else 1.0

    def __deepcopy__(self, _: object) -> "_FisherZ":
        """PC copies its graph to orient it, and would copy every stored p-value too."""
        return self


register_ci_test(_TEST, _FisherZ)


def _pc(correlation: np.ndarray, n: int, alpha: float) -> np.ndarray:
    # The test reads only the correlations and n, so any rows of the right width will do.
    rows = np.eye(len(correlation) + 1, len(correlation))
    return pc(rows, alpha, _TEST, show_progress=False, correlation=correlation, n=n).G.graph


def _fci(correlation: np.ndarray, n: int, alpha: float) -> np.ndarray:
    rows = np.eye(len(correlation) + 1, len(correlation))
    # It prints some of its edges, whatever it is told.
    with redirect_stdout(StringIO()):
        return fci(rows, _TEST, alpha, show_progress=False, correlation=correlation, n=n)[0].graph


def _ges(correlation: np.ndarray, n: int) -> np.ndarray:
    return ges(cov=correlation, n=n)["G"].graph


_SEARCHES: dict[str, Callable[..., np.ndarray]] = {"PC": _pc, "FCI": _fci, "GES": _ges}


def search(label: str, *arguments: Any) -> np.ndarray:
    """The marks of the graph that this search finds. One process serves all, which saves its memory."""
    return _SEARCHES[label](*arguments)
