"""Compiles the kernels at launch, in another process, since compiling holds the interpreter lock.

`python -m dagviz.ui.warm_up [PID]` is that process. Given a PID, it ends when that process does.
"""

import os
import signal
import subprocess
import sys
import threading
import time
from functools import cache
from pathlib import Path

import psutil
from threadpoolctl import threadpool_limits

import dagviz

_ready = threading.Event()
_beginning = threading.Lock()


def exercise_kernels() -> None:
    # Imported here, so that the first page does not wait for numba.
    from dagviz.demonstrations.small_optima import SubsetFits
    from dagviz.equivalence.equivalence_class import regressions_of

    sem = dagviz.preset("diamond")
    members = dagviz.EquivalenceClass(sem.covariance())
    _ = members.tau, members.orders_by_edge_count, next(members.minimal())
    next(regressions_of(members).tables.cheapest("l1", 0.0))
    for method in ("logll-dagma", "exact", "order-search", "ancestral"):
        dagviz.fit(sem.sample(100), method)
    dagviz.fit(sem.sample(100), "rotation", progress=lambda _: None)
    dagviz.fit(sem.sample(100), "exact", lam=0.4, delta=0.2)
    dagviz.fit(sem.sample(100), "dagma", "neural", max_iterations=1)
    gappy = sem.sample(100)
    gappy[0, 0] = float("nan")
    dagviz.fit(gappy, "exact", missing="em")
    weighed = dagviz.posterior(sem.sample(100), draws=100)
    _ = weighed.classes, weighed.effect("X1", "X4")
    signs = (sem.sample(100) > 0) * 1.0
    for model in ("categorical", "mixed", "logistic"):
        dagviz.fit(signs, "exact", model)
    dagviz.fit(signs, "order-search", "categorical")
    SubsetFits(sem.covariance()[None]).optima(0.4, 0.2)


@cache
def compiler() -> "subprocess.Popen[bytes]":
    """The process that fills the cache on disk, started at the first call."""
    command = [sys.executable, "-m", __name__, str(os.getpid())]
    return subprocess.Popen(command, cwd=Path(dagviz.__file__).parent.parent, stdin=subprocess.DEVNULL)


def _compile_then_load() -> None:
    time.sleep(1)  # the first page paints first
    try:
        compiler().wait()
        exercise_kernels()
        # Jobs bring their own threads; BLAS threads on top would fight them for the cores.
        threadpool_limits(1)
    finally:
        _ready.set()


def begin() -> None:
    """Starts the server's background work, once. Call it after a page has been drawn."""
    if _beginning.acquire(blocking=False):
        from dagviz.ui import closed_tabs  # here, since the compiling process needs no Streamlit

        for work in (_compile_then_load, closed_tabs.sweep_forever):
            threading.Thread(target=work, daemon=True).start()


def compiling() -> bool:
    return not _ready.is_set()


def _end_with(server: int) -> None:
    # Not by waiting on a pipe from the server: on Windows, a thread that is blocked on standard input
    # hangs the import of numpy (https://github.com/numpy/numpy/issues/24290).
    try:
        psutil.Process(server).wait()
    finally:
        os._exit(0)


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C reaches this process too, and needs no traceback
    if sys.argv[1:]:
        threading.Thread(target=_end_with, args=(int(sys.argv[1]),), daemon=True).start()
        if hasattr(os, "nice"):
            os.nice(10)
    exercise_kernels()
