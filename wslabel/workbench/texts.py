"""The corpus, as many requests share it, and places in it."""

import threading
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import NamedTuple

from wslabel.corpus import Shard
from wslabel.corpus.arrays import containing
from wslabel.corpus.excerpts import excerpt
from wslabel.corpus.pipeline import PIPELINE_LAYERS, MissingPipeline, missing_layers
from wslabel.document import Document
from wslabel.errors import WslabelError
from wslabel.patterns import Corpus
from wslabel.synthesis.examples import usable_layers

SENTENCE_REACH = 60  # tokens on each side of a span, where its sentence is longer
_MOMENT = 0.1  # seconds


class Place(NamedTuple):
    """Characters of one of the corpus's documents."""

    id: str
    start: int
    end: int


@dataclass(frozen=True)
class Stretch:
    """The tokens [first, end) of a shard, all in one document."""

    shard: Shard
    first: int
    end: int

    @cached_property
    def number(self) -> int:
        return int(containing(self.shard.document_starts, self.first))

    @property
    def place(self) -> Place:
        shard = self.shard
        shift = shard.text_starts[self.number]
        start, end = shard.starts[self.first] - shift, shard.ends[self.end - 1] - shift
        return Place(shard.ids[self.number], int(start), int(end))

    def in_sentence(self, reach: int = SENTENCE_REACH) -> "Stretch":
        cuts = self.shard.sentence_starts
        low, high = containing(cuts, [self.first, self.end - 1])
        first, end = max(cuts[low], self.first - reach), min(cuts[high + 1], self.end + reach)
        return Stretch(self.shard, int(first), int(end))

    def words(self) -> list[str]:
        return [word or "" for word in self.shard.columns.read("word", self.first, self.end)]

    def document(self, layers: Collection[str] = PIPELINE_LAYERS) -> Document:
        """With `origin`, its place in the corpus."""
        found = excerpt(self.shard, self.first, self.end, layers)
        return replace(found, extra={"origin": self.place._asdict()})

    def for_saving(self) -> Document:
        """Tokens are written out only where the input brought its own."""
        if b'"tokens":' in self.shard.records[self.number].encode():
            return self.document()
        return replace(self.document(()), tokens=None)


def origin_of(document: Document) -> Place | None:
    match document.extra.get("origin"):
        case {"id": str(id_), "start": int(start), "end": int(end)}:
            return Place(id_, start, end)
    return None


class Texts:
    """Layers are added to a copy of the corpus, so a search under way never sees half of them."""

    def __init__(self, corpus: Corpus, keep: Callable[[Corpus], object] | None = None) -> None:
        """`keep` gets the corpus whenever it has gained layers."""
        self.corpus, self._keep = corpus, keep
        self._is_ready_for_synthesis = False
        self._growing = threading.Lock()
        self._attempted: set[str] = set()
        self.text_of = lru_cache(maxsize=64)(self._text_of)  # a long text is slow to decode

    @property
    def is_growing(self) -> bool:
        return self._growing.locked()

    def having(self, layers: Collection[str]) -> Corpus:
        if _lacking(self.corpus, layers):
            try:
                with suppress(MissingPipeline):  # whatever needs the layer will say so
                    self._grow(lambda corpus: corpus.require(layers))
            finally:
                self._attempted.update(layers)
        return self.corpus

    def soon_has(self, layers: Collection[str]) -> bool:
        """Start on the layers that are missing, and say whether a moment was enough."""
        if _lacking(self.corpus, layers) <= self._attempted:  # what failed will say why
            return True
        if self.is_growing:
            return False
        helper = threading.Thread(target=self.having, args=[layers], daemon=True)
        helper.start()
        helper.join(_MOMENT)
        return not helper.is_alive()

    def for_synthesis(self) -> Corpus:
        if not self._is_ready_for_synthesis:
            self._grow(usable_layers)
            self._is_ready_for_synthesis = True
        return self.corpus

    def stretch(self, place: Place) -> Stretch:
        """The tokens that a place touches."""
        if found := self._stretch(place):
            return found
        raise WslabelError(
            f"The corpus has no words at {place.start} to {place.end} of document {place.id!r}. "
            "Search again."
        )

    def source_of(self, document: Document) -> Stretch | None:
        """Where a saved excerpt came from, unless the corpus has changed there since."""
        found = (place := origin_of(document)) and self._stretch(place)
        if place and found and self.text_of(place.id)[place.start : place.end] == document.text:
            return found
        return None

    def shard_number(self, id_: str) -> int:
        return self._numbers[id_][0]

    def _text_of(self, id_: str) -> str:
        """Empty for a document that the corpus lacks."""
        if id_ not in self._numbers:
            return ""
        shard_number, number = self._numbers[id_]
        return self.corpus.shards[shard_number].texts[number]

    def _stretch(self, place: Place) -> Stretch | None:
        if not 0 <= place.start < place.end <= len(self.text_of(place.id)):
            return None
        shard_number, number = self._numbers[place.id]
        shard = self.corpus.shards[shard_number]
        first, end = map(int, shard.token_spans(number, place.start, place.end))
        return Stretch(shard, first, end) if first < end else None

    def _grow(self, add_layers: Callable[[Corpus], object]) -> None:
        with self._growing:
            copy = Corpus([replace(shard) for shard in self.corpus.shards])
            add_layers(copy)
            has_grown = _lacking(copy, PIPELINE_LAYERS) != _lacking(self.corpus, PIPELINE_LAYERS)
            self.corpus = copy
            if has_grown and self._keep:
                self._keep(copy)

    @cached_property
    def _numbers(self) -> dict[str, tuple[int, int]]:
        shards = enumerate(self.corpus.shards)
        return {id_: (n, number) for n, shard in shards for number, id_ in enumerate(shard.ids)}


def _lacking(corpus: Corpus, layers: Collection[str]) -> set[str]:
    return {layer for shard in corpus.shards for layer in missing_layers(shard, layers)}
