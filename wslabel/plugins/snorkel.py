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
from wslabel.corpus.arrays import Array, paired, unpaired
from wslabel.corpus.build import build_shard
from wslabel.corpus.pipeline import DEFAULT_PIPELINE
from wslabel.document import Document, Offsets, Vote
from wslabel.errors import WslabelError
from wslabel.extras import import_extra
from wslabel.plugins.candidates import FIELDS, Classes, described, proposed
from wslabel.rules import Rules, RuleSource, ShardVotes, Votes, load_rules
from wslabel.rules.rule import BatchRule, Finding


def classes(votes: Votes | Rules) -> list[str]:
    """The label of each class number. Class 0, `O`, is what a veto votes for."""
    return _classes(votes).labels


def sources(votes: Votes | Rules) -> list[str]:
    """The name of each column of the label matrix."""
    return _classes(votes).sources


def candidates(votes: Votes) -> Any:
    """A DataFrame with a row per span that got a vote. `left` and `right` finish its sentence."""
    rows = [*_rows(votes)]
    return (
        import_extra("pandas", "snorkel")
        .DataFrame(rows, columns=FIELDS, dtype=object)
        .astype({"start": int, "end": int})
    )


def label_matrix(votes: Votes) -> Array:
    """(candidates, sources): a class where a rule gave exactly that span, and else -1."""
    numbers = _classes(votes)
    parts = [numbers.matrix(part, *proposed(part)) for part in votes.parts]
    return np.concatenate([np.empty((0, len(numbers.sources)), np.int64), *parts])


def labeling_functions(rules: RuleSource | Votes, *, pipeline: str = DEFAULT_PIPELINE) -> list[Any]:
    """A `LabelingFunction` per rule name, which gives that rule's column of the label matrix.

    Made of rules, they run on any data point, and one that has only a `text` gets a vote from a
    match anywhere. Made of votes, they look their candidates up, and abstain on any other span.
    """
    make = import_extra("snorkel.labeling", "snorkel").LabelingFunction
    if isinstance(rules, Votes):
        places = (row[:3] for row in _rows(rules))
        names, vote = sources(rules), partial(_look_up, dict(zip(places, label_matrix(rules))))
    else:
        loaded = load_rules(rules)
        names, vote = sources(loaded), partial(_Judge(loaded, pipeline).vote)
    return [make(name, partial(vote, column)) for column, name in enumerate(names)]


def to_documents(
    votes: Votes, predicted: Sequence[int], *, source: str = "snorkel"
) -> list[Document]:
    """The documents, with the class that a label model gave each candidate as their only votes."""
    labels, answers = classes(votes), np.asarray(predicted)
    spans = [proposed(part) for part in votes.parts]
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


def _look_up(rows: Mapping[tuple[str, int, int], Array], column: int, point: Any) -> int:
    row = rows.get((point.id, point.start, point.end))
    return ABSTAIN if row is None else int(row[column])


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
            spans = proposed(votes, votes.standing & (votes.voter < len(self.proposers.voters)))
        extras = [document.extra for document in shard.documents()]
        for number, row in described(shard, *spans):
            point = _Point(**extras[number] | dict(zip(FIELDS, row)))
            for column, function in enumerate(self.functions):
                if (class_ := function(point)) != ABSTAIN:
                    yield number, point.start, point.end, (column, class_)


class _Judge:
    """Appliers go point by point, so the last document's votes serve all its points and rules."""

    def __init__(self, rules: Rules, pipeline: str) -> None:
        self._rules, self._pipeline, self._classes = rules, pipeline, _classes(rules)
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
        own, asked = proposed(votes), votes.shard.token_spans([0], *zip(place))
        spans, numbers = np.unique(paired(*map(np.append, own, asked)), return_inverse=True)
        rows = self._classes.matrix(votes, *unpaired(spans))[numbers].tolist()
        places = zip(*(offsets.tolist() for offsets in votes.shard.character_spans(*own)[1:]))
        return dict(zip([*places, place], rows))

    def _anywhere(self, votes: ShardVotes) -> list[int]:
        row = [ABSTAIN] * len(self._classes.sources)
        for voter in sorted({*votes.voter[votes.standing | votes.is_veto].tolist()}):
            column, class_ = self._classes.cell(votes.voters[voter])
            row[column] = class_
        return row


def _classes(votes: Votes | Rules) -> Classes:
    if isinstance(votes, Rules):
        return Classes(votes.voters)
    return Classes([voter for part in votes.parts for voter in part.voters])


def _rows(votes: Votes) -> Iterator[tuple[Any, ...]]:
    return (row for part in votes.parts for _, row in described(part.shard, *proposed(part)))
