"""Match long lists of terms, however the text is tokenized or spaced."""

import re
from collections.abc import Iterable

import numpy as np
from numba import njit

from wslabel.corpus import Shard
from wslabel.corpus.arrays import Array, Strings
from wslabel.corpus.columns import SET_MARK
from wslabel.corpus.normalize import fold, plain
from wslabel.patterns.lookup import narrow

# A space matters only between two word characters, so `a - b` is `a-b`. A term is then compared
# byte by byte with a run of tokens, and never needs to be tokenized itself.
_IS_WORD_BYTE = np.array([byte > 127 or chr(byte).isalnum() for byte in range(256)])
_NEEDLESS_SPACE = re.compile(rb" (?:(?<![0-9A-Za-z\x80-\xff] )|(?![0-9A-Za-z\x80-\xff]))")
_SPACE = np.frombuffer(b" ", np.uint8)
_SET_MARK = ord(SET_MARK)


class TermMatcher:
    """Finds the leftmost, longest terms that start and end with a token."""

    def __init__(self, terms: Iterable[str], case_sensitive: bool) -> None:
        self._layer = "raw" if case_sensitive else "norm"
        spelled = map(plain if case_sensitive else fold, terms)
        lines = "\n".join(map(" ".join, map(str.split, spelled))).encode()
        keys = set(_NEEDLESS_SPACE.sub(b"", lines).split(b"\n")) - {b""}
        self._keys = Strings.of_bytes(sorted(keys))

    def __len__(self) -> int:
        return len(self._keys)

    def find(self, shard: Shard) -> Array:
        """A start and an end token per match."""
        columns = shard.columns
        openers = np.zeros(shard.token_count + 1, np.int8)
        openers[shard.sentence_starts], openers[shard.document_starts] = 1, 2
        return _find(
            self._keys.data,
            self._keys.offsets,
            columns.vocabulary.data,
            columns.vocabulary.offsets,
            columns.values[columns.rows[self._layer]],
            shard.starts,
            shard.ends,
            openers,
        ).reshape(-1, 2)


@njit(inline="always")
def _spelling(data: Array, offsets: Array, id_: int) -> tuple[int, int]:
    """Of a set, the last value, which is the text's own."""
    first, end = offsets[id_], offsets[id_ + 1]
    if first < end and data[first] == _SET_MARK:
        first = end
        while data[first - 1] != _SET_MARK:
            first -= 1
    return first, end


@njit(cache=True, nogil=True)
def _find(
    keys: Array,
    key_offsets: Array,
    data: Array,
    offsets: Array,
    ids: Array,
    starts: Array,
    ends: Array,
    openers: Array,
) -> Array:
    matches = [0 for _ in range(0)]
    beginning_with = np.full((len(offsets), 2), -1, np.int32)  # by id: the keys that do
    start = 0
    while start < len(ids):
        first, end = _spelling(data, offsets, ids[start])
        if beginning_with[ids[start], 0] < 0:
            among = len(key_offsets) - 1 if first < end else 0
            low, high = narrow(keys, key_offsets, 0, among, 0, data, first, end)
            beginning_with[ids[start], 0], beginning_with[ids[start], 1] = low, high
        low, high = beginning_with[ids[start], 0], beginning_with[ids[start], 1]
        depth, token, longest = end - first, start + 1, 0
        while low < high:
            if first < end and key_offsets[low + 1] - key_offsets[low] == depth:
                longest = token
            after_word = _IS_WORD_BYTE[keys[key_offsets[low] + depth - 1]]
            # A mark inside a term may look like the end of a sentence: `Yahoo! Inc`.
            if openers[token] == 2 or (openers[token] and (after_word or token == start + 1)):
                break
            first, end = _spelling(data, offsets, ids[token])
            apart = starts[token] > ends[token - 1]
            if apart and after_word and first < end and _IS_WORD_BYTE[data[first]]:
                low, high = narrow(keys, key_offsets, low, high, depth, _SPACE, 0, 1)
                depth += 1
            low, high = narrow(keys, key_offsets, low, high, depth, data, first, end)
            depth, token = depth + end - first, token + 1
        if longest:
            matches.append(start)
            matches.append(longest)
        start = max(longest, start + 1)
    return np.array(matches)
