"""All that we need of Streamlit beyond its public interface.

tests/test_internals.py and tests/test_closed_tabs.py fail when one of these changes.
"""

import asyncio
from typing import Any

from streamlit import net_util, runtime
from streamlit.delta_generator import DeltaGenerator
from streamlit.runtime.scriptrunner import get_script_run_ctx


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


def end_expired_sessions(server: Any) -> set[str]:
    """Returns those that are left. By itself, Streamlit drops a session only when a later tab closes."""

    async def expire() -> set[str]:
        sessions = server._session_mgr
        for _, expired in sessions._session_storage._cache.expire():
            expired.session.shutdown()
        return {info.session.id for info in sessions.list_sessions()}

    # The store of sessions is not safe to use from another thread.
    return asyncio.run_coroutine_threadsafe(expire(), server._get_async_objs().eventloop).result()
