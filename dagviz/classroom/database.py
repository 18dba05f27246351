"""The SQLite file that the votes are kept in.

A write-ahead log lets other programs read while the class votes. It is emptied into the file after each
change, or as soon as the readers allow, so that a copy of the file alone is whole.
"""

import os
import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from dagviz.errors import InputError

_APPLICATION = int.from_bytes(b"dagv")
_PATIENCE_MS = 1000
_RETRY_SECONDS = 0.5
_ANOTHER = "Name another file with --votes."
_DAMAGED = "the file is damaged, or is not a database. Put a copy in its place, or move it away."
_CAUSES = {
    sqlite3.SQLITE_BUSY: "another program has locked the file. Close that program, and try again.",
    sqlite3.SQLITE_CORRUPT: _DAMAGED,
    sqlite3.SQLITE_NOTADB: _DAMAGED,
}


class StorageError(InputError):
    """Its message names a file of the server, and is not for students."""

    @classmethod
    def at(cls, path: Path, cause: str) -> "StorageError":
        return cls(f"The votes cannot be kept in '{path}': {cause}")


class _Stamp(NamedTuple):
    inode: int
    size: int
    changed: int


def _stamp(path: Path) -> _Stamp | None:
    try:
        found = path.stat()
    except (FileNotFoundError, NotADirectoryError):
        return None
    return _Stamp(found.st_ino, found.st_size, found.st_mtime_ns)


def _inode(path: Path) -> int | None:
    return stamp.inode if (stamp := _stamp(path)) else None


def result_code(error: Exception) -> int:
    """SQLite's, without the detail in its upper bytes."""
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


class Database:
    def __init__(self, path: Path, migrations: Sequence[str]):
        """The SQL script `migrations[k]` leads from version k to k + 1, and version 0 is an empty file.

        The file is made at the first change, so a server that asks nothing keeps nothing.
        """
        self.path, self._migrations, self._lock = path, migrations, threading.RLock()
        self._connection: sqlite3.Connection | None = None
        self._seen: _Stamp | None = None
        # The inodes of the log and its index. Empty while there is no file.
        self._logs: dict[Path, int | None] = {}
        self._locked_out = self._retrying = False
        with self._guarded():
            self._current()

    def rows(self, query: str, *values: object) -> list[tuple]:
        with self._guarded():
            return self._current().execute(query, values).fetchall()

    @contextmanager
    def changing(self) -> Iterator[None]:
        """One transaction, which is on disk when the block ends."""
        with self._guarded():
            with (connection := self._current(create=True)):
                with self._patience(connection):
                    connection.execute("BEGIN IMMEDIATE")
                yield
            if not self._empty_log(connection):
                raise StorageError.at(self.path, "the file was replaced just now. Try again.")

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        try:
            with self._lock:
                yield
        except (sqlite3.Error, OSError) as error:
            cause = _CAUSES.get(result_code(error)) or f"{getattr(error, 'strerror', error)}. {_ANOTHER}"
            raise StorageError.at(self.path, cause) from None

    def _current(self, create: bool = False) -> sqlite3.Connection:
        """The connection to whichever file has the name now."""
        if self._connection and self._connection.in_transaction:
            return self._connection
        stamp = _stamp(self.path)
        if self._connection and stamp == self._seen and (self._logs or not create):
            return self._connection
        self._close()
        # An empty file may be a copy that has only begun.
        on_disk = create or bool(stamp and stamp.size)
        self._connection, self._seen = self._open(on_disk), _stamp(self.path) if on_disk else stamp
        if on_disk:
            logs = [Path(f"{self.path.resolve()}-{kind}") for kind in ("wal", "shm")]
            self._logs = {log: _inode(log) for log in logs}
            self._empty_log(self._connection)
        return self._connection

    def _close(self) -> None:
        connection, logs, self._connection, self._logs = self._connection, self._logs, None, {}
        if connection is None:
            return
        moved = self._seen is not None and _inode(self.path) != self._seen.inode
        with closing(connection):
            if moved and logs and not _checkpoint(connection):
                self._rescue(connection)
        for log, inode in logs.items():
            # SQLite leaves a moved file's log behind, and would play it into the next file of that name.
            if moved and _inode(log) == inode:
                log.unlink(missing_ok=True)

    def _rescue(self, connection: sqlite3.Connection) -> None:
        """Keeps the votes that a reader has held back from a file that is gone."""
        assert self._seen
        with closing(sqlite3.connect(f"{self.path}-replaced-{self._seen.changed}")) as copy:
            connection.backup(copy)

    def _open(self, on_disk: bool) -> sqlite3.Connection:
        if on_disk:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            for place, name in ((self.path, "the file"), (self.path.resolve().parent, "its folder")):
                if place.exists() and not os.access(place, os.W_OK):
                    cause = f"{name} is read-only. Allow writing to it, or name another file with --votes."
                    raise StorageError.at(self.path, cause)
        where = self.path if on_disk else ":memory:"
        connection = sqlite3.connect(where, check_same_thread=False, isolation_level=None)
        with ExitStack() as on_failure:
            on_failure.callback(connection.close)
            with self._patience(connection):
                version, latest = self._checked_version(connection), len(self._migrations)
                connection.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;")
                if version < latest:
                    connection.executescript(
                        f"BEGIN IMMEDIATE; {';'.join(self._migrations[version:])};"
                        f"PRAGMA application_id = {_APPLICATION}; PRAGMA user_version = {latest}; COMMIT;"
                    )
                connection.execute("SELECT count(*) FROM sqlite_master").fetchall()  # opens the log
            on_failure.pop_all()
        return connection

    def _checked_version(self, connection: sqlite3.Connection) -> int:
        def value(query: str) -> int:
            return connection.execute(query).fetchall()[0][0]

        if value("SELECT count(*) FROM sqlite_master") and value("PRAGMA application_id") != _APPLICATION:
            raise StorageError(f"'{self.path}' is a database, but not one of dagviz votes. {_ANOTHER}")
        if (version := value("PRAGMA user_version")) > (latest := len(self._migrations)):
            raise StorageError(
                f"'{self.path}' has format {version}, and this dagviz reads up to {latest}. Update dagviz."
            )
        if not value("SELECT integrity_check = 'ok' FROM pragma_integrity_check"):
            raise StorageError.at(self.path, _DAMAGED)
        return version

    @contextmanager
    def _patience(self, connection: sqlite3.Connection) -> Iterator[None]:
        """Waits for another program's lock only once, since the whole class waits behind."""
        connection.execute(f"PRAGMA busy_timeout = {0 if self._locked_out else _PATIENCE_MS}")
        self._locked_out = True
        yield
        self._locked_out = False

    def _empty_log(self, connection: sqlite3.Connection) -> bool:
        """Returns whether the file still has its name."""
        if not _checkpoint(connection) and not self._retrying:
            timer = threading.Timer(_RETRY_SECONDS, self._retry)
            timer.daemon = self._retrying = True
            timer.start()
        stamp = _stamp(self.path)
        if not (stamp and self._seen and stamp.inode == self._seen.inode):
            return False
        self._seen = stamp
        return True

    def _retry(self) -> None:
        with suppress(StorageError), self._guarded():  # the next vote or page reports it
            self._retrying = False
            self._empty_log(self._current())


def _checkpoint(connection: sqlite3.Connection) -> bool:
    """Waits for no reader. Returns whether the log is empty."""
    connection.execute("PRAGMA busy_timeout = 0")
    busy = connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()[0][0]
    connection.execute(f"PRAGMA busy_timeout = {_PATIENCE_MS}")
    return not busy
