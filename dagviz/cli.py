"""The `dagviz` command."""

import argparse
from collections.abc import Sequence

from dagviz.launcher import launch


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="dagviz", description="With no command, starts the dashboard.")
    parser.add_argument("--port", type=int, help="the dashboard's port (default: 8501, or the next free one)")
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser window")
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(arguments)
    launch(options.port, not options.no_browser)
    return 0
