"""Match shards side by side. The kernels and NumPy's sorts run without Python's lock."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import TypeVar

from wslabel.corpus.shard import Shard

Result = TypeVar("Result")

_WORTH_A_THREAD = 200_000  # tokens


def map_in_threads(function: Callable[[Shard], Result], shards: Sequence[Shard]) -> list[Result]:
    """In order. `function` must not compute layers or call a user's code."""
    if sum(shard.token_count for shard in shards) < 2 * _WORTH_A_THREAD:
        return [*map(function, shards)]
    # The largest go first, so that the threads end together.
    order = sorted(range(len(shards)), key=lambda number: -shards[number].token_count)
    results = dict(zip(order, _pool(os.getpid()).map(lambda n: function(shards[n]), order)))
    return [results[number] for number in range(len(shards))]


@cache
def _pool(process: int) -> ThreadPoolExecutor:
    """One per process, as a fork has no threads. It stays, and so do its threads' buffers."""
    return ThreadPoolExecutor(min(os.cpu_count() or 1, 8), "wslabel")
