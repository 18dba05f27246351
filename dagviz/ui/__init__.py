"""The dashboard: a folder for each page, and beside them what pages share. Only it knows Streamlit."""
