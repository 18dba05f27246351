"""Names as pictures show them: wrapped or shortened, and never two alike."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

_SHORTEST_LINE = 14
_BREAKS = " _-."
# In ems, of a bold Helvetica, which is wider than the dashboard's own type.
_WIDTHS = {
    **dict.fromkeys("iljI.,:;'|! ", 0.29),
    **dict.fromkeys("ftr()[]-/", 0.37),
    **dict.fromkeys("mwMW@%…&ÆŒæœЖШЩЮжшщю—", 0.96),
}


def text_width(text: str) -> float:
    """An estimate in ems, since a file is drawn with no font at hand."""
    return sum(map(_letter_width, text))


@lru_cache(maxsize=1024)
def _letter_width(letter: str) -> float:
    if unicodedata.combining(letter):
        return 0
    if unicodedata.east_asian_width(letter) in "WF":
        return 1.1
    return _WIDTHS.get(letter, 0.73 if letter.isupper() else 0.59)


def short_names(names: Sequence[str], length: float = math.inf) -> tuple[str, ...]:
    """Labels of about `length` letters at most, which keep the part that tells each name from the others.

    Those that would still look alike, such as names that differ only in spaces, end in their numbers.
    """
    plain = [_visible(name) for name in names]
    shared = dict.fromkeys(plain, 0)
    for pair in pairwise(sorted(shared)):
        alike = next((k for k, (a, b) in enumerate(zip(*pair, strict=False)) if a != b), len(pair[0]))
        for name in pair:
            shared[name] = max(shared[name], alike)
    labels = [name if len(name) <= length else _cut(name, shared[name], int(length)) for name in plain]
    while len(set(labels)) < len(labels):
        uses = Counter(labels)
        labels = [f"{label}#{i}" if uses[label] > 1 else label for i, label in enumerate(labels, 1)]
    return tuple(labels)


def abbreviations(names: Sequence[str], letters: int) -> tuple[str, ...]:
    """The starts of each name's first and last words, as "SoilMoi" for SoilMoisture. No two are alike."""

    def abbreviated(name: str) -> str:
        words = re.findall(r"[A-Z]?[^\WA-Z\d_]+|[A-Z]+(?![a-z])|\d+", name)
        if len(name) <= letters + 1 or len(words) < 2:
            return name if len(name) <= letters + 1 else name[:letters]
        start = words[0][: (letters + 1) // 2]
        return start + words[-1][: letters - len(start)].capitalize()

    return short_names([abbreviated(_visible(name)) for name in names])


def _visible(name: str) -> str:
    words = unicodedata.normalize("NFC", name).split()
    return " ".join("".join(filter(str.isprintable, word)) for word in words)


def _cut(name: str, shared: int, length: int) -> str:
    """`shared` is the length of the longest start that another name has too."""
    if shared < length - 1:
        return name[: length - 1] + "…"
    head = max(1, length // 3)
    room = length - head - 1
    word = max(name.rfind(sign, 0, shared) for sign in _BREAKS) + 1
    start = max(word, shared - room + 2, head)
    if len(name) - start <= room + 1:
        return f"{name[:head]}…{name[start:]}"
    return f"{name[:head]}…{name[start : start + room - 1]}…"


def wrap(label: str) -> tuple[str, ...]:
    """Lines that join to the label again, in a block about twice as wide as it is high."""
    longest = max(_SHORTEST_LINE, math.ceil(math.sqrt(10 * len(label))))
    lines = [""]
    for word in re.findall(rf"[^{re.escape(_BREAKS)}]{{0,{longest}}}[{re.escape(_BREAKS)}]?", label):
        if lines[-1] and len(lines[-1]) + len(word.rstrip()) > longest:
            lines.append("")
        lines[-1] += word
    return tuple(filter(None, lines)) or ("",)
