"""The methods that an experiment compares: those of `fit`, and four references."""

from dagviz.errors import MAX_SUBSET_VARIABLES, MAX_VARIABLES
from dagviz.solvers.methods import AUTO, METHODS

EMPTY = "empty"
EXACT_REFERENCES = ("exact-sample", "exact-population")
ON_POPULATION = ("logll-population", "exact-population")

LABELS = {
    "auto": "auto (ours)",
    "logll-dagma": "LOGLL-DAGMA",
    "logll-notears": "LOGLL-NOTEARS",
    "logll-population": "LOGLL, population",
    "dagma": "DAGMA",
    "notears": "NOTEARS",
    "golem": "GOLEM",
    "varsort": "VarSort",
    "pc": "PC",
    "ges": "GES",
    "exact-population": "Exact-population",
    "exact-sample": "Exact-sample",
    "exact": "exact (ours)",
    "order-search": "order search (ours)",
    "linear-auto": "linear auto",
    EMPTY: "empty graph",
}


def methods_for(model: str) -> tuple[str, ...]:
    """Every method that can run on this model's data, in the order of tables and legends."""
    extra = ("logll-population", *EXACT_REFERENCES) if model == "linear" else ("linear-auto",)
    return tuple(name for name in LABELS if name in ("auto", *METHODS[model], *extra, EMPTY))


def fit_arguments(method: str, model: str, p: int) -> tuple[str, str]:
    """The method and the model with which `fit` does this method's work."""
    if method == "linear-auto":
        method, model = "auto", "linear"
    return {"auto": AUTO[model](p), "logll-population": "logll-dagma"}.get(method, method), model


def most_variables(method: str, model: str, p: int) -> int:
    if method == EMPTY:
        return MAX_VARIABLES
    if method in (*EXACT_REFERENCES, "exact"):
        return MAX_SUBSET_VARIABLES
    name, fitted = fit_arguments(method, model, p)
    return METHODS[fitted][name].limit
