"""How inner loops are compiled: cached on disk, and free of the interpreter lock."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

from dagviz.kernel_cache import cache_on_disk

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile `function`. Sums may be reordered, so that they vectorize; infinities keep their meaning."""
    compiled = numba.njit(nogil=True, error_model="numpy", fastmath={"reassoc", "contract", "nsz"})(function)
    cache_on_disk(compiled)
    return cast(Function, compiled)


def lean_kernel(function: Function) -> Function:
    """A kernel that cannot allocate, and so need not count references to each array at each call.

    That makes order search several times faster. numba has no public switch for it, and
    tests/test_internals.py fails when this one goes.
    """
    compiled = kernel(function)
    cast(Any, compiled).targetoptions["_nrt"] = False
    return compiled
