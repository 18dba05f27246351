"""How a solver tells its caller of progress, and learns that it should stop."""

from collections.abc import Callable

from dagviz.solvers.result import Frame


class Monitor:
    def __init__(
        self, progress: Callable[[Frame], object] | None = None, stop: Callable[[], object] | None = None
    ):
        self._progress, self._stop = progress, stop
        self._stopped = False

    @property
    def watching(self) -> bool:
        """Whether frames are worth making."""
        return self._progress is not None

    def report(self, frame: Frame) -> None:
        if self._progress is not None:
            self._progress(frame)

    def stopped(self) -> bool:
        """Whether the caller has asked to stop. Once true, it stays true."""
        self._stopped = self._stopped or (self._stop is not None and bool(self._stop()))
        return self._stopped
