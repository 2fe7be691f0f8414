"""Run one function over a stream of tasks on a Dask cluster, which sees none of our files."""

import logging
import threading
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from functools import cached_property
from importlib.metadata import version
from itertools import islice
from logging.handlers import BufferingHandler
from typing import Any, TypeVar

from wslabel.errors import WslabelError, logger
from wslabel.extras import import_extra

Task = TypeVar("Task")
Result = TypeVar("Result")
Scheduler = Any  # an address such as tcp://host:8786, or a distributed.Client

_CONNECT_SECONDS = 10
_TASKS_PER_WORKER = 3  # one running, one waiting, one done and not yet fetched
_MUST_AGREE = ("wslabel", "spacy")  # another version could give other results
# Matchers, spaCy and tokenizers are not made for threads, which would only share one core anyway.
_ONE_AT_A_TIME = threading.Lock()


def run_on_cluster(
    function: Callable[[Task], Result], tasks: Iterable[Task], scheduler: Scheduler
) -> Iterator[Result]:
    """Results in the order of the tasks, with a few per worker under way at a time."""
    with _connected(scheduler) as client:
        # Not `scatter`: only what the scheduler itself holds survives the loss of a worker.
        shared = _submit(client, _itself, _Parcel(function))
        submitted = (_submit(client, _work, shared, _Parcel(task)) for task in tasks)
        running: deque[Any] = deque()
        while True:
            room = _TASKS_PER_WORKER * max(len(client.nthreads()), 1) - len(running)
            running.extend(islice(submitted, max(room, 0)))
            if not running:
                return
            result, error, messages = running.popleft().result()
            for level, message in messages:
                logger.log(level, message)
            if error:
                raise error
            yield result


class _Parcel:
    """A value that only a worker opens, and only once. Dask's logs cannot quote what it holds."""

    def __init__(self, value: Any) -> None:
        import cloudpickle

        try:
            self._pickled = cloudpickle.dumps(value)
        except (TypeError, cloudpickle.pickle.PicklingError) as error:
            raise WslabelError(
                f"The job cannot be sent to the cluster: {error}. If a Python rule holds an open "
                "file or a connection, let the function open it."
            ) from None

    def __getstate__(self) -> dict[str, bytes]:
        return {"_pickled": self._pickled}

    @cached_property
    def value(self) -> Any:
        import cloudpickle

        try:
            return cloudpickle.loads(self._pickled)
        except ModuleNotFoundError as error:
            raise WslabelError(
                f"The rules need the module {error.name}, which a worker lacks. Install it there."
            ) from None


def _itself(parcel: _Parcel) -> _Parcel:
    return parcel


def _work(function: _Parcel, task: _Parcel) -> tuple[Any, Exception | None, list[tuple[int, str]]]:
    """Errors and warnings travel as values, to be shown to the user and not in a worker's log."""
    result = failure = None
    with _ONE_AT_A_TIME:
        logger.addHandler(log := BufferingHandler(capacity=1 << 30))
        try:
            result = function.value(task.value)
        except WslabelError as error:
            failure = WslabelError(str(error))  # its cause may quote a document
        finally:
            logger.removeHandler(log)
    return result, failure, [(record.levelno, record.getMessage()) for record in log.buffer]


def _submit(client: Any, function: Callable[..., Any], *arguments: Any) -> Any:
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sending large graph")
        return client.submit(function, *arguments, pure=False)


@contextmanager
def _connected(scheduler: Scheduler) -> Iterator[Any]:
    """A client that was given stays open."""
    distributed = import_extra("distributed", "cluster")
    client = scheduler
    if not isinstance(scheduler, distributed.Client):
        try:
            client = distributed.Client(scheduler, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, TypeError) as error:
            raise WslabelError(
                f"Cannot reach a Dask scheduler at {scheduler} ({error}). "
                "Give the address that `dask scheduler` prints, such as tcp://host:8786."
            ) from None
    try:
        _check_workers(client)
        yield client
    except distributed.KilledWorker:
        raise WslabelError(
            "Several workers died on the same shard. Give each more memory, and see their logs."
        ) from None
    except (CancelledError, distributed.comm.CommClosedError):
        raise WslabelError(
            "The connection to the Dask scheduler was lost. Start it, and run the command again."
        ) from None
    finally:
        if client is not scheduler:
            _close(client)


def _close(client: Any) -> None:
    """Without the traceback that Dask logs if the client was trying to reconnect."""
    log = logging.getLogger("distributed.client")
    log.addFilter(nothing := lambda _: False)
    try:
        client.close()
    finally:
        log.removeFilter(nothing)


def _check_workers(client: Any) -> None:
    if not client.nthreads():
        logger.info("Waiting for a worker to join the cluster.")
        client.wait_for_workers(1)
    if max(client.nthreads().values(), default=1) > 1:
        logger.info("Each worker uses one thread. Start them with --nworkers N --nthreads 1.")
    for package in _MUST_AGREE:
        for worker, theirs in client.run(version, package, on_error="return").items():
            if isinstance(theirs, ImportError | str) and theirs != version(package):
                has = f"{package} {theirs}" if isinstance(theirs, str) else f"no {package}"
                raise WslabelError(
                    f"The worker {worker} has {has}. "
                    f"Install {package} {version(package)} on the scheduler and every worker."
                )
