"""How the release tests reach into the dashboard. This file follows the code; what they pin does not."""

import csv
import io
import json
import socket
import threading
from contextlib import contextmanager

import numpy as np
import uvicorn
from starlette.applications import Starlette
from streamlit.testing.v1 import AppTest

from dagviz.classroom.room import Room
from dagviz.classroom.tally import tallies_csv
from dagviz.classroom.votes import Votes
from dagviz.io.scenarios import parse_scenario
from dagviz.lessons import prose
from dagviz.lessons.draft import Draft
from dagviz.lessons.exercises import task_of
from dagviz.lessons.reading import parse_course
from dagviz.ui import controls, warm_up
from dagviz.ui.join.routes import Join
from tests.shared import ROOT


def open_address(monkeypatch, page, link):
    """The scenario that a link opens, and the value that each control of its page gives."""
    bind, values = controls._bound, {}

    def watched(widget, setting, *arguments, **options):
        values[setting.key] = bind(widget, setting, *arguments, **options)
        return values[setting.key]

    monkeypatch.setattr(controls, "_bound", watched)
    monkeypatch.setattr(warm_up, "begin", lambda: None)
    app = AppTest.from_file(str(ROOT / "app.py"), default_timeout=200)
    app.query_params["s"] = link
    app.switch_page(f"pages/{page}.py").run()
    assert app.title and not app.exception and not app.error
    return app.session_state.scenario, values


def open_file(path):
    """The scenario and its page."""
    return parse_scenario(path.read_bytes(), path.name)


def _course(path):
    return parse_course(path.read_bytes(), path.name)


def course_fields(path):
    """All that dagviz keeps of a course file, laid out as the file is."""
    return Draft.of(_course(path)).document()


def lesson(path, name):
    """The scenario and the page that a lesson opens, its right choice, and its explanation as text."""
    task = task_of(item := _course(path).named(name))
    return item.set_up, item.page, task.solution.answer, prose.as_text(task.explanation)


def exercise(path, name):
    """The edges in each picture of an exercise, the nodes that are given, and the right answer."""
    task = task_of(_course(path).named(name))
    drawings = [drawing for _, drawing in task.figures]
    return {
        "graphs": [" ".join(f"{i}>{j}" for i, j in np.argwhere(drawing.graph)) for drawing in drawings],
        "path": sorted(f"{i}>{j}" for drawing in drawings for i, j in drawing.glow),
        "given": sorted(node for drawing in drawings for node in drawing.shaded),
        "answer": task.solution.answer,
    }


def open_draft(text):
    """All that dagviz keeps of a browser's draft, and the ids of the lessons that are complete."""
    draft = Draft.parse(text)
    return json.loads(draft.text()), [item.id for item in draft.complete_part().items]


_PINNED_COLUMNS = {
    "class_number": "class",
    "lesson_id": "lesson",
    "lesson_title": "title",
    "vote_number": "vote",
    "asked_at": "asked",
    "answer": "value",
}


class Lecturer:
    def __init__(self, course, votes):
        self.room = Room(Votes(votes), "the-release-secret", _course(course))

    def ask(self, name):
        item = self.room.course.named(name)
        self.room.votes.ask(item.key, item.text)

    def reveal(self):
        self.room.votes.set_phase(self.room.votes.current(), "revealed")

    def held(self):
        """The ids of the lessons whose answers students cannot see."""
        return {item.id for item in self.room.held()}

    def tallies(self):
        """Under the names that the columns and the kinds of row had when they were pinned."""
        rows = csv.DictReader(io.StringIO(tallies_csv(self.room.votes).removeprefix("\ufeff")))
        return [
            {_PINNED_COLUMNS.get(name, name): cell for name, cell in row.items()}
            | {"counted": row["row_type"].replace("CPDAG", "class")}
            for row in rows
        ]


@contextmanager
def teaching(course, votes):
    """The lecturer of a class, and the address of its server."""
    lecturer = Lecturer(course, votes)
    app = Starlette(routes=Join(lecturer.room, "").routes())
    server = uvicorn.Server(uvicorn.Config(app, log_level="error"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            yield lecturer, f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.should_exit = True
            thread.join()
