"""Spans as Snorkel's data points, and the votes on them as its label matrix."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from wslabel.aggregate.snorkel_model import ABSTAIN
from wslabel.corpus import Shard
from wslabel.corpus.arrays import Array, containing, paired, unpaired
from wslabel.rules import ShardVotes, Voter
from wslabel.rules.vote_arrays import changes, overlap_any
from wslabel.spans import OUTSIDE

FIELDS = ["id", "start", "end", "text", "left", "right", "document"]


def proposed(votes: ShardVotes, chosen: Array | None = None) -> tuple[Array, Array]:
    """The distinct spans of the votes, in order; by default, of all but the vetoes."""
    places = paired(votes.start, votes.end)
    return unpaired(np.unique(places[~votes.is_veto if chosen is None else chosen]))


class Classes:
    """Snorkel's numbers: a column per source, and a class per label."""

    def __init__(self, voters: Sequence[Voter]) -> None:
        self.sources = list(dict.fromkeys(voter.source for voter in voters))
        self.labels = [OUTSIDE, *sorted({voter.label for voter in voters})]
        self._columns = {source: column for column, source in enumerate(self.sources)}
        self._classes = {label: class_ for class_, label in enumerate(self.labels)}

    def cell(self, voter: Voter) -> tuple[int, int]:
        """Its column, and the class that it gives."""
        return self._columns[voter.source], 0 if voter.veto else self._classes[voter.label]

    def matrix(self, votes: ShardVotes, starts: Array, ends: Array) -> Array:
        """For distinct spans in order. A veto gives `O` to those it touches, if no vote stands."""
        matrix = np.full((len(starts), len(self.sources)), ABSTAIN)
        places, cast = paired(starts, ends), paired(votes.start, votes.end)
        rows = places.searchsorted(cast)
        is_asked = np.append(places, -1)[rows] == cast
        is_open = np.ones(len(places), bool)
        is_open[rows[is_asked & votes.standing]] = False
        order = votes.voter.argsort()
        cuts = [*np.flatnonzero(changes(votes.voter[order])).tolist(), len(order)]
        for own in (order[low:high] for low, high in pairwise(cuts)):
            column, class_ = self.cell(voter := votes.voters[votes.voter[own[0]]])
            if voter.veto:
                hit = is_open & overlap_any(starts, ends, votes.start[own], votes.end[own])
            else:
                hit = rows[own[is_asked[own]]]
            matrix[hit, column] = class_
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
