"""Mounts a browser component: FOLDER/NAME.js of this package, with its styles on top of web/base.css."""

import re
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any

import streamlit as st

WEB = Path(__file__).resolve().parent / "web"
_IMPORT = re.compile(r'^import [^;]* from "([./\w-]+\.js)";\n', re.MULTILINE)


@cache
def sources(name: str) -> tuple[str, str]:
    """Streamlit takes one inline module, so imports are joined into it. Their top-level names must differ."""
    modules: dict[Path, str] = {}

    def include(module: Path) -> None:
        source = module.read_text(encoding="utf-8")
        for imported in _IMPORT.findall(source):
            include((module.parent / imported).resolve())
        modules.setdefault(module, _IMPORT.sub("", source))

    include(WEB.parent / f"{name}.js")
    sheets = [WEB / "base.css", *(module.with_suffix(".css") for module in modules)]
    return "\n".join(modules.values()), "\n".join(s.read_text(encoding="utf-8") for s in sheets if s.exists())


def mount(name: str, key: str, data: dict[str, Any], **handlers: Callable[[Any], None]) -> None:
    """Each handler runs, before the next script run, with the value of the trigger of its name."""
    script, style = sources(name)
    component = st.components.v2.component(
        f"dagviz_{Path(name).name}", html='<div class="root"></div>', js=script, css=style
    )

    def deliver(trigger: str) -> None:
        # A trigger can arrive after its component has left the page, and its value is then gone.
        if (value := st.session_state.get(key, {}).get(trigger)) is not None:
            handlers[trigger](value)

    callbacks: dict[str, Any] = {f"on_{trigger}_change": partial(deliver, trigger) for trigger in handlers}
    # In a tuple, or Streamlit would import pandas to look for tables among the values.
    component(key=key, data=(data,), **callbacks)
