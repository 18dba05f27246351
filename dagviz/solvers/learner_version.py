"""One version of a user's code, for the length of one run.

A user edits their learner while the dashboard is open. Each check, fit or experiment should load it afresh,
and then keep to what it loaded. A run may need several processes, side by side or after a time-out, so it
remembers the text of the user's files, and each of its processes imports that text in place of the file.
"""

import sys
from collections.abc import Sequence
from dataclasses import dataclass, field
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType
from uuid import uuid4

Sources = dict[str, bytes]
"""The text of Python files, by their paths."""
_INSTALLED = {"site-packages", "dist-packages"}


@dataclass(frozen=True)
class Version:
    id: str = field(default_factory=lambda: uuid4().hex)
    sources: Sources = field(default_factory=dict, compare=False, repr=False)
    """The user's files, each as it was first read."""

    def edited(self) -> bool:
        """Whether one of those files now reads otherwise."""
        try:
            return any(Path(path).read_bytes() != text for path, text in self.sources.copy().items())
        except OSError:
            return True


class _Loader(SourceFileLoader):
    sources: Sources

    def get_code(self, fullname: str) -> CodeType:
        # Never from __pycache__, which misses an edit that keeps the file's size and its second.
        if self.path not in self.sources:
            self.sources[self.path] = self.get_data(self.path)
        return compile(self.sources[self.path], self.path, "exec", dont_inherit=True)


class _Finder:
    def __init__(self, sources: Sources):
        self._sources = sources

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name.partition(".")[0] in {"dagviz", *sys.stdlib_module_names}:
            return None
        spec = PathFinder.find_spec(name, path, target)
        if spec and type(spec.loader) is SourceFileLoader and not _is_installed(spec.loader.path):
            spec.loader = loader = _Loader(name, spec.loader.path)
            loader.sources = self._sources
        return spec


def _is_installed(path: str) -> bool:
    return not _INSTALLED.isdisjoint(Path(path).parts)


def import_from(sources: Sources) -> None:
    """In a learner's process: import the user's files from `sources`, and add to it those that it lacks."""
    sys.meta_path.insert(sys.meta_path.index(PathFinder), _Finder(sources))
