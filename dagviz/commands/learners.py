"""The flag `--learner`: the only way to name code that dagviz will load."""

import argparse


def add_learner_flag(parser: argparse.ArgumentParser, purpose: str, dest: str = "learners") -> None:
    parser.add_argument(
        "--learner",
        action="append",
        default=[],
        dest=dest,
        metavar="MODULE:FUNCTION",
        help=f"{purpose}: from an array of rows to a graph; may be repeated",
    )
