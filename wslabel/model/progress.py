"""Progress with the time left, on standard error."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_TERMINAL_SECONDS = 0.5  # between redrawn lines
_LOG_SECONDS = 10.0  # between the lines of a log

Watcher = Callable[[str, float, int], object]  # takes the title, the share done, the seconds left
_watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)


@contextmanager
def watching(watcher: Watcher) -> Iterator[None]:
    """Within the block it is told of every step, in place of standard error."""
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


class Progress:
    """Reports equal steps. Work that ends before the first report is due prints nothing."""

    def __init__(self, title: str, steps: int) -> None:
        self._title, self._steps, self._done = title, steps, 0
        self._redraws = sys.stderr.isatty()
        self._began = self._reported = time.monotonic()

    def __enter__(self) -> "Progress":
        return self

    def __exit__(self, *_: object) -> None:
        if self._redraws and self._reported > self._began:
            print("\r\033[K", end="", file=sys.stderr, flush=True)

    def advance(self) -> None:
        self._done += 1
        now = time.monotonic()
        seconds_left = round((now - self._began) * (self._steps / self._done - 1))
        if watch := _watcher.get():
            watch(self._title, self._done / self._steps, seconds_left)
            return
        if now - self._reported < (_TERMINAL_SECONDS if self._redraws else _LOG_SECONDS):
            return
        self._reported = now
        minutes, seconds = divmod(seconds_left, 60)
        line = f"{self._title}: {self._done / self._steps:.0%}, {minutes}:{seconds:02} left"
        print(f"\r\033[K{line}" if self._redraws else f"{line}\n", end="", file=sys.stderr)
        sys.stderr.flush()
