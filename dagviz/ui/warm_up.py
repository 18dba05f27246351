"""Compiles the kernels at launch, in another process, since compiling holds the interpreter lock."""

import os
import subprocess
import sys
import threading
import time
from functools import cache
from pathlib import Path

from threadpoolctl import threadpool_limits

import dagviz

_ready = threading.Event()


def exercise_kernels() -> None:
    # Imported here, so that the first page does not wait for numba.
    from dagviz.experiments.consistency_optima import Regressions

    sem = dagviz.preset("diamond")
    members = dagviz.EquivalenceClass(sem.covariance())
    _ = members.tau, members.orders_by_edge_count, next(members.minimal())
    for method in ("logll-dagma", "exact", "order-search"):
        dagviz.fit(sem.sample(100), method)
    dagviz.fit(sem.sample(100), "exact", lam=0.4, delta=0.2)
    dagviz.fit(sem.sample(100), "dagma", "neural", max_iterations=1)
    Regressions(sem.covariance()[None]).optima(0.4, 0.2)


def _compile_then_load() -> None:
    time.sleep(1)  # the first page paints first
    try:
        command, folder = [sys.executable, "-m", __name__], Path(dagviz.__file__).parent.parent
        with subprocess.Popen(command, cwd=folder, stdin=subprocess.PIPE) as compiler:
            compiler.wait()
        exercise_kernels()
        # Jobs bring their own threads; BLAS threads on top would fight them for the cores.
        threadpool_limits(1)
    finally:
        _ready.set()


@cache
def begin() -> None:
    threading.Thread(target=_compile_then_load, daemon=True).start()


def compiling() -> bool:
    return not _ready.is_set()


def _end_with_the_server() -> None:
    """The server holds the other end of the input pipe, which closes however the server ends."""
    os.read(sys.stdin.fileno(), 1)
    os._exit(0)


if __name__ == "__main__":
    threading.Thread(target=_end_with_the_server, daemon=True).start()
    if hasattr(os, "nice"):
        os.nice(10)
    exercise_kernels()
