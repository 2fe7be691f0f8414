"""Find where sentences start, from punctuation and blank lines."""

from collections.abc import Iterable
from itertools import repeat

import numpy as np

from wslabel.corpus.arrays import Array
from wslabel.corpus.tokenizer import Words, code_points

_WORD, _STOP, _CLOSER, _QUOTE = range(4)
_ROLES = {
    **dict.fromkeys(".!?。！？｡।॥؟۔։።‼‽⁇⁈⁉", _STOP),
    **dict.fromkeys([*")]}”’»,;）」』", "''", "-RRB-"], _CLOSER),
    **dict.fromkeys("\"'“‘«", _QUOTE),  # these close only when attached
}


def sentence_openers(text: str, words: Words, document_starts: Iterable[int] = ()) -> Array:
    """Whether each token follows a blank line, or a stop and the marks that close with it."""
    opens = np.zeros(len(words.ids) + 1, bool)
    roles = np.fromiter(map(_ROLES.get, words.spellings, repeat(_WORD)), np.int8)[words.ids]
    stops, closes = roles == _STOP, roles == _CLOSER
    closes[1:] |= (roles[1:] == _QUOTE) & (words.starts[1:] == words.ends[:-1])
    closes[[start for start in document_starts if start < len(closes)]] = False
    others = (~closes).nonzero()[0]
    opens[others[1:]] = stops[others[:-1]] & ~stops[others[1:]]
    if "\n" in text:
        followers = words.starts.searchsorted((code_points(text) == ord("\n")).nonzero()[0])
        opens[followers[1:][followers[1:] == followers[:-1]]] = True
    return opens[:-1]
