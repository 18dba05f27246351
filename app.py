"""The dashboard. Start it with `streamlit run app.py`."""

from dagviz.ui.shell import navigate

navigate()
