"""Sentences with partial labels, which are all that the tagger learns from."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from wslabel.spans import TokenSpan

OUTSIDE_TAG = 0  # label i has tag i + 1


@dataclass(frozen=True, slots=True)
class Example:
    """A sentence. Words outside its spans are outside if it is gold, and else unknown."""

    words: Sequence[str]
    spans: Sequence[TokenSpan] = ()
    vetoes: Sequence[TokenSpan] = ()
    is_gold: bool = False

    def allowed_tags(self, labels: Sequence[str]) -> NDArray[np.bool_]:
        """(words, tags): the tags that each word may have. A known word has exactly one.

        >>> Example(["oak", "ash", "elm"], [(0, 1, "A")], [(1, 2, "B")]).allowed_tags("AB") + 0
        array([[0, 1, 0],
               [1, 1, 0],
               [1, 1, 1]])
        """
        allowed = np.full((len(self.words), len(labels) + 1), not self.is_gold)
        allowed[:, OUTSIDE_TAG] = True
        for start, end, label in self.vetoes:
            if label in labels:
                allowed[start:end, labels.index(label) + 1] = False
        for start, end, label in self.spans:
            allowed[start:end] = False
            allowed[start:end, labels.index(label) + 1] = True
        return allowed
