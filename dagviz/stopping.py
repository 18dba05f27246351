"""Lets slow work end early where no `stop` argument reaches it, as in EM behind `Table.covariance`."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_WISHES: ContextVar[tuple[Callable[[], object], ...]] = ContextVar("wishes", default=())
# Some hundredths of a second of arithmetic.
_OPERATIONS_AT_ONCE = 500_000_000


class StoppedError(Exception):
    """The caller asked to stop, and the work has no result yet."""


@contextmanager
def stoppable(stop: Callable[[], object]) -> Iterator[None]:
    """Inside, and in this thread only, `checkpoint` raises StoppedError once `stop` returns True."""
    token = _WISHES.set((*_WISHES.get(), stop))
    try:
        yield
    finally:
        _WISHES.reset(token)


def checkpoint() -> None:
    """Slow loops call this several times a second."""
    if any(stop() for stop in _WISHES.get()):
        raise StoppedError


def row_slices(rows: int, operations: int) -> Iterator[slice]:
    """Cuts rows that each cost about so many operations into short pieces, with a checkpoint before each."""
    step = max(_OPERATIONS_AT_ONCE // operations, 1)
    for first in range(0, rows, step):
        checkpoint()
        yield slice(first, first + step)
