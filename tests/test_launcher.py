import socket
import subprocess
import sys
import tomllib
from types import SimpleNamespace

import psutil
import pytest
import streamlit as st
from streamlit import net_util

from dagviz import launcher
from dagviz.classroom.claims import claim_first
from dagviz.classroom.votes import Votes
from dagviz.cli import main
from dagviz.lessons.reading import built_in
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
    assert site.room.secret.pass_for(capsys.readouterr().out.split()[-1])
    assert not any(path.is_file() for path in tmp_path.rglob("*"))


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


def ask_one(path):
    item = built_in().items[0]
    Votes(path).ask(item.key, item.text)


def test_a_restart_finds_the_default_file_and_says_that_the_votes_are_safe(launched, tmp_path, capsys):
    ask_one(tmp_path / "data/votes.sqlite")
    for flags in ((), ("--port", 9000)):
        assert launched(*flags) and site.room.votes.current().phase == "open"
        assert "The votes on the 1 question asked so far are safe" in capsys.readouterr().out


def test_a_second_server_with_no_course_has_its_own_file_and_finds_it_again(launched, tmp_path, capsys):
    with claim_first([tmp_path / "data/votes.sqlite"]):
        assert launched() and "votes-2.sqlite" in capsys.readouterr().out
        assert launched("--port", 9000)
        ask_one(own := site.room.votes.path)
    assert (
        launched("--port", 9000) and site.room.votes.path == own == tmp_path / "data/votes-port-9000.sqlite"
    )


def test_a_file_that_another_server_has_is_refused_until_that_one_dies(launched, tmp_path, capsys):
    path = tmp_path / "votes.sqlite"
    script = (
        "import sys, pathlib; from dagviz.classroom.claims import claim_first\n"
        "with claim_first([pathlib.Path(sys.argv[1])]): print(flush=True); input()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script, path], cwd=ROOT, **pipes) as other:
        other.stdout.readline()
        assert not launched("--votes", path) and "Another dagviz is running" in capsys.readouterr().err
        other.kill()
    assert launched("--votes", path)


def test_a_file_that_cannot_take_votes_is_reported_at_launch(launched, tmp_path, capsys, monkeypatch):
    ask_one(path := tmp_path / "votes.sqlite")
    assert launched("--votes", path / "votes.sqlite") and "No class can vote" in capsys.readouterr().out
    (damaged := tmp_path / "damaged.sqlite").write_bytes(path.read_bytes()[:-4096] + b"x" * 4096)
    assert not launched("--votes", damaged) and "the file is damaged" in capsys.readouterr().err
    monkeypatch.setattr("os.access", lambda place, _: place != path)  # root may write to any file
    assert not launched("--votes", path) and "the file is read-only" in capsys.readouterr().err
