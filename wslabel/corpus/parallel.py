"""Run one function over a stream of tasks, on every core once that pays."""

import os
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager
from itertools import chain, islice
from typing import Any, TypeVar

from wslabel.errors import WslabelError
from wslabel.lean_imports import claim_process

Task = TypeVar("Task")
Result = TypeVar("Result")

_WORKER_START_SECONDS = 1.5
_LOOKAHEAD = 8  # tasks read ahead, to judge how much work is left
_ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")
_worker_function: Callable[[Any], Any]


def run_tasks(function: Callable[[Task], Result], tasks: Iterable[Task]) -> Iterator[Result]:
    """Results in the order of the tasks, with only a few of either in memory at a time."""
    stream = iter(tasks)
    yield from map(function, islice(stream, 1))  # it pays for imports, so it is not timed
    ahead = deque(islice(stream, _LOOKAHEAD))
    while ahead:
        began = time.perf_counter()
        result = function(ahead.popleft())
        seconds = time.perf_counter() - began
        yield result
        ahead.extend(islice(stream, 1))
        if seconds * len(ahead) > _WORKER_START_SECONDS and _can_share(function):
            waiting = (ahead.popleft() for _ in range(len(ahead)))
            yield from _run_in_workers(function, chain(waiting, stream))
            return


def _can_share(function: Callable[[Any], Any]) -> bool:
    """A Python rule may hold what cannot be sent to another process, such as an open file."""
    import cloudpickle
    import loky

    if loky.cpu_count() < 2:
        return False
    try:
        cloudpickle.dumps(function)
    except Exception:
        return False
    return True


def _run_in_workers(function: Callable[[Task], Result], tasks: Iterator[Task]) -> Iterator[Result]:
    import loky

    workers = loky.cpu_count()
    pool = loky.ProcessPoolExecutor(
        workers, initializer=_start_worker, initargs=(function, os.getpid()), env=_ONE_THREAD
    )
    try:
        first = next(tasks)
        with _interrupts_held():  # the first task starts the workers
            running = deque([pool.submit(_work, first)])
        running.extend(pool.submit(_work, task) for task in islice(tasks, 2 * workers - 1))
        while running:
            result = running.popleft().result()
            running.extend(pool.submit(_work, task) for task in islice(tasks, 1))
            yield result
    except BrokenExecutor:
        raise WslabelError(
            "A worker process died, most likely for lack of memory. Close other programs, or set "
            "LOKY_MAX_CPU_COUNT=1 to work in one process."
        ) from None
    finally:
        pool.shutdown(kill_workers=True)


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """A child inherits the mask. Without it, Ctrl-C during its imports prints a traceback."""
    if sys.platform == "win32":
        yield
        return
    from multiprocessing import resource_tracker

    resource_tracker.ensure_running()  # its start would lift the mask
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _work(task: Any) -> Any:
    return _worker_function(task)


def _start_worker(function: Callable[[Any], Any], parent: int) -> None:
    """It is told its `parent`, which may have been killed by now."""
    global _worker_function
    _worker_function = function  # sent once, as it may hold a long term list
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle

    def leave_with_parent() -> None:
        while os.getppid() == parent:
            time.sleep(1)
        os._exit(1)

    threading.Thread(target=leave_with_parent, daemon=True).start()
    claim_process()
