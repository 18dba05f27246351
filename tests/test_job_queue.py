import threading

import pytest

from dagviz import InputError
from dagviz.ui.job_queue import Job, JobQueue


def blocked_queue(capacity):
    queue, release = JobQueue(workers=1, capacity=capacity), threading.Event()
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
