"""What the ends of an edge say, whether they are typed as `o->` or drawn as shapes."""

import re
from typing import NamedTuple


class Mark(NamedTuple):
    kind: str
    """"directed", "undirected", "bidirected", "partly directed" (o→), "unoriented" (o–o), "selection" (a
    circle and a tail) or "unknown"."""
    backwards: bool = False
    sign: str = ""
    """How a refusal names it."""


FORWARD, BACKWARD = Mark("directed"), Mark("directed", backwards=True)
UNDIRECTED, BIDIRECTED = Mark("undirected"), Mark("bidirected")
PARTLY_FORWARD, PARTLY_BACKWARD = Mark("partly directed"), Mark("partly directed", backwards=True)
CIRCLES = Mark("unoriented")
TYPE_WORDS = {"→": "directed", "—": "undirected", "↔": "bidirected", "o→": "o->", "o–o": "o-o"}
"""What a file's column or attribute "type" calls each sign."""
_SPELLINGS = {
    r"[-=]+>|→|⟶|directed|forward": FORWARD,
    r"<[-=]+|←|⟵|back(?:wards?)?|reversed?": BACKWARD,
    r"-+|[—–]|(?:un|non)[- ]?direct(?:ed|ional)|unoriented": UNDIRECTED,
    r"<[-=]+>|↔|bi[- ]?direct(?:ed|ional)|both|mutual|confounded": BIDIRECTED,
    r"[o@∘](?:-+>|→)": PARTLY_FORWARD,
    r"(?:<-+|←)[o@∘]": PARTLY_BACKWARD,
    r"[o@∘](?:-+|–)[o@∘]": CIRCLES,
}
_SELECTION = re.compile(r"[o@∘]-+|-+[o@∘]")
# Tools disagree on which ends such an edge has.
_VAGUE = re.compile(r"part(?:ial)?ly[ _-]?(?:un)?(?:directed|oriented)")
_OPEN_CIRCLES = ("odot", "transparent_circle", "white_circle")
_SIGNS = re.compile(r"[ox]?[-=~<>|*@?]+[ox]?|[\u2190-\u21ff⊣]")


def typed(text: str) -> Mark | None:
    """None if the text is no mark at all."""
    word = text.strip().lower()
    for pattern, mark in _SPELLINGS.items():
        if re.fullmatch(pattern, word):
            return mark
    if _SELECTION.fullmatch(word):
        return Mark("selection", sign=text)
    return Mark("unknown", sign=text) if _SIGNS.fullmatch(word) or _VAGUE.fullmatch(word) else None


def drawn(tail: str, head: str, arrowheads: str) -> Mark:
    """From the shapes at the two ends. `arrowheads` is the pattern of those that are arrows."""
    for shape in (head, tail):
        if shape not in ("none", *_OPEN_CIRCLES) and not re.fullmatch(arrowheads, shape):
            return Mark("unknown", sign=f"–({shape})–")
    first = "-" if tail == "none" else "o" if tail in _OPEN_CIRCLES else "<"
    last = "-" if head == "none" else "o" if head in _OPEN_CIRCLES else ">"
    return typed(f"{first}-{last}") or Mark("unknown")


def yed(source: str, target: str) -> Mark:
    return drawn(source, target, "standard|delta|white_delta|short|plain|concave|convex")
