"""Starts the dashboard from a clone or from an installed wheel."""

import ipaddress
import os
import socket
import sys

from threadpoolctl import threadpool_limits

from dagviz.ui.site import JOIN_ADDRESS, dashboard_folder

_DEFAULT_PORT = 8501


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


def server_flags(port: int | None, open_browser: bool, shared_at: str | None) -> list[str]:
    flags = [
        "--browser.gatherUsageStats=false",
        f"--server.address={'0.0.0.0' if shared_at else '127.0.0.1'}",
    ]
    if shared_at:
        # Without an address of its own to show, Streamlit would ask an outside service for one.
        flags.append(f"--browser.serverAddress={shared_at}")
    if port is not None:
        flags.append(f"--server.port={port}")
    return flags if open_browser else [*flags, "--server.headless=true"]


def launch(port: int | None, open_browser: bool, share: bool) -> int:
    # Jobs bring their own threads. This is for libraries yet to load; numpy has loaded.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    threadpool_limits(1)
    addresses = network_addresses() if share else []
    if share and not addresses:
        print("dagviz: --share needs a network, and this machine is on none.", file=sys.stderr)
        return 2
    if share:
        port = port or _DEFAULT_PORT
        os.environ[JOIN_ADDRESS] = f"http://{addresses[0]}:{port}"
        print("The class joins at", " or ".join(f"http://{address}:{port}" for address in addresses))
        print("Anyone on this network can use the dashboard, and nothing is encrypted.", flush=True)

    from dagviz.ui import warm_up

    warm_up.compiler()

    from streamlit.web import cli

    from dagviz.ui import streamlit_internals

    streamlit_internals.never_ask_for_the_outside_address()
    flags = server_flags(port, open_browser, addresses[0] if share else None)
    sys.argv = ["streamlit", "run", str(dashboard_folder() / "app.py"), *flags]
    return cli.main()
