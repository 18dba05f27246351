"""Compiled kernels on disk. Whatever is wrong with a file or a folder costs only a recompile.

It takes the place of numba's inner cache, and tests/test_kernel_cache.py fails when that changes. numba's
own cache raises on a damaged file or a full disk, runs damaged machine code, and misses an edit to a
kernel or a constant in another file.
"""

import hashlib
import inspect
import os
import pickle
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import llvmlite
import numba
import numpy as np
from numba.core.compiler import CompileResult
from numba.core.serialize import dumps
from numba.extending import is_jitted
from numba.misc.appdirs import AppDirs

from dagviz.atomic import write_atomically

_TOOLS = sys.version, numba.__version__, llvmlite.__version__, np.__version__
_SEAL_BYTES = hashlib.sha256().digest_size


def cache_on_disk(compiled: Any) -> None:
    compiled._cache = _Cache(compiled)


def folders() -> list[Path]:
    """Kernels are read from any of these, and saved in the first that takes them."""
    if chosen := os.environ.get("NUMBA_CACHE_DIR"):
        return [Path(chosen) / "dagviz"]
    users = Path(AppDirs(appname="numba", appauthor=False).user_cache_dir)
    return [Path(__file__).parent / "__pycache__" / "kernels", users / "dagviz"]


class _Cache:
    """A file for each signature: a seal, then the code. The seal covers the code and what it was made of."""

    def __init__(self, compiled: Any):
        self._compiled = compiled
        self.cache_path = str(folders()[0])

    def load_overload(self, signature: Any, context: Any) -> Any:
        context.refresh()
        for folder in folders():
            with suppress(OSError):
                content = (folder / self._name(signature, context.codegen())).read_bytes()
                seal, code = content[:_SEAL_BYTES], content[_SEAL_BYTES:]
                if seal == self._seal(signature, code):
                    return CompileResult._rebuild(context, *pickle.loads(code))
        return None

    def save_overload(self, signature: Any, result: Any) -> None:
        if result.library.has_dynamic_globals:  # addresses that hold only in this process
            return
        code = dumps(result._reduce())
        content = self._seal(signature, code) + code
        for folder in folders():
            with suppress(OSError):
                folder.mkdir(parents=True, exist_ok=True)
                return write_atomically(folder / self._name(signature, result.codegen), content)

    def _name(self, signature: Any, codegen: Any) -> str:
        """An edited kernel keeps its name, so that its new file replaces the old."""
        function = self._compiled.py_func
        variant = repr((function.__module__, signature, codegen.magic_tuple(), sys.version_info[:2]))
        return f"{function.__name__}-{hashlib.sha256(variant.encode()).hexdigest()[:16]}"

    def _seal(self, signature: Any, code: bytes) -> bytes:
        sources = _TOOLS, [*_field_names(signature)], [*_ingredients(self._compiled, set())]
        return hashlib.sha256(repr(sources).encode() + code).digest()


def _field_names(types: Any) -> Iterator[object]:
    """Compiled code finds the fields of a named tuple by their places."""
    for each in types:
        yield getattr(each, "fields", None)
        yield from _field_names(getattr(each, "types", ()))


def _ingredients(value: Any, seen: set[FunctionType]) -> Iterator[object]:
    """All that compiling freezes. Taken from memory, since a file may have changed since its import."""
    if is_jitted(value):
        options = value.targetoptions.items()
        yield sorted((name, sorted(each) if isinstance(each, set) else each) for name, each in options)
    if callable(value) and isinstance(function := inspect.unwrap(value), FunctionType):
        yield function.__module__, function.__qualname__
        if function not in seen and not function.__module__.startswith(("numpy", "numba")):
            seen.add(function)
            for part in _parts(function):
                yield from _ingredients(part, seen)
    elif isinstance(value, np.ndarray):
        yield value.dtype, value.shape, value.tobytes()
    elif isinstance(value, ModuleType):
        yield value.__name__
    else:
        yield value, getattr(value, "_fields", None)


def _parts(function: FunctionType) -> Iterator[object]:
    yield function.__defaults__
    yield from (cell.cell_contents for cell in function.__closure__ or ())
    codes = [function.__code__]
    for code in codes:
        codes += [each for each in code.co_consts if isinstance(each, CodeType)]
        yield code.co_code, code.co_names, [each for each in code.co_consts if not isinstance(each, CodeType)]
        for value in (function.__globals__[name] for name in code.co_names if name in function.__globals__):
            yield value
            if isinstance(value, ModuleType) and value.__name__.startswith("dagviz"):
                yield from (vars(value)[name] for name in code.co_names if name in vars(value))
