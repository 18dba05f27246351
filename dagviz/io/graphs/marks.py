"""What the ends of an edge say, whether they are typed as `o->` or drawn as shapes."""

import re
from typing import NamedTuple


class Mark(NamedTuple):
    kind: str
    """"directed", "undirected", "bidirected", "partly oriented" or "unknown"."""
    backwards: bool = False
    sign: str = ""
    """How a refusal names it."""


FORWARD, BACKWARD = Mark("directed"), Mark("directed", backwards=True)
UNDIRECTED, BIDIRECTED = Mark("undirected"), Mark("bidirected")
_SPELLINGS = {
    r"[-=]+>|→|⟶|directed|forward": FORWARD,
    r"<[-=]+|←|⟵|back(?:wards?)?|reversed?": BACKWARD,
    r"-+|[—–]|(?:un|non)[- ]?direct(?:ed|ional)|unoriented": UNDIRECTED,
    r"<[-=]+>|↔|bi[- ]?direct(?:ed|ional)|both|mutual|confounded": BIDIRECTED,
}
_CIRCLED = re.compile(r"[o@∘]-+[>o@∘]?|<?-+[o@∘]|part(?:ial)?ly[ _-]?(?:un)?(?:directed|oriented)")
_SIGNS = re.compile(r"[ox]?[-=~<>|*@?]+[ox]?|[\u2190-\u21ff⊣]")


def typed(text: str) -> Mark | None:
    """None if the text is no mark at all."""
    word = text.strip().lower()
    for pattern, mark in _SPELLINGS.items():
        if re.fullmatch(pattern, word):
            return mark
    if _CIRCLED.fullmatch(word):
        return Mark("partly oriented", sign=text)
    return Mark("unknown", sign=text) if _SIGNS.fullmatch(word) else None


def drawn(tail: str, head: str, arrowheads: str) -> Mark:
    """From the shapes at the two ends. `arrowheads` is the pattern of those that are arrows."""
    for shape in (head, tail):
        if shape != "none" and not re.fullmatch(arrowheads, shape):
            circle = shape.endswith(("dot", "circle"))
            return Mark("partly oriented" if circle else "unknown", sign=f"–({shape})–")
    if tail == "none":
        return UNDIRECTED if head == "none" else FORWARD
    return BACKWARD if head == "none" else BIDIRECTED


def yed(source: str, target: str) -> Mark:
    return drawn(source, target, "standard|delta|white_delta|short|plain|concave|convex")
