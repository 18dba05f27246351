"""The exact worked examples, and other people's data, which are read in place from ../shared/data."""

import json
import os
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).parent.parent
SHARED = ROOT.parent / "shared"
WORKED_EXAMPLES = json.loads((ROOT / "tests/samples/worked-examples.json").read_bytes())


def lacking(reason):
    """Skips the test, except in CI, where nothing may be missing."""
    (pytest.fail if os.environ.get("DAGVIZ_SKIP_NOTHING") else pytest.skip)(reason)


def shared_file(relative):
    path = SHARED / relative
    if not path.exists():
        lacking(f"../shared/{relative} is absent")
    return path


def worked_example(name):
    return WORKED_EXAMPLES[name]


def fraction(text):
    return float(Fraction(text))


def graph_text(graph):
    """A DAG as worked-examples.json writes it."""
    return " ".join(f"X{i + 1}->X{j + 1}" for i, j in np.argwhere(graph))
