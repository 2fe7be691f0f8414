"""The pairs of arguments that the examples pass judgement on, related or not."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

import numpy as np

from wslabel.corpus.arrays import Array
from wslabel.document import Argument, Document, Relation
from wslabel.errors import WslabelError, logger
from wslabel.synthesis.examples import Examples, Sentence, place_of
from wslabel.synthesis.held_out import sentence_folds

MANY_EXAMPLES = 20  # of a kind; from then on, what only one of them shows is chance
_FARTHEST = 20  # tokens between two words that nobody marked; rules seldom reach further
_USUAL = 0.05  # the share of the arguments that makes a part of speech, or an entity, theirs


class Kind(NamedTuple):
    """A relation's label, and the names of its arguments."""

    label: str
    roles: tuple[str, str]


class Phrase(NamedTuple):
    """Tokens `[start, end)` of a sentence. `head` depends on none of the others."""

    start: int
    end: int
    head: int


class Pair(NamedTuple):
    sentence: Sentence
    left: Phrase
    right: Phrase
    fold: int


@dataclass
class Judged:
    """Row `2 * p` is pair `p` as (left, right), and the next row the same pair turned around.

    `truth[row, kind]` says whether the row's two phrases fill that kind's roles, in their order.
    """

    kinds: list[Kind]
    pairs: list[Pair]
    truth: Array
    _head_values: dict[str, Array] = field(default_factory=dict, init=False)

    @cached_property
    def folds(self) -> Array:
        """Per row."""
        return np.repeat([pair.fold for pair in self.pairs], 2)

    def head_values(self, layer: str, role: int) -> Array:
        """Per row, what the head of its first or its second phrase has on a layer."""
        if layer not in self._head_values:
            self._head_values[layer] = np.array(
                [
                    pair.sentence.layers[layer][phrase.head] or ""
                    if layer in pair.sentence.layers
                    else ""
                    for pair in self.pairs
                    for phrase in (pair.left, pair.right)
                ],
                object,
            )
        return self._head_values[layer][np.arange(len(self.truth)) ^ role]

    def phrase(self, row: int, role: int) -> tuple[Sentence, Phrase]:
        pair = self.pairs[row // 2]
        return pair.sentence, pair.right if row % 2 != role else pair.left


def judged_pairs(documents: Sequence[Document], examples: Examples) -> Judged:
    """Where a document has spans, it speaks of their pairs only; else of all likely words."""
    related = _related(documents, examples)
    kinds = sorted({kind for own in related.values() for kind, _, _ in own})
    if not kinds:
        raise WslabelError(
            "the examples have no `relations` with two arguments in one sentence. Mark some."
        )
    parts_of_speech = usual_values(
        [
            examples.sentences[number].layers["pos"][phrase.head]
            for number, own in related.items()
            for _, *phrases in own
            for phrase in phrases
        ]
    )
    folds = sentence_folds(examples.shard).tolist()
    pairs: list[Pair] = []
    hits = []
    for number, sentence in enumerate(examples.sentences):
        marked = {phrase for _, *phrases in related[number] for phrase in phrases}
        own = {(min(phrases), max(phrases)) for _, *phrases in related[number]}
        own.update(_candidates(sentence, marked, parts_of_speech, not sentence.in_negative))
        rows = {phrases: 2 * (len(pairs) + at) for at, phrases in enumerate(sorted(own))}
        pairs += [Pair(sentence, *phrases, folds[number]) for phrases in rows]
        for kind, first, second in related[number]:
            row = rows[min(first, second), max(first, second)] + (first > second)
            hits.append((row, kinds.index(kind)))
    truth = np.zeros((2 * len(pairs), len(kinds)), bool)
    truth[tuple(zip(*hits))] = True
    return Judged(kinds, pairs, truth)


def usual_values(seen: Sequence[str | None]) -> list[str]:
    return sorted(value for value, n in Counter(seen).items() if value and n >= _USUAL * len(seen))


def _related(
    documents: Sequence[Document], examples: Examples
) -> dict[int, list[tuple[Kind, Phrase, Phrase]]]:
    """By sentence."""
    related = defaultdict(list)
    left_out = []
    for number, document in enumerate(documents):
        for relation in document.relations:
            if placed := _placed(relation, number, examples):
                related[placed[0]].append(placed[1:])
            else:
                left_out.append(document.id)
    if left_out:
        logger.warning(
            f"{len(left_out)} of the examples' relations lack two separate arguments in one "
            f"sentence and are left out, the first in document {left_out[0]}."
        )
    return related


def _placed(
    relation: Relation, document_number: int, examples: Examples
) -> tuple[int, Kind, Phrase, Phrase] | None:
    arguments = sorted(
        (argument for argument in relation.arguments if argument.name != "trigger"),
        key=lambda argument: (argument.name, argument.start),
    )
    places = [place_of(examples.shard, document_number, (a.start, a.end)) for a in arguments]
    if len(places) != 2 or not places[0] or not places[1] or places[0][0] != places[1][0]:
        return None
    sentence = examples.sentences[places[0][0]]
    first, second = _phrase(sentence, *places[0][1:]), _phrase(sentence, *places[1][1:])
    if first.start < second.end and second.start < first.end:
        return None
    return places[0][0], Kind(relation.label, _roles(*arguments)), first, second


def _roles(first: Argument, second: Argument) -> tuple[str, str]:
    """Their names, as two different captures can spell them."""
    one, other = (re.sub(r"^(?=\d|$)|\W+", "_", own.name) for own in (first, second))
    return (one, other) if one != other else (f"{one}1", f"{other}2")


def _candidates(
    sentence: Sentence, marked: set[Phrase], parts_of_speech: Sequence[str], has_spans: bool
) -> Iterator[tuple[Phrase, Phrase]]:
    if has_spans:
        others = [_phrase(sentence, start, end) for start, end, _ in sentence.spans]
    else:
        compounds = {dependent for _, dependent, label in sentence.edges if label == "compound"}
        others = [
            Phrase(token, token + 1, token)
            for token, pos in enumerate(sentence.layers["pos"])
            if pos in parts_of_speech and token not in compounds
        ]
    free = {o for o in others if not any(own.start <= o.head < own.end for own in marked)}
    for left, right in combinations(sorted(marked | free), 2):
        if right.start - left.end >= 0 and (has_spans or right.start - left.end <= _FARTHEST):
            yield left, right


def _phrase(sentence: Sentence, start: int, end: int) -> Phrase:
    inside = range(start, end)
    governed = {dependent for head, dependent, _ in sentence.edges if head in inside}
    return Phrase(start, end, max(set(inside) - governed, default=end - 1))
