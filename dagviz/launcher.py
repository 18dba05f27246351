"""Starts the dashboard, and the class that it serves, from a clone or from an installed wheel."""

import ipaddress
import os
import re
import socket
import sys
import webbrowser
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass
from pathlib import Path
from threading import Thread
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from threadpoolctl import threadpool_limits

from dagviz.errors import InputError
from dagviz.ui import site
from dagviz.ui.site import JOIN_ADDRESS, JOIN_PAGE, dashboard_folder
from dagviz.words import count

if TYPE_CHECKING:
    from dagviz.classroom.room import Room

SECRET = "DAGVIZ_SECRET"
_DEFAULT_PORT = 8501
_PUBLIC_URL = re.compile(
    r"https?://(\[[0-9a-f:]+\]|[\w.-]+)(:\d{1,5})?(/[\w~-][\w.~-]*)*/?", re.ASCII | re.IGNORECASE
)


@dataclass(frozen=True)
class Launch:
    port: int | None = None
    open_browser: bool = True
    share: bool = False
    public_url: str | None = None
    course: str | None = None
    votes: str | None = None


def network_addresses() -> list[str]:
    """This machine's addresses, Wi-Fi and Ethernet first. Read from its interfaces: nothing is sent."""
    import psutil

    states = psutil.net_if_stats()
    found = [
        (not name.lower().startswith(("wl", "wi", "en", "eth")), entry.address)
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if entry.family == socket.AF_INET and (name not in states or states[name].isup)
    ]
    usable = [
        pair for pair in found if not ((ip := ipaddress.ip_address(pair[1])).is_loopback or ip.is_link_local)
    ]
    return [address for _, address in sorted(usable)]


def server_options(given: Launch) -> tuple[dict[str, Any], list[str]]:
    """Streamlit's options, and the addresses at which others reach the dashboard."""
    options: dict[str, Any] = {"browser.gatherUsageStats": False, "server.address": "127.0.0.1"}
    options |= {} if given.port is None else {"server.port": given.port}
    options |= {} if given.open_browser else {"server.headless": True}
    addresses = []
    if given.share:
        if not (own := network_addresses()):
            raise InputError("--share needs a network, and this machine is on none.")
        port = given.port or _DEFAULT_PORT
        # Without an address of its own to show, Streamlit would ask an outside service for one.
        options |= {"server.address": "0.0.0.0", "server.port": port, "browser.serverAddress": own[0]}
        addresses = [f"http://{address}:{port}" for address in own]
    if given.public_url is not None:
        if not _PUBLIC_URL.fullmatch(given.public_url):
            raise InputError(f"--url must read like https://example.org/dagviz, not '{given.public_url}'.")
        parts = urlsplit(given.public_url)
        options["server.baseUrlPath"] = parts.path.strip("/")
        options["server.corsAllowedOrigins"] = [f"{parts.scheme}://{parts.netloc}"]
        addresses = [given.public_url.rstrip("/")]
    return options, addresses


@contextmanager
def _open_room(given: Launch, secret: str) -> Iterator[tuple["Room", list[str]]]:
    """The room, whose votes file no other server gets meanwhile, and what to say of that file."""
    from platformdirs import user_data_path

    from dagviz.classroom.claims import claim_first, default_files
    from dagviz.classroom.room import Room
    from dagviz.classroom.votes import Votes
    from dagviz.io.text import read_bytes
    from dagviz.lessons.reading import parse_course
    from dagviz.lessons.slips import warnings

    course = None if given.course is None else parse_course(read_bytes(given.course), f"'{given.course}'")
    if course:
        sys.stderr.writelines(f"Warning: {warning}\n" for warning in warnings(course))
    named = given.votes or (given.course and Path(given.course).with_suffix(".votes.sqlite"))
    folder = user_data_path("dagviz", appauthor=False)
    files = [Path(named).expanduser().absolute()] if named else default_files(folder, given.port)
    with claim_first(files) as (path, writable):
        room, notes = Room(Votes(path), secret, course), []
        if not writable:
            notes.append(
                f"No class can vote, because dagviz cannot write in {path.parent}. "
                "To lead a class, name a file in another folder with --votes."
            )
        elif asked := room.votes.questions_asked():
            notes.append(f"Votes are kept in {path}")
            notes.append(f"The votes on the {count(asked, 'question')} asked so far are safe there.")
        elif given.share or given.public_url or named or path.name != "votes.sqlite":
            notes.append(f"Votes are kept in {path}")
        if not named and path.name != "votes.sqlite":
            notes.append("That file is this server's own, because votes.sqlite went to another dagviz.")
        yield room, [*notes, *filter(None, [room.taught.at_launch()])]


def launch(given: Launch) -> int:
    from dagviz.classroom.secret import new_secret

    # Jobs bring their own threads. This is for libraries yet to load; numpy has loaded.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    threadpool_limits(1)
    options, addresses = server_options(given)
    secret = os.environ.get(SECRET) or new_secret()
    with _open_room(given, secret) as (room, notes):
        site.room = room
        _announce(given, addresses, notes, secret)
        _serve(given, options, room)
    return 0


def _announce(given: Launch, addresses: list[str], notes: list[str], secret: str) -> None:
    if addresses:
        os.environ[JOIN_ADDRESS] = addresses[0]
        print("The dashboard is at", " or ".join(addresses))
        print(f"The class joins at {addresses[0]}/{JOIN_PAGE}")
    if given.share:
        print("Anyone on this network can use the dashboard, and nothing is encrypted.")
    for note in notes:
        print(note)
    shown = f"the one in {SECRET}" if os.environ.get(SECRET) else secret
    print(f"To lead a class, open Learn and teach > Class. The lecturer's secret: {shown}", flush=True)


def _serve(given: Launch, options: dict[str, Any], room: "Room") -> None:
    from dagviz.ui import warm_up

    warm_up.compiler()

    import streamlit as st

    from dagviz.ui import streamlit_internals
    from dagviz.ui.join.routes import Join

    @asynccontextmanager
    async def opening_a_browser(_: st.App) -> AsyncIterator[None]:
        if not st.get_option("server.headless"):
            # Also with --share: the secret then stays off the network, and the browser finds its draft.
            own = given.public_url or f"http://127.0.0.1:{st.get_option('server.port')}{base}"
            Thread(target=webbrowser.open, args=(own,), daemon=True).start()
        yield

    streamlit_internals.never_ask_for_the_outside_address()
    sys.argv = [str(dashboard_folder() / "app.py")]  # Streamlit looks for config.toml beside it
    path = options.get("server.baseUrlPath", os.environ.get("STREAMLIT_SERVER_BASE_URL_PATH", "")).strip("/")
    base = f"/{path}" if path else ""
    st.App(sys.argv[0], routes=Join(room, base).routes(), lifespan=opening_a_browser).run(config=options)
