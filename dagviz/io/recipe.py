"""A few lines of Python that reproduce what the Solver page shows."""

from typing import Any

from dagviz.graphs.dag import edges
from dagviz.models.study import Study


def recipe(study: Study, fits: dict[str, dict[str, Any]], on_population: bool = False) -> str:
    """`fits` maps each result's variable name to the options of `fit`, with "standardize" among them.

    Users' text enters only through repr, so it cannot become code.
    """
    lines = ["import numpy as np", "import dagviz", "", *_data(study, on_population)]
    knowledge = study.knowledge
    if knowledge:
        lines.append(f"knowledge = dagviz.{knowledge!r}")
    lines.append("")
    for name, options in fits.items():
        given = {"model": study.family, "seed": study.seed, **options}
        data = "data.standardized()" if given.pop("standardize") else "data"
        arguments = [f"{key}={value!r}" for key, value in given.items() if value is not None]
        arguments += ["knowledge=knowledge"] * bool(knowledge)
        lines.append(f"{name} = dagviz.fit({data}, {', '.join(arguments)})")
    return "\n".join([*lines, f"print({', '.join(f'{name}.weights' for name in fits)}, sep='\\n')", ""])


def _data(study: Study, on_population: bool) -> list[str]:
    moments = ".covariance" * (study.family == "linear")
    if upload := study.upload:
        options = "".join(f", {key}={value!r}" for key, value in upload.reading.items() if value is not None)
        return [f"data = dagviz.read_table({upload.filename!r}{options}){moments}"]
    drawn = study.drawn
    lines = [f"B = np.zeros(({study.p}, {study.p}))"]
    if arrows := edges(drawn.weights):
        sources, targets = map(list, zip(*arrows, strict=True))
        lines.append(f"B[{sources}, {targets}] = {drawn.weights[sources, targets].tolist()}")
    noise = drawn.noise_variances.tolist()
    model = {
        "linear": f"LinearSEM(B, {noise}, {drawn.names!r})",
        "logistic": f"LogisticSEM(B, {drawn.names!r})",
        "neural": f"NeuralSEM(B, {noise}, {drawn.names!r}, seed={study.seed})",
    }
    lines.append(f"sem = dagviz.{model[study.family]}")
    if on_population:
        return [*lines, "data = dagviz.Covariance(sem.covariance(), names=sem.names)"]
    return [*lines, f"data = dagviz.Table(sem.sample({study.n}, seed={study.seed}), sem.names){moments}"]
