"""The key by which a file of votes recognises a question.

A key is a hash of all that decides the question, its words included. The built-in lessons keep the keys under
which their votes were first saved, so that rewording one does not part it from those votes.
A corrected right answer changes the key but not the question, so a question has a key for each choice.
"""

import hashlib
import json
import tomllib
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

_WORDING = ("title", "day", "background", "explanation", "further", "about")
_RELEASED = {
    "many-dags": "13c6249df97ff4505377760b15bde5112b637c5562e1e4b08f20e638179c6052",
    "order": "c68afd43aaba12326f0b9908d69c0e9c5fc9b50278cd1a48bdbb3463d8654aab",
    "minimal": "4a434eda8d35edc5a51ad775b388fad4e38afeea4f90be3cef77a79a5023bf33",
    "faithfulness": "27d6258fc2a09c150b0fc38063bb2de474a4c064d5b6ad7ffddc81a8e9f9188c",
    "l1": "60c15bf6751249902b6d6b42600a4c62206482dd1243294b911020ccc91d55bb",
    "delta": "62eabee516989d8fdf81d35cbaade57e01d29edc8d9e38c2b54896b22b4b7a0f",
    "units": "b1cda2de63b089700af100e9b6d453d45ae38392e3de93ba4f50963f14292235",
    "optimum": "9baffd556e52968c0f04d258248d58429d32850f86248fecee6d1a876f603960",
    "turning": "44209a11a61c663673f860fd496f0a6e85f1704b5f582fbfec13250a4e97eab3",
    "collider": "9994669ba4c10ae4aebf118cf0042a65eea0463c0d255c2407187c30f091d721",
    "effects": "0be5d8a64e8d9ebcf83aabb0d3f70c7044fdcb6f2e33fe866ce8a4b8a354f579",
    "experiment": "987aedfd137a14f14cd7036579e01a52d3aa7aadf3f7553b1b4c389f9109a59e",
    "noise": "eb1649a037a494b0476bd306d82c425de14703e716b712b5395c8d62e7196960",
}


def question_key(entry: Mapping[str, Any]) -> str:
    """A copy of a built-in lesson has that lesson's key, until its author changes the question."""
    hashed = _hashed(entry)
    return _released_keys().get(hashed, hashed)


def question_keys(entry: Mapping[str, Any]) -> frozenset[str]:
    """Its key, whichever choice is called right."""
    if "choices" not in entry:
        return frozenset([question_key(entry)])
    return frozenset(question_key({**entry, "answer": choice}) for choice in entry["choices"])


def _hashed(entry: Mapping[str, Any]) -> str:
    asked = {name: value for name, value in entry.items() if name not in _WORDING and value not in ("", {})}
    return hashlib.sha256(json.dumps(asked, sort_keys=True).encode()).hexdigest()


@cache
def _released_keys() -> dict[str, str]:
    """By the hash of each built-in lesson as it reads today."""
    entries = tomllib.loads(Path(__file__).with_name("lessons.toml").read_text("utf-8"))["lesson"]
    return {_hashed(entry): _RELEASED[entry["id"]] for entry in entries if entry["id"] in _RELEASED}
