"""Matches as users see them. They stay in arrays until someone looks."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, overload

import numpy as np

from wslabel.corpus import Shard
from wslabel.corpus.arrays import Array, bounds, containing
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
    sentence: Capture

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

    def counts(self, name: str | None = None) -> Counter[str]:
        """How often each text was captured as `name`, or without one, matched."""
        counts: Counter[str] = Counter()
        for shard, found in self.parts:
            spans = found.rows[:, [START, END]]
            if name is not None:
                spans = found.captures[found.named(name)][:, [CAPTURE_START, CAPTURE_END]]
            counts.update(span_texts(shard, *spans[spans[:, 0] < spans[:, 1]].T))
        return counts

    @cached_property
    def _starts(self) -> Array:
        return bounds([len(found) for _, found in self.parts])


def span_texts(shard: Shard, start_tokens: Array, end_tokens: Array) -> list[str]:
    """The text of each span that is not empty, with its white space made single spaces."""
    numbers, starts, ends = shard.character_spans(start_tokens, end_tokens)
    texts = {number: shard.texts[number] for number in np.unique(numbers).tolist()}
    places = zip(numbers.tolist(), starts.tolist(), ends.tolist())
    return [" ".join(texts[number][start:end].split()) for number, start, end in places]


def read_matches(shard: Shard, found: Found) -> Iterator[Match]:
    loaded, id_, text = -1, "", ""
    for first in range(0, len(found), _BATCH):
        rows = found.rows[first : first + _BATCH]
        low, high = found.captures[:, MATCH].searchsorted([first, first + _BATCH])
        captures = found.captures[low:high]
        captures = captures[np.lexsort([-captures[:, CAPTURE_END], captures[:, CAPTURE_START]])]
        sentences = rows[:, SENTENCE]
        extent = shard.sentence_starts[sentences], shard.sentence_starts[sentences + 1]
        numbers, lows, highs = shard.character_spans(*extent)

        def offsets(owners: Array, starts: Array, ends: Array) -> tuple[list[int], list[int]]:
            """An empty span stands before the next token, or at its sentence's end."""
            shift, limit = shard.text_starts[numbers[owners]], highs[owners]  # noqa: B023
            begin = np.minimum(shard.starts.take(starts, mode="clip") - shift, limit)
            begin = np.where(starts == shard.token_count, limit, begin)
            return begin.tolist(), np.where(
                starts < ends, shard.ends[ends - 1] - shift, begin
            ).tolist()

        owners = captures[:, MATCH] - first
        held: list[list[tuple[int, int, int]]] = [[] for _ in range(len(rows))]
        places = offsets(owners, captures[:, CAPTURE_START], captures[:, CAPTURE_END])
        for owner, name, start, end in zip(owners.tolist(), captures[:, NAME].tolist(), *places):
            held[owner].append((name, start, end))
        places = offsets(np.arange(len(rows)), rows[:, START], rows[:, END])
        for number, start, end, low, high, own in zip(
            numbers.tolist(), *places, lows.tolist(), highs.tolist(), held
        ):
            if number != loaded:
                loaded, id_, text = number, shard.ids[number], shard.texts[number]
            named = [
                Capture(found.names[name][0], a, b, text[a:b], found.names[name][1])
                for name, a, b in own
            ]
            yield Match(
                id_,
                start,
                end,
                text[start:end],
                named,
                Capture("sentence", low, high, text[low:high]),
            )
