"""The peak memory of a statement, in a process of its own."""

import subprocess
import sys

from benchmarks.harness import ROOT

# On Linux, getrusage would report the parent's peak if that were higher.
_REPORT = """
import pathlib, psutil, re
status = pathlib.Path("/proc/self/status")
if status.exists():
    print(int(re.search(r"VmHWM:\\s*(\\d+)", status.read_text())[1]) * 1024)
elif psutil.WINDOWS:
    print(psutil.Process().memory_info().peak_wset)
else:
    import resource
    print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)
"""


def peak_megabytes(statement: str) -> float:
    """The most memory held by a new Python that imports dagviz and runs `statement`."""
    command = [sys.executable, "-c", f"import dagviz\n{statement}\n{_REPORT}"]
    return int(subprocess.check_output(command, cwd=ROOT, text=True)) / 1e6
