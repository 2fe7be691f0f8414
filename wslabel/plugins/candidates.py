"""Spans as Snorkel's data points, and the votes on them as its label matrix."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from wslabel.aggregate.snorkel_model import ABSTAIN
from wslabel.corpus import Shard
from wslabel.corpus.arrays import Array, containing
from wslabel.rules import ShardVotes

FIELDS = ["id", "start", "end", "text", "left", "right", "document"]


def proposed(votes: ShardVotes, chosen: Array | None = None) -> tuple[Array, Array]:
    """The distinct spans of the votes, in order; by default, of all but the vetoes."""
    keys = np.unique(_keys(votes.start, votes.end)[~votes.is_veto if chosen is None else chosen])
    return keys >> 32, keys & 0xFFFFFFFF


def _keys(starts: Array, ends: Array) -> Array:
    return starts.astype(np.int64) << 32 | ends


def matrix_of(
    votes: ShardVotes, starts: Array, ends: Array, names: list[str], labels: list[str]
) -> Array:
    """A veto votes for `O` on the spans that it overlaps, unless some vote stands there."""
    matrix = np.full((len(starts), len(names)), ABSTAIN)
    keys, cast = _keys(starts, ends), _keys(votes.start, votes.end)
    for voter in np.unique(votes.voter).tolist():
        source, label, veto = votes.voters[voter]
        own = votes.voter == voter
        if veto:
            opened = np.sort(votes.start[own]).searchsorted(ends)
            is_hit = opened > np.sort(votes.end[own]).searchsorted(starts, "right")
            is_hit &= ~np.isin(keys, cast[votes.standing])
        else:
            is_hit = np.isin(keys, cast[own])
        matrix[is_hit, names.index(source)] = 0 if veto else labels.index(label, 1)
    return matrix


def described(shard: Shard, starts: Array, ends: Array) -> Iterator[tuple[int, tuple[Any, ...]]]:
    """Each span's document number, and its `FIELDS`."""
    openers, ids, texts = shard.sentence_starts, list(shard.ids), list(shard.texts)
    around = openers[containing(openers, starts)], openers[containing(openers, ends - 1) + 1]
    places = *shard.character_spans(starts, ends), *shard.character_spans(*around)[1:]
    for number, start, end, low, high in zip(*(column.tolist() for column in places)):
        text = texts[number]
        parts = text[start:end], text[low:start], text[end:high]
        yield number, (ids[number], start, end, *parts, text)
