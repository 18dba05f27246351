"""How work tells its caller of progress, and learns that it should stop."""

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

    def advance(self, done: float) -> None:
        """For work with no graph to show."""
        self.report(Frame("", done))

    def part(self, index: int, parts: int) -> "Monitor":
        """For one of several equal parts of the work."""
        return Monitor(lambda frame: self.advance((index + frame.done) / parts), self.stopped)

    def stopped(self) -> bool:
        """Whether the caller has asked to stop. Once true, it stays true."""
        self._stopped = self._stopped or (self._stop is not None and bool(self._stop()))
        return self._stopped


UNWATCHED = Monitor()
