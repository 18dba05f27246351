"""dagviz as others reach it: behind the manual's nginx block, and with --share from another host."""

import base64
import os
import re
import shutil
import subprocess
import sys
from contextlib import ExitStack, contextmanager

import pytest
import segno
from playwright.sync_api import expect, sync_playwright

import dagviz
from dagviz.io.scenarios import link_text
from dagviz.launcher import SECRET
from dagviz.models.diagram import Diagram
from dagviz.models.scenario import Scenario
from tests.browser.classroom import COURSE, Lecturer, Student, lecture
from tests.browser.driver import CHROMIUM_FLAGS, find_chromium, free_port, listening, wait_until
from tests.shared import ROOT, lacking


@contextmanager
def nginx(folder, port, upstream):
    if not (shutil.which("nginx") and shutil.which("openssl")):
        lacking("this test needs nginx and openssl on PATH")
    block = re.search(r"(?s)```nginx\n(.*?)```", (ROOT / "docs/hosting.md").read_text("utf-8"))[1]
    certify = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -keyout key.pem -out tls.pem"
    subprocess.run(certify.split(), cwd=folder, check=True, capture_output=True)
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    (folder / "nginx.conf").write_text(
        "daemon off; master_process off; pid nginx.pid; events {}\n"
        f"http {{ access_log off; {' '.join(f'{kind}_temp_path {kind};' for kind in kinds)}\n"
        f"server {{ listen 127.0.0.1:{port} ssl; ssl_certificate tls.pem; ssl_certificate_key key.pem;\n"
        f"{block.replace('http://127.0.0.1:8501', upstream)} }} }}"
    )
    with subprocess.Popen(["nginx", "-p", folder, "-c", folder / "nginx.conf", "-e", "stderr"]) as process:
        try:
            wait_until(lambda: listening(port), "nginx did not start")
            yield
        finally:
            process.kill()


def shows_the_way_to(lecturer, address):
    expect(lecturer.part("join-address")).to_have_text(address)
    shown = lecturer.page.get_by_role("img", name="QR code").get_attribute("src")
    wanted = segno.make_qr(address).png_data_uri(scale=8, border=3)
    assert base64.b64decode(shown.partition(",")[2]) == base64.b64decode(wanted.partition(",")[2])


def test_behind_nginx_under_a_sub_path(browser, tmp_path):
    public = f"https://localhost:{(port := free_port())}/dagviz"
    with (
        lecture(tmp_path, "--course", COURSE, "--url", public) as (own, secret, _),
        nginx(tmp_path, port, own),
    ):
        student, lecturer = (kind(browser, public, ignore_https_errors=True) for kind in (Student, Lecturer))
        shows_the_way_to(lecturer.lead(secret), f"{public}/join")
        lecturer.ask("2 · What drives the harvest?")
        student.join().experiment("soil").draw("soil → roots").vote("Send my answer")
        with student.page.expect_download() as download:
            student.page.get_by_role("link", name="Download the data").click()
        assert download.value.path().read_text().startswith("crop,roots,soil,weather,condition\n")
        assert "soil → roots" in lecturer.reload().counts("1 vote").download("More", "Export").read_text(
            "utf-8"
        )
        cookies = [c for tab in (student, lecturer) for c in tab.context.cookies() if "dagviz" in c["name"]]
        assert [(c["secure"], c["path"]) for c in cookies] == [(True, "/dagviz/join"), (True, "/dagviz")]

        large = Scenario(Diagram.of(dagviz.random_sem(100, 5)))
        assert len(link_text(large)) > 8192  # nginx's usual limit
        link = lecturer.visit(large, "glossary").press("Open, save, share").page.locator("code").inner_text()
        assert link == f"{public}/glossary?s={link_text(large)}"
        lecturer.page.keyboard.press("Escape")
        lecturer.go("Course").open_course(COURSE).sees("Wet grass")
        for tab in (student, lecturer):
            tab.context.close()
            assert tab.problems == []


SERVER, CLIENT, PHRASE = "192.0.2.1", "192.0.2.2", "between two hosts"


@contextmanager
def two_hosts():
    """Two network namespaces, joined to each other and to nothing else. Yields a Python in each."""
    names = [f"dagviz-{os.getpid()}-{end}" for end in "ab"]

    def ip(command):
        subprocess.run(["ip", *command.split()], check=True, capture_output=True)

    with ExitStack() as made:
        try:
            for name in names:
                ip(f"netns add {name}")
                made.callback(ip, f"netns delete {name}")
            ip(f"-n {names[0]} link add eth0 type veth peer name eth0 netns {names[1]}")
        except (OSError, subprocess.CalledProcessError):
            pytest.skip("network namespaces need iproute2 and root")
        for name, address in zip(names, (SERVER, CLIENT), strict=True):
            # An IPv6 address would arrive a second later, and Chromium drops its requests at such a change.
            ip(f"-n {name} link set eth0 addrgenmode none")
            for command in (f"address add {address}/30 dev eth0", "link set eth0 up", "link set lo up"):
                ip(f"-n {name} {command}")
        yield [["ip", "netns", "exec", name, sys.executable] for name in names]


def from_the_other_host():
    address = f"http://{SERVER}:8501"
    wait_until(lambda: listening(8501, SERVER), "the server cannot be reached from the other host")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=find_chromium(), args=[*CHROMIUM_FLAGS, "--no-proxy-server"]
        )
        lecturer = Lecturer(browser, address).lead(PHRASE)
        shows_the_way_to(lecturer, f"{address}/join")
        lecturer.press("Ask")
        student = Student(browser, address).join().vote("Only this one")
        lecturer.counts("1 vote").reload().counts("1 vote").go("Course").open_course(COURSE).sees("Wet grass")
        student.open("build").sees("CPDAG")
        assert student.problems == lecturer.problems == []


def test_share_serves_another_host(tmp_path):
    with two_hosts() as (on_server, on_client):
        command = [
            *on_server,
            "-m",
            "dagviz",
            "--share",
            "--no-browser",
            "--votes",
            tmp_path / "votes.sqlite",
        ]
        options = {"cwd": ROOT, "env": os.environ | {SECRET: PHRASE, "PYTHONUNBUFFERED": "1"}, "text": True}
        with subprocess.Popen(command, stdout=subprocess.PIPE, **options) as server:
            try:
                assert server.stdout.readline() == f"The dashboard is at http://{SERVER}:8501\n"
                visit = f"from {__name__} import from_the_other_host as visit; visit()"
                subprocess.run([*on_client, "-c", visit], check=True, **options)
            finally:
                server.kill()
