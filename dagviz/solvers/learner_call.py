"""Calls a user's learner. Run as a program, this is the process that `learner_process` talks to."""

import os
import pickle
import queue
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pkgutil import resolve_name
from typing import IO, Any

import numpy as np

from dagviz.errors import InputError
from dagviz.graphs.arguments import GivenGraph, as_graph


@contextmanager
def _reporting(opening: str, *passing: type[BaseException]) -> Iterator[None]:
    try:
        yield
    except BaseException as error:
        if isinstance(error, (KeyboardInterrupt, *passing)):
            raise
        said = " ".join(str(error).split())[:300].rstrip(".")
        raise InputError(
            f"{opening} {type(error).__name__}{': ' if said else ''}{said}{_place(error)}."
        ) from error


def _place(error: BaseException) -> str:
    last = traceback.extract_tb(error.__traceback__)[-1]
    ours = last.filename == __file__ or last.filename.startswith("<")
    return "" if ours else f" ({os.path.basename(last.filename)}, line {last.lineno})"


def answer_of(function: Callable[[np.ndarray], Any], rows: np.ndarray) -> GivenGraph:
    """Whatever goes wrong, `sys.exit` included, becomes an InputError."""
    with _reporting("It raised"):
        answer = function(rows)
    if answer is None:
        raise InputError("It returned None, and no graph.")
    with _reporting("Reading its graph raised", InputError):
        graph = as_graph(answer, "Its graph")
    # A result that holds a CPDAG as its learner gave it passes that on.
    pattern = getattr(answer, "pattern", None)
    return graph._replace(weights=pattern.astype(float)) if isinstance(pattern, np.ndarray) else graph


def _listen(requests: IO[bytes], inbox: "queue.SimpleQueue[np.ndarray]") -> None:
    try:
        while True:
            inbox.put(pickle.load(requests))
    finally:
        os._exit(0)  # The parent has gone, and nobody waits for the answer.


def serve(name: str) -> None:
    """Replies with (graph, complaint, CPU seconds): once after loading, and then to each array."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # What the learner prints goes to standard error, and it has nothing to read.
    os.dup2(2, 1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to answer.
    inbox: queue.SimpleQueue[np.ndarray] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(requests, inbox), daemon=True).start()

    def reply(graph: GivenGraph | None, complaint: str = "", seconds: float = 0) -> None:
        sys.stdout.flush()
        pickle.dump((graph, complaint, seconds), replies)
        replies.flush()

    try:
        with _reporting("Loading it raised"):
            function = resolve_name(name)
        if not callable(function):
            raise InputError("It is not a function.")
    except InputError as error:
        return reply(None, str(error))
    reply(None)
    while True:
        rows, started = inbox.get(), time.process_time()
        try:
            reply(answer_of(function, rows), "", time.process_time() - started)
        except InputError as error:
            reply(None, str(error), time.process_time() - started)


if __name__ == "__main__":
    serve(sys.argv.pop())
