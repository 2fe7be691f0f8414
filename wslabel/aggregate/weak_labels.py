"""The spans that the votes come to."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from wslabel.corpus.arrays import Array, spread
from wslabel.document import Document, Span
from wslabel.rules import ShardVotes


@dataclass
class WeakLabels:
    """Span `i` gives `votes.labels[label[i]]` to the tokens `[start[i], end[i])`.

    Spans are in order and do not overlap. A token outside them is unknown, not outside, except
    for the labels that a veto forbids there (`votes.is_veto`, `votes.vetoed`).
    """

    votes: ShardVotes
    start: Array
    end: Array
    label: Array

    def __len__(self) -> int:
        return len(self.start)

    @cached_property
    def sources(self) -> list[tuple[str, ...]]:
        """For each span, the rules that voted for its label on any of its tokens, by name."""
        votes = self.votes
        voters, starts, ends = (a[votes.standing] for a in (votes.voter, votes.start, votes.end))
        touching, spans = spread(
            self.end.searchsorted(starts, "right"), self.start.searchsorted(ends)
        )
        agrees = votes.label_ids[voters[touching]] == self.label[spans]
        names, name_ids = np.unique([voter.source for voter in votes.voters], return_inverse=True)
        pairs = np.unique(spans[agrees] << 32 | name_ids[voters[touching[agrees]]])
        listed = names[pairs & 0xFFFFFFFF].tolist()
        cuts = (pairs >> 32).searchsorted(np.arange(len(self) + 1)).tolist()
        return [tuple(listed[first:end]) for first, end in pairwise(cuts)]

    def documents(self, tokenized: bool = False) -> Iterator[Document]:
        """The shard's documents, with these spans and the rules' relations in place of gold."""
        shard, labels = self.votes.shard, self.votes.labels
        numbers, starts, ends = shard.character_spans(self.start, self.end)
        named = [labels[label] for label in self.label.tolist()]
        spans = [*map(Span, starts.tolist(), ends.tolist(), named, self.sources)]
        cuts = numbers.searchsorted(np.arange(len(shard) + 1)).tolist()
        relations = self.votes.relations()
        for number, (first, end) in enumerate(pairwise(cuts)):
            document = shard.tokenized(number) if tokenized else shard.document(number)
            yield replace(document, spans=spans[first:end], relations=relations.get(number, []))
