"""Votes as label models take them: at most one label per token and source."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from operator import itemgetter

import numpy as np

from wslabel.aggregate.majority import majority_vote
from wslabel.aggregate.weak_labels import WeakLabels
from wslabel.corpus.arrays import Array, spread
from wslabel.errors import WslabelError
from wslabel.rules import ShardVotes
from wslabel.spans import TokenSpan, union_spans

Repertoire = Mapping[str, Sequence[str]]  # by source, the labels that it was seen to give


@dataclass
class TokenVotes:
    """Source number `source[i]` gives `token[i]` the label number `label[i]`; in token order."""

    token: Array
    source: Array
    label: Array
    is_inside: Array  # whether the vote began on an earlier token

    @classmethod
    def of(cls, votes: ShardVotes, repertoire: Repertoire) -> "TokenVotes":
        """The standing votes within the repertoire. Of a source's that overlap, the longest."""
        sources = {source: number for number, source in enumerate(repertoire)}
        labels = {label: number for number, label in enumerate(labels_of(repertoire))}
        numbers = [(sources.get(v.source, 0), labels.get(v.label, 0)) for v in votes.voters]
        known = votes.standing & _is_known(votes, repertoire)
        voters = np.array(numbers, np.int64).reshape(-1, 2)[votes.voter[known]]
        rows = np.column_stack([votes.start[known], votes.end[known], voters])
        rows = rows[np.lexsort(rows.T[[3, 1, 0, 2]])]
        kept = [row for _, own in groupby(rows.tolist(), itemgetter(2)) for row in union_spans(own)]
        start, end, source, label = np.array(kept, np.int64).reshape(-1, 4).T
        owner, token = spread(start, end)
        order = token.argsort(kind="stable")
        owner, token = owner[order], token[order]
        return cls(token, source[owner], label[owner], token > start[owner])


def labels_of(repertoire: Repertoire) -> list[str]:
    return sorted({label for labels in repertoire.values() for label in labels})


def repertoire_of(parts: Sequence[ShardVotes]) -> dict[str, list[str]]:
    """Every source that is no veto, by name, even if it never fired."""
    seen: dict[str, set[str]] = {v.source: set() for p in parts for v in p.voters if not v.veto}
    for votes in parts:
        for voter in np.unique(votes.voter[votes.standing]).tolist():
            seen[votes.voters[voter].source].add(votes.voters[voter].label)
    return {source: sorted(seen[source]) for source in sorted(seen)}


def too_large(model: str, repertoire: Repertoire) -> WslabelError:
    return WslabelError(
        f"{len(repertoire):,} rules with {len(labels_of(repertoire)):,} labels are too many for "
        f"{model}. Give similar rules one name, or use the default aggregator."
    )


def only(votes: ShardVotes, chosen: Array) -> ShardVotes:
    return replace(
        votes, voter=votes.voter[chosen], start=votes.start[chosen], end=votes.end[chosen]
    )


def completed(spans: list[TokenSpan], votes: ShardVotes, repertoire: Repertoire) -> WeakLabels:
    """A model's spans, less those vetoed, with the majority of the voters that it never saw."""
    numbers = {label: number for number, label in enumerate(votes.labels)}
    found = _columns([(start, end, numbers[label]) for start, end, label in spans])
    allowed = found[:, ~votes.vetoed(found[2], found[0], found[1])]
    unseen = majority_vote(only(votes, votes.standing & ~_is_known(votes, repertoire)))
    added = zip(unseen.start.tolist(), unseen.end.tolist(), unseen.label.tolist())
    return WeakLabels(votes, *_columns(union_spans(allowed.T.tolist(), added)))


def _columns(spans: Sequence[Sequence[int]]) -> Array:
    return np.array(spans, np.int64).reshape(-1, 3).T


def _is_known(votes: ShardVotes, repertoire: Repertoire) -> Array:
    known = [voter.label in repertoire.get(voter.source, ()) for voter in votes.voters]
    return np.array(known, bool)[votes.voter]
