"""How long a light user waits beside two of the heaviest tabs, against the same visits to an idle server."""

import argparse
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from itertools import count
from statistics import mean

import psutil

from benchmarks.classroom import scenario_of, warm_server
from benchmarks.dashboard_client import Client
from benchmarks.harness import print_table, verdict
from dagviz.lessons.route import PAGES
from dagviz.models.scenario import Scenario

LIGHT_PAGES = ("solver", "equivalence", "scale")
# Behind its cards, this page goes on to refit on 20 more samples. That is a long job, and is timed apart.
COUNTING, RATES = "scale", "Its rates, a long job"
MOST_RATIO = 3
Visit = Callable[[str, int, threading.Event], list[str]]


def solving(scenario: Callable[[int], Scenario]) -> Visit:
    def visit(address: str, seed: int, over: threading.Event) -> list[str]:
        with closing(Client(address, scenario(seed))) as client:
            return client.open("solver").follow(over).errors

    return visit


def experimenting(address: str, seed: int, over: threading.Event) -> list[str]:
    scenario = Scenario().with_setting("experiments.preset", "raw").with_setting("experiments.size", "paper")
    with closing(Client(address, scenario)) as client:
        return client.open("experiments").click("Run").follow(over).errors


HEAVY: dict[str, tuple[str, Visit]] = {
    "neural": (
        "Neural fits, p = 50, n = 10,000",
        solving(lambda seed: replace(scenario_of(seed, 50), family="neural", n=10_000)),
    ),
    "linear": ("Linear fits, p = 200", solving(lambda seed: scenario_of(seed, 200))),
    "experiment": ("Experiments at the paper's size", experimenting),
}


@contextmanager
def two_heavy_tabs(address: str, visit: Visit) -> Iterator[None]:
    """Each watches its work as a browser would, and starts on another model when that ends."""
    over = threading.Event()

    def keep_busy(first_seed: int) -> None:
        for seed in count(first_seed, 2):
            assert not (errors := visit(address, seed, over)), errors
            if over.is_set():
                return

    with ThreadPoolExecutor(2) as pool:
        tabs = [pool.submit(keep_busy, seed) for seed in range(2)]
        try:
            time.sleep(5)
            yield
        finally:
            over.set()
    for tab in tabs:
        tab.result()


def light_seconds(address: str, users: int) -> dict[str, list[float]]:
    """For each page, each user's time from asking for it, with a model of five nodes, to its results."""
    seconds: dict[str, list[float]] = {page: [] for page in (*LIGHT_PAGES, RATES)}
    for user in range(users):
        for page in LIGHT_PAGES:
            with closing(Client(address, scenario_of(user, 5))) as client:
                start = time.monotonic()
                client.open(page)
                assert not (client if page == COUNTING else client.follow()).errors, client.errors
                seconds[page].append(time.monotonic() - start)
                if page == COUNTING and user == users - 1:
                    client.follow()
                    seconds[RATES].append(time.monotonic() - start)
            time.sleep(0.1)
    return seconds


def cores_at_work(server: psutil.Process) -> float:
    """Over one second, with the processes in which PC and GES run."""
    processes = [server, *server.children(recursive=True)]

    def cores_since_last_asked() -> float:
        total = 0.0
        for process in processes:
            with suppress(psutil.NoSuchProcess):
                total += process.cpu_percent() / 100
        return total

    cores_since_last_asked()
    time.sleep(1)
    return cores_since_last_asked()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=HEAVY, default=list(HEAVY))
    parser.add_argument("--users", type=int, default=10)
    options, rows = parser.parse_args(), []
    with warm_server() as (address, server):
        light_seconds(address, 1)
        for label, visit in map(HEAVY.__getitem__, options.only):
            time.sleep(2)
            idle = light_seconds(address, options.users)
            with two_heavy_tabs(address, visit):
                cores = cores_at_work(server)
                assert cores > 0.3, "the heavy tabs are not at work"
                busy = light_seconds(address, options.users)
            for page in idle:
                ratio = mean(busy[page]) / mean(idle[page])
                times = (f"{value:.2f} s" for value in (mean(idle[page]), mean(busy[page]), max(busy[page])))
                result = f"{ratio:.1f}×", verdict(ratio <= MOST_RATIO), f"{psutil.getloadavg()[0]:.1f}"
                rows.append([label, f"{cores:.1f}", PAGES.get(page, page), *times, *result])
    header = ["Two tabs of", "Their cores", "Light page", "Idle", "Beside", "Slowest", "Ratio", "Target"]
    print_table([*header, "Load"], rows)


if __name__ == "__main__":
    main()
