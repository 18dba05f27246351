"""A scene pressed into a given room, with its type as large as ever.

The nodes move together first. If that is not enough, the picture gives up the ends of long names, and then
its numbers.
"""

from functools import lru_cache
from typing import NamedTuple

from dagviz.figures.geometry.names import abbreviations
from dagviz.figures.geometry.scene import GAP, MARKED_GAP, Places, Scene, packed, scene

NOISE_MARGIN = 10 + 15j
"""Round a scene, for the noise variances of its outer nodes."""
_TIGHT_GAP = 27
_TIGHT_MARKED_GAPS = (48, 40)
_LONG, _SHORT = 7, 3


class Squeezed(NamedTuple):
    scene: Scene
    numbered: bool
    """Whether the gaps still hold weights and noise variances."""
    shortened: dict[str, str]
    """The names that it abbreviates, by their labels."""


@lru_cache(maxsize=16)
def squeezed(
    names: tuple[str, ...], positions: Places, gap: float, room: tuple[int, int], marked: bool = False
) -> Squeezed:
    """A graph that is too large for all of this keeps its own size. `marked` edges need room at both ends."""
    tight = _TIGHT_MARKED_GAPS if marked else (GAP, _TIGHT_GAP)
    numbered = [(None, gap), (_LONG, gap)] if gap > tight[0] else []
    if gap == MARKED_GAP:  # It has no numbers to keep at the price of names.
        numbered = numbered[:1]
    plain = [(letters, each) for letters in (None, _LONG, _SHORT) for each in tight]
    for letters, tried in numbered + plain:
        labels = abbreviations(names, letters) if letters else names
        margin = 2 * NOISE_MARGIN if tried > tight[0] else 0j
        if view := packed(names, labels, positions, tried, (room[0] - margin.real, room[1] - margin.imag)):
            shortened = {label: name for label, name in zip(labels, names, strict=True) if label != name}
            return Squeezed(view, tried > tight[0], shortened)
    return Squeezed(scene(names, positions, gap), gap > GAP, {})
