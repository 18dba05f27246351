"""One landscape as plain data, for the browser to draw."""

from typing import Any

import numpy as np

from dagviz.demonstrations.landscape import REACH, Landscape, Minimum, Path
from dagviz.figures.geometry.names import short_names

_GRID = np.linspace(-REACH, REACH, 361)
_NAME_LENGTH = 10


def landscape_panel(scaling: str, landscape: Landscape, path: Path) -> dict[str, Any]:
    curves = [landscape.curve(axis, _GRID * landscape.units[axis]) for axis in (0, 1)]
    span = sum(np.ptp(curve) for curve in curves)
    minima, reached = landscape.minima(), landscape.reached(path)
    names = short_names(landscape.data.names, _NAME_LENGTH)
    best = sorted({_graph(minimum, names) for minimum in minima if minimum.is_global}, reverse=True)
    if reached:
        ending = f"Solver: {_graph(reached, names)}, {'the best' if reached.is_global else 'not the best'}"
    else:
        ending = "Solver: reached no minimum"
    return {
        "title": f"{'Likelihood' if landscape.likelihood else 'Least squares'}, {scaling}",
        "names": names,
        "units": landscape.units.tolist(),
        # Their sum runs from 0 at the lowest point to 1 at the highest.
        "curves": [((curve - curve.min()) / span).round(6).tolist() for curve in curves],
        "minima": [minimum._asdict() for minimum in minima],
        "level": landscape.level_curve().tolist() if landscape.likelihood else [],
        "path": path.points.tolist(),
        "best": f"Best: {best[0]}" if len(best) == 1 else f"Tie: {' or '.join(best)}",
        "ending": ending,
    }


def _graph(minimum: Minimum, names: tuple[str, ...]) -> str:
    forward, backward = minimum.point
    return f"{names[0]} {'→' if forward else '←'} {names[1]}" if forward or backward else "no edge"
