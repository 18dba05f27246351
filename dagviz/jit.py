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
