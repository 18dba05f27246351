import streamlit as st

from dagviz.experiments.presets import PRESETS
from dagviz.io.results import results_csv
from dagviz.models.settings import EXPERIMENTS_MEASURE, EXPERIMENTS_TIME_MEASURE
from dagviz.ui import controls, shell, show, state
from dagviz.ui.experiments import choice, results
from dagviz.ui.experiments.choice import FILE, OWN
from dagviz.ui.experiments.runs import Progress

shell.begin_page(
    "Experiments",
    "Draw a random graph, simulate data, and let each method guess. The **SHD** counts the pairs of nodes "
    "on which its CPDAG (the arrows that data can settle) differs from the true one.",
    r"\mathrm{SHD} = \#\{\, i<j : \hat C_{ij} \ne C_{ij} \text{ or } \hat C_{ji} \ne C_{ji} \,\}",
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
    st.download_button(
        "CSV",
        lambda: results_csv(progress.records() if progress else records),
        "dagviz-results.csv",
        "text/csv",
        help="Every run so far, with its seed and the package versions",
        on_click="ignore",
        icon=":material/download:",
        disabled=not (records or live),
    )

if progress:
    results.live_chart(progress, measure, live)
    if progress.job and progress.job.error:
        show.say(progress.job.error, "error")
elif records:
    results.saved_chart(records, measure)
else:
    show.stop("Choose a CSV file of results, saved from this page or by the command 'dagviz experiment'.")
if preset:
    st.markdown(f"**{preset.question}**")
if records and not live:
    results.details(records)
st.markdown(
    "- **ER2** is an Erdős–Rényi graph, in which all edges are equally likely, with 2 edges for each "
    "variable. Scale-free graphs have hubs: effects in the paper's **SF-in**, and causes in **SF**. "
    "**Standardized** data have variance 1. In an **iSCM** each variable has it before its children use it.\n"
    "- **LOGLL** descends the likelihood with quasi-MCP; *population* gives it the true covariance. "
    "**DAGMA** and **NOTEARS** use least squares with ℓ1 (on binary data, the likelihood with ℓ1), and "
    "**GOLEM** the likelihood with ℓ1.\n"
    "- **auto** searches over orders. **VarSort** orders by variance, and **R²-Sort** by how well the other "
    "variables predict each one. **PC** tests independences, and "
    "**GES** searches greedily over Markov classes. The **empty graph** is the guess to beat.\n"
    "- **Exact-population** averages over the sparsest models that give the true covariance. "
    "**Exact-sample** does so for the sample covariance, where no weight is zero and every graph is "
    "complete.\n- A run that fails or passes its time limit is left out of the mean, and its point is "
    "marked **!**."
)
