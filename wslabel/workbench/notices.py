"""Show a request's warnings on the page that asked, and keep them out of the log."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from wslabel.errors import logger

_collected: ContextVar[list[str] | None] = ContextVar("notices", default=None)


@contextmanager
def collecting() -> Iterator[list[str]]:
    notices: list[str] = []
    logger.addFilter(_divert)
    token = _collected.set(notices)
    try:
        yield notices
    finally:
        _collected.reset(token)


def _divert(record: logging.LogRecord) -> bool:
    notices = _collected.get()
    if notices is not None and record.levelno >= logging.WARNING:
        notices.append(record.getMessage())
    return notices is None
