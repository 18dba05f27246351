"""Timing and tables for the benchmarks: one thread, CPU time, and compile time apart."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

from threadpoolctl import threadpool_limits

ROOT = Path(__file__).parent.parent
Value = TypeVar("Value")


def timed(work: Callable[[], Value]) -> tuple[Value, float]:
    """What `work` returns, and its CPU seconds on one thread. Call it once beforehand to compile it."""
    with threadpool_limits(1):
        start = time.process_time()
        value = work()
        return value, time.process_time() - start


def compile_seconds(method: str) -> float:
    """The CPU seconds of a method's first, tiny fit in a new process with no compiled code on disk."""
    script = (
        "import sys, time, numba, dagviz\n"
        "fit, data = dagviz.fit, dagviz.preset('diamond').sample(100)\n"
        "start = time.process_time()\n"
        "fit(data, sys.argv[1])\n"
        "print(time.process_time() - start)"
    )
    with tempfile.TemporaryDirectory() as cache:
        environment = os.environ | {"NUMBA_CACHE_DIR": cache, "OPENBLAS_NUM_THREADS": "1"}
        command = [sys.executable, "-c", script, method]
        return float(subprocess.check_output(command, cwd=ROOT, env=environment, text=True))


def print_table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    """Print a Markdown table with even columns."""
    lines = [[str(cell) for cell in row] for row in [header, *rows]]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * width for width in widths])
    for line in lines:
        print("|", " | ".join(cell.ljust(width) for cell, width in zip(line, widths, strict=True)), "|")


def verdict(met: bool) -> str:
    return "met" if met else "MISSED"
