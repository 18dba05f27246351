"""A summary as tables: a row for each setting, and a column for each method."""

from collections.abc import Callable, Mapping, Sequence

from dagviz.experiments.contenders import labels_of
from dagviz.experiments.run import Record
from dagviz.experiments.summary import MEASURES, Cell, Summary, summarize, tally


def heading(measure: str, rival: str | None = None) -> str:
    """`rival` is the label of the method that the others are compared with."""
    if rival is None:
        return f"{MEASURES[measure]}, mean ± standard error over the finished runs"
    return f"{MEASURES[measure]} minus that of {rival} on the same data sets, mean ± standard error"


def pairs_in(cells: Mapping[str, Cell], against: str | None) -> dict[str, tuple[Cell, Cell | None]]:
    """Each method's cell in one setting, with the cell to subtract from it."""
    if against is None:
        return {method: (cell, None) for method, cell in cells.items()}
    others = [method for method in cells if method != against and against in cells]
    return {method: (cells[method], cells[against]) for method in others}


def text_rows(
    summary: Summary, labels: Mapping[str, str], measure: str, against: str | None = None
) -> list[list[str]]:
    """The header first."""
    methods = [method for method in labels if method != against]
    rows = [["Data", "p", "n", *(labels[method] for method in methods)]]
    for setting, cells in summary.items():
        texts = {
            method: cell.text(measure, rival) for method, (cell, rival) in pairs_in(cells, against).items()
        }
        data = f"{setting.model} {setting.graphs}, {setting.scaling}"
        rows.append([data, str(setting.p), str(setting.n), *(texts.get(method, "") for method in methods)])
    return rows


def markdown(
    records: Sequence[Record],
    labels: Mapping[str, str] | None = None,
    escape: Callable[[str], str] = lambda text: text.replace("|", "\\|"),
) -> str:
    """The SHD, its paired differences from the first method's, and the time."""
    summary, labels = summarize(records), labels or labels_of(record.run.method for record in records)
    paired = [("shd", next(iter(labels)))] if len(labels) > 1 else []
    lines = []
    for measure, against in [("shd", None), *paired, ("seconds", None)]:
        header, *rows = text_rows(summary, labels, measure, against)
        safe = [map(escape, header), ["---"] * len(header), *([escape(row[0]), *row[1:]] for row in rows)]
        title = heading(measure, escape(labels[against]) if against else None)
        lines += [f"{title}:", "", *(f"| {' | '.join(row)} |" for row in safe), ""]
    return "\n".join([*lines, tally(records)])
