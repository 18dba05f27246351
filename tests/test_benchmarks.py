"""The benchmarks need peers that the tests do not install, so only their imports of our code are tried."""

import ast
from importlib import import_module

import pytest

from tests.shared import ROOT


@pytest.mark.parametrize("script", sorted((ROOT / "benchmarks").glob("*.py")), ids=lambda path: path.stem)
def test_a_benchmark_imports_only_what_exists(script):
    imports = [
        node for node in ast.walk(ast.parse(script.read_text("utf-8"))) if isinstance(node, ast.ImportFrom)
    ]
    for node in imports:
        if node.module.startswith(("dagviz", "tests")):
            for alias in node.names:
                assert hasattr(import_module(node.module), alias.name) or import_module(
                    f"{node.module}.{alias.name}"
                )
