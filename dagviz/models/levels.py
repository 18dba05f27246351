"""Columns of labels: which cells are blank, and which of two levels counts as 1."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from dagviz.errors import quoted

_MISSING = frozenset(
    {"", "*", "?", ".", "-", "–", "—", "na", "n/a", "n.a.", "nan", "-nan", "null", "none", "#n/a", "<na>"}
)
_NO_AND_YES = (
    *(("no", "yes"), ("false", "true"), ("n", "y"), ("f", "t"), ("-", "+"), ("off", "on")),
    *(("absent", "present"), ("nein", "ja"), ("falsch", "wahr"), ("non", "oui"), ("faux", "vrai")),
)
_TRUTH_WORDS = {word for pair in _NO_AND_YES for word in pair if len(word) > 1}
_OPEN_ENDED = re.compile(
    r"(?i)\d+[ _-]?(?:\+|plus|(?:or|and)?[ _-]?(?:more|less|fewer|over|up))|[>≥]=? ?\d+|more"
)
_MOST_STEPS = 12
MOST_LEVELS = 50
"""Of a category or a rank that is a variable."""


def is_missing(cell: str) -> bool:
    return cell.strip().lower() in _MISSING


@dataclass(frozen=True, eq=False)
class Levels:
    """`codes` has each row's place in `names`, or −1 for a blank. Of two levels, the second counts as 1."""

    names: tuple[str, ...]
    codes: np.ndarray
    ranked: bool = False
    """Whether the file or the DataFrame gave the names their order."""

    @classmethod
    def of_cells(cls, cells: list[str], codes: np.ndarray, ranked: bool = False) -> "Levels":
        """Row i holds `cells[codes[i]]`. Cells may repeat. If they are `ranked`, the lowest comes first."""
        cells = [cell.lower() if cell.lower() in _TRUTH_WORDS else cell for cell in cells]
        present = {cells[code] for code in np.flatnonzero(np.bincount(codes)).tolist()}
        names = {cell for cell in present if not is_missing(cell)}
        # Two spellings of "missing" are also common levels: + and -, or none, mild and severe.
        if "+" in names:
            names |= present & {"-"}
        if not _as_no_and_yes(names):
            names |= {cell for cell in present if cell.lower() == "none"}
        ordered = _as_no_and_yes(names) or (
            [cell for cell in dict.fromkeys(cells) if cell in names]
            if ranked
            else sorted(names, key=lambda name: (name.lower() != "none", name))
        )
        places = {name: place for place, name in enumerate(ordered)}
        found = np.array([places.get(cell, -1) for cell in cells], dtype=np.int32)[codes]
        return cls(tuple(ordered), found, ranked)

    @classmethod
    def of_numbers(cls, values: np.ndarray) -> "Levels":
        distinct, codes = np.unique(values, return_inverse=True)
        names = tuple(f"{value:.17g}" if value % 1 == 0 else repr(value) for value in distinct.tolist())
        return cls(names[: np.isfinite(distinct).sum()], np.where(np.isnan(values), -1, codes))

    def reordered(self, names: Sequence[str]) -> "Levels":
        return Levels(tuple(names), np.array([*map(names.index, self.names), -1])[self.codes], True)

    @property
    def can_be_variable(self) -> bool:
        """Whether its levels are few, and repeat."""
        return 2 <= len(self.names) <= min(MOST_LEVELS, max(len(self.codes) / 2, 2))

    def labels(self) -> np.ndarray:
        """Every row takes the room of the longest label, so long remarks are cut, and stay distinct."""
        short = [name if len(name) <= 60 else f"{name[:50]}… {i}" for i, name in enumerate(self.names)]
        return np.array([*short, ""])[self.codes]

    def as_numbers(self) -> np.ndarray:
        return np.where(self.codes < 0, np.nan, self.codes)

    @property
    def is_open_ended(self) -> bool:
        """A short scale such as 2, 3, 4, 5more, whose text is no slip of the hand."""
        ends = [name for name in self.names if not name.isdecimal()]
        return len(self.names) <= _MOST_STEPS and bool(ends) and all(map(_OPEN_ENDED.fullmatch, ends))


def coding_notes(columns: Mapping[str, Levels]) -> list[str]:
    """Which of each column's two levels became 1."""
    codings = [
        f"{quoted([name])} is 1 for {quoted(levels.names[1:])} and 0 for {quoted(levels.names[:1])}"
        for name, levels in columns.items()
        if len(levels.names) == 2
    ]
    return [f"Columns with two values are coded as 0 and 1: {'; '.join(codings)}."] if codings else []


def _as_no_and_yes(names: set[str]) -> list[str]:
    spelled = {name.lower(): name for name in names}
    pairs = (pair for pair in _NO_AND_YES if len(names) == 2 and set(pair) == set(spelled))
    return [spelled[word] for word in next(pairs, ())]
