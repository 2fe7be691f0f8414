"""Time a function or a whole command."""

import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from statistics import median
from typing import TypeVar

Result = TypeVar("Result")


def timed(function: Callable[[], Result], repeats: int = 1) -> tuple[float, Result]:
    """The median of the seconds taken, and the last result."""
    seconds = []
    for _ in range(repeats):
        began = time.perf_counter()
        result = function()
        seconds.append(time.perf_counter() - began)
    return median(seconds), result


def run_module(module: str, *arguments: object) -> None:
    command = [sys.executable, "-m", module, *map(str, arguments)]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)


def peak_megabytes(module: str, *arguments: object) -> tuple[float, float]:
    """The most resident memory of a command's largest process, and of all of them together.

    The sum counts shared libraries once, on a system that tells the shares.
    """
    import psutil

    command = [sys.executable, "-m", module, *map(str, arguments)]
    largest = together = 0
    process = psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess, psutil.AccessDenied):
            sizes = [p.memory_full_info() for p in [process, *process.children(recursive=True)]]
            largest = max(largest, *(size.rss for size in sizes))
            together = max(together, sum(getattr(size, "pss", size.rss) for size in sizes))
        time.sleep(0.1)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return largest / 1e6, together / 1e6
