"""Mounts the browser components in assets/: NAME.js, with NAME.css on top of base.css."""

import re
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any

import streamlit as st

ASSETS = Path(__file__).parent / "assets"
_IMPORT = re.compile(r'^import [^;]* from "\./([\w-]+)\.js";\n', re.MULTILINE)


@cache
def _sources(name: str) -> tuple[str, str]:
    """Streamlit takes one inline module, so sibling imports are joined into it."""
    modules: dict[str, str] = {}

    def include(module: str) -> None:
        source = (ASSETS / f"{module}.js").read_text(encoding="utf-8")
        for imported in _IMPORT.findall(source):
            include(imported)
        modules.setdefault(module, _IMPORT.sub("", source))

    include(name)
    sheets = [ASSETS / f"{sheet}.css" for sheet in ("base", *modules)]
    return "\n".join(modules.values()), "\n".join(s.read_text(encoding="utf-8") for s in sheets if s.exists())


def mount(name: str, key: str, data: dict[str, Any], **handlers: Callable[[Any], None]) -> None:
    """Each handler runs, before the next script run, with the value of the trigger of its name."""
    script, style = _sources(name)
    component = st.components.v2.component(
        f"dagviz_{name}", html='<div class="root"></div>', js=script, css=style
    )

    def deliver(trigger: str) -> None:
        if (value := st.session_state[key].get(trigger)) is not None:
            handlers[trigger](value)

    callbacks: dict[str, Any] = {f"on_{trigger}_change": partial(deliver, trigger) for trigger in handlers}
    # In a tuple, or Streamlit would import pandas to look for tables among the values.
    component(key=key, data=(data,), **callbacks)
