"""Gives each votes file to one server at a time."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from itertools import count
from pathlib import Path

from dagviz.classroom.database import result_code
from dagviz.errors import InputError


def default_files(folder: Path, port: int | None) -> Iterator[Path]:
    """For a server with no course, in order. One with a port of its own finds its file again by that."""
    if port is not None and (own := folder / f"votes-port-{port}.sqlite").exists():
        yield own
    yield folder / "votes.sqlite"
    if port is not None:
        yield own
    yield from (folder / f"votes-{number}.sqlite" for number in count(2))


@contextmanager
def claim_first(paths: Iterable[Path]) -> Iterator[tuple[Path, bool]]:
    """The first file that no other server has, and whether anything can be written beside it."""
    for path in paths:
        lock = Path(f"{path.resolve()}-lock")
        with ExitStack() as held:
            try:
                lock.parent.mkdir(parents=True, exist_ok=True)
                # SQLite's lock works on every system, and ends with the process however that ends.
                connection = held.enter_context(closing(sqlite3.connect(lock, timeout=0)))
                connection.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE;")
                writable = True
            except (sqlite3.Error, OSError) as error:
                if result_code(error) == sqlite3.SQLITE_BUSY:
                    continue
                writable = False
            try:
                yield path, writable
            finally:
                held.close()
                with suppress(OSError):
                    lock.unlink()
            return
    raise InputError(
        f"Another dagviz is running, and keeps its votes in '{path}'. Two servers with one file would "
        "change each other's questions. Stop the other one, or name another file with --votes."
    )
