"""What words mean, as vectors: the knowledge that carries a list beyond the examples' words."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from tokenizers import BertWordPieceTokenizer

from wslabel.corpus.arrays import Array
from wslabel.synthesis.contextual.weights import piece_vectors
from wslabel.synthesis.counting import count_matrix


def word_vectors(words: Sequence[str]) -> Array:
    """A unit vector per word: the sum of its pieces' vectors, so rare words have one too.

    >>> violin, cello, tuesday = word_vectors(["violin", "cello", "Tuesday"])
    >>> bool(violin @ cello > 0.5 > violin @ tuesday)
    True
    """
    tokenizer, vectors = _pieces()
    pieces = [tokenizer.encode(word, add_special_tokens=False).ids for word in words]
    return unit_rows(count_matrix(pieces, len(vectors)) @ vectors)


def unit_rows(vectors: Array) -> Array:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)


@cache
def _pieces() -> tuple[BertWordPieceTokenizer, Array]:
    pieces, vectors = piece_vectors()
    return BertWordPieceTokenizer({piece: number for number, piece in enumerate(pieces)}), vectors
