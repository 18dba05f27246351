import threading
import time

import pytest

from dagviz import InputError
from dagviz.lazy import cached_property
from dagviz.ui import job_queue
from dagviz.ui.job_queue import Job, JobQueue


def blocked_queue(capacity):
    queue, release = JobQueue(workers=1, capacity=capacity, room=1), threading.Event()
    queue.submit(Job("first", lambda job: release.wait(30)))
    return queue, release


def test_jobs_wait_in_order_and_know_their_place():
    queue, release = blocked_queue(5)
    ran = []
    waiting = [Job(key, lambda job: ran.append(job.key)) for key in "abc"]
    for job in waiting:
        queue.submit(job)
    assert [queue.place(job) for job in waiting] == [1, 2, 3]
    waiting[0].cancelled = True
    assert [queue.place(job) for job in waiting] == [0, 1, 2]
    release.set()
    assert waiting[-1].finished.wait(30)
    assert ran == ["b", "c"]


def test_a_full_queue_refuses_at_once():
    queue, release = blocked_queue(1)
    queue.submit(Job("second", lambda job: None))
    with pytest.raises(InputError, match="busy"):
        queue.submit(Job("third", lambda job: None))
    release.set()


def test_a_job_ends_when_nobody_wants_it():
    tab_closed, started = threading.Event(), threading.Event()

    def work(job):
        while not job.should_stop():
            started.set()

    JobQueue(1, 1).submit(job := Job("", work, lambda: not tab_closed.is_set()))
    assert started.wait(30)
    tab_closed.set()
    assert job.finished.wait(30) and job.cancelled


def test_a_failure_becomes_a_sentence_and_frees_the_worker():
    queue = JobQueue(1, 5)
    queue.submit(broken := Job("", lambda job: 1 / 0))
    queue.submit(sound := Job("", lambda job: 42))
    assert sound.finished.wait(30)
    assert sound.result == 42
    assert "ZeroDivisionError" in broken.error and "Traceback" not in broken.error


@pytest.fixture
def endless():
    """Submits a job that runs until the test ends, and notes each step in its `updates`."""
    jobs = []

    def work(job):
        while not job.should_stop():
            job.updates.append(None)
            time.sleep(0.002)

    def submit(queue, owner, long=False):
        queue.submit(job := Job("", work), owner, long)
        jobs.append(job)
        return job

    yield submit
    for job in jobs:
        job.cancelled = True
    assert all(job.finished.wait(30) for job in jobs)


def eventually(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


def advances(job):
    steps = len(job.updates)
    eventually(lambda: len(job.updates) > steps + 2)
    return True


@pytest.mark.parametrize("polling", [True, False])
def test_a_short_job_ends_while_another_owner_has_more_jobs_than_workers(endless, polling, monkeypatch):
    monkeypatch.setattr(job_queue, "_SHORT_SECONDS", 0.01 if polling else 60)
    queue, release = JobQueue(2, 50), threading.Event()
    for _ in range(6):
        if polling:
            endless(queue, "heavy")
        else:
            queue.submit(Job("", lambda job: release.wait(60)), "heavy")
    queue.submit(light := Job("", lambda job: 42), "light")
    assert light.finished.wait(30) and light.result == 42
    release.set()


def test_turns_go_round_the_owners_and_not_the_jobs(monkeypatch):
    monkeypatch.setattr(job_queue, "_TURN_SECONDS", 1e-4)
    queue, turns, together = JobQueue(1, 50), [], threading.Barrier(6)

    def work(job):
        together.wait(30)
        while len(turns) < 120 and not job.should_stop():
            turns.append(job.key)
            time.sleep(0.002)

    jobs = [Job(key, work) for key in ("a1", "a2", "a3", "a4", "b", "c")]
    for job in jobs:
        queue.submit(job, job.key[0], long=True)
    assert all(job.finished.wait(30) for job in jobs)
    owners = [key[0] for key in turns[30:120]]
    assert all(25 <= owners.count(owner) <= 35 for owner in "abc"), owners
    assert set(turns[30:]) == {job.key for job in jobs}


def test_the_line_takes_the_first_job_of_each_owner_first():
    queue, release = blocked_queue(5)
    waiting = [Job(owner, lambda job: None) for owner in "aaab"]
    for job in waiting:
        queue.submit(job, job.key)
    assert [queue.place(job) for job in waiting] == [1, 3, 4, 2]
    release.set()


def test_room_is_kept_for_owners_with_nothing_begun(endless):
    queue = JobQueue(4, 50, room=4)
    heavy = [endless(queue, "heavy") for _ in range(3)]
    experiment = endless(queue, "patient", long=True)
    newcomers = [endless(queue, owner) for owner in "abc"]
    assert [queue.place(job) > 0 for job in heavy] == [False, False, True]
    assert [queue.place(job) > 0 for job in (experiment, *newcomers)] == [True, False, False, True]


def test_a_long_job_pauses_for_a_page_and_can_be_cancelled_meanwhile(endless, monkeypatch):
    monkeypatch.setattr(job_queue, "_SHORT_SECONDS", 60)
    monkeypatch.setattr(job_queue, "_LONGEST_PAUSE", 60)
    queue = JobQueue(2, 50)
    kept, dropped = (endless(queue, "heavy", long=True) for _ in range(2))
    assert advances(kept) and advances(dropped)
    with queue.right_of_way():
        steps = len(kept.updates)
        dropped.cancelled = True
        assert dropped.finished.wait(30)
        time.sleep(0.1)
        assert len(kept.updates) <= steps + 1
    assert advances(kept)


def test_short_work_without_end_does_not_starve_a_long_job(endless, monkeypatch):
    monkeypatch.setattr(job_queue, "_SHORT_SECONDS", 60)
    monkeypatch.setattr(job_queue, "_LONGEST_PAUSE", 0.1)
    queue = JobQueue(1, 50)
    endless(queue, "light")
    assert advances(endless(queue, "heavy", long=True))


def test_one_object_that_computes_holds_up_no_other():
    both_inside = threading.Barrier(2)

    class Slow:
        @cached_property
        def place(self):
            return both_inside.wait(10)

    queue, pair = JobQueue(2, 5), [Slow(), Slow()]
    jobs = [Job(each, lambda job: job.key.place) for each in pair]
    for job in jobs:
        queue.submit(job)
    assert all(job.finished.wait(30) for job in jobs)
    assert {job.result for job in jobs} == {each.place for each in pair} == {0, 1}


def test_an_owner_who_has_just_begun_goes_before_those_long_at_work(endless, monkeypatch):
    monkeypatch.setattr(job_queue, "_LONGEST_PAUSE", 600)
    queue = JobQueue(2, 50)
    heavy = [endless(queue, owner, long=True) for owner in "ab"]
    assert all(map(advances, heavy))
    monkeypatch.setattr(job_queue, "_YOUNG_SECONDS", 600)
    for entry in queue._begun:
        entry.seconds = 600
    light = endless(queue, "light", long=True)
    eventually(lambda: not any(entry.turn.is_set() for entry in queue._begun if entry.job in heavy))
    steps = [len(job.updates) for job in heavy]
    assert advances(light) and [len(job.updates) for job in heavy] == steps
    monkeypatch.setattr(job_queue, "_LONGEST_PAUSE", 0.01)
    assert all(map(advances, heavy))
