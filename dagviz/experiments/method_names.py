"""A method with its options as one name, such as "pc(alpha=0.01)", for flags and results files."""

import ast
import re
from collections.abc import Mapping
from typing import Any

from dagviz.errors import InputError, quoted
from dagviz.solvers.options import OPTION_CHECKS

_WITH_OPTIONS = re.compile(r"([a-z][a-z0-9-]*)\((.{0,200})\)")
Options = tuple[tuple[str, Any], ...]


def base_name(name: str) -> str:
    return match[1] if (match := _WITH_OPTIONS.fullmatch(name)) else name


def options_in(name: str) -> Options:
    if not (match := _WITH_OPTIONS.fullmatch(name)):
        return ()
    pairs = [part.partition("=") for part in match[2].split(",") if part.strip()]
    try:
        given = {option.strip(): ast.literal_eval(value.strip()) for option, _, value in pairs}
    except (SyntaxError, TypeError, ValueError):
        raise InputError(
            f"{quoted([name])} cannot be read. Write each setting as its name, an equals sign and a "
            "number, with commas between them."
        ) from None
    return _checked(given)


def name_with(method: str, options: Mapping[str, Any]) -> str:
    """One spelling for each choice of options, so that saved runs are found again."""
    listed = ", ".join(f"{option}={value!r}" for option, value in _checked(options))
    return f"{method}({listed})" if listed else method


def _checked(options: Mapping[str, Any]) -> Options:
    # A start is a graph, which fits only one data set.
    if unknown := [option for option in options if option not in OPTION_CHECKS or option == "start"]:
        raise InputError(
            f"An experiment cannot give a method {quoted(unknown)}. Check the spelling: help(dagviz.fit) "
            "lists what each method takes."
        )
    chosen = sorted(option for option, value in options.items() if value is not None)
    return tuple((option, OPTION_CHECKS[option](options[option], option)) for option in chosen)
