"""Where an experiment's runs and its table or chart go, by the extension of one path."""

import os
from pathlib import Path
from typing import Any, NamedTuple

from dagviz.atomic import write_atomically
from dagviz.errors import InputError, quoted
from dagviz.io.results import holds_results

PICTURES = (".pdf", ".svg", ".png")
_RUNS = (".csv", ".txt", ".dat", ".out", "")


class Destination(NamedTuple):
    runs: Path
    summary: Path | None = None

    @classmethod
    def of(cls, out: Any) -> "Destination":
        path = path_of(out)
        # Earlier releases wrote runs under any name, and those must not be overwritten.
        if path.suffix.lower() in _RUNS or holds_results(path):
            return cls(path)
        if path.suffix.lower() not in (".tex", ".md", *PICTURES):
            raise InputError(
                f"An experiment cannot be saved as {quoted([path.suffix])}. Use .csv for its runs, .tex or "
                ".md for a table, or .pdf, .svg or .png for a chart."
            )
        return cls(path.with_suffix(".csv"), path)


def path_of(path: Any) -> Path:
    if not isinstance(path, str | os.PathLike) or "\0" in str(path):
        raise InputError(f"Expected the path of a file, not {repr(path)[:60]}.")
    return Path(os.path.expanduser(path))


def save(path: Any, content: bytes) -> None:
    try:
        write_atomically(path_of(path), content)
    except OSError as error:
        raise InputError(f"Cannot write '{path}': {error.strerror}.") from None
