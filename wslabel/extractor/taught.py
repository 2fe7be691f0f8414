"""Remember the gold and dev sentences without their text, so that a score on them is noticed."""

import hashlib
from collections.abc import Iterable, Sequence

import numpy as np

from wslabel.corpus import Shard
from wslabel.corpus.arrays import Array, containing
from wslabel.extractor.sentences import sentence_words


def fingerprints(sentences: Iterable[Sequence[str]]) -> list[str]:
    """Neither letter case nor the cuts between words change a fingerprint."""
    spelled = ("".join(words).casefold().encode() for words in sentences)
    return [hashlib.blake2b(letters, digest_size=6).hexdigest() for letters in spelled]


def mostly_taught(shard: Shard, taught: frozenset[str]) -> Array:
    """The numbers of the documents with most of their words in taught sentences."""
    sentences, starts = sentence_words(shard), shard.sentence_starts
    is_taught = np.array([own in taught for own in fingerprints(sentences)], bool)
    owners = containing(shard.document_starts, starts[:-1])
    known = np.bincount(owners, np.diff(starts) * is_taught, len(shard))
    return np.flatnonzero(2 * known > np.diff(shard.document_starts))
