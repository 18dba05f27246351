"""Calls a user's learner. Run as a program, this is the process that `learner_process` talks to.

Its arguments are the function's name, and LEARNER if the function is a user's.
"""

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
from threadpoolctl import threadpool_limits

from dagviz.errors import InputError
from dagviz.graphs.arguments import as_graph
from dagviz.graphs.graph import Graph, check_unmixed, graph_of
from dagviz.solvers.learner_answer import from_causal_learn
from dagviz.solvers.learner_version import Sources, import_from

LEARNER = "--learner"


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


def answer_of(function: Callable[[np.ndarray], Any], rows: np.ndarray) -> Graph:
    """Whatever goes wrong, `sys.exit` included, becomes an InputError."""
    with _reporting("It raised"):
        answer = function(rows)
    if answer is None:
        raise InputError("It returned None. It must return a graph, such as a square matrix of weights.")
    with _reporting("Reading its graph raised", InputError):
        graph = as_graph(from_causal_learn(answer), "Its graph")
    check_unmixed(graph, "A learner's answer", "Return a DAG or a CPDAG.")
    # A result that holds a CPDAG as its method gave it passes that on. Its data stay behind.
    pattern = getattr(answer, "pattern", None)
    if isinstance(answer, Graph) or not isinstance(pattern, np.ndarray):
        return graph_of(graph.weights.astype(float), graph.names, graph.undirected, labelled=graph.labelled)
    return graph_of(pattern.astype(float), graph.names)


def _plain_answer_of(function: Callable[..., Any], *arguments: Any) -> Any:
    with _reporting("It raised"):
        return function(*arguments)


def _listen(requests: IO[bytes], inbox: "queue.SimpleQueue[tuple[Any, ...]]") -> None:
    try:
        while True:
            inbox.put(pickle.load(requests))
    finally:
        os._exit(0)  # The parent has gone, and nobody waits for the answer.


def serve(name: str, is_learner: bool) -> None:
    """Is first sent the user's files as its run knows them, with any pickled function; then each call's
    arguments.

    Replies with (answer, complaint, CPU seconds, the user's files that it has newly read): with its pid
    after loading, and then to each call.
    """
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # What the learner prints goes to standard error, and it has nothing to read.
    os.dup2(2, 1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to answer.
    inbox: queue.SimpleQueue[tuple[Any, ...]] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(requests, inbox), daemon=True).start()
    sources: Sources
    sources, pickled = inbox.get()
    told = set(sources)
    if is_learner:
        import_from(sources)

    def reply(answer: Any, complaint: str = "", seconds: float = 0) -> None:
        sys.stdout.flush()
        read = {path: text for path, text in sources.copy().items() if path not in told}
        told.update(read)
        pickle.dump((answer, complaint, seconds, read), replies)
        replies.flush()

    try:
        with _reporting("Loading it raised"):
            function = resolve_name(name) if pickled is None else pickle.loads(pickled)
        if not callable(function):
            raise InputError(
                "It is not a function. After the colon, give the name of a function in that file."
            )
    except InputError as error:
        return reply(None, str(error))
    if is_learner:
        answer_of(np.zeros_like, np.ones((1, 1)))  # What reading an answer imports is not the learner's time.
    else:
        threadpool_limits(1)  # Our matrices are small, and idle BLAS threads would count as CPU time.
    call: Callable[..., Any] = answer_of if is_learner else _plain_answer_of
    reply(os.getpid())
    while True:
        arguments, started = inbox.get(), time.process_time()
        try:
            reply(call(function, *arguments), "", time.process_time() - started)
        except InputError as error:
            reply(None, str(error), time.process_time() - started)


if __name__ == "__main__":
    given, sys.argv[1:] = sys.argv[1:], []  # A learner's module may parse the command line.
    serve(given[0], LEARNER in given)
