"""Sentences of words, cut into windows of subwords that an encoder can take."""

from collections.abc import Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass
from itertools import chain
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from tokenizers import Tokenizer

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


def word_numbers(windows: Sequence[Window], sentence_starts: Integers) -> Integers:
    """The words that the windows decide, counted through all the sentences."""
    return np.concatenate([sentence_starts[window.sentence] + window.words for window in windows])


class Windower:
    """Cuts sentences so that exactly one window decides each word.

    A word that yields no subword, such as a zero-width space, is in no window.
    """

    def __init__(self, tokenizer: "Tokenizer", length: int, padding: int) -> None:
        """`tokenizer` becomes the windower's own. `padding` is the id that fills a batch."""
        tokenizer.no_padding()
        tokenizer.no_truncation()
        tokenizer.encode_special_tokens = True  # "[SEP]" in a text is only text
        self._tokenizer, self.length, self.padding = tokenizer, length, padding
        self._prefix, self._suffix = _special_tokens(tokenizer)
        self._room = length - len(self._prefix) - len(self._suffix)
        self._margin = self._room // 8
        self._word_limit = min(MAX_WORD_SUBWORDS, self._room - 2 * self._margin)

    @classmethod
    def of(cls, tokenizer: Any, config: Any) -> "Windower":
        """For a tokenizer and a config of transformers."""
        # RoBERTa and its kin keep two positions for themselves.
        positions = getattr(config, "max_position_embeddings", 512) - 2
        length = min(MAX_WINDOW_SUBWORDS, positions, tokenizer.model_max_length)
        return cls(deepcopy(tokenizer.backend_tokenizer), length, tokenizer.pad_token_id or 0)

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
        encoded = self._tokenizer.encode_batch_fast(
            [[word] for word in vocabulary], is_pretokenized=True, add_special_tokens=False
        )
        return {word: own.ids[: self._word_limit] for word, own in zip(vocabulary, encoded)}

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


def _special_tokens(tokenizer: "Tokenizer") -> tuple[list[int], list[int]]:
    """The ids that the tokenizer puts before a text, and those that it puts after."""
    probe = tokenizer.encode(["a"], is_pretokenized=True)
    ids, special = probe.ids, probe.special_tokens_mask
    return ids[: special.index(0)], ids[len(ids) - special[::-1].index(0) :]
