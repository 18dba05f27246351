"""One server and a class: 30 users at once, memory over 300 visits, and the jobs of a closed tab."""

import argparse
import math
import os
import subprocess
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing, contextmanager, suppress
from statistics import median

import psutil

import dagviz
from benchmarks.dashboard import warmed_up
from benchmarks.dashboard_client import Client
from benchmarks.harness import print_table, verdict
from dagviz.lessons.route import PAGES
from dagviz.models import edits
from dagviz.models.diagram import Diagram
from dagviz.models.scenario import Scenario
from tests.browser.driver import serve

USERS, VISITS = 30, 300
# Level: the last third of the visits adds less than this share.
MOST_GROWTH = 0.05


def scenario_of(user: int, p: int = 10) -> Scenario:
    return Scenario(Diagram.of(dagviz.random_sem(p, 2, seed=user)), seed=user)


@contextmanager
def warm_server() -> Iterator[tuple[str, psutil.Process]]:
    """The address and the process of a server that has had one visit, and has loaded its kernels."""
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    with serve(stdout=subprocess.DEVNULL, env=environment) as (address, server):
        with closing(Client(address, Scenario())) as teacher:
            teacher.open("start")
        warmed_up(server)
        yield address, psutil.Process(server.pid)


def megabytes(server: psutil.Process) -> float:
    """With the process that compiles the kernels, while there is one."""
    total = server.memory_info().rss
    for child in server.children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            total += child.memory_info().rss
    return total / 1e6


def edit_of(user: int) -> tuple[str, str, float]:
    diagram = scenario_of(user).diagram
    source, target, _ = diagram.edges[0]
    return diagram.names[source], diagram.names[target], 2 + user / 10


def expected_score(user: int) -> float:
    scenario = scenario_of(user)
    sem = edits.set_weight(scenario.diagram, *edit_of(user)).sem
    return dagviz.fit(sem.sample(scenario.n, scenario.seed), "exact").score


def attend(address: str, user: int, together: threading.Barrier) -> tuple[float, float, list[str]]:
    """Open a link, change a weight and solve: the score shown, the seconds of solving, and any errors."""
    with closing(Client(address, scenario_of(user))) as client:
        together.wait()
        edit = {"number": 1, "kind": "set_weight", "values": edit_of(user)}
        client.open("build").trigger("editor", "edits", {"sender": "class", "edits": [edit]})
        together.wait()
        start = time.monotonic()
        sides = client.open("solver").follow().data("player")["sides"]
        seconds = time.monotonic() - start
        client.errors += [
            f"{side['title']} did not end" for side in sides if side["stopped"] or not side["ending"]
        ]
        together.wait()
        return sides[0]["optimum"], seconds, client.errors


def class_rows(address: str, server: psutil.Process) -> list[list[str]]:
    expected, together, peak = (
        [*map(expected_score, range(USERS))],
        threading.Barrier(USERS, timeout=300),
        0.0,
    )
    with ThreadPoolExecutor(USERS) as pool:
        users = [pool.submit(attend, address, user, together) for user in range(USERS)]
        while wait(users, 0.1).not_done:
            peak = max(peak, megabytes(server))
    scores, seconds, errors = zip(*(user.result() for user in users), strict=True)
    failures = [error for some in errors for error in some]
    right = sum(math.isclose(*pair, abs_tol=1e-9) for pair in zip(scores, expected, strict=True))
    return [
        [f"Errors among {USERS} users", f"{len(failures)} {' '.join(set(failures))}", verdict(not failures)],
        ["Users who see their own score", f"{right}", verdict(right == len(set(expected)) == USERS)],
        ["Peak memory", f"{peak:.0f} MB", verdict(peak < 2000)],
        ["Solver page done: median, last", f"{median(seconds):.1f} s, {max(seconds):.1f} s", ""],
    ]


def visit_rows(address: str, server: psutil.Process) -> list[list[str]]:
    """Each visit brings a new model to the next page, and every other one leaves without waiting for it."""
    pages, memory, failures = list(PAGES), [], []
    for visit in range(VISITS):
        page = pages[visit % len(pages)]
        # The Consistency page solves every order of every sample, and takes only small models.
        with closing(Client(address, scenario_of(visit, 4 if page == "consistency" else 10))) as client:
            client.open(page)
            if visit % 2:
                client.follow()
        failures += client.errors
        memory.append(megabytes(server))
    marks = range(VISITS // 6, VISITS + 1, VISITS // 6)
    levels = [median(memory[mark - len(pages) : mark]) for mark in marks]
    level = verdict(levels[-1] < (1 + MOST_GROWTH) * levels[-3])
    return [
        [f"Errors in {VISITS} visits", f"{len(failures)} {' '.join(set(failures))}", verdict(not failures)],
        [f"Memory after each {marks.step} visits", ", ".join(f"{mb:.0f}" for mb in levels) + " MB", level],
    ]


def closing_rows(address: str, server: psutil.Process) -> list[list[str]]:
    rows = []
    for page in ("solver", "scale"):
        with closing(Client(address, scenario_of(0, 200))) as client:
            client.ask_for(page)
            time.sleep(4)
            before = server.cpu_percent(1)
        start = time.monotonic()
        while server.cpu_percent(0.2) > 10 and time.monotonic() < start + 30:
            pass
        seconds = time.monotonic() - start
        result = f"from {before:.0f}% of a core to idle in {seconds:.1f} s"
        rows.append([f"Closing {PAGES[page]} at p = 200", result, verdict(before > 10 and seconds < 3)])
    return rows


def main() -> None:
    parts = {"class": class_rows, "visits": visit_rows, "closing": closing_rows}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    chosen = parser.parse_args().only
    rows = []
    with warm_server() as (address, server):
        for part in chosen:
            found = parts[part](address, server)
            rows += [[*row, f"{psutil.getloadavg()[0]:.1f}"] for row in found]
    print_table(["Measure", "Result", "Target", "Load"], rows)


if __name__ == "__main__":
    main()
