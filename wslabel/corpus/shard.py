"""Some documents as arrays. Shards share nothing, so each can be worked on anywhere."""

from collections.abc import Iterator
from dataclasses import dataclass, is_dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
import orjson
from numpy.typing import ArrayLike

from wslabel.corpus.arrays import Array, Strings, containing, frozen
from wslabel.corpus.columns import Columns
from wslabel.corpus.graph import Graph
from wslabel.document import Document, Offsets, Tokens
from wslabel.formats import from_record

BLOCK_BITS = 4


@dataclass
class Shard:
    """Token positions count through the shard, and `starts` and `ends` through its texts.

    Document `d` has the tokens `[document_starts[d], document_starts[d + 1])`, and its text
    begins at `text_starts[d]`. Sentences are never empty and never leave a document.
    """

    pipeline: str  # the spaCy pipeline that computes missing layers
    ids: Strings
    texts: Strings
    records: Strings  # the rest of each document as JSON, or nothing
    text_starts: Array
    document_starts: Array
    sentence_starts: Array
    starts: Array
    ends: Array
    columns: Columns
    graph: Graph
    voters: list[tuple[str, str, bool]]  # source, label and veto of the votes in the input
    votes: Array  # (votes, 3): voter, start token, end token

    def __len__(self) -> int:
        return len(self.ids)

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)
        _freeze(self)

    @property
    def token_count(self) -> int:
        return len(self.starts)

    @cached_property
    def longest_sentence(self) -> int:
        return int(np.diff(self.sentence_starts).max(initial=0))

    @cached_property
    def block_sentences(self) -> Array:
        """The sentence of every `1 << BLOCK_BITS`th token, from which any token's is near."""
        blocks = (self.sentence_starts + (1 << BLOCK_BITS) - 1) >> BLOCK_BITS
        return frozen(np.arange(len(blocks) - 1, dtype=np.int32).repeat(np.diff(blocks)))

    def document(self, number: int) -> Document:
        """A document as it was read."""
        id_, text, record = self.ids[number], self.texts[number], self.records[number]
        if not record:
            return Document(id_, text)
        return from_record({"id": id_, "text": text, **orjson.loads(record)}, id_, id_)

    def documents(self) -> Iterator[Document]:
        return map(self.document, range(len(self)))

    def tokenized_documents(self) -> Iterator[Document]:
        return map(self.tokenized, range(len(self)))

    def tokenized(self, number: int) -> Document:
        """A document with its `tokens` and `sentences` filled in."""
        document = self.document(number)
        first, end = self.document_starts[number : number + 2]
        starts = (self.starts[first:end] - self.text_starts[number]).tolist()
        ends = (self.ends[first:end] - self.text_starts[number]).tolist()
        low, high = containing(self.sentence_starts, [first, end])
        cuts = (self.sentence_starts[low : high + 1] - first).tolist()
        sentences: list[Offsets] = [(starts[a], ends[b - 1]) for a, b in pairwise(cuts)]
        tokens = document.tokens or Tokens(document.text, starts, ends)
        return replace(document, tokens=tokens, sentences=sentences)

    def words(self) -> list[str]:
        """Every token as the text spells it."""
        text = "\n".join(self.texts)
        return [text[start:end] for start, end in zip(self.starts.tolist(), self.ends.tolist())]

    def token_spans(
        self, document_numbers: ArrayLike, starts: ArrayLike, ends: ArrayLike
    ) -> tuple[Array, Array]:
        """The tokens that each span of characters touches; first >= end where it touches none."""
        shift = self.text_starts[np.asarray(document_numbers, np.intp)]
        return (
            self.ends.searchsorted(shift + np.asarray(starts, np.int32), "right"),
            self.starts.searchsorted(shift + np.asarray(ends, np.int32), "left"),
        )

    def character_spans(self, start_tokens: Array, end_tokens: Array) -> tuple[Array, Array, Array]:
        """Document numbers, and offsets into those documents, of spans that are not empty."""
        numbers = containing(self.document_starts, start_tokens)
        shift = self.text_starts[numbers]
        return numbers, self.starts[start_tokens] - shift, self.ends[end_tokens - 1] - shift


def _freeze(value: Any) -> None:
    """Arrays come back writable from another process."""
    if isinstance(value, np.ndarray):
        value.flags.writeable = False
    elif is_dataclass(value):
        for part in vars(value).values():
            _freeze(part)
