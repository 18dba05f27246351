"""The votes file beside other programs, which read, lock, copy and replace it."""

import os
import shutil
import sqlite3
import time
from contextlib import closing, contextmanager

import pytest

from dagviz.classroom.database import StorageError
from dagviz.classroom.secret import Secret
from dagviz.classroom.votes import Votes
from tests.phone import Phone
from tests.shared import ROOT
from tests.test_classroom import SECRET, address, ask, room, room_at  # noqa: F401


@contextmanager
def held(path, begin="BEGIN"):
    with closing(sqlite3.connect(path)) as other:
        other.execute(begin)
        other.execute("SELECT * FROM votes").fetchall()
        yield


def vote(votes, *voters):
    for voter in voters:
        votes.vote(votes.current(), voter, "a")


def voters(votes):
    return "".join(sorted(votes.answers(votes.current())))


def copied(path, *endings):
    """Opens a copy of the file, and of its companions with those endings."""
    folder = path.parent / f"copy-{len(list(path.parent.iterdir()))}"
    folder.mkdir()
    for ending in ("", *endings):
        shutil.copy(f"{path}{ending}", folder)
    return Votes(folder / path.name)


@pytest.fixture
def votes(tmp_path):
    ask(made := room_at(tmp_path), "wet-grass")
    vote(made.votes, "a")
    return made.votes


def test_phones_vote_and_poll_while_a_reader_holds_the_file(room, address):  # noqa: F811
    asked = ask(room, "wet-grass")
    with held(room.votes.path):
        for phone in [Phone(address) for _ in range(5)]:
            assert phone.act(asked, answer="b")[0] == 200 and phone.view()["answer"] == "b"
        after_a_crash = copied(room.votes.path, "-wal")
    assert list(after_a_crash.answers(after_a_crash.current()).values()) == ["b"] * 5


def test_a_copy_of_the_file_alone_is_whole_and_catches_up_after_a_reader(votes):
    assert voters(copied(votes.path)) == "a"
    with held(votes.path):
        vote(votes, "b")
    deadline = time.monotonic() + 60
    while votes.path.with_name("votes.sqlite-wal").stat().st_size:
        assert time.monotonic() < deadline
        time.sleep(0.02)
    assert voters(copied(votes.path)) == "ab"


def test_a_server_starts_while_a_reader_holds_the_file(votes):
    with held(votes.path):
        vote(again := Votes(votes.path), "b")
    assert voters(again) == "ab"


def test_a_writer_holds_up_the_votes_but_no_poll(votes):
    with held(votes.path, "BEGIN IMMEDIATE"):
        for voter in "bcd":
            with pytest.raises(StorageError, match="another program has locked"):
                vote(votes, voter)
        assert voters(votes) == "a"
    vote(votes, "e")
    assert voters(votes) == "ae"


@pytest.mark.parametrize("put", [shutil.move, shutil.copy2])
def test_a_replaced_file_is_reopened(votes, put):
    vote(other := copied(votes.path), "x", "y")
    vote(votes, "b")
    os.utime(other.path, (0, 0))  # else both files may have been written in one tick of the clock
    put(shutil.copy2(other.path, votes.path.with_name("new")), votes.path)
    vote(votes, "c")
    assert voters(votes) == voters(copied(votes.path)) == "acxy"


def test_votes_in_the_log_go_neither_into_another_file_nor_astray(votes, tmp_path):
    vote(other := copied(votes.path), "x")
    with held(votes.path):
        vote(votes, "b")
        shutil.move(shutil.copy(other.path, tmp_path / "new"), votes.path)
        vote(votes, "c")
    assert voters(copied(votes.path)) == "acx"
    assert voters(Votes(next(tmp_path.glob("*-replaced-*")))) == "ab"


def test_a_file_that_is_moved_away_or_half_copied_is_taken_up_when_it_is_back(votes, tmp_path):
    content = votes.path.rename(tmp_path / "away").read_bytes()
    assert votes.current() is None and not votes.path.exists()
    votes.path.write_bytes(b"")
    assert votes.current() is None
    votes.path.write_bytes(content[:5000])
    with pytest.raises(StorageError, match="damaged"):
        votes.current()
    votes.path.write_bytes(content)
    assert voters(votes) == "a"


def test_a_file_of_format_1_waits_for_its_reader(tmp_path):
    with closing(sqlite3.connect(path := tmp_path / "votes.sqlite")) as connection:
        connection.executescript((ROOT / "tests/samples/votes-v1.sql").read_text("utf-8"))
    before = path.read_bytes()
    with held(path), pytest.raises(StorageError, match="Close that program"):
        Votes(path)
    assert path.read_bytes() == before and voters(Votes(path))


def test_stopping_ends_every_pass_and_a_kept_secret_keeps_the_later_ones():
    first = (secret := Secret(SECRET)).pass_for(SECRET)
    secret.end_passes()
    second = secret.pass_for(SECRET)
    assert not secret.admits(first) and secret.gave(first) and secret.admits(second)
    assert not secret.admits(second.partition("-")[0] + first[1:])
    restarted = Secret(SECRET)
    assert restarted.admits(second) and not Secret(SECRET * 2).gave(second)
    restarted.end_passes()
    assert not restarted.admits(second)
