"""The spans that rules or model propose in a shard, and the evidence on each."""

from collections.abc import Iterator, Sequence
from itertools import compress, pairwise

import numpy as np

from wslabel.aggregate import WeakLabels
from wslabel.corpus.arrays import Array, bounds, containing, paired, spread, unpaired
from wslabel.document import MODEL_SOURCE, Span
from wslabel.extractor.abbreviations import abbreviations
from wslabel.model.decoding import decode, runs
from wslabel.model.examples import OUTSIDE_TAG

SURE_ODDS = 6.0  # log odds beyond this say no more
_LEANINGS = (-2.0, 2.0)  # a model that leans so much for or against outside draws other bounds

Evidence = tuple[str, Array, Array | float]  # a name, the candidates that have it, and how much


class Candidates:
    """Candidate `i` gives `labels[label[i]]` to the tokens `[start[i], end[i])`.

    They are the rules' votes and weak labels, the model's spans, and the short forms of either,
    less what is vetoed. `probabilities` is the model's (tokens, tags).
    """

    def __init__(self, weak: WeakLabels, model_labels: Sequence[str], probabilities: Array) -> None:
        votes, self._weak = weak.votes, weak
        self.labels = [*dict.fromkeys([*model_labels, *votes.labels])]
        numbers = np.array([self.labels.index(label) for label in votes.labels], np.int64)
        self._scores = np.log(np.maximum(probabilities, 1e-6))
        self._sentence_starts = votes.shard.sentence_starts
        self._voters = votes.voter[votes.standing]
        self._weak_labels = np.full(len(probabilities), -1)
        owners, tokens = spread(weak.start, weak.end)
        self._weak_labels[tokens] = numbers[weak.label][owners]
        short_forms, self._long_forms = self._short_forms()
        voted = votes.start[votes.standing], votes.end[votes.standing]
        proposals = [
            (*voted, numbers[votes.label_ids[self._voters]]),
            (weak.start, weak.end, numbers[weak.label]),
            self._runs(0.0),
            short_forms,
            *map(self._runs, _LEANINGS),
        ]
        starts, ends, labels = (np.concatenate(column) for column in zip(*proposals))
        places = np.unique(paired(starts, ends), return_inverse=True)[1]
        _, firsts, rows = np.unique(paired(places, labels), return_index=True, return_inverse=True)
        self.start, self.end, self.label = starts[firsts], ends[firsts], labels[firsts]
        parts = np.split(rows, bounds([len(own[0]) for own in proposals])[1:5])
        self._voted, self._merged, self._modelled, self._shortened = parts[:4]
        self._is_ruled = self._among(self._voted) | self._among(self._merged)

    def __len__(self) -> int:
        return len(self.start)

    def is_vetoed(self) -> Array:
        return _are_vetoed(self._weak, self.labels, self.start, self.end, self.label)

    def sources(self, rows: Sequence[int]) -> list[tuple[str, ...]]:
        """The rules that voted for each, and the model if it agrees or is alone."""
        names: dict[int, set[str]] = {row: set() for row in rows}
        voters = self._weak.votes.voters
        for row, voter in zip(self._voted.tolist(), self._voters.tolist()):
            names.get(row, set()).add(voters[voter].source)
        for row, own in zip(self._merged.tolist(), self._weak.sources):
            names.get(row, set()).update(own)
        is_modelled = self._among(self._modelled) | ~self._is_ruled
        return [(*sorted(names[row]), *[MODEL_SOURCE] * int(is_modelled[row])) for row in rows]

    def evidence(self) -> Iterator[Evidence]:
        """A name that starts with "rules" is of ruled spans, and with "model" of the others.

        Extractors store their weights by these names, so a name keeps its meaning for good.
        """
        owners, tokens = spread(self.start, self.end)
        firsts, lengths = bounds(self.end - self.start)[:-1], self.end - self.start
        odds = self._odds(self._scores, tokens, self.label[owners])
        is_new = self._weak_labels[tokens] < 0
        new_words = np.bincount(owners, is_new, len(self))
        least = np.minimum.reduceat(odds, firsts)
        before, after = self._beside(self.start, -1), self._beside(self.end, 0)
        alike = self._odds(self._scores_by_word(), tokens, self.label[owners])
        measures = {
            "": np.ones(len(self)),
            ": mean odds": np.bincount(owners, odds, len(self)) / lengths,
            ": least odds": least,
            ": odds before": before,
            ": odds after": after,
            ": margin": np.minimum.reduce([least, -before, -after]),
            ": odds in the document": np.minimum.reduceat(alike, firsts),
            ": odds of new words": np.bincount(owners, odds * is_new) / np.maximum(new_words, 1),
            ": no new words": new_words == 0,
            ": extends a rule's span": (new_words > 0) & (new_words < lengths),
            ": log length": np.log(lengths),
            ": the model's span": self._among(self._modelled),
            ": weak label": self._among(self._merged),
        }
        for side, is_on_side in [("rules", self._is_ruled), ("model", ~self._is_ruled)]:
            rows = np.flatnonzero(is_on_side)
            yield from ((side + name, rows, values[rows]) for name, values in measures.items())
            for label, own in _groups(self.label[rows], rows):
                yield f"{side}: label {self.labels[label]}", own, 1.0
        for voter, own in _groups(self._voters, self._voted):
            yield f"rule {self._weak.votes.voters[voter].source}", own, 1.0
        yield from self._short_form_evidence()

    def _short_form_evidence(self) -> Iterator[Evidence]:
        starts, ends = self._long_forms
        labels = self.label[self._shortened]
        owners, tokens = spread(starts, ends)
        odds = self._odds(self._scores, tokens, labels[owners])
        is_unruled = self._weak_labels[tokens] != labels[owners]
        is_ruled = np.bincount(owners, is_unruled, len(starts)) == 0
        yield "short form", self._shortened, 1.0
        yield "short form: of a rule's span", self._shortened, is_ruled
        yield (
            "short form: odds of the long",
            self._shortened,
            np.bincount(owners, odds) / (ends - starts),
        )

    def _short_forms(self) -> tuple[tuple[Array, Array, Array], tuple[Array, Array]]:
        """Each with the label of its long form's last word, or else the one likeliest there."""
        shard = self._weak.votes.shard
        words, documents = shard.words(), pairwise(shard.document_starts.tolist())
        found = [own for document in documents for own in abbreviations(words, *document)]
        starts, ends, long_starts, long_ends = np.array(found, np.int64).reshape(-1, 4).T
        ruled, modelled = self._weak_labels[long_ends - 1], self._scores[long_ends - 1, 1:]
        labels = np.where(ruled >= 0, ruled, modelled.argmax(axis=1))
        return (starts, ends, labels), (long_starts, long_ends)

    def _runs(self, leaning: float) -> tuple[Array, Array, Array]:
        leanings = leaning * (np.arange(self._scores.shape[1]) == OUTSIDE_TAG)
        return runs((self._scores + leanings).argmax(axis=1), self._sentence_starts)

    def _among(self, rows: Array) -> Array:
        return np.bincount(rows, minlength=len(self)) > 0

    def _beside(self, edges: Array, step: int) -> Array:
        """The odds of each candidate's label at the word beyond its edge."""
        is_inner = ~np.isin(edges, self._sentence_starts)
        odds = self._odds(self._scores, (edges + step) * is_inner, self.label)
        return np.where(is_inner, odds, -SURE_ODDS)

    def _scores_by_word(self) -> Array:
        """For each token, the mean scores of its word over its document."""
        shard = self._weak.votes.shard
        numbers: dict[str, int] = {}
        words = [numbers.setdefault(word.lower(), len(numbers)) for word in shard.words()]
        documents = containing(shard.document_starts, np.arange(len(words)))
        groups = np.unique(paired(documents, np.array(words, np.int64)), return_inverse=True)[1]
        sums = np.column_stack([np.bincount(groups, column) for column in self._scores.T])
        return (sums / np.bincount(groups)[:, None])[groups]

    @staticmethod
    def _odds(scores: Array, tokens: Array, labels: Array) -> Array:
        """The log odds of each label against its token's best other tag; 0 if it is not learned."""
        is_learned = labels + 1 < scores.shape[1]
        own = scores[tokens, (labels + 1) * is_learned]
        second, best = np.sort(scores, axis=1)[tokens, -2:].T
        return (
            np.clip(own - np.where(own == best, second, best), -SURE_ODDS, SURE_ODDS) * is_learned
        )


def model_spans(weak: WeakLabels, labels: Sequence[str], probabilities: Array) -> list[Span]:
    """What the model finds by itself, less what is vetoed."""
    found = decode(probabilities, labels, weak.votes.shard.sentence_starts)
    rows = np.array([(p.start, p.end, labels.index(p.label)) for p in found], np.int64)
    allowed = compress(found, ~_are_vetoed(weak, labels, *rows.reshape(-1, 3).T))
    return [Span(p.start, p.end, p.label, (MODEL_SOURCE,), p.confidence) for p in allowed]


def _are_vetoed(
    weak: WeakLabels, labels: Sequence[str], starts: Array, ends: Array, numbers: Array
) -> Array:
    voted = {label: number for number, label in enumerate(weak.votes.labels)}
    own = np.array([voted.get(label, len(voted)) for label in labels], np.int64)
    return weak.votes.vetoed(own[numbers], starts, ends)


def _groups(keys: Array, rows: Array) -> Iterator[tuple[int, Array]]:
    """Each key with its distinct rows."""
    keys, rows = unpaired(np.unique(paired(keys, rows)))
    found, firsts = np.unique(keys, return_index=True)
    return zip(found.tolist(), np.split(rows, firsts[1:]))
