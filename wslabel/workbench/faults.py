"""Report a fault of the program without its message, which may quote a document."""

import sys
import traceback


def log_fault(error: Exception) -> str:
    """Prints where it happened, and returns what to tell the page."""
    name = type(error).__name__
    print(f"error: {name} at", *traceback.format_tb(error.__traceback__), sep="\n", file=sys.stderr)
    return f"wslabel failed with {name}. Your work is saved; the terminal shows where it failed."
