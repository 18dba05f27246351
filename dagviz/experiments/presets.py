"""The paper's figures as grids, each at the paper's size and at one for a classroom."""

from dataclasses import replace
from typing import Any, NamedTuple

from dagviz.errors import check_choice
from dagviz.experiments.contenders import usual_contenders
from dagviz.experiments.grid import Grid, families_of
from dagviz.models.covariance import SCALINGS
from dagviz.solvers.methods import methods_of

SIZES = ("classroom", "paper")
_LINEAR_METHODS = (
    *("auto", "rotation", "logll-dagma", "logll-notears", "logll-population"),
    *("dagma", "notears", "golem", "varsort", "r2sort", "pc", "ges"),
)
_PAPER = {
    "model": (),
    "n": (),
    "p": (10, 20, 50, 70, 100),
    "k": (1, 2, 4),
    "graph": ("ER", "SF-in"),
    "scaling": ("raw",),
    "methods": (*_LINEAR_METHODS, "empty"),
    "repeats": 10,
    "time_limit": 600.0,
}
_CLASSROOM = {"repeats": 3, "time_limit": 20.0}
_ER2 = {"k": (2,), "graph": ("ER",)}
_GENERAL = {"p": (10, 20, 40), "methods": ("logll-dagma", "dagma", "linear-auto", "empty")}
_SMALL_GRAPHS = {"p": (6, 10, 14), "k": (1, 2)}


class Preset(NamedTuple):
    title: str
    question: str
    paper: dict[str, Any]
    """The fields of its grid that differ from the paper's main experiment."""
    classroom: dict[str, Any]
    """Those that differ again in a classroom."""
    measure: str = "shd"
    """What its chart shows first: "shd" or "seconds"."""
    extras: tuple[str, ...] = ()
    """Methods that join in where they can take the grid's model and sizes."""


PRESETS = {
    "exact": Preset(
        "Exact comparison",
        "With 8 variables, a search can try every order of them. How close do the other methods come?",
        {**_ER2, "p": (8,), "methods": (*_LINEAR_METHODS, "exact-population", "exact-sample", "empty")},
        {"repeats": 5},
    ),
    "raw": Preset("Raw data", "How does the error grow with the size of the graph?", {}, _SMALL_GRAPHS),
    "standardized": Preset(
        "Standardized data",
        "Once every variance is 1, which methods still do better than guessing no edges?",
        {"scaling": ("standardized",)},
        _SMALL_GRAPHS,
    ),
    "scaling": Preset(
        "Raw beside standardized",
        "Each data set is fitted raw, and then standardized. Which methods change their answer?",
        {**_ER2, "p": (10, 50), "scaling": SCALINGS},
        {"p": (10, 15)},
    ),
    "neural": Preset(
        "Neural model",
        "When effects are curved, does the paper's score (LOGLL) beat least squares (DAGMA)?",
        {**_GENERAL, "model": ("neural",), "k": (1, 2), "scaling": SCALINGS},
        {"p": (5, 10), "k": (1,), "graph": ("ER",)},
        extras=("basis",),
    ),
    "logistic": Preset(
        "Logistic model",
        "On yes/no data, does the paper's penalty (LOGLL) beat the lasso's (DAGMA)?",
        {**_GENERAL, "model": ("logistic",)},
        {"p": (6, 10, 14), "k": (1, 2), "graph": ("ER",)},
    ),
    "time": Preset(
        "Run time",
        "How long does each method take as the graph grows?",
        {**_ER2, "methods": _LINEAR_METHODS},
        {"p": (5, 10, 15, 20)},
        "seconds",
    ),
}


def choose_grid(preset: str | None, size: str = "classroom", **changes: Any) -> Grid:
    """A preset's grid with some fields changed; None keeps a field. With no preset, the model's own."""
    given = {name: tuple(v) if isinstance(v, list) else v for name, v in changes.items() if v is not None}
    if preset is None:
        family = families_of(given.get("model", ()), given.get("graph") or ("ER",))[0]
        preset = next(
            (name for name, each in PRESETS.items() if each.paper.get("model") == (family.name,)), "raw"
        )
        if preset == "raw" and not family.gaussian:
            given.setdefault("methods", usual_contenders(family))
    entry = PRESETS[check_choice(preset, "The preset", PRESETS)]
    smaller = _CLASSROOM | entry.classroom if check_choice(size, "The size", SIZES) == "classroom" else {}
    fields: dict[str, Any] = _PAPER | entry.paper | smaller | given
    grid = Grid(**fields)
    if "methods" in given:
        return grid
    able, most = methods_of(grid.families[0]), max(setting.p for setting in grid.settings)
    extras = [name for name in entry.extras if name in able and most <= able[name].limit]
    return replace(grid, methods=(*extras, *grid.methods))
