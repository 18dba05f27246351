"""Starts the dashboard from a clone or from an installed wheel."""

import os
import sys
from pathlib import Path


def dashboard_folder() -> Path:
    """Where app.py is: inside the package in a wheel, and beside it in a clone."""
    package = Path(__file__).parent
    return package / "dashboard" if (package / "dashboard").is_dir() else package.parent


def launch(port: int | None, open_browser: bool) -> None:
    from streamlit.web import cli

    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    sys.argv = ["streamlit", "run", str(dashboard_folder() / "app.py")]
    if port is not None:
        sys.argv.append(f"--server.port={port}")
    if not open_browser:
        sys.argv.append("--server.headless=true")
    cli.main()
