"""Where the dashboard's files lie, and where a class reaches it. It needs no Streamlit."""

from pathlib import Path

JOIN_ADDRESS = "DAGVIZ_JOIN_ADDRESS"
"""The environment variable that tells the pages where a class can reach them."""


def dashboard_folder() -> Path:
    """Where app.py is: inside the package in a wheel, and beside it in a clone."""
    package = Path(__file__).parents[1]
    return package / "dashboard" if (package / "dashboard").is_dir() else package.parent
