"""The `wslabel` command: how it starts, and how it ends."""

import atexit
import gc
import io
import logging
import os
import sys

from wslabel.cli.interrupts import quiet_interrupt
from wslabel.errors import WslabelError, logger


class _ToStderr(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        prefix = "warning: " if record.levelno >= logging.WARNING else ""
        print(prefix + record.getMessage(), file=sys.stderr)


def main(arguments: list[str] | None = None) -> None:
    """Bad input exits with 1 and bad usage with 2. Ctrl-C and a closed pipe end quietly."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a console may lack a character
    atexit.register(gc.freeze)  # sweeping the libraries' objects at exit takes a quarter second
    logger.addHandler(handler := _ToStderr())
    logger.setLevel(logging.INFO)
    try:
        with quiet_interrupt():
            _run(arguments)
    except BrokenPipeError:
        sys.exit(1)
    except (WslabelError, OSError, MemoryError) as error:
        no_memory = "Out of memory. Close other programs, or split the longest documents."
        print(f"error: {no_memory if isinstance(error, MemoryError) else error}", file=sys.stderr)
        sys.exit(1)
    finally:
        logger.removeHandler(handler)


def _run(arguments: list[str] | None) -> None:
    from wslabel.cli.app import app

    try:
        app(arguments, prog_name="wslabel")
    finally:
        try:
            sys.stdout.flush()
        except OSError:  # or Python would try again at exit, and print a second error
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            raise
