"""How work made of many fits reports its progress, and learns that it should stop."""

from collections.abc import Callable
from typing import Any, NamedTuple

from dagviz.graphs.subsets import MAX_SUBSET_VARIABLES
from dagviz.models.covariance import Covariance
from dagviz.solvers.fit import fit
from dagviz.solvers.result import Result


class Watch(NamedTuple):
    """Hears the share of the work that is done. Once `stop` is true, results are unfinished."""

    progress: Callable[[float], object] = lambda done: None
    stop: Callable[[], object] = lambda: False

    def part(self, index: int, parts: int) -> "Watch":
        return Watch(lambda done: self.progress((index + done) / parts), self.stop)

    def fit(self, data: Covariance, method: str, **options: Any) -> Result:
        # "auto" gives up the exact search once it is slow, but a claim about the optimum is worth the wait.
        if method == "auto" and len(data.names) <= MAX_SUBSET_VARIABLES:
            method = "exact"
        return fit(data, method, progress=lambda frame: self.progress(frame.done), stop=self.stop, **options)


UNWATCHED = Watch()
