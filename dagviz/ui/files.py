"""Files that users upload."""

from dataclasses import dataclass

import streamlit as st


@dataclass(frozen=True, eq=False)
class File:
    name: str
    content: bytes
    identity: str = ""


def keep(key: str, file: File) -> None:
    """Makes this the file that `file_input` returns, and empties its uploader by a new key."""
    st.session_state[f"kept-{key}"] = file
    st.session_state[f"emptied-{key}"] = st.session_state.get(f"emptied-{key}", 0) + 1


def file_input(key: str, label: str) -> File | None:
    """An uploader whose file is kept: Streamlit forgets it once the uploader leaves the screen."""
    uploader = f"{key}{st.session_state.get(f'emptied-{key}', '')}"

    def receive() -> None:
        if file := st.session_state.get(uploader):
            st.session_state[f"kept-{key}"] = File(file.name, file.getvalue(), file.file_id)

    st.file_uploader(label, key=uploader, on_change=receive)
    return st.session_state.get(f"kept-{key}")
