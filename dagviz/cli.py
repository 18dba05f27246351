"""The `dagviz` command."""

import argparse
import os
import sys
from collections.abc import Sequence
from contextlib import nullcontext
from typing import Any, NoReturn

from dagviz.commands import check, check_scale, experiment, fit
from dagviz.commands.learners import add_learner_flag
from dagviz.commands.terminal import print_line, print_lines
from dagviz.errors import InputError
from dagviz.launcher import Launch, launch
from dagviz.solvers.learner import offering, one_version

_REFUSED = 2
_INTERRUPTED = 130
_PIPE_CLOSED = 141


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        sys.exit(_refuse(f"{message}. See '{self.prog} --help'."))

    def print_help(self, file: Any = None) -> None:
        print_lines(self.format_help(), file or sys.stdout)


def _refuse(message: str) -> int:
    print_line(" ".join(["dagviz:", *message.split()]), sys.stderr)
    return _REFUSED


def _start(given: argparse.Namespace) -> int:
    return launch(Launch(given.port, not given.no_browser, given.share, given.url, given.course, given.votes))


def _parser() -> argparse.ArgumentParser:
    parser: argparse.ArgumentParser = _Parser(
        prog="dagviz", description="With no command, starts the dashboard."
    )
    # No two flags here may share a first letter: a command's --p would be an ambiguous abbreviation of them.
    parser.add_argument("--port", type=int, help="the dashboard's port (default: 8501, or the next free one)")
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser window")
    parser.add_argument(
        "--share", action="store_true", help="let the local network join, and show its address"
    )
    parser.add_argument("--course", metavar="FILE", help="teach this course in place of the built-in one")
    parser.add_argument(
        "--votes", metavar="FILE", help="the SQLite file of the class's votes (default: beside the course)"
    )
    parser.add_argument("--url", metavar="URL", help="the dashboard's address behind a reverse proxy")
    add_learner_flag(parser, "a function of yours to offer as a method", "first_learners")
    parser.set_defaults(learners=[], run=_start)
    subparsers = parser.add_subparsers(dest="command", title="commands")
    fit.add_parser(subparsers)
    check.add_parser(subparsers)
    experiment.add_parser(subparsers)
    check_scale.add_parser(subparsers)
    return parser


def command_help() -> dict[str, str]:
    """What `--help` prints for each command, for the manual's reference."""
    parser = _parser()
    commands = next(action.choices for action in parser._actions if isinstance(action.choices, dict))
    return {each.prog: each.format_help() for each in (parser, *commands.values())}


def main(arguments: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(arguments)
    options.learners = list(dict.fromkeys(options.first_learners + options.learners))
    try:
        # A command is one run of its learners. The dashboard's runs are its checks, fits and experiments.
        with nullcontext() if options.run is _start else one_version(), offering(options.learners):
            status = options.run(options)
        sys.stdout.flush()
        return status
    except InputError as error:
        return _refuse(str(error))
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        # As with `| head`. Python flushes once more on its way out, which must not fail again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _PIPE_CLOSED
