"""Matches as users see them. They stay in arrays until someone looks."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, overload

import numpy as np

from wslabel.corpus import Shard
from wslabel.corpus.arrays import Array, bounds, containing
from wslabel.document import Offsets
from wslabel.patterns.found import (
    CAPTURE_END,
    CAPTURE_START,
    END,
    MATCH,
    NAME,
    SENTENCE,
    START,
    Found,
)
from wslabel.patterns.spelling import span_hashes, span_texts

_BATCH = 2048  # matches that are turned into objects at a time


@dataclass(frozen=True, slots=True)
class Capture:
    name: str
    start: int
    end: int
    text: str
    label: str | None = None


@dataclass(frozen=True, slots=True)
class Match:
    """Offsets count the characters of document `id`. An event's span is its trigger's."""

    id: str
    start: int
    end: int
    text: str
    captures: list[Capture]  # left to right, outer ones first
    sentence: Offsets  # of the sentence around it
    document_text: str = field(repr=False, compare=False)

    def to_record(self) -> dict[str, Any]:
        captures = [
            {"name": c.name, "start": c.start, "end": c.end, "text": c.text}
            | ({"label": c.label} if c.label else {})
            for c in self.captures
        ]
        place = {"id": self.id, "start": self.start, "end": self.end}
        return {**place, "text": self.text, "captures": captures}


class Matches(Sequence[Match]):
    """In the order of the corpus. `parts` holds each shard with what was found in it."""

    def __init__(self, parts: list[tuple[Shard, Found]]) -> None:
        self.parts = parts

    def __len__(self) -> int:
        return sum(len(found) for _, found in self.parts)

    def __repr__(self) -> str:
        return f"<{len(self):,} matches>"

    def __iter__(self) -> Iterator[Match]:
        for shard, found in self.parts:
            yield from read_matches(shard, found)

    @overload
    def __getitem__(self, index: int) -> Match: ...
    @overload
    def __getitem__(self, index: slice) -> list[Match]: ...
    def __getitem__(self, index: int | slice) -> Match | list[Match]:
        chosen = range(len(self))[index]
        if isinstance(chosen, int):
            return self[chosen : chosen + 1][0]
        numbers = np.sort(np.arange(chosen.start, chosen.stop, chosen.step))
        owners = containing(self._starts, numbers)
        matches = [
            match
            for part in np.unique(owners).tolist()
            for shard, found in [self.parts[part]]
            for match in read_matches(
                shard, found.take(numbers[owners == part] - self._starts[part])
            )
        ]
        return matches if chosen.step > 0 else matches[::-1]

    def most_common(self, n: int = 10, capture: str | None = None) -> list[tuple[str, int]]:
        """The `n` texts most often captured under a name, or else matched, with their counts."""
        spans = [_spans(found, capture) for _, found in self.parts]
        hashes = [span_hashes(shard, *own.T) for (shard, _), own in zip(self.parts, spans)]
        if not any(map(len, hashes)):
            return []
        _, firsts, counts = np.unique(np.concatenate(hashes), return_index=True, return_counts=True)
        best = np.lexsort([firsts, -counts])[:n]
        starts = bounds([*map(len, hashes)])
        texts = []
        for first, part in zip(firsts[best].tolist(), containing(starts, firsts[best]).tolist()):
            texts += span_texts(self.parts[part][0], *spans[part][[first - starts[part]]].T)
        return list(zip(texts, counts[best].tolist()))

    @cached_property
    def _starts(self) -> Array:
        return bounds([len(found) for _, found in self.parts])


def _spans(found: Found, capture: str | None) -> Array:
    spans = found.rows[:, START : END + 1]
    if capture is not None:
        spans = found.captures[found.named(capture), CAPTURE_START:]
    return spans[spans[:, 0] < spans[:, 1]]


def read_matches(shard: Shard, found: Found) -> Iterator[Match]:
    loaded, id_, text = -1, "", ""
    for first in range(0, len(found), _BATCH):
        rows = found.rows[first : first + _BATCH]
        low, high = found.captures[:, MATCH].searchsorted([first, first + _BATCH])
        captures = found.captures[low:high]
        captures = captures[np.lexsort([-captures[:, CAPTURE_END], captures[:, CAPTURE_START]])]
        owners, sentences = captures[:, MATCH] - first, rows[:, SENTENCE]
        held: list[list[tuple[int, int, int]]] = [[] for _ in range(len(rows))]
        places = _characters(shard, sentences[owners], *captures[:, CAPTURE_START:].T)[1:]
        for owner, name, start, end in zip(owners.tolist(), captures[:, NAME].tolist(), *places):
            held[owner].append((name, start, end))

        extent = shard.sentence_starts[sentences], shard.sentence_starts[sentences + 1]
        places = _characters(shard, sentences, rows[:, START], rows[:, END])
        for own, number, start, end, low, high in zip(
            held, *places, *_characters(shard, sentences, *extent)[1:]
        ):
            if number != loaded:
                loaded, id_, text = number, shard.ids[number], shard.texts[number]
            named = [
                Capture(found.names[n][0], a, b, text[a:b], found.names[n][1]) for n, a, b in own
            ]
            yield Match(id_, start, end, text[start:end], named, (low, high), text)


def _characters(shard: Shard, sentences: Array, starts: Array, ends: Array) -> list[list[int]]:
    """Documents and offsets. An empty span is before the next token, or at its sentence's end."""
    last = shard.sentence_starts[sentences + 1] - 1
    tokens = np.minimum(starts, last)
    numbers, begin, end = shard.character_spans(tokens, np.maximum(ends, tokens + 1))
    begin = np.where(starts > last, end, begin)
    return [numbers.tolist(), begin.tolist(), np.where(starts < ends, end, begin).tolist()]
