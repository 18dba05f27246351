"""Gives the memory of closed tabs back to the system.

Streamlit keeps a closed tab's session for `server.disconnectedSessionTTL` seconds, in case the tab comes
back, but drops it only when a later tab closes. It has no public way to do so sooner, so `_expire` reaches
inside, and tests/test_closed_tabs.py fails when that changes.
"""

import asyncio
import ctypes
import gc
import sys
import time
from typing import Any

from streamlit import runtime

_SWEEP_SECONDS = 5
_ENDING = (runtime.RuntimeState.STOPPING, runtime.RuntimeState.STOPPED)


def sweep_forever() -> None:
    known: set[str] = set()
    while runtime.exists() and runtime.get_instance().state not in _ENDING:
        known = sweep(runtime.get_instance(), known)
        time.sleep(_SWEEP_SECONDS)


def sweep(server: Any, known: set[str]) -> set[str]:
    """Frees those of the `known` sessions that have expired, and returns all that are left."""
    # Streamlit's store of sessions is not safe to use from another thread.
    loop = server._get_async_objs().eventloop
    left = asyncio.run_coroutine_threadsafe(_expire(server), loop).result()
    if known - left:
        gc.collect()  # a session is full of cycles, and lets go of its uploads only when it is collected
        _trim_heap()
    return left


async def _expire(server: Any) -> set[str]:
    sessions = server._session_mgr
    for _, expired in sessions._session_storage._cache.expire():
        expired.session.shutdown()
    return {info.session.id for info in sessions.list_sessions()}


def _trim_heap() -> None:
    """glibc keeps freed memory for reuse, in a heap for each thread, until it is asked."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
