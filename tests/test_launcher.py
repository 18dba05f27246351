import socket
import tomllib
from types import SimpleNamespace

import psutil

from dagviz import launcher
from dagviz.cli import main
from dagviz.ui import warm_up
from tests.shared import ROOT


def fake_interfaces(monkeypatch, **addresses):
    entries = {name: [SimpleNamespace(family=socket.AF_INET, address=ip)] for name, ip in addresses.items()}
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: entries)
    monkeypatch.setattr(psutil, "net_if_stats", dict)


def test_only_loopback_unless_shared():
    config = tomllib.loads((ROOT / ".streamlit/config.toml").read_text())
    assert config["server"]["address"] == "127.0.0.1"
    assert config["browser"]["gatherUsageStats"] is False
    assert "--server.address=127.0.0.1" in launcher.server_flags(None, True, None)


def test_sharing_shows_the_address_and_asks_nobody_for_it(monkeypatch, capsys):
    from streamlit import net_util
    from streamlit.web import cli

    fake_interfaces(monkeypatch, lo="127.0.0.1", docker0="192.0.2.1", wlan0="192.0.2.7")
    monkeypatch.setattr(cli, "main", lambda: 0)
    monkeypatch.setattr(warm_up, "compiler", lambda: None)
    monkeypatch.setattr(net_util, "get_external_ip", lambda: "asked")
    monkeypatch.setattr("sys.argv", [])
    monkeypatch.setenv(launcher.JOIN_ADDRESS, "")
    assert main(["--share", "--port", "9000"]) == 0
    assert "joins at http://192.0.2.7:9000 or http://192.0.2.1:9000" in capsys.readouterr().out
    assert {"--server.address=0.0.0.0", "--browser.serverAddress=192.0.2.7"} <= set(launcher.sys.argv)
    assert net_util.get_external_ip() is None


def test_sharing_without_a_network_is_refused(monkeypatch, capsys):
    fake_interfaces(monkeypatch, lo="127.0.0.1")
    assert main(["--share"]) == 2
    assert "needs a network" in capsys.readouterr().err
