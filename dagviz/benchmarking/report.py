"""What `experiment` returns."""

import os
from collections.abc import Mapping, Sequence
from numbers import Integral
from typing import TYPE_CHECKING, Any

import numpy as np

from dagviz.benchmarking.destination import save
from dagviz.benchmarking.latex import tabular
from dagviz.display import Display
from dagviz.errors import InputError, check_choice, check_integer, check_names, quoted
from dagviz.experiments.contenders import labels_of
from dagviz.experiments.grid import Grid
from dagviz.experiments.measures import edges_in
from dagviz.experiments.run import SHARES, Record, with_gaps
from dagviz.experiments.summary import MEASURES, Summary, failures, summarize, tally
from dagviz.experiments.tables import heading, markdown, pairs_in, text_rows
from dagviz.graphs.graph import Graph, graph_of
from dagviz.io.results import COLUMNS, rows_of
from dagviz.lazy import cached_property
from dagviz.report import Report, figure_of
from dagviz.solvers.learner import name_of
from dagviz.words import count

if TYPE_CHECKING:
    import pandas as pd

    from dagviz.benchmarking.chart import Chart

_SETTING = ("model", "graph", "k", "p", "n", "noise", "scaling")
_Path = str | os.PathLike[str]


class Experiment(Report):
    """The runs of `experiment`, as tables and charts.

    A `measure` is "shd", "precision", "recall", "arrow_precision", "arrow_recall", "gap" or "seconds". The
    first five compare CPDAGs, as `compare` does. The gap is the learned graph's score, less the best that
    any method reached on the same data. A mean leaves out the runs that failed or timed out, and says so.

    Example:
        >>> import dagviz
        >>> chain = dagviz.preset("chain")
        >>> found: dagviz.Experiment = dagviz.experiment(["empty", "auto"], [chain], quiet=True)
        >>> found.differences()[["method", "against", "pairs"]].values.tolist()
        [['auto', 'empty', 10]]
        >>> found.learned(1)
        <Graph on 3 variables: X1 — X2, X2 — X3>
    """

    def __init__(self, grid: Grid, records: Sequence[Record], labels: Mapping[str, str]):
        self._grid, self._records, self._labels = grid, with_gaps(records), dict(labels)

    @cached_property
    def _summary(self) -> Summary:
        """In the order in which the user listed things."""
        found = summarize(self._records)
        return {setting: found[setting] for setting in self._grid.settings}

    @property
    def _labels_for_a_paper(self) -> dict[str, str]:
        """There, "ours" would mean its author's."""
        usual = labels_of(self._labels)
        return {
            method: label.replace("(ours)", "(dagviz)") if label == usual[method] != method else label
            for method, label in self._labels.items()
        }

    @property
    def notes(self) -> tuple[str, ...]:
        """Sentences on the runs that are missing from the means, with each method's first failure."""
        unable = [
            f"Not run on {model} data, which they cannot fit: {quoted(map(self._labels.get, methods), 20)}."
            for model, methods in self._grid.passed_over.items()
        ]
        return (*unable, *failures(self._records, self._labels))

    def to_frame(self) -> "pd.DataFrame":
        """A row for each run, in the columns of a results file."""
        import pandas as pd

        frame = pd.DataFrame(rows_of(self._records), columns=list(COLUMNS))
        return frame.astype(dict.fromkeys(["shd", "edges", *SHARES, "score", "gap"], float))

    def differences(self, against: str | None = None, measure: str = "shd") -> "pd.DataFrame":
        """Each method's measure less that of `against`, by default the first method, on the same data sets.

        It has a row for each setting and method: the mean `difference`, its `standard_error`, and the number
        of data sets that both methods finished, as `pairs`.
        """
        import pandas as pd

        check_choice(measure, "The measure", MEASURES)
        rival = next(iter(self._labels)) if against is None else self._method(against)
        rows = []
        for setting, cells in self._summary.items():
            pairs, place = pairs_in(cells, rival), [getattr(setting, field) for field in _SETTING]
            place[_SETTING.index("noise")] = setting.shown_noise
            for method in filter(pairs.__contains__, self._labels):
                cell, other = pairs[method]
                rows.append(
                    [*place, method, rival, *cell.estimate(measure, other), len(cell.values(measure, other))]
                )
        columns = [*_SETTING, "method", "against", "difference", "standard_error", "pairs"]
        return pd.DataFrame(rows, columns=columns).astype({"difference": float, "standard_error": float})

    def learned(self, row: int) -> Graph:
        """The CPDAG that was learned in the row of `to_frame()` with that number."""
        if not isinstance(row, Integral):
            raise InputError("learned takes the number of a row of to_frame(), such as 0.")
        record = self._records[check_integer(row, "The row", 0, len(self._records) - 1)]
        if record.precision is None:
            cause = f"it {record.status}" if record.shd is None else "an earlier dagviz saved it without one"
            raise InputError(f"The run in row {row} has no graph, because {cause}.")
        p, given = record.run.p, self._grid.given(record.run).graph
        pattern = np.zeros((p, p), bool)
        for edge in edges_in(record.learned, p):
            pattern[edge] = True
        names = given.graph.names if given and given.graph.labelled else check_names(None, p)
        return graph_of(pattern, names, is_class=True, title="the learned graph")

    def summary(self) -> str:
        """Markdown tables of the SHD, its paired differences and the time, and then the `notes`."""
        return "\n\n".join([markdown(self._records, self._labels), *self.notes])

    def figure(self, path: _Path | None = None, *, measure: str = "shd") -> "Chart":
        """Means with their standard errors, as a matplotlib figure that also has `.save(path)` and `.svg`.

        Given a `path` that ends in .pdf, .svg or .png, it is saved there.
        """
        from dagviz.benchmarking.chart import chart_of  # matplotlib is slow to import

        chart = chart_of(self._summary, self._labels_for_a_paper, self._measured(measure))
        if path is not None:
            chart.save(path)
        return chart

    def to_latex(self, path: _Path | None = None, *, measure: str = "shd", against: str | None = None) -> str:
        """A `tabular` of means with their standard errors, which needs no package. It is saved to any `path`.

        The best mean of each setting is bold, among the methods that finished every run. With a method as
        `against`, it has the paired `differences` from that one.
        """
        rival = None if against is None else self._method(against)
        text = tabular(self._summary, self._labels_for_a_paper, self._measured(measure), rival)
        if path is not None:
            save(path, text.encode())
        return text

    def _measured(self, measure: str) -> str:
        check_choice(measure, "The measure", MEASURES)
        finished = [record for record in self._records if record.shd is not None]
        if finished and all(getattr(record, measure) is None for record in finished):
            raise InputError(
                f"No run has the measure '{measure}'. The neural model has no gap, and runs that an earlier "
                "dagviz saved have only the SHD and the time."
            )
        return measure

    def _method(self, name: Any) -> str:
        """By its name, by its label, or as the function itself."""
        name = name_of(name) if callable(name) else name
        names = {label: method for method, label in self._labels.items()} | {
            each: each for each in self._labels
        }
        return names[check_choice(name, "against", names)]

    def _display(self) -> Display:
        data_sets = len({(record.run.setting, record.run.seed) for record in self._records})
        runs = f"{count(len(self._records), 'run')} of {count(len(self._labels), 'method')}"
        sentences = [tally(self._records), *self.notes, f"{heading('shd')}:"]
        return Display(f"{runs}, on {count(data_sets, 'data set')}", sentences)

    def _repr_html_(self) -> str:
        import pandas as pd

        header, *rows = text_rows(self._summary, self._labels, "shd")
        return figure_of(self._display()).html(pd.DataFrame(rows, columns=header))
