"""The yardstick for the dashboard: a slider and one plotly chart.

It has a folder of its own, since Streamlit puts a script's folder on the import path.
"""

import numpy as np
import plotly.graph_objects as go
import streamlit as st

st.title("One chart")
frequency = st.slider("Frequency", 1.0, 10.0, 1.0)
x = np.linspace(0, 6, 200)
with st.container(key="main-figure"):
    st.plotly_chart(go.Figure(go.Scatter(x=x, y=np.sin(frequency * x))), key="chart")
