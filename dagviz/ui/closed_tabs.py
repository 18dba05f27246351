"""Gives the memory of closed tabs back to the system, once `server.disconnectedSessionTTL` has passed."""

import ctypes
import gc
import sys
import time
from typing import Any

from dagviz.ui import streamlit_internals

_SWEEP_SECONDS = 5


def sweep_forever() -> None:
    known: set[str] = set()
    while server := streamlit_internals.running_server():
        known = sweep(server, known)
        time.sleep(_SWEEP_SECONDS)


def sweep(server: Any, known: set[str]) -> set[str]:
    """Frees those of the `known` sessions that have expired, and returns all that are left."""
    left = streamlit_internals.end_expired_sessions(server)
    if known - left:
        gc.collect()  # a session is full of cycles, and lets go of its uploads only when it is collected
        _trim_heap()
    return left


def _trim_heap() -> None:
    """glibc keeps freed memory for reuse, in a heap for each thread, until it is asked."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
