"""What patterns extract from a corpus, measured on as much of it as the answer needs."""

from dataclasses import dataclass, replace

import numpy as np

from wslabel.corpus import Shard, ShardedCorpus
from wslabel.corpus.arrays import Array, paired
from wslabel.patterns import Matches, Pattern
from wslabel.patterns.found import CAPTURE_START
from wslabel.patterns.lookup import passing_ranges
from wslabel.patterns.regexes import token_regex
from wslabel.patterns.spelling import span_hashes
from wslabel.patterns.syntax import Test
from wslabel.synthesis.fitting.sketch import Sketch

_ENOUGH = 300  # extractions, after which no further shard is searched
_ANYTHING = "[]{1,4}?"
_NONE = np.empty(0, np.int64)
_NOUNS = Test("tag", "regex", (token_regex("NN.*|NOUN|PROPN", "tag"),))
_OUTSIDE = Test("entity", "regex", (token_regex("O", "entity"),))


@dataclass(frozen=True)
class Sample:
    """A pattern's extractions in the first of a survey's shards."""

    spans: list[Array]  # per shard: (extractions, 2)
    texts: Array  # a hash for each extraction
    cut_ends: Array  # (extractions, 2), see `cut_ends`

    def __len__(self) -> int:
        return len(self.texts)

    @property
    def variety(self) -> int:
        return len(np.unique(self.texts))

    def places(self, shards: int) -> Array:
        """A number for each extraction in so many shards, the same whichever pattern finds it."""
        parts = [paired(number, own[:, 0]) for number, own in enumerate(self.spans[:shards])]
        return np.concatenate([_NONE, *parts])


class Survey:
    def __init__(self, corpus: ShardedCorpus) -> None:
        self._corpus = corpus
        self.shards = sorted(corpus.shards, key=lambda shard: -shard.token_count)
        self._samples: dict[Sketch, Sample] = {}

    def matches(self, pattern: Pattern) -> Matches:
        """All of them, and none of the warnings that a search has for a pattern's author."""
        return Matches([(shard, pattern.find(shard)) for shard in self._corpus.shards])

    def sample(self, sketch: Sketch) -> Sample:
        if sketch not in self._samples:
            spans: list[Array] = []
            count = 0
            for shard in self.shards:
                if count < _ENOUGH:
                    spans.append(_extract(sketch, shard))
                    count += len(spans[-1])
            found = [(shard, own) for shard, own in zip(self.shards, spans) if len(own)]
            texts = [span_hashes(shard, own[:, 0], own[:, 1], "norm") for shard, own in found]
            cuts = np.concatenate([np.empty((0, 2), bool), *(cut_ends(*own) for own in found)])
            self._samples[sketch] = Sample(spans, np.concatenate([_NONE, *texts]), cuts)
        return self._samples[sketch]

    def count(self, sketch: Sketch) -> float:
        """About how many extractions the whole corpus has."""
        sample, sizes = self.sample(sketch), [shard.token_count for shard in self.shards]
        return len(sample) * sum(sizes) / max(sum(sizes[: len(sample.spans)]), 1)

    def fit(self, sketch: Sketch, known: float = 0) -> float:
        """How often the body matches where its context does, leaving out `known` matches.

        Few matches make a low fit.
        """
        contexts = max(self.count(replace(sketch, body=_ANYTHING)) - known, 0)
        return min((max(self.count(sketch) - known, 0) + 0.2) / (contexts + 2), 1)

    def overlap(self, first: Sketch, second: Sketch) -> tuple[float, float]:
        """The share of each one's extractions that the other has too; 1 if it has none."""
        samples = self.sample(first), self.sample(second)
        shards = min(len(sample.spans) for sample in samples)
        own, other = (sample.places(shards) for sample in samples)
        both = len(np.intersect1d(own, other, assume_unique=True))
        return both / len(own) if len(own) else 1.0, both / len(other) if len(other) else 1.0


def _extract(sketch: Sketch, shard: Shard) -> Array:
    spans = sketch.pattern.find(shard).captures[:, CAPTURE_START:]
    return spans[spans[:, 0] < spans[:, 1]]


def cut_ends(shard: Shard, spans: Array) -> Array:
    """Per span and end, whether the next token goes on with its entity or its kind of noun."""
    inside = (spans - [0, 1]).ravel()
    beyond = (spans - [1, 0]).ravel().clip(0, shard.token_count - 1)
    columns, runs_on = shard.columns, np.zeros(len(inside), bool)
    for test, passes in ((_NOUNS, True), (_OUTSIDE, False)):
        if test.layer in columns.rows:
            ids = columns.values[columns.rows[test.layer]]
            passed = passing_ranges(test, columns).ravel().searchsorted(ids[inside], "right") % 2
            runs_on |= (ids[inside] == ids[beyond]) & (passed == passes)
    return (runs_on & (inside != beyond)).reshape(-1, 2)
