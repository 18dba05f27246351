"""A few lines of Python that reproduce what the Solver page shows."""

from typing import Any, NamedTuple

import numpy as np

from dagviz.graphs.dag import edges
from dagviz.models.categorical import CategoricalNetwork
from dagviz.models.noise import GAUSSIAN
from dagviz.models.study import Study
from dagviz.solvers.learner import offered


class Drawn(NamedTuple):
    """The result that the page's figure shows."""

    name: str
    with_shares: bool


def recipe(
    study: Study,
    fits: dict[str, dict[str, Any]],
    on_population: bool = False,
    resampling: dict[str, Any] | None = None,
    tested: str | np.ndarray | None = None,
    figure: Drawn | None = None,
) -> str:
    """`fits` maps each result's variable name to the options of `fit`; `resampling` is those of `bootstrap`.

    A fit also says whether to "standardize", and may name the result that it starts "after".
    `tested` is the graph of the model check: a result's name, or a matrix.
    Users' text enters only through repr, so it cannot become code.
    """
    lines = ["import numpy as np", "import dagviz", "", *_table(study)]
    if tested is not None:
        lines.insert(1, "import pandas as pd")
    if any(options.get("method") in offered() for options in fits.values()):
        lines.insert(0, "from pkgutil import resolve_name")
    if on_population:
        matrix = "sem.covariance()[np.ix_(observed, observed)]" if study.hidden else "sem.covariance()"
        lines.append(f"population = dagviz.Covariance({matrix}, names=table.names)")
    if study.knowledge:
        lines.append(f"knowledge = dagviz.{study.knowledge!r}")
    lines.append("")
    for name, options in fits.items():
        given = dict(options)
        data = ("population" if on_population else "table") + (
            ".standardized()" if given.pop("standardize") else ""
        )
        if given.pop("experiments", False):
            data = "all_rows, **experiments"
        start = f", start={after}.weights" if (after := given.pop("after", None)) else ""
        lines.append(f"{name} = dagviz.fit({data}, {_arguments(study, given)}{start})")
    if fits:
        lines.append(f"print({', '.join(f'{name}.weights' for name in fits)}, sep='\\n')")
    if resampling:
        resampled = (
            "all_rows, **experiments"
            if study.experiments and study.family is study.learning_family
            else "table"
        )
        lines += [
            "",
            f"shares = dagviz.bootstrap({resampled}, {_arguments(study, resampling)})",
            "print(shares.adjacent, shares.directed, shares.undirected, sep='\\n')",
        ]
    if tested is not None:
        lines += ["", *_check(study, tested)]
    if figure:
        shares = "shares" if figure.with_shares else ""
        lines += [
            "",
            f"figure = {figure.name}.figure({shares})",
            'figure.save("figure.svg")  # or "figure.tex"',
        ]
    return "\n".join([*lines, ""])


def _check(study: Study, tested: str | np.ndarray) -> list[str]:
    # The edges alone: a result would insist on its own rows, and the page tests it on all of them.
    lines = [f"arrows = {tested}.weights != 0"] if isinstance(tested, str) else _matrix("arrows", tested * 1)
    lines.append("tested = pd.DataFrame(arrows, table.names, table.names)")
    data = "all_rows, **experiments" if study.experiments else "table"
    data += "" if study.family.gaussian else f", model={study.family.name!r}"
    return [*lines, f"check = dagviz.check_fit(tested, {data})", "print(check.verdict)"]


def _matrix(name: str, values: np.ndarray) -> list[str]:
    lines = [f"{name} = np.zeros({values.shape})"]
    if arrows := edges(values):
        sources, ends = map(list, zip(*arrows, strict=True))
        lines.append(f"{name}[{sources}, {ends}] = {values[sources, ends].tolist()}")
    return lines


def _arguments(study: Study, options: dict[str, Any]) -> str:
    given = {"model": study.family.name, "seed": study.seed, **options}
    arguments = [f"{key}={_code(key, value)}" for key, value in given.items() if value is not None]
    return ", ".join(arguments + (["knowledge=knowledge"] if study.knowledge else []))


def _code(key: str, value: Any) -> str:
    return f"resolve_name({value!r})" if key == "method" and value in offered() else repr(value)


def _table(study: Study) -> list[str]:
    if upload := study.upload:
        options = "".join(f", {key}={value!r}" for key, value in upload.reading.items() if value is not None)
        adjusting = f".adjusted_for({list(columns)!r})" if (columns := upload.table.adjust_for) else ""
        reading = f"dagviz.read_table({upload.filename!r}{options}){adjusting}"
        if not (experiments := study.experiments):
            return [*upload.origin, f"table = {reading}"]
        column, targets = experiments.column, experiments.by_name(study.names)
        return [
            *upload.origin,
            f"all_rows = {reading}",
            f"experiments = dict(conditions={column!r}, targets={targets!r})",
            f"observed = ~np.isin(all_rows.categories[{column!r}], {list(targets)!r})",
            "table = all_rows.take(observed)",
        ]
    drawn = study.full
    lines = _matrix("B", drawn.weights)
    noise = drawn.noise_variances.tolist()
    if isinstance(network := study.model, CategoricalNetwork):
        tables = [table.tolist() for table in network.tables]
        lines.append(f"sem = dagviz.CategoricalNetwork(B, {drawn.names!r}, {network.levels!r}, {tables})")
    else:
        lines.append(
            f"sem = dagviz.{study.family.python.format(noise=noise, names=drawn.names, seed=study.seed)}"
        )
    shape = f", noise={study.noise!r}" if study.noise != GAUSSIAN else ""
    rows = f"sem.sample({study.n}, seed={study.seed}{shape})"
    if not study.hidden:
        return [*lines, f"table = dagviz.Table({rows}, sem.names)"]
    lines.append(f"observed = {list(study.observed)}  # the other variables are hidden")
    return [*lines, f"table = dagviz.Table({rows}.take(observed, axis=1), {study.names!r})"]
