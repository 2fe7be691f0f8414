"""Find where sentences start, from punctuation and blank lines."""

import numpy as np

from wslabel.corpus.arrays import Array
from wslabel.corpus.tokenizer import Words, code_points

_STOPS = frozenset(".!?。！？｡।॥؟۔։።‼‽⁇⁈⁉")
_CLOSERS = frozenset([*")]}”’»,;）」』", "''", "-RRB-"])
_QUOTES = frozenset("\"'“‘«")  # these close only when attached


def sentence_openers(text: str, words: Words) -> Array:
    """Whether each token follows a blank line, or a stop and the marks that close with it."""

    def among(marks: frozenset[str]) -> Array:
        return np.fromiter(map(marks.__contains__, words.spellings), bool)[words.ids]

    opens = np.zeros(len(words.ids), bool)
    if not len(opens):
        return opens
    stops = among(_STOPS)
    attached = np.append(False, words.starts[1:] == words.ends[:-1])
    closes = among(_CLOSERS) | (among(_QUOTES) & attached)
    last_word = np.maximum.accumulate(np.where(closes, 0, np.arange(len(opens))))
    opens[1:] = stops[last_word[:-1]] & ~stops[1:] & ~closes[1:]

    followers = words.starts.searchsorted(np.flatnonzero(code_points(text) == ord("\n")))
    opens |= np.bincount(followers, minlength=len(opens) + 1)[:-1] >= 2
    return opens
