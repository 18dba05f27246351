"""The `dagviz` command."""

import argparse
import sys
from collections.abc import Sequence

from dagviz.commands import experiment
from dagviz.launcher import launch


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="dagviz", description="With no command, starts the dashboard.")
    parser.add_argument("--port", type=int, help="the dashboard's port (default: 8501, or the next free one)")
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser window")
    subparsers = parser.add_subparsers(dest="command", title="commands")
    experiment.add_parser(subparsers)
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(arguments)
    if options.command is None:
        launch(options.port, not options.no_browser)
        return 0
    from dagviz.errors import InputError  # here, since it loads numpy

    try:
        return options.run(options)
    except InputError as error:
        print("dagviz:", *str(error).split(), file=sys.stderr)
        return 2
