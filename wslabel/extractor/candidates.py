"""The spans that rules or model propose in a shard."""

from collections.abc import Sequence
from itertools import compress, pairwise

import numpy as np

from wslabel.aggregate import WeakLabels
from wslabel.corpus.arrays import Array, bounds, paired, spread
from wslabel.document import MODEL_SOURCE, Span
from wslabel.extractor.abbreviations import abbreviations
from wslabel.model.decoding import decode, runs
from wslabel.model.examples import OUTSIDE_TAG

_LEANINGS = (-2.0, 2.0)  # a model that leans so much for or against outside draws other bounds

Proposals = tuple[Array, Array, Array]  # starts, ends and label numbers


class Candidates:
    """Candidate `i` gives `labels[label[i]]` to the tokens `[start[i], end[i])`.

    `voted`, `merged`, `modelled` and `shortened` give the candidate of each standing vote, weak
    label, span of the model and use of a short form. `probabilities` is the model's (tokens, tags).
    """

    def __init__(self, weak: WeakLabels, model_labels: Sequence[str], probabilities: Array) -> None:
        votes, self.weak, self.shard = weak.votes, weak, weak.votes.shard
        self.words, self.scores = self.shard.words(), np.log(np.maximum(probabilities, 1e-6))
        self.labels = [*dict.fromkeys([*model_labels, *votes.labels])]
        numbers = np.array([self.labels.index(label) for label in votes.labels], np.int64)
        self.voters = votes.voter[votes.standing]
        self.weak_labels = np.full(len(probabilities), -1)  # by token
        owners, tokens = spread(weak.start, weak.end)
        self.weak_labels[tokens] = numbers[weak.label][owners]
        short_forms, self.long_forms = self._short_forms()
        voted = votes.start[votes.standing], votes.end[votes.standing]
        proposals = [
            (*voted, numbers[votes.label_ids[self.voters]]),
            (weak.start, weak.end, numbers[weak.label]),
            self._runs(0.0),
            short_forms,
            *map(self._runs, _LEANINGS),
        ]
        starts, ends, labels = (np.concatenate(column) for column in zip(*proposals))
        places = np.unique(paired(starts, ends), return_inverse=True)[1]
        _, firsts, rows = np.unique(paired(places, labels), return_index=True, return_inverse=True)
        self.start, self.end, self.label = starts[firsts], ends[firsts], labels[firsts]
        parts = np.split(rows, bounds([len(own[0]) for own in proposals])[1:])
        self.voted, self.merged, self.modelled, self.shortened = parts[:4]
        self.is_ruled = self.among(self.voted) | self.among(self.merged)
        self.is_vetoed = _are_vetoed(weak, self.labels, (self.start, self.end, self.label))

    def __len__(self) -> int:
        return len(self.start)

    def among(self, rows: Array) -> Array:
        return np.bincount(rows, minlength=len(self)) > 0

    def sources(self, rows: Sequence[int]) -> list[tuple[str, ...]]:
        """The rules that voted for each, and the model if it agrees or no rule did."""
        names: dict[int, set[str]] = {row: set() for row in rows}
        for row, voter in zip(self.voted.tolist(), self.voters.tolist()):
            names.get(row, set()).add(self.weak.votes.voters[voter].source)
        for row, own in zip(self.merged.tolist(), self.weak.sources):
            names.get(row, set()).update(own)
        is_modelled = self.among(self.modelled) | ~self.is_ruled
        return [(*sorted(names[row]), *[MODEL_SOURCE] * int(is_modelled[row])) for row in rows]

    def _short_forms(self) -> tuple[Proposals, tuple[Array, Array]]:
        """Each with the label of its long form's last word, or else the one likeliest there."""
        documents = pairwise(self.shard.document_starts.tolist())
        found = [own for document in documents for own in abbreviations(self.words, *document)]
        starts, ends, long_starts, long_ends = np.array(found, np.int64).reshape(-1, 4).T
        ruled, modelled = self.weak_labels[long_ends - 1], self.scores[long_ends - 1, 1:]
        labels = np.where(ruled >= 0, ruled, modelled.argmax(axis=1))
        return (starts, ends, labels), (long_starts, long_ends)

    def _runs(self, leaning: float) -> Proposals:
        leanings = leaning * (np.arange(self.scores.shape[1]) == OUTSIDE_TAG)
        return runs((self.scores + leanings).argmax(axis=1), self.shard.sentence_starts)


def model_spans(weak: WeakLabels, labels: Sequence[str], probabilities: Array) -> list[Span]:
    """What the model finds by itself, less what is vetoed."""
    found = decode(probabilities, labels, weak.votes.shard.sentence_starts)
    rows = np.array([(p.start, p.end, labels.index(p.label)) for p in found], np.int64)
    starts, ends, numbers = rows.reshape(-1, 3).T
    allowed = compress(found, ~_are_vetoed(weak, labels, (starts, ends, numbers)))
    return [Span(p.start, p.end, p.label, (MODEL_SOURCE,), p.confidence) for p in allowed]


def _are_vetoed(weak: WeakLabels, labels: Sequence[str], spans: Proposals) -> Array:
    starts, ends, numbers = spans
    voted = {label: number for number, label in enumerate(weak.votes.labels)}
    own = np.array([voted.get(label, len(voted)) for label in labels], np.int64)
    return weak.votes.vetoed(own[numbers], starts, ends)
