"""Where the dashboard's files lie, and what the launcher tells its pages. It needs no Streamlit."""

from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from dagviz.classroom.room import Room

JOIN_ADDRESS = "DAGVIZ_JOIN_ADDRESS"
"""The environment variable that tells the pages where a class can reach them."""
JOIN_PAGE = "join"

room: "Room | None" = None
"""None under `streamlit run`, which prints no secret and serves no page to join."""


def dashboard_folder() -> Path:
    """Where app.py is: inside the package in a wheel, and beside it in a clone."""
    package = Path(__file__).parents[1]
    return package / "dashboard" if (package / "dashboard").is_dir() else package.parent


def page_file(name: str) -> Path:
    return dashboard_folder() / "pages" / f"{name}.py"
