"""The spans that the votes come to."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from wslabel.corpus.arrays import Array, paired, spread, unpaired
from wslabel.document import TRAINED_ON, Document, Span
from wslabel.rules import ShardVotes
from wslabel.rules.vote_arrays import changes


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
        pairs = np.sort(paired(spans[agrees], votes.source_ids[voters[touching[agrees]]]))
        spans, source_ids = unpaired(pairs[changes(pairs)])
        listed = [*map(votes.sources.__getitem__, source_ids.tolist())]
        cuts = spans.searchsorted(np.arange(len(self) + 1)).tolist()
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
            document.spans, document.relations = spans[first:end], relations.get(number, [])
            document.extra.pop(TRAINED_ON, None)  # it was about the spans that these replace
            yield document
