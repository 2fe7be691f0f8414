"""Match shards side by side. The kernels and NumPy's sorts run without Python's lock."""

import os
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import TypeVar

from wslabel.corpus.shard import Shard

Result = TypeVar("Result")

_WORTH_A_THREAD = 0.0005  # seconds a shard; quicker work would only fight over the lock


def map_in_threads(function: Callable[[Shard], Result], shards: Sequence[Shard]) -> list[Result]:
    """In order. `function` must not compute layers or call a user's code."""
    results: list[Result] = []
    for number, shard in enumerate(shards):
        began = time.perf_counter()
        results.append(function(shard))
        is_slow = time.perf_counter() - began > _WORTH_A_THREAD
        # The first one pays for compiling the patterns.
        if number and is_slow and len(rest := shards[number + 1 :]) > 1:
            return results + _side_by_side(function, rest)
    return results


def _side_by_side(function: Callable[[Shard], Result], shards: Sequence[Shard]) -> list[Result]:
    # The largest go first, so that the threads end together.
    order = sorted(range(len(shards)), key=lambda number: -shards[number].token_count)
    results = dict(zip(order, _pool(os.getpid()).map(lambda n: function(shards[n]), order)))
    return [results[number] for number in range(len(shards))]


@cache
def _pool(process: int) -> ThreadPoolExecutor:
    """One per process, as a fork has no threads. It stays, and so do its threads' buffers."""
    return ThreadPoolExecutor(min(os.cpu_count() or 1, 8), "wslabel")
