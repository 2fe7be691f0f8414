"""The arrays that the matching kernels work on.

They allocate none. One that runs out of room returns FULL, and is run again with larger buffers.
"""

import threading
from typing import NamedTuple

import numpy as np

from wslabel.corpus.arrays import Array

NONE, FULL = -1, -2


class Tokens(NamedTuple):
    """A shard, as one program sees it."""

    values: Array
    postings: Array
    posting_starts: Array
    sentence_starts: Array
    block_sentences: Array
    tests: Array  # layer, first and end range
    ranges: Array  # sorted, half-open ranges of ids
    spans: Array  # every table's start and end, by start and then longest first
    span_starts: Array  # where each table begins


class Scratch(NamedTuple):
    clock: Array  # counts the searches; `seen` holds the one that last tried each state
    seen: Array
    frames: Array  # address, position, trail length, choices, table row
    trail: Array  # address, and position or table row
    reached: Array  # by position: a repeat can end here
    ends: Array  # end, choices
    looked: Array  # by look and position
    bits: Array
    positions: Array
    tasks: Array  # entry, exit, start, end of what is still to be searched for captures
    matches: Array  # pattern, sentence, start, end, choices
    captures: Array  # match, name, start, end; or match, ~table, row, row


class _Workspace(threading.local):
    """A thread's buffers, kept between runs. Memory that is never touched costs nothing."""

    def __init__(self) -> None:
        self.release()

    def release(self) -> None:
        self._sizes = (0, 0, 0, 0)
        self._scratch: Scratch | None = None

    def at_least(self, *sizes: int) -> tuple[Scratch, int]:
        grown = tuple(map(max, self._sizes, sizes))
        if self._scratch is None or grown != self._sizes:
            tokens, places, states, rows = self._sizes = grown  # type: ignore[assignment]
            self._scratch = Scratch(
                clock=np.zeros(1, np.int64),
                seen=np.zeros(states, np.int64),
                frames=np.empty((rows, 5), np.int64),
                trail=np.empty((rows, 2), np.int64),
                reached=np.zeros(places, bool),
                ends=np.empty((places, 2), np.int64),
                looked=np.empty(states, np.int8),
                bits=np.zeros(tokens // 64 + 1, np.int64),
                positions=np.empty(tokens, np.int64),
                tasks=np.empty((rows, 5), np.int64),
                matches=np.empty((rows, 5), np.int64),
                captures=np.empty((rows, 4), np.int64),
            )
        return self._scratch, self._sizes[-1]


workspace = _Workspace()
