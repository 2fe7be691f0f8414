"""Sentences of words, cut into windows of subwords that an encoder can take."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

Integers = NDArray[np.int64]

# Attention is quadratic in length, and a word's label seldom depends on words further away.
MAX_WINDOW_SUBWORDS = 256
# Only a word's first subword is labelled, so the tail of a hash or an address adds nothing.
MAX_WORD_SUBWORDS = 16


@dataclass(frozen=True, slots=True, eq=False)
class Window:
    """One input of the encoder. It decides some words, and shows their neighbours as context."""

    sentence: int
    subwords: Integers  # ids, special tokens included
    words: Integers  # the words that it decides, by their place in the sentence
    starts: Integers  # where each of those words starts in `subwords`


class Windower:
    """Cuts sentences so that exactly one window decides each word.

    A word that yields no subword, such as a zero-width space, is in no window.
    """

    def __init__(self, tokenizer: Any, max_positions: int) -> None:
        self._tokenizer = tokenizer
        self._prefix, self._suffix = _special_tokens(tokenizer)
        length = min(MAX_WINDOW_SUBWORDS, max_positions, tokenizer.model_max_length)
        self._room = length - len(self._prefix) - len(self._suffix)
        self._margin = self._room // 8
        self._word_limit = min(MAX_WORD_SUBWORDS, self._room - 2 * self._margin)

    def cut(self, sentences: Sequence[Sequence[str]]) -> list[Window]:
        """The windows of all the sentences, in order."""
        pieces = self._pieces(sentences)
        return [
            window
            for index, words in enumerate(sentences)
            for window in self._windows(index, [pieces[word] for word in words])
        ]

    def _pieces(self, sentences: Sequence[Sequence[str]]) -> dict[str, list[int]]:
        """Subword ids by word. A word is split once, however often it occurs."""
        vocabulary = list(set(chain.from_iterable(sentences)))
        if not vocabulary:
            return {}
        encoded = self._tokenizer(
            [[word] for word in vocabulary],
            is_split_into_words=True,
            add_special_tokens=False,
            split_special_tokens=True,  # "[SEP]" in a text is only text
            verbose=False,
        )["input_ids"]
        return {word: ids[: self._word_limit] for word, ids in zip(vocabulary, encoded)}

    def _windows(self, sentence: int, pieces: list[list[int]]) -> Iterator[Window]:
        subwords = list(chain.from_iterable(pieces))
        lengths = np.array([len(ids) for ids in pieces], dtype=np.int64)
        words = np.flatnonzero(lengths)
        ends = np.cumsum(lengths[words])
        starts = ends - lengths[words]
        first = 0
        while first < len(words):
            left = max(0, min(int(starts[first]) - self._margin, len(subwords) - self._room))
            right = left + self._room
            decided_end = right if right >= len(subwords) else right - self._margin
            last = int(np.searchsorted(ends, decided_end, side="right"))
            yield Window(
                sentence,
                np.array([*self._prefix, *subwords[left:right], *self._suffix], dtype=np.int64),
                words[first:last],
                starts[first:last] - left + len(self._prefix),
            )
            first = last


def _special_tokens(tokenizer: Any) -> tuple[list[int], list[int]]:
    """The ids that the tokenizer puts before a text, and those that it puts after."""
    probe = tokenizer(["a"], is_split_into_words=True, return_special_tokens_mask=True)
    ids, special = probe["input_ids"], probe["special_tokens_mask"]
    return ids[: special.index(0)], ids[len(ids) - special[::-1].index(0) :]
