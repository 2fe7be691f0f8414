"""Make Ctrl-C end a command without a traceback, wherever it strikes."""

import signal
import sys
from _thread import interrupt_main
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Timer
from typing import Any

_EXIT_CODE = 130
_RETRY_SECONDS = 0.01


@contextmanager
def quiet_interrupt() -> Iterator[None]:
    """Libraries turn the interrupt into errors of their own, and numba's callbacks swallow it."""
    handler, hook = signal.getsignal(signal.SIGINT), sys.unraisablehook
    is_interrupted = False

    def interrupt(*_: object) -> None:
        nonlocal is_interrupted
        is_interrupted, sys.unraisablehook = True, _interrupt_again
        raise KeyboardInterrupt

    if handler is not signal.SIG_IGN:  # as it is for a script's background job
        signal.signal(signal.SIGINT, interrupt)
    try:
        yield
    except (Exception, KeyboardInterrupt):
        if not is_interrupted:
            raise
        handler = signal.SIG_IGN  # a retry may be on its way
        sys.exit(_EXIT_CODE)
    finally:
        signal.signal(signal.SIGINT, handler)
        sys.unraisablehook = hook


def _interrupt_again(swallowed: Any) -> None:
    if swallowed.exc_type is KeyboardInterrupt:
        Timer(_RETRY_SECONDS, interrupt_main).start()
