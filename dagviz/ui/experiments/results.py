"""An experiment's live chart, its tables, and the way from a run to the Solver page."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from dagviz.errors import InputError
from dagviz.experiments.contenders import labels_of
from dagviz.experiments.point import obstacle_to_opening, scenario_of
from dagviz.experiments.run import Record, Run
from dagviz.experiments.summary import failures, summarize, tally
from dagviz.experiments.tables import markdown
from dagviz.ui import components, jobs, shell, show, state
from dagviz.ui.experiments.charts import MAX_PANELS, browser_fields, describe, experiment_chart, outcome
from dagviz.ui.experiments.runs import Progress


def _may_open() -> bool:
    return not (state.hidden("model") or state.hidden("pages"))


def open_on_solver(run: Run) -> None:
    """For callbacks."""
    if not _may_open():
        return state.refuse(
            InputError(
                "This point cannot be opened, because the link that you followed fixes the model or the page."
            )
        )
    try:
        state.open_scenario(scenario_of(run, state.scenario()))
    except InputError as error:
        return state.refuse(error)
    st.session_state.leaving_for_solver = True


def leave_if_asked() -> None:
    if st.session_state.pop("leaving_for_solver", False):
        st.switch_page(shell.page_file("solver"))


def _chart(planned: Sequence[Run], records: Sequence[Record], measure: str, status: str) -> None:
    def pick(fields: dict[str, Any]) -> None:
        if run := next((run for run in planned if browser_fields(run) == fields), None):
            open_on_solver(run)

    chart = experiment_chart(planned, records, measure)
    if chart["hiddenPanels"]:
        status += f" Only the first {MAX_PANELS} charts are drawn. The tables below have all the means."
    done = len(records) / len(planned)
    data = {"chart": chart, "status": status, "done": done, "presenting": state.presenting()}
    components.mount("experiments/experiment", "experiment", data, open=pick)


def saved_chart(records: Sequence[Record], measure: str) -> None:
    with show.main_figure():
        _chart([record.run for record in records], records, measure, tally(records))


def live_chart(progress: Progress, measure: str, live: bool) -> None:
    """While `live`, the chart is fed without rerunning the page."""

    @st.fragment(run_every=max(0.5, len(progress.planned) / 2000) if live else None)
    def feed() -> None:
        leave_if_asked()
        if (live and not progress.running) or "refusal" in st.session_state:
            st.rerun()
        records = progress.records()
        status = f"{len(records):,} of {len(progress.planned):,} runs."
        if progress.job and live:
            status += f" {jobs.status(progress.job, 'Running')}. Time left: {progress.estimate()}."
        elif progress.remaining():
            status += " Press Run for the rest." if records else " Press Run to begin."
        else:
            status = tally(records)
        _chart(progress.planned, records, measure, status)

    with show.main_figure():
        feed()


def _point_lists(records: Sequence[Record]) -> None:
    cells = {
        (setting, method): cell
        for setting, row in summarize(records).items()
        for method, cell in row.items()
        if not obstacle_to_opening(cell.records[0].run)
    }
    if len(cells) < len({(record.run.setting, record.run.method) for record in records}):
        show.caption(
            "The Solver page cannot open runs on your own graphs or on categories, nor those of a function "
            "or of a method with options."
        )
    if not cells:
        return
    labels = labels_of(method for _, method in cells)
    n_varies = len({setting.n for setting, _ in cells}) > 1
    with st.container(horizontal=True, vertical_alignment="bottom"):
        point = st.selectbox(
            "Point",
            list(cells),
            format_func=lambda key: describe(key[0], labels[key[1]], n_varies),
            width=600,
        )
        repeats = {outcome(record): record.run for record in cells[point].records}
        run = repeats[st.selectbox("Repeat", list(repeats), width=230)]
        st.button("Open on the Solver page", on_click=open_on_solver, args=(run,))
    show.caption(
        "Opening a point replaces your model, your data, the penalty and the Solver page's settings with "
        "those of that run."
    )


def details(records: Sequence[Record]) -> None:
    if _may_open():
        _point_lists(records)
    for failure in failures(records, labels_of(record.run.method for record in records))[:3]:
        show.say(failure, "warn")
    with st.expander("The means as tables"), st.container(key="wide-tables"):
        st.markdown(markdown(records, escape=show.literal))
