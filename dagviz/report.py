"""What all returned reports share: a table, a short repr, and a picture in notebooks."""

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING

import numpy as np

from dagviz.display import Display

if TYPE_CHECKING:
    import networkx as nx
    import pandas as pd

    from dagviz.figures.notebook import Figure


def figure_of(display: Display) -> "Figure":
    # Against the order of the layers, since a notebook asks the object itself.
    from dagviz.figures.notebook import Figure

    return Figure(display)


class Report(ABC):
    """A dataclass that derives from it must say `repr=False`."""

    @abstractmethod
    def to_frame(self) -> "pd.DataFrame": ...

    @abstractmethod
    def _display(self) -> Display: ...

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self._display().headline}>"

    def _repr_html_(self) -> str:
        return figure_of(self._display()).html(self.to_frame())


class NamedGraph(Report):
    """A model, a read graph or a result."""

    names: tuple[str, ...]

    def _matrix(self) -> np.ndarray:
        return vars(self)["weights"]

    def _display(self) -> Display:
        return Display(type(self).__name__, (), {"": self._matrix()}, self.names)

    def to_frame(self) -> "pd.DataFrame":
        """The weights, with edges from row to column, labelled by name."""
        import pandas as pd

        return pd.DataFrame(self._matrix().copy(), list(self.names), list(self.names))

    def to_networkx(self) -> "nx.DiGraph":
        """A DiGraph on the names, whose edges have a `weight`. A line is an edge each way."""
        import networkx as nx

        return nx.from_pandas_adjacency(self.to_frame().astype(float), nx.DiGraph)
