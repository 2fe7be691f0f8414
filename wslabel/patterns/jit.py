"""Compile functions with numba, and keep the machine code on disk."""

import sys
from collections.abc import Callable, Iterator
from functools import cache, partial
from hashlib import sha256
from pathlib import Path
from typing import Any

import numpy as np
from numba import njit
from numba.core import event
from numba.extending import is_jitted

from wslabel.errors import logger
from wslabel.lean_imports import prepare_numba

prepare_numba()


def _cached(function: Callable[..., Any], **options: bool) -> Any:
    # numba notices changes to the function's own file only. It names its cache after the
    # function, so a digest of the rest in that name keeps it from running stale code.
    digest = sha256(repr([options, *_drawn_on(function.__globals__)]).encode()).hexdigest()
    function.__qualname__ += f"_{digest[:8]}"
    try:
        return njit(function, cache=True, nogil=True, **options)  # type: ignore[call-overload]
    except RuntimeError:
        _warn_of_no_cache()
        return njit(function, nogil=True, **options)  # type: ignore[call-overload]


def _drawn_on(module: dict[str, Any]) -> Iterator[object]:
    """What numba builds into a module's kernels: numbers, tuple layouts and other kernels."""
    for name, value in module.items():
        if isinstance(value, int | np.generic):
            yield name, value
        elif isinstance(value, type) and issubclass(value, tuple):
            yield name, getattr(value, "_fields", ())
        elif is_jitted(value) and (home := value.py_func.__globals__) is not module:
            yield Path(home["__file__"]).read_bytes()
            yield from _drawn_on(home)


class _Notice(event.Listener):
    """Tells someone who waits at a terminal why the first run is slow."""

    is_due = True

    def on_start(self, compiling: Any) -> None:
        if self.is_due and compiling.data["dispatcher"].__module__.startswith("wslabel."):
            self.is_due = False
            if sys.stderr and sys.stderr.isatty():
                logger.info("Compiling the matcher. This is done once, in up to half a minute.")

    def on_end(self, compiling: Any) -> None:
        pass


event.register("numba:compile", _Notice())


@cache
def _warn_of_no_cache() -> None:
    logger.warning(
        "No folder can be written, so the matcher is compiled again on every run. "
        "Set NUMBA_CACHE_DIR to one that can."
    )


# It makes no array, so numba's reference counting is off.
kernel = partial(_cached, _nrt=False)
allocating_kernel = _cached
# Passing the arrays costs more than a short search does, so hot helpers are inlined.
inlined = njit(nogil=True, _nrt=False, forceinline=True)  # type: ignore[call-overload]
