"""100 students vote, beside a bare server that keeps nothing. Then the server is killed while they vote."""

import argparse
import random
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, nullcontext, suppress
from http.client import HTTPException
from pathlib import Path
from statistics import median

import psutil

from benchmarks.classroom import megabytes
from benchmarks.dashboard import warmed_up
from benchmarks.dashboard_client import Client
from benchmarks.harness import print_table, verdict
from dagviz.classroom.votes import Votes
from dagviz.lessons.reading import parse_course
from dagviz.models.scenario import Scenario
from tests.browser.classroom import COURSE, lecture
from tests.browser.driver import serve
from tests.phone import Phone

WINDOW, MOST_MEGABYTES = 10, 1000
BARE = (sys.executable, "-m", "benchmarks.bare.votes")
DRAWINGS = ("1>0 2>1 3>0", "1>0 1>2 3>0", "0>1 2>0")
# The question, whether its answer is drawn, the seconds that voting takes, and whether the file is read.
CASES = (
    ("wet-grass", False, 0, False),
    ("wet-grass", False, 0, True),
    ("wet-grass", False, 8, False),
    ("harvest", True, 0, False),
)


def ask(votes: Votes, name: str) -> str:
    item = parse_course(COURSE.read_bytes()).named(name)
    votes.ask(item.key, item.text)
    return votes.current().name


def attend(address: str, asked: str, place: int, drawn: bool, spread: float) -> tuple[str, float]:
    """Joins, follows the question as the page does, changes its mind, and sends the last vote twice.

    Returns that vote, and the longest wait for an acknowledgement.
    """
    chance, phone = random.Random(place), Phone(address)
    stamp, until = phone.view()["stamp"], time.monotonic() + chance.uniform(0, spread)
    while (left := until - time.monotonic()) > 0:
        time.sleep(min(left, 1))
        phone.request(f"/view?known={stamp}")
    if drawn:
        assert phone.act(asked, test=[0, 1, 2])[0] == phone.act(asked, experiment=place % 4)[0] == 200
    first, last = chance.sample(DRAWINGS if drawn else "abc", 2)
    waits = []
    for answer in (first, last, last):
        start = time.monotonic()
        assert phone.act(asked, answer=answer)[0] == 200
        waits.append(time.monotonic() - start)
    return last, max(waits)


def hall(
    address: str, asked: str, students: int, drawn: bool, spread: float
) -> tuple[Counter[str], float, float]:
    """The votes that were meant, the seconds until the last was acknowledged, and the median wait."""
    start = time.monotonic()
    with ThreadPoolExecutor(students) as pool:
        results = list(pool.map(lambda place: attend(address, asked, place, drawn, spread), range(students)))
    return (
        Counter(answer for answer, _ in results),
        time.monotonic() - start,
        median(wait for _, wait in results),
    )


@contextmanager
def outside_reader(path: Path) -> Iterator[None]:
    """Holds one read transaction, as a database browser or a backup may."""
    with closing(sqlite3.connect(path)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM votes").fetchall()
        yield


def voting_rows(folder: Path, students: int) -> list[list[object]]:
    rows, votes = [], Votes(folder / "votes.sqlite")
    with (
        lecture(folder, "--course", COURSE) as (address, _, server),
        serve(BARE, "--port") as (bare, _),
        closing(Client(address, Scenario())) as lecturer,
    ):
        lecturer.open("classroom")
        warmed_up(server)
        for name, drawn, spread, read in CASES:
            votes.end()
            asked = ask(votes, name)
            with outside_reader(votes.path) if read else nullcontext():
                meant, seconds, wait = hall(address, asked, students, drawn, spread)
            _, bare_seconds, _ = hall(bare, "", students, drawn, spread)
            counted, memory = (
                Counter(votes.answers(votes.current()).values()),
                megabytes(psutil.Process(server.pid)),
            )
            pace = f"over {spread} s" if spread else "all at once"
            row = [
                "Find the graph" if drawn else "A lesson",
                f"{pace}, with a reader on the file" if read else pace,
            ]
            row += [f"{seconds:.1f} s", f"{seconds / bare_seconds:.1f}×", f"{wait:.2f} s"]
            row += [f"{(counted & meant).total()} of {counted.total()}", f"{memory:.0f} MB"]
            rows.append([*row, verdict(counted == meant and seconds <= WINDOW and memory < MOST_MEGABYTES)])
    return rows


def killed_mid_vote(folder: Path, students: int, trial: int) -> tuple[int, int]:
    """The votes that were acknowledged before the kill, and those of them that the next server lacks."""
    acknowledged: dict[Phone, str] = {}

    def vote(phone: Phone, server: subprocess.Popen) -> None:
        with suppress(OSError, HTTPException):
            if phone.act(asked, answer=(answer := random.choice("abc")))[0] == 200:
                acknowledged[phone] = answer
            if len(acknowledged) >= fatal:
                server.kill()

    fatal = random.Random(trial).randint(students // 10, students * 8 // 10)
    (votes := Votes(folder / "votes.sqlite")).end()
    asked = ask(votes, "wet-grass")
    with lecture(folder, "--course", COURSE) as (address, _, server), ThreadPoolExecutor(students) as pool:
        list(pool.map(lambda phone: vote(phone, server), [Phone(address) for _ in range(students)]))
    with lecture(folder, "--course", COURSE, port=int(address.rpartition(":")[2])):
        return len(acknowledged), sum(
            phone.view()["answer"] != answer for phone, answer in acknowledged.items()
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=100)
    parser.add_argument("--kills", type=int, default=5)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        Votes(Path(name) / "votes.sqlite").end()  # made first, so that the server and this process share it
        header = [
            "Question",
            "Votes come",
            "Until the last",
            "To bare",
            "Median wait",
            "Counted right",
            "Memory",
        ]
        print_table([*header, "Target"], voting_rows(Path(name), options.students))
        trials = [killed_mid_vote(Path(name), options.students, trial) for trial in range(options.kills)]
    acknowledged, lost = map(sum, zip(*trials, strict=True))
    print(f"{options.kills} kills: {acknowledged} votes acknowledged, {lost} lost: {verdict(not lost)}")


if __name__ == "__main__":
    main()
