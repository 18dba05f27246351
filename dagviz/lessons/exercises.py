"""The task of each kind of item."""

from collections.abc import Callable

from dagviz.lessons.course import FIND_GRAPH, Exercise, Item, Lesson
from dagviz.lessons.find_graph import FindGraph
from dagviz.lessons.short_tasks import Compelled, Equivalent, OpenPath
from dagviz.lessons.tasks import LessonTask, Task

_TASKS: dict[str, Callable[[Exercise], Task]] = {
    FIND_GRAPH: FindGraph,
    "equivalent": Equivalent,
    "compelled": Compelled,
    "open-path": OpenPath,
}


def task_of(item: Item) -> Task:
    if isinstance(item, Lesson):
        return LessonTask(item)
    assert isinstance(item, Exercise)
    return _TASKS[item.kind](item)
