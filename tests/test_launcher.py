import socket
import tomllib
from types import SimpleNamespace

import psutil
import pytest
import streamlit as st
from streamlit import net_util

from dagviz import launcher
from dagviz.cli import main
from dagviz.ui import site, warm_up
from tests.shared import ROOT


def fake_interfaces(monkeypatch, **addresses):
    entries = {name: [SimpleNamespace(family=socket.AF_INET, address=ip)] for name, ip in addresses.items()}
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: entries)
    monkeypatch.setattr(psutil, "net_if_stats", dict)


@pytest.fixture
def launched(monkeypatch, tmp_path):
    """Runs the command up to the point where it would listen, and gives the options that it would use."""
    options = {}
    monkeypatch.setattr(
        st, "App", lambda *_, **__: SimpleNamespace(run=lambda config: options.update(config))
    )
    monkeypatch.setattr(warm_up, "compiler", lambda: None)
    monkeypatch.setattr(net_util, "get_external_ip", lambda: "asked")
    monkeypatch.setattr(site, "room", None)
    monkeypatch.setattr("sys.argv", [])
    monkeypatch.setenv(launcher.JOIN_ADDRESS, "")
    monkeypatch.setenv(launcher.SECRET, "")
    monkeypatch.setattr("platformdirs.user_data_path", lambda *_, **__: tmp_path / "data")
    return lambda *flags: options if main(list(map(str, flags))) == 0 else None


def test_only_loopback_unless_shared(launched, capsys, tmp_path):
    config = tomllib.loads((ROOT / ".streamlit/config.toml").read_text())
    assert config["server"]["address"] == "127.0.0.1"
    assert config["browser"]["gatherUsageStats"] is False
    assert launched() == {"server.address": "127.0.0.1", "browser.gatherUsageStats": False}
    assert site.room.secret.pass_for(capsys.readouterr().out.split()[-1]) and not any(tmp_path.iterdir())


def test_sharing_shows_the_address_and_asks_nobody_for_it(launched, monkeypatch, capsys):
    fake_interfaces(monkeypatch, lo="127.0.0.1", docker0="192.0.2.1", wlan0="192.0.2.7")
    options = launched("--share", "--port", 9000)
    assert "at http://192.0.2.7:9000 or http://192.0.2.1:9000" in capsys.readouterr().out
    assert (options["server.address"], options["browser.serverAddress"]) == ("0.0.0.0", "192.0.2.7")
    assert net_util.get_external_ip() is None


def test_sharing_without_a_network_is_refused(launched, monkeypatch, capsys):
    fake_interfaces(monkeypatch, lo="127.0.0.1")
    assert not launched("--share") and "needs a network" in capsys.readouterr().err


def test_behind_a_proxy_it_stays_on_loopback_and_a_chosen_secret_is_not_logged(launched, monkeypatch, capsys):
    monkeypatch.setenv(launcher.SECRET, "a phrase of our own")
    options, said = launched("--url", "https://example.org/stats/dagviz/"), capsys.readouterr().out
    assert (options["server.address"], options["server.baseUrlPath"]) == ("127.0.0.1", "stats/dagviz")
    assert "joins at https://example.org/stats/dagviz/join" in said and "a phrase" not in said
    assert site.room.secret.pass_for("a phrase of our own")


@pytest.mark.parametrize(
    "url", ["example.org/a", "ftp://a", "https://a/b?c", "https://u:p@a", "https://a/../b", ""]
)
def test_a_public_address_that_is_none_is_refused(launched, capsys, url):
    assert not launched("--url", url) and "must read like" in capsys.readouterr().err


def test_a_course_keeps_its_votes_beside_it_and_a_damaged_one_does_not_start(launched, tmp_path, capsys):
    text = (ROOT / "tests/samples/course-v1.toml").read_text("utf-8")
    (path := tmp_path / "farm.toml").write_text(text, "utf-8")
    assert launched("--course", path) and site.room.course.title == "Causes on a farm"
    assert site.room.votes.path == tmp_path / "farm.votes.sqlite"
    path.write_text(text.replace("n = 500", "n = -5"), "utf-8")
    assert not launched("--course", path) and "farm.toml' is damaged at line 31" in capsys.readouterr().err
    assert not launched("--course", tmp_path / "none") and "Cannot read" in capsys.readouterr().err
