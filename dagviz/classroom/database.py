"""The SQLite file that the votes are kept in."""

import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from dagviz.errors import InputError

_APPLICATION = int.from_bytes(b"dagv")


class StorageError(InputError):
    """Its message names a file of the server, and is not for students."""


class Database:
    def __init__(self, path: Path, migrations: Sequence[str]):
        """The SQL script `migrations[k]` leads from version k to k + 1, and version 0 is an empty file.

        The file is made at the first change, so a server that asks nothing writes nothing.
        """
        self.path, self._migrations = path, migrations
        self._lock, self._on_disk = threading.RLock(), path.exists()
        self._connection = self._connect(path if self._on_disk else ":memory:")

    def _connect(self, where: Path | str) -> sqlite3.Connection:
        with self._guarded():
            if isinstance(where, Path):
                where.parent.mkdir(parents=True, exist_ok=True)
            connection = sqlite3.connect(where, check_same_thread=False, isolation_level=None)
            used = connection.execute("SELECT count(*) FROM sqlite_master").fetchone()[0]
            if used and connection.execute("PRAGMA application_id").fetchone()[0] != _APPLICATION:
                raise InputError(
                    f"'{self.path}' is a database, but not one of dagviz votes. Name another file."
                )
            version, latest = connection.execute("PRAGMA user_version").fetchone()[0], len(self._migrations)
            if version > latest:
                raise InputError(
                    f"'{self.path}' has format {version}, and this dagviz reads up to {latest}. "
                    "Update dagviz."
                )
            if version < latest:
                connection.executescript(
                    f"BEGIN; {';'.join(self._migrations[version:])};"
                    f"PRAGMA application_id = {_APPLICATION}; PRAGMA user_version = {latest}; COMMIT;"
                )
            return connection

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        try:
            with self._lock:
                yield
        except (sqlite3.Error, OSError) as error:
            cause = getattr(error, "strerror", None) or error
            raise StorageError(
                f"The votes cannot be kept in '{self.path}': {cause}. Name another file with --votes."
            ) from None

    def rows(self, query: str, *values: object) -> list[tuple]:
        with self._guarded():
            return self._connection.execute(query, values).fetchall()

    @contextmanager
    def changing(self) -> Iterator[None]:
        """One transaction, which is on disk when the block ends."""
        with self._guarded():
            if not self._on_disk:
                self._connection, self._on_disk = self._connect(self.path), True
            with self._connection:
                self.rows("BEGIN IMMEDIATE")
                yield
