"""What spans of tokens say: as text, or as a number for counting and comparing many at once."""

import numpy as np

from wslabel.corpus import Shard
from wslabel.corpus.arrays import Array
from wslabel.patterns.jit import allocating_kernel

_FNV_PRIME = 0x100000001B3


def span_texts(shard: Shard, start_tokens: Array, end_tokens: Array) -> list[str]:
    """The text of each span that is not empty, with its white space made single spaces."""
    numbers, starts, ends = shard.character_spans(start_tokens, end_tokens)
    texts = {number: shard.texts[number] for number in np.unique(numbers).tolist()}
    places = zip(numbers.tolist(), starts.tolist(), ends.tolist())
    return [" ".join(texts[number][start:end].split()) for number, start, end in places]


def span_hashes(shard: Shard, start_tokens: Array, end_tokens: Array, layer: str = "raw") -> Array:
    """64 bits per span that are equal, in any shard, where its tokens' values are."""
    columns = shard.columns
    ids, vocabulary = columns.values[columns.rows[layer]], columns.vocabulary
    starts, ends = (np.array(tokens, np.int64) for tokens in (start_tokens, end_tokens))
    return _hashes(ids, vocabulary.data, vocabulary.offsets, starts, ends)


@allocating_kernel
def _hashes(ids: Array, data: Array, offsets: Array, starts: Array, ends: Array) -> Array:
    hashes = np.empty(len(starts), np.int64)
    for span in range(len(starts)):
        value = np.int64(1)
        for token in range(starts[span], ends[span]):
            for at in range(offsets[ids[token]], offsets[ids[token] + 1]):
                value = (value ^ np.int64(data[at])) * _FNV_PRIME
            value = (value ^ 0xFF) * _FNV_PRIME  # no byte of UTF-8
        hashes[span] = value
    return hashes
