"""Rules as Snorkel's labeling functions, votes as its label matrix, and its functions as rules.

Snorkel classifies data points. Here they are candidates: the spans that some rule voted for.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from types import SimpleNamespace
from typing import Any

import numpy as np

from wslabel.aggregate.snorkel_model import ABSTAIN
from wslabel.corpus import Shard
from wslabel.corpus.arrays import Array, containing
from wslabel.corpus.build import build_shard
from wslabel.corpus.pipeline import DEFAULT_PIPELINE
from wslabel.document import Document, Offsets, Vote
from wslabel.errors import WslabelError
from wslabel.extras import import_extra
from wslabel.rules import Rules, RuleSource, ShardVotes, Voter, Votes, load_rules
from wslabel.rules.rule import BatchRule, Finding
from wslabel.spans import OUTSIDE

_FIELDS = ["id", "start", "end", "text", "left", "right", "document"]


def classes(votes: Votes | Rules) -> list[str]:
    """The label of each class number. Class 0, `O`, is what a veto votes for."""
    return [OUTSIDE, *sorted({voter.label for voter in _voters(votes)})]


def sources(votes: Votes | Rules) -> list[str]:
    """The name of each column of the label matrix."""
    return list(dict.fromkeys(voter.source for voter in _voters(votes)))


def candidates(votes: Votes) -> Any:
    """A DataFrame with a row per span that got a vote. `left` and `right` finish its sentence."""
    rows = [row for part in votes.parts for _, row in _described(part.shard, *_proposed(part))]
    return (
        import_extra("pandas", "snorkel")
        .DataFrame(rows, columns=_FIELDS, dtype=object)
        .astype({"start": int, "end": int})
    )


def label_matrix(votes: Votes) -> Array:
    """(candidates, sources): a class where a rule gave exactly that span, and else -1."""
    names, labels = sources(votes), classes(votes)
    parts = [_matrix(part, *_proposed(part), names, labels) for part in votes.parts]
    return np.concatenate([np.empty((0, len(names)), np.int64), *parts])


def labeling_functions(rules: RuleSource, *, pipeline: str = DEFAULT_PIPELINE) -> list[Any]:
    """A `LabelingFunction` per rule name, which gives that rule's column of the label matrix.

    A data point that is no candidate needs only a `text`, and gets a vote from a match anywhere.
    """
    make = import_extra("snorkel.labeling", "snorkel").LabelingFunction
    judge = _Judge(loaded := load_rules(rules), pipeline)
    return [make(name, partial(judge.vote, column)) for column, name in enumerate(sources(loaded))]


def to_documents(
    votes: Votes, predicted: Sequence[int], *, source: str = "snorkel"
) -> list[Document]:
    """The documents, with the class that a label model gave each candidate as their only votes."""
    labels, answers = classes(votes), np.asarray(predicted)
    spans = [_proposed(part) for part in votes.parts]
    if answers.shape != (count := sum(len(starts) for starts, _ in spans),):
        raise WslabelError(
            f"Give one class for each of the {count:,} candidates, as `predict` does."
        )
    remaining, done = iter(answers.tolist()), []
    for part, (starts, ends) in zip(votes.parts, spans):
        documents = [replace(document, votes=[]) for document in part.shard.documents()]
        places = (column.tolist() for column in part.shard.character_spans(starts, ends))
        for number, start, end, class_ in zip(*places, remaining):
            if class_ > 0:
                own = documents[number]
                own.votes.append(Vote(start, end, labels[class_], source, id=own.id))
        done += documents
    return done


def from_labeling_functions(
    functions: Iterable[Any],
    labels: Mapping[int, str],
    *,
    candidates: RuleSource | None = None,
    vetoes: Mapping[int, str] | None = None,
) -> Rules:
    """Snorkel's functions as rules. Classes in neither `labels` nor `vetoes` abstain.

    They classify each sentence, or else the spans of `candidates`: a pattern, or rules.
    """
    listed = tuple(functions)
    if not isinstance(labels, Mapping) or not all(hasattr(f, "name") for f in listed):
        raise WslabelError('Give a list of LabelingFunctions, and labels such as {1: "CITY"}.')
    if isinstance(candidates, str):
        candidates = {"name": "candidates", "label": "ANY", "pattern": candidates}
    finder = _Answers(listed, None if candidates is None else load_rules(candidates))
    return Rules(
        BatchRule(name=function.name, label=label, veto=veto, key=(number, class_), function=finder)
        for number, function in enumerate(listed)
        for veto, meanings in [(False, labels), (True, vetoes or {})]
        for class_, label in meanings.items()
    )


class _Point(SimpleNamespace):
    """Read as `x.text` or as `x["text"]`, like the row of a DataFrame."""

    def __getitem__(self, field: str) -> Any:
        return getattr(self, field)


@dataclass(frozen=True, eq=False)
class _Answers:
    functions: tuple[Any, ...]
    proposers: Rules | None

    def __call__(self, shard: Shard) -> Iterator[Finding]:
        spans = shard.sentence_starts[:-1], shard.sentence_starts[1:]
        if self.proposers is not None:
            votes = self.proposers.vote(shard)
            spans = _proposed(votes, votes.standing & (votes.voter < len(self.proposers.voters)))
        extras = [document.extra for document in shard.documents()]
        for number, row in _described(shard, *spans):
            point = _Point(**extras[number] | dict(zip(_FIELDS, row)))
            for column, function in enumerate(self.functions):
                if (class_ := function(point)) != ABSTAIN:
                    yield number, point.start, point.end, (column, class_)


class _Judge:
    """Appliers go point by point, so the last document's votes serve all its points and rules."""

    def __init__(self, rules: Rules, pipeline: str) -> None:
        self._rules, self._pipeline = rules, pipeline
        self._names, self._labels = sources(rules), classes(rules)
        self._last: tuple[str, ShardVotes, dict[Offsets | None, list[int]]] | None = None

    def vote(self, column: int, point: Any) -> int:
        try:
            text, place = point.document, (point.start, point.end)
        except AttributeError:
            text, place = point.text, None
        if (last := self._last) is None or last[0] != text:
            shard = build_shard([Document("0", text)], self._pipeline, bare=True)
            last = self._last = text, self._rules.vote(shard), {}
        _, votes, rows = last
        if place not in rows:
            rows |= self._on_spans(votes, place) if place else {None: self._anywhere(votes)}
        return rows[place][column]

    def _on_spans(self, votes: ShardVotes, place: Offsets) -> dict[Offsets | None, list[int]]:
        """The rows of this span, and of those that the rules propose, which will be asked next."""
        proposed, asked = _proposed(votes), votes.shard.token_spans([0], *zip(place))
        starts, ends = map(np.append, proposed, asked)
        places = zip(*(offsets.tolist() for offsets in votes.shard.character_spans(*proposed)[1:]))
        rows = _matrix(votes, starts, ends, self._names, self._labels).tolist()
        return dict(zip([*places, place], rows))

    def _anywhere(self, votes: ShardVotes) -> list[int]:
        row = [ABSTAIN] * len(self._names)
        for voter in np.unique(votes.voter[votes.standing | votes.is_veto]).tolist():
            source, label, veto = votes.voters[voter]
            row[self._names.index(source)] = 0 if veto else self._labels.index(label, 1)
        return row


def _voters(votes: Votes | Rules) -> list[Voter]:
    if isinstance(votes, Rules):
        return votes.voters
    return [voter for part in votes.parts for voter in part.voters]


def _proposed(votes: ShardVotes, chosen: Array | None = None) -> tuple[Array, Array]:
    """The distinct spans of the votes, in order; by default, of all but the vetoes."""
    keys = np.unique(_keys(votes.start, votes.end)[~votes.is_veto if chosen is None else chosen])
    return keys >> 32, keys & 0xFFFFFFFF


def _keys(starts: Array, ends: Array) -> Array:
    return starts.astype(np.int64) << 32 | ends


def _matrix(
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


def _described(shard: Shard, starts: Array, ends: Array) -> Iterator[tuple[int, tuple[Any, ...]]]:
    """Each span's document number, and its `_FIELDS`."""
    openers, ids, texts = shard.sentence_starts, list(shard.ids), list(shard.texts)
    around = openers[containing(openers, starts)], openers[containing(openers, ends - 1) + 1]
    places = *shard.character_spans(starts, ends), *shard.character_spans(*around)[1:]
    for number, start, end, low, high in zip(*(column.tolist() for column in places)):
        text = texts[number]
        parts = text[start:end], text[low:start], text[end:high]
        yield number, (ids[number], start, end, *parts, text)
