"""Lets slow work end early where no `stop` argument reaches it, as in EM behind `Table.covariance`."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_WISHES: ContextVar[tuple[Callable[[], object], ...]] = ContextVar("wishes", default=())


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
