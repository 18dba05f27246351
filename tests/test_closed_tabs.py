"""Against a real Streamlit runtime, in a process of its own, since a process can make only one."""

import asyncio
import gc
import subprocess
import sys
import weakref
from unittest.mock import Mock

import pytest
from streamlit.runtime import Runtime, RuntimeConfig
from streamlit.runtime.memory_media_file_storage import MemoryMediaFileStorage
from streamlit.runtime.memory_session_storage import MemorySessionStorage
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.uploaded_file_manager import UploadedFileRec

from dagviz.ui.closed_tabs import sweep
from tests.shared import ROOT

pytestmark = pytest.mark.slow


class Tangle:
    def __init__(self):
        self.itself = self


async def close_one_tab_of_two():
    gc.disable()
    uploads, storage = MemoryUploadedFileManager("/upload"), MemorySessionStorage(ttl_seconds=1)
    config = RuntimeConfig(
        str(ROOT / "app.py"), MemoryMediaFileStorage("/media"), uploads, session_storage=storage
    )
    await (server := Runtime(config)).start()
    tabs, states = [server.connect_session(Mock(), {}) for _ in range(2)], []
    for tab in tabs:
        uploads.add_file(tab, UploadedFileRec("file", "data.csv", "text/csv", b"1,2"))
        server.get_app_session(tab).session_state["study"] = state = Tangle()
        states.append(weakref.ref(state))
    del state

    def held():
        return [
            (bool(uploads.get_files(tab, ["file"])), bool(state()))
            for tab, state in zip(tabs, states, strict=True)
        ]

    known = await asyncio.to_thread(sweep, server, set())
    server.disconnect_session(tabs[0])
    await asyncio.sleep(1.1)
    assert held() == [(True, True)] * 2, "Streamlit now frees a session by itself"
    assert await asyncio.to_thread(sweep, server, known) == {tabs[1]}
    assert held() == [(False, False), (True, True)]


def test_an_expired_tab_is_freed_though_no_other_closes():
    ran = subprocess.run([sys.executable, "-m", __name__], cwd=ROOT, capture_output=True, text=True)
    assert ran.returncode == 0, f"If Streamlit has changed, see dagviz/ui/closed_tabs.py.\n{ran.stderr}"


if __name__ == "__main__":
    asyncio.run(close_one_tab_of_two())
