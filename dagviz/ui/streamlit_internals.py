"""All that we need of Streamlit beyond its public interface.

tests/test_internals.py, tests/test_closed_tabs.py and tests/browser/test_links.py fail when one of these
changes.
"""

import asyncio
import time
from collections.abc import Coroutine
from typing import Any, TypeVar

from streamlit import net_util, runtime
from streamlit.delta_generator import DeltaGenerator
from streamlit.runtime import media_file_manager
from streamlit.runtime.scriptrunner import get_script_run_ctx

T = TypeVar("T")
_DOWNLOAD_SECONDS = 60


class _PatientFile(media_file_manager.MediaFileMetadata):
    _unwanted_since: float | None = None

    @property
    def is_marked_for_delete(self) -> bool:
        since = self._unwanted_since
        return since is not None and time.monotonic() - since > _DOWNLOAD_SECONDS

    def mark_for_delete(self) -> None:
        self._unwanted_since = self._unwanted_since or time.monotonic()


def keep_downloads_for_a_while() -> None:
    """Streamlit drops a download after any two runs, of any users, which may be before it is fetched."""
    media_file_manager.MediaFileMetadata = _PatientFile  # type: ignore[misc]


def never_ask_for_the_outside_address() -> None:
    """Streamlit asks an outside service for it before it refuses a connection from a foreign page."""
    net_util.get_external_ip = lambda: None  # type: ignore[assignment]


def nowhere() -> DeltaGenerator:
    """A container that sends nothing to the browser."""
    return DeltaGenerator(root_container=None)


def session_id() -> str:
    context = get_script_run_ctx()
    return context.session_id if context else ""


def is_connected(session: str) -> bool:
    # Under AppTest the answer is a mock, whose truth is not safe to ask from several threads.
    return not runtime.exists() or runtime.get_instance().is_active_session(session) is not False


def running_server() -> Any:
    ending = runtime.RuntimeState.STOPPING, runtime.RuntimeState.STOPPED
    return runtime.get_instance() if runtime.exists() and runtime.get_instance().state not in ending else None


def state_of_session_with(key: str, value: str) -> dict[str, Any]:
    """A copy of the state of the session that has this entry, connected or not. Empty if none has."""

    async def find() -> dict[str, Any]:
        states = (info.session.session_state for info in server._session_mgr.list_sessions())
        return next((state.filtered_state for state in states if key in state and state[key] == value), {})

    server = running_server()
    return _in_event_loop(server, find()) if server else {}


def end_expired_sessions(server: Any) -> set[str]:
    """Returns those that are left. By itself, Streamlit drops a session only when a later tab closes."""

    async def expire() -> set[str]:
        sessions = server._session_mgr
        for _, expired in sessions._session_storage._cache.expire():
            expired.session.shutdown()
        return {info.session.id for info in sessions.list_sessions()}

    return _in_event_loop(server, expire())


def _in_event_loop(server: Any, work: Coroutine[Any, Any, T]) -> T:
    """The store of sessions is not safe to use from another thread."""
    return asyncio.run_coroutine_threadsafe(work, server._get_async_objs().eventloop).result()
