"""Match long lists of terms, however the text is tokenized or spaced."""

import re
from collections.abc import Iterable, Sequence
from itertools import chain

import numpy as np
from numba import njit

from wslabel.corpus import Shard
from wslabel.corpus.arrays import Array, Strings
from wslabel.corpus.columns import SET_MARK
from wslabel.corpus.normalize import fold, plain
from wslabel.patterns.jit import allocating_kernel
from wslabel.patterns.lookup import narrow

# A space matters only between two word characters, so `a - b` is `a-b`. A term is then compared
# byte by byte with a run of tokens, and never needs to be tokenized itself.
_IS_WORD_BYTE = np.array([byte > 127 or chr(byte).isalnum() for byte in range(256)])
_NEEDLESS_SPACE = re.compile(rb" (?:(?<![0-9A-Za-z\x80-\xff] )|(?![0-9A-Za-z\x80-\xff]))")
_SPACE = np.frombuffer(b" ", np.uint8)
_SET_MARK = ord(SET_MARK)
_SENTENCE, _DOCUMENT = 1, 2  # what a token opens


class TermLists:
    """Finds each list's leftmost, longest terms that start and end with a token, in one pass."""

    def __init__(self, lists: Sequence[Iterable[str]], case_sensitive: bool) -> None:
        self._layer, self._list_count = "raw" if case_sensitive else "norm", len(lists)
        by_list = [_keys(terms, case_sensitive) for terms in lists]
        keys = [*chain.from_iterable(by_list)]
        order = sorted(range(len(keys)), key=keys.__getitem__)
        self._keys = Strings.of_bytes([*map(keys.__getitem__, order)])
        self._lists = np.arange(len(lists)).repeat([*map(len, by_list)])[np.array(order, np.intp)]

    def find(self, shard: Shard) -> Array:
        """A row per match, in the order of the text: its list, its start token and its end."""
        columns = shard.columns
        openers = np.zeros(shard.token_count + 1, np.int8)
        openers[shard.sentence_starts], openers[shard.document_starts] = _SENTENCE, _DOCUMENT
        return _find(
            self._keys.data,
            self._keys.offsets,
            self._lists,
            np.full(self._list_count, -1),
            columns.vocabulary.data,
            columns.vocabulary.offsets,
            columns.values[columns.rows[self._layer]],
            shard.starts,
            shard.ends,
            openers,
        ).reshape(-1, 3)


def _keys(terms: Iterable[str], case_sensitive: bool) -> list[bytes]:
    spelled = map(plain if case_sensitive else fold, terms)
    lines = "\n".join(map(" ".join, map(str.split, spelled))).encode(errors="surrogatepass")
    return [*filter(None, dict.fromkeys(_NEEDLESS_SPACE.sub(b"", lines).split(b"\n")))]


@njit(inline="always")
def _spelling(data: Array, offsets: Array, id_: int) -> tuple[int, int]:
    """Of a set, the last value, which is the text's own."""
    first, end = offsets[id_], offsets[id_ + 1]
    if first < end and data[first] == _SET_MARK:
        first = end
        while data[first - 1] != _SET_MARK:
            first -= 1
    return first, end


@allocating_kernel
def _find(
    keys: Array,
    key_offsets: Array,
    lists: Array,
    latest: Array,
    data: Array,
    offsets: Array,
    ids: Array,
    starts: Array,
    ends: Array,
    openers: Array,
) -> Array:
    """`lists` has each key's list, and `latest` where each list's last match is in `matches`."""
    matches = [0 for _ in range(0)]
    beginning_with = np.full((len(offsets), 2), -1, np.int32)  # by id: the keys that do
    for start in range(len(ids)):
        first, end = _spelling(data, offsets, ids[start])
        if beginning_with[ids[start], 0] < 0:
            among = len(key_offsets) - 1 if first < end else 0
            low, high = narrow(keys, key_offsets, 0, among, 0, data, first, end)
            beginning_with[ids[start], 0], beginning_with[ids[start], 1] = low, high
        low, high = beginning_with[ids[start], 0], beginning_with[ids[start], 1]
        depth, token = end - first, start + 1
        while low < high:
            for key in range(low, high if first < end else low):
                if key_offsets[key + 1] - key_offsets[key] != depth:
                    break
                at = latest[lists[key]]
                if at < 0 or matches[at + 2] <= start:
                    latest[lists[key]] = len(matches)
                    for value in (lists[key], start, token):
                        matches.append(value)
                elif matches[at + 1] == start:
                    matches[at + 2] = token
            after_word = _IS_WORD_BYTE[keys[key_offsets[low] + depth - 1]]
            # A mark inside a term may look like the end of a sentence: `Yahoo! Inc`.
            is_cut = openers[token] == _SENTENCE and (after_word or token == start + 1)
            if is_cut or openers[token] == _DOCUMENT:
                break
            first, end = _spelling(data, offsets, ids[token])
            apart = starts[token] > ends[token - 1]
            if apart and after_word and first < end and _IS_WORD_BYTE[data[first]]:
                low, high = narrow(keys, key_offsets, low, high, depth, _SPACE, 0, 1)
                depth += 1
            low, high = narrow(keys, key_offsets, low, high, depth, data, first, end)
            depth, token = depth + end - first, token + 1
    return np.array(matches)
