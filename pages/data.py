import streamlit as st

from dagviz.models.scenario import MAX_ROWS, MAX_SEED
from dagviz.models.settings import DATA_VIEW, SAMPLE_SEED, SAMPLE_SIZE
from dagviz.ui import controls, family_controls, shell, show, state
from dagviz.ui.data import background, uploading, views
from dagviz.verdicts.hidden_sentences import who_is_hidden

shell.begin_page(
    "Data",
    "Simulate data from your model, or upload a table of your own. **Standardizing** centres each variable "
    "and divides it by its standard deviation: the units change, and the causes do not.",
    r"Z_j = (X_j - \bar X_j)/\hat\sigma_j",
    r"$X_j$: a variable. $\bar X_j$: its mean. $\hat\sigma_j$: its standard deviation. $Z_j$: standardized.",
)
VIEWS = {
    "scatter": ("Scatter matrix", views.scatter),
    "covariance": ("Covariance", views.covariance),
    "variances": ("Variances", views.variances),
    "upload": ("Upload", uploading.render),
    "background": ("Reference and knowledge", background.render),
}
with controls.bar():
    view = controls.view(DATA_VIEW, {key: label for key, (label, _) in VIEWS.items()})
    family_controls.choose()
    if upload := state.upload():
        label = show.literal(f"Simulate in place of {upload.filename}")
        st.button(label, on_click=state.set_upload, args=(None,))
    else:
        controls.number(SAMPLE_SIZE, "Sample size n", 1, MAX_ROWS, step=100)
        controls.number(SAMPLE_SEED, "Seed", 0, MAX_SEED, help="Another seed draws another random sample.")
VIEWS[view][1]()
if view not in ("upload", "background"):
    if state.study().hidden:
        show.caption(f"{who_is_hidden(state.study())}, and so left out of the data.")
    with controls.bar("noise"):
        family_controls.choose_noise()
family_controls.explain()
