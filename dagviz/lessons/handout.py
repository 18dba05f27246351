"""A course as one HTML file that needs no network and no script, and prints well."""

from dataclasses import replace
from html import escape
from pathlib import Path

from dagviz.lessons import formula_styles
from dagviz.lessons.course import Course, Exercise, Item
from dagviz.lessons.evidence_table import evidence_html
from dagviz.lessons.exercises import task_of
from dagviz.lessons.find_graph import FindGraph
from dagviz.lessons.prose import as_html, as_text
from dagviz.lessons.sheet import PAPER_WIDTH, figures_html, solution_html
from dagviz.solvers.monitor import UNWATCHED, Monitor

_WORDY = 250
"""With more letters, a question keeps half of the page's width, and a wide graph goes below it."""
_POLICY = "default-src 'none'; style-src 'unsafe-inline'; font-src data:"


def handout(course: Course, answers: bool, monitor: Monitor = UNWATCHED) -> str:
    """Without `answers` it holds no right answer, explanation, hidden model or exercise's seed."""
    parts, days = [], len({item.day for item in course.items})
    for before, item in zip((None, *course.items), course.items, strict=False):
        if monitor.stopped():
            return ""
        monitor.advance((item.number - 1) / len(course.items))
        if days > 1 and (before is None or before.day != item.day):
            parts.append(f'<h2 class="day">Day {item.day}</h2>')
        parts.append(_section(item, answers))
    title, style = escape(course.title), Path(__file__).with_name("handout.css").read_text("utf-8")
    style += formula_styles.embedded("".join(parts))
    note = ("With answers. " if answers else "") + (
        "An arrow is solid if its weight is positive, and dashed if it is negative." if course.lessons else ""
    )
    return (
        f'<!doctype html>\n<html lang="en"><head><meta charset="utf-8"><title>{title}</title>\n'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">\n'
        f'<meta name="viewport" content="width=device-width, initial-scale=1"><style>{style}</style></head>\n'
        f"<body><h1>{title}</h1><p>{note}</p>\n" + "\n".join(parts) + "\n</body></html>\n"
    )


def _section(item: Item, answers: bool) -> str:
    # Paper runs no experiment, so its key is that of an exercise with none.
    task = task_of(replace(item, experiments=0) if isinstance(item, Exercise) else item)
    words = f'<p>{as_html(item.background)}</p><p class="question">{as_html(task.question)}</p>'
    if isinstance(task, FindGraph):
        # Numbered, because a long table can push it to the next page.
        blank = figures_html(((f"Your graph, exercise {item.number}", task.blank),), width=PAPER_WIDTH)
        table = evidence_html(task)
        body = f'{words}<div class="beside"><div>{table}</div><div class="blank">{blank}</div></div>'
    else:
        choices = "".join(f"<li>{as_html(text)}</li>" for text in task.choices.values())
        figures = figures_html(task.figures, width=PAPER_WIDTH)
        texts = item.background, task.question, *task.choices.values()
        # A display formula needs the whole line, so the graph then stands beside the choices only.
        above = any(piece.kind == "display" for text in texts for piece in text)
        kind = "wordy" if sum(len(as_text(text)) for text in texts) > _WORDY else "brief"
        column = f'<div class="{kind}">{"" if above else words}<ul class="{task.form}">{choices}</ul></div>'
        body = f'{words if above else ""}<div class="beside">{column}{figures}</div>'
    answer = f'<div class="answer">{solution_html(task, PAPER_WIDTH)}</div>' if answers else ""
    heading = f"<h2>{item.number}. {escape(item.title)}</h2>"
    return f"<section>{heading}{body}{answer}</section>"
