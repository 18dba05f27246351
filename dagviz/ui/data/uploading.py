"""Choosing a file, its columns and how to read it."""

from typing import Any

import streamlit as st

from dagviz.errors import InputError
from dagviz.io.tables.examples import Example
from dagviz.io.tables.reader import FileColumns, parse_sheet
from dagviz.models.column_checks import column_warnings, redundant_columns
from dagviz.models.families import families_for
from dagviz.models.missing_codes import missing_code_warnings
from dagviz.models.preparation import prepared
from dagviz.models.study import Upload
from dagviz.models.table import Table, as_table
from dagviz.scores.tables import score_of
from dagviz.ui import jobs, show, state
from dagviz.ui.data import background, reading, sources
from dagviz.ui.data.kinds import Choices
from dagviz.ui.files import File
from dagviz.ui.job_queue import Job
from dagviz.words import count


def render() -> None:
    if state.hidden("model"):
        show.stop("This link keeps its model and its data, so it takes no upload.")
    outcome = st.container(key="upload-outcome", gap="xsmall")  # filled last, and read first
    file, example = sources.chosen_file()
    if file is None:
        show.caption(
            "The true graph of your own data is unknown, so the pages leave out comparisons with it. If you "
            "have a graph to compare with, add it under “Reference and knowledge”."
        )
        return
    try:
        _read(file, example, outcome)
    except InputError as error:
        with outcome:
            _refuse(error)


def _refuse(error: InputError) -> None:
    using = kept.filename if (kept := state.upload()) else "the simulated data"
    show.say(f"{error} The pages still use {using}.", "error")


def _use(upload: Upload) -> None:
    state.set_upload(background.kept().attached_to(upload))


def _say_what_is_attached(upload: Upload) -> None:
    parts = {"reference graph": upload.given, "knowledge": upload.knowledge}
    if attached := [name for name, part in parts.items() if part is not None]:
        show.caption(f"The pages also use your {' and your '.join(attached)}, matched by name.")
    known = background.kept()
    for warning in (*known.graph_warnings(upload), *known.knowledge_warnings(upload)):
        show.say(warning, "warn")


def _obstacles(sheet: FileColumns, options: dict[str, Any]) -> list[str]:
    """The columns to exclude, so that the others can be fitted."""
    try:
        return sheet.in_the_way(options["columns"]) or redundant_columns(sheet.table(**options))
    except InputError:
        return []


def _read(file: File, example: Example | None, outcome: Any) -> None:
    choices = st.container()
    parsing = reading.parsing_options(file)
    source = (file, *parsing.values())
    with st.spinner("Reading the file"):
        sheet = state.memo("sheet", source, lambda: parse_sheet(file.content, file.name, **parsing))
    with choices:
        columns, listing = Choices(file, sheet), st.container(gap="xsmall")
        missing, adjust_for, logs = reading.preparing_options(file, sheet)
        with listing:
            columns.render(adjust_for)
    options = columns.options(adjust_for) | {"missing": missing}
    options["log"] = [name for name in logs if name in options["columns"] and columns.kinds[name] == "number"]

    def prepare(job: Job) -> Table:
        table = as_table(prepared(sheet.table(**options), adjust_for=adjust_for))
        # Both refuse what no page could use, before it replaces the current data.
        family = families_for(table)[0]
        _ = table.covariance if family.gaussian else score_of(table, family)
        return table

    def adopt() -> tuple[Upload, list[str]]:
        table = jobs.compute("upload", key, "Preparing the table", prepare)
        given = {name: value or None for name, value in options.items()} | parsing
        origin = example.code() if example else ()
        _use(upload := Upload(file.name, table, given, left_out=table.left_out, origin=origin))
        return upload, column_warnings(table)

    before, key = state.upload(), (*source, repr(options), *adjust_for)
    with outcome:
        try:
            upload, warnings = state.memo("adopted", key, adopt)
        except InputError as error:
            _refuse(error)
            columns.offer_to_exclude(_obstacles(sheet, options))
        else:
            if state.upload() is not before:
                st.rerun()
            _report(file, upload, warnings)


def _about_the_model() -> str:
    if not (study := state.study()).has_categories:
        return ""
    return (
        f" Because of its categories, the model is “{study.family.label}”. Go on to Solver, which learns its "
        "graph. Pages that need numbers will say so."
    )


def _report(file: File, upload: Upload, warnings: list[str]) -> None:
    """What the pages use now, then what may spoil a fit, and then how the file was read."""
    if in_use := state.upload():
        rows = upload.table.sample_size or len(upload.table.values)
        size = f"{count(rows, 'row')} of {count(state.study().p, 'variable')}"
        show.say(f"Every page now uses {file.name}: {size}.{_about_the_model()}", "good")
    else:
        st.button("Use this file again", on_click=_use, args=(upload,))
    about_codes = missing_code_warnings(upload.table)
    for warning in warnings if state.study().family.gaussian else about_codes:
        show.say(warning, "warn")
        if warning in about_codes:
            reading.offer_missing_codes(file, upload.table)
    if in_use:
        _say_what_is_attached(in_use)
        if upload.table.notes:
            show.say(" ".join(upload.table.notes))
