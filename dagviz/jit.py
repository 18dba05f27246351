"""How inner loops are compiled: cached on disk, and free of the interpreter lock."""

import hashlib
import os
import sys
import threading
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.extending import is_jitted

Function = TypeVar("Function", bound=Callable[..., Any])
# The cache folder is a global setting of numba, and jobs import solvers from several threads.
_CONFIG_LOCK = threading.Lock()


@cache
def _imported_kernels_digest(module: str) -> str:
    """A fingerprint of the other files whose kernels `module` calls, however indirectly.

    numba's cache notices an edit to a kernel's own file, but not to these.
    """
    imported = {value.__module__ for value in vars(sys.modules[module]).values() if is_jitted(value)}
    digest = hashlib.sha256()
    for name in sorted(imported - {module}):
        digest.update(Path(str(sys.modules[name].__file__)).read_bytes())
        digest.update(_imported_kernels_digest(name).encode())
    return digest.hexdigest()[:12]


def kernel(function: Function) -> Function:
    """Compile `function`. Sums may be reordered, so that they vectorize; infinities keep their meaning."""
    compile_ = numba.njit(
        cache=True, nogil=True, error_model="numpy", fastmath={"reassoc", "contract", "nsz"}
    )
    root = Path(os.environ.get("NUMBA_CACHE_DIR") or Path(__file__).parent / "__pycache__")
    config: Any = numba.config
    folder = str(root / _imported_kernels_digest(function.__module__))
    with _CONFIG_LOCK:
        previous, config.CACHE_DIR = config.CACHE_DIR, folder
        try:
            return cast(Function, compile_(function))
        finally:
            config.CACHE_DIR = previous
