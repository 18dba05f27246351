"""What all returned reports share: a table, a short repr, and a picture in notebooks."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

if TYPE_CHECKING:
    import pandas as pd


class Display(NamedTuple):
    headline: str
    """One line, which is also the repr."""
    sentences: Sequence[str] = ()
    graphs: Mapping[str, np.ndarray] = {}
    """Weights, or boolean DAGs and CPDAGs, by their titles."""
    names: Sequence[str] = ()


class Report(ABC):
    """A dataclass that derives from it must say `repr=False`."""

    @abstractmethod
    def to_frame(self) -> "pd.DataFrame": ...

    @abstractmethod
    def _display(self) -> Display: ...

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self._display().headline}>"

    def _repr_html_(self) -> str:
        # Against the order of the layers, since a notebook asks the object itself.
        from dagviz.figures.notebook import notebook_html

        return notebook_html(self._display(), self.to_frame())
