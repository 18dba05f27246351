"""Files that users upload."""

from dataclasses import dataclass

import streamlit as st


@dataclass(frozen=True, eq=False)
class File:
    name: str
    content: bytes
    identity: str = ""


def keep(key: str, file: File) -> None:
    """Makes this the file that `file_input` returns."""
    st.session_state[f"kept-{key}"] = file


def file_input(key: str, label: str) -> File | None:
    """An uploader whose file is kept: Streamlit forgets it once the uploader leaves the screen."""

    def receive() -> None:
        if file := st.session_state[key]:
            keep(key, File(file.name, file.getvalue(), file.file_id))

    st.file_uploader(label, key=key, on_change=receive)
    return st.session_state.get(f"kept-{key}")
