import streamlit as st

from dagviz.experiments.presets import PRESETS
from dagviz.io.results import results_csv
from dagviz.models.settings import EXPERIMENTS_MEASURE, EXPERIMENTS_TIME_MEASURE
from dagviz.ui import controls, shell, show, state
from dagviz.ui.experiments import choice, legend, results
from dagviz.ui.experiments.choice import FILE, OWN
from dagviz.ui.experiments.runs import Progress

shell.begin_page(
    "Experiments",
    "Which method finds the true graph? Each run draws a random graph, simulates data from it, and lets one "
    "method guess, as in Deng et al. (2024). The error of a guess is its **SHD**, and 0 is perfect.",
    r"\mathrm{SHD} = \text{pairs of variables whose edge is wrong}",
    "Wrong: missing, extra, or not directed as in the true graph's CPDAG.",
)
results.leave_if_asked()
progress, live = None, False
with (bar := controls.bar()):
    source = choice.choose_source()
    preset = PRESETS.get(source)
    if source == FILE:
        records = choice.opened_records()
    else:
        grid = choice.own_grid() if source == OWN else choice.preset_grid(source)
        progress = Progress(grid)
        progress.start_if_quick()
        live, records = progress.running, progress.records()
    measured = EXPERIMENTS_TIME_MEASURE if source == "time" else EXPERIMENTS_MEASURE
    measure = controls.segments(
        measured.with_default(preset.measure if preset else None),
        "Measure",
        {"shd": "SHD", "seconds": "Time"},
        label_visibility="collapsed",
    )
    st.space("stretch")
with controls.bar("run", essential=True) if state.hidden("controls") else bar:
    if progress and live:
        st.button("Stop", type="primary", on_click=progress.stop)
    elif progress and progress.remaining():
        st.button(f"Run ({progress.estimate()})", type="primary", on_click=progress.start)
    if progress and not live and progress.learner_runs():
        st.button(
            "Check again",
            on_click=progress.reload_learners,
            help="Loads your learner's file again, and repeats its runs. The other methods' runs are kept",
        )
    st.download_button(
        "CSV",
        lambda: results_csv(progress.records() if progress else records),
        "dagviz-results.csv",
        "text/csv",
        help="Save every run so far as a table, with its seed and the versions of the software",
        on_click="ignore",
        icon=":material/download:",
        disabled=not (records or live),
    )

if preset:
    st.markdown(f"**{preset.question}**")
if progress:
    results.live_chart(progress, measure, live)
    if progress.job and progress.job.error:
        show.say(progress.job.error, "error")
elif records:
    results.saved_chart(records, measure)
else:
    show.stop(
        "No file is open. Press “Choose the file”, and pick results that you saved with this page's CSV "
        "button, or with the command “dagviz experiment”."
    )
if records and not live:
    results.details(records)
legend.render()
