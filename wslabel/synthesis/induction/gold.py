"""The examples' spans as arrays, and how well some votes come out against them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from wslabel.aggregate.consensus import consensus_vote
from wslabel.corpus.arrays import Array, spread
from wslabel.patterns.found import Found
from wslabel.rules import ShardVotes, Voter
from wslabel.spans import union_spans
from wslabel.synthesis.examples import Examples
from wslabel.synthesis.held_out import Tally, sentence_folds

NONE = -1


class Spans(NamedTuple):
    """Of tokens, counted through the examples' shard."""

    starts: Array
    ends: Array

    @classmethod
    def joined(cls, parts: Sequence["Spans"]) -> "Spans":
        return cls(*np.concatenate([np.empty((2, 0), np.int64), *parts], axis=1))

    def among(self, tokens: Array) -> "Spans":
        """Those that start on a token for which `tokens` is true."""
        kept = tokens[self.starts]
        return Spans(self.starts[kept], self.ends[kept])


class Cast(NamedTuple):
    """What one rule says of the examples."""

    label: int
    spans: Spans
    veto: bool = False


@dataclass(frozen=True, eq=False)
class TermList:
    """`held_out` is what it says of each fold when it is made from the other folds."""

    kind: str
    terms: Callable[[], list[str]]  # listed only if it is chosen
    case_sensitive: bool
    held_out: Cast


class Marking:
    """Labelled spans that do not overlap, looked up by token."""

    def __init__(self, token_count: int, starts: Array, ends: Array, labels: Array) -> None:
        self.spans, self.labels = Spans(starts, ends), labels
        owners, tokens = spread(starts, ends)
        # Per token, the start, end and label of its span. The last column is past the text.
        self.start_at, self.end_at, self.label_at = table = np.full((3, token_count + 1), NONE)
        table[:, tokens] = starts[owners], ends[owners], labels[owners]

    def has(self, label: int | Array, spans: Spans) -> Array:
        return self.holds(label, spans) & self._shares_edges(spans)

    def holds(self, label: int | Array, spans: Spans) -> Array:
        return (self.label_at[spans.starts] == label) & (self.end_at[spans.starts] >= spans.ends)

    def _shares_edges(self, spans: Spans) -> Array:
        starts, ends = spans
        return (self.start_at[starts] == starts) & (self.end_at[starts] == ends)


class Gold(Marking):
    """Of spans that overlap, the longer counts, since weak labels never overlap."""

    def __init__(self, examples: Examples) -> None:
        self.shard, self.sentences = examples.shard, examples.sentences
        marked = union_spans(
            (first + start, first + end, label)
            for sentence, first in zip(self.sentences, self.shard.sentence_starts.tolist())
            for start, end, label in sentence.spans
        )
        self.label_names = sorted({label for _, _, label in marked})
        rows = [(start, end, self.label_names.index(label)) for start, end, label in marked]
        super().__init__(self.shard.token_count, *np.array(rows, np.int64).reshape(-1, 3).T)
        self.fold_at = sentence_folds(self.shard).repeat(np.diff(self.shard.sentence_starts))

    def outcome(self, casts: Sequence[Cast]) -> Marking:
        """The weak labels that the rules come to under the default aggregator."""
        voters = [
            Voter(str(number), self.label_names[cast.label], cast.veto)
            for number, cast in enumerate(casts)
        ]
        owners = np.arange(len(casts)).repeat([len(cast.spans.starts) for cast in casts])
        spans = Spans.joined([cast.spans for cast in casts])
        votes = ShardVotes(self.shard, voters, owners, *spans, Found(), frozenset())
        weak = consensus_vote(votes)
        numbers = np.array([*map(self.label_names.index, votes.labels)], np.int64)
        return Marking(self.shard.token_count, weak.start, weak.end, numbers[weak.label])

    def rightly(self, cast: Cast) -> Array:
        """Per span: a vote is right on an annotated span, and a veto if it touches none."""
        if cast.veto:
            return ~touches(self.label_at == cast.label, cast.spans)
        return self.has(cast.label, cast.spans)

    def tally(self, cast: Cast) -> Tally:
        return int(self.rightly(cast).sum()), len(cast.spans.starts)


def touches(tokens: Array, spans: Spans) -> Array:
    """Whether each span has a token for which `tokens` is true."""
    before = np.concatenate([[0], np.cumsum(tokens)])
    return before[spans.ends] > before[spans.starts]
