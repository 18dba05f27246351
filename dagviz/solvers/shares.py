"""What a result's figure needs of a bootstrap. The bootstrap makes results, so a result cannot import it."""

from typing import Protocol

import numpy as np


class EdgeShares(Protocol):
    """As in the EdgeFrequencies that `bootstrap` returns."""

    @property
    def names(self) -> tuple[str, ...]: ...

    @property
    def adjacent(self) -> np.ndarray: ...

    @property
    def resamples(self) -> int: ...
