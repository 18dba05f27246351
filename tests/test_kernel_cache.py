"""Each `compiled()` stands for a new process: it imports two small modules of kernels afresh."""

import importlib
import os
import subprocess
import sys

import pytest

from dagviz import kernel_cache

INNER = """
from typing import NamedTuple
from dagviz.jit import kernel
OFFSET = 100
class Pair(NamedTuple):
    first: int
    second: int
@kernel
def scaled(x):
    return 2 * x
"""
OUTER = """
from dagviz.jit import kernel
from inner_kernels import OFFSET, scaled
import pytest

pytestmark = pytest.mark.slow
@kernel
def total(pair):
    return scaled(pair.first) + OFFSET
"""


@pytest.fixture
def cache(tmp_path, monkeypatch):
    (tmp_path / "inner_kernels.py").write_text(INNER)
    (tmp_path / "outer_kernels.py").write_text(OUTER)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache" / "dagviz"


def compiled():
    """The kernel's answer, and whether it had to be compiled."""
    for name in ("inner_kernels", "outer_kernels"):
        sys.modules.pop(name, None)
    total = importlib.import_module("outer_kernels").total
    return total(sys.modules["inner_kernels"].Pair(3, 4)), bool(total.stats.cache_misses)


@pytest.mark.slow
def test_another_process_loads_what_this_one_compiled(cache):
    assert compiled() == (106, True)
    script = (
        "from inner_kernels import Pair; from outer_kernels import total;"
        "print(total(Pair(3, 4)), len(total.stats.cache_hits))"
    )
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    printed = subprocess.check_output([sys.executable, "-c", script], env=environment, text=True)
    assert printed.split() == ["106", "1"], "numba's internals have changed: see dagviz/kernel_cache.py"


@pytest.mark.parametrize(
    "damage",
    [
        lambda content: b"",
        lambda content: content[: len(content) // 2],
        lambda content: content[:999] + bytes([content[999] ^ 1]) + content[1000:],
    ],
    ids=["emptied", "cut", "one bit"],
)
def test_a_damaged_file_is_compiled_again_and_mended(cache, damage):
    compiled()
    for file in cache.iterdir():
        file.write_bytes(damage(file.read_bytes()))
    assert [compiled(), compiled()] == [(106, True), (106, False)]


@pytest.mark.parametrize(
    ("old", "new", "answer"),
    [("2 * x", "3 * x", 109), ("100", "200", 206), ("first: int\n    second", "second: int\n    first", 108)],
    ids=["kernel", "constant", "fields"],
)
def test_an_edit_in_another_file_is_never_missed(cache, tmp_path, old, new, answer):
    compiled()
    files = set(cache.iterdir())
    (tmp_path / "inner_kernels.py").write_text(INNER.replace(old, new))
    assert compiled() == (answer, True)
    assert set(cache.iterdir()) == files


def test_a_folder_that_cannot_be_written_gives_way_to_the_next(cache, tmp_path, monkeypatch):
    cache.parent.write_text("a file in the folder's place")
    assert [compiled(), compiled()] == [(106, True), (106, True)]
    monkeypatch.setattr(kernel_cache, "folders", lambda: [cache, tmp_path / "spare"])
    assert [compiled(), compiled()] == [(106, True), (106, False)]
