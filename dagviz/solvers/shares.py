"""What a figure needs of a bootstrap or a posterior. Both use results, so a result cannot import them."""

from typing import Protocol

import numpy as np


class EdgeShares(Protocol):
    """As in what `bootstrap` and `posterior` return."""

    @property
    def names(self) -> tuple[str, ...]: ...

    @property
    def adjacent(self) -> np.ndarray: ...

    @property
    def _source(self) -> str:
        """To open a sentence, as in "The bootstrap"."""

    def _percent(self, share: float) -> str: ...

    def _legend(self) -> list[str]:
        """What a percentage on an edge means."""
