"""Turn documents into shards."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from operator import attrgetter

import numpy as np
import orjson

from wslabel.corpus.arrays import Array, Strings, bounds, distinct, frozen
from wslabel.corpus.columns import SET_MARK, UNCOMPUTED, Column, Columns, value_set
from wslabel.corpus.graph import Graph, label_columns
from wslabel.corpus.language import language_of
from wslabel.corpus.normalize import fold, plain
from wslabel.corpus.sentences import sentence_openers
from wslabel.corpus.shard import Shard
from wslabel.corpus.tokenizer import Words, joined, tokenize
from wslabel.document import Document, Edge
from wslabel.errors import WslabelError
from wslabel.formats import to_record

LONGEST_DOCUMENT = 50_000_000  # characters
# In characters. Few large shards are quick to search; one that is used once only needs to be light.
_SMALLEST_SHARD, PASSING_SHARD, KEPT_SHARD = 100_000, 800_000, 2_500_000
_DOCUMENT_OVERHEAD, _GIVEN_TOKEN_OVERHEAD = 30, 5  # as much memory as so many characters
_DERIVED_LAYERS = ("raw", "word", "norm", "incoming", "outgoing")


def batches(documents: Iterable[Document], largest: int) -> Iterator[list[Document]]:
    """One batch per shard. They start small, so that a small job can use every core too."""
    batch: list[Document] = []
    size = total = 0
    for document in documents:
        if len(document.text) > LONGEST_DOCUMENT:
            raise WslabelError(
                f"document {document.id}: {len(document.text):,} characters, and the limit is "
                f"{LONGEST_DOCUMENT:,}. Split it into several documents."
            )
        batch.append(document)
        size += len(document.text) + _DOCUMENT_OVERHEAD
        size += _GIVEN_TOKEN_OVERHEAD * len(document.tokens or ())
        if size >= min(max(total // 2, _SMALLEST_SHARD), largest):
            yield batch
            batch, size, total = [], 0, total + size
    if batch:
        yield batch


def build_shard(documents: Sequence[Document], pipeline: str, *, bare: bool = False) -> Shard:
    """Tokens, sentences and layers that the documents bring are used as they are.

    A `bare` shard is quicker to build, and gives back only each document's id and text.
    """
    records = Strings.of_bytes([b"" if bare else _record(document) for document in documents])
    text = "\n".join(document.text for document in documents)
    text_starts = bounds([len(document.text) + 1 for document in documents])
    words = _words(documents, text_starts, pipeline)
    document_starts = words.starts.searchsorted(text_starts)
    lengths = document_starts[1:] - document_starts[:-1]
    edges = [
        (first + head, first + dependent, label)
        for document, first in zip(documents, document_starts.tolist())
        if document.tokens and document.tokens.edges
        for head, dependent, label in document.tokens.edges
    ]
    opens = np.append(sentence_openers(text, words, document_starts.tolist()), True)
    for number, document in enumerate(documents):
        if document.sentences:
            first, end = document_starts[number : number + 2]
            opens[first:end] = False
            opens[words.starts.searchsorted(np.ravel(document.sentences) + text_starts[number])] = 1
    if edges:
        opens &= ~_inside_an_edge(edges, len(opens))
    opens[document_starts] = True

    shard = Shard(
        pipeline=pipeline,
        ids=Strings.of(document.id for document in documents),
        texts=Strings.of(document.text for document in documents),
        records=records,
        text_starts=frozen(text_starts),
        document_starts=frozen(document_starts),
        sentence_starts=frozen(opens.nonzero()[0]),
        starts=frozen(words.starts),
        ends=frozen(words.ends),
        columns=Columns.of(_columns(documents, lengths, words, edges)),
        graph=Graph.of(edges, len(words.ids)),
        voters=[],
        votes=frozen(np.empty((0, 3))),
    )
    _add_votes(shard, documents)
    return shard


def _record(document: Document) -> bytes:
    record = to_record(document)
    del record["id"], record["text"]
    try:
        return orjson.dumps(record, option=orjson.OPT_SERIALIZE_NUMPY) if record else b""
    except TypeError as error:
        raise WslabelError(
            f"document {document.id}: a field is not JSON ({error}). Make it a string or drop it."
        ) from None


def _words(documents: Sequence[Document], text_starts: Array, pipeline: str) -> Words:
    """Neighbours are taken together, as long as they all bring tokens or none does."""
    parts = []
    placed = zip(text_starts.tolist(), documents)
    for has_none, group in groupby(placed, lambda pair: pair[1].tokens is None):
        offsets, run = zip(*group)
        text = "\n".join(document.text for document in run)
        if has_none:
            words = tokenize(text, language_of(pipeline))
        else:
            starts, ends = (
                [at + shift - offsets[0] for shift, d in zip(offsets, run) for at in side(d)]
                for side in (attrgetter("tokens.starts"), attrgetter("tokens.ends"))
            )
            spellings, ids = distinct([text[start:end] for start, end in zip(starts, ends)])
            words = Words(np.array(starts, np.int64), np.array(ends, np.int64), ids, spellings)
        parts.append((offsets[0], words))
    return joined(parts)


def _inside_an_edge(edges: list[Edge], size: int) -> Array:
    """Whether an edge reaches across the gap before each token; no sentence may start there."""
    pairs = np.sort(np.array([edge[:2] for edge in edges], np.int64)) + 1
    opened, closed = (np.bincount(side, minlength=size) for side in pairs.T)
    return np.cumsum(opened - closed) > 0


def _columns(
    documents: Sequence[Document], lengths: Array, words: Words, edges: list[Edge]
) -> dict[str, Column]:
    columns = {
        "word": Column([*map(plain, words.spellings)], words.ids),
        "norm": Column([*map(fold, words.spellings)], words.ids),
    }
    given = [document.tokens.layers if document.tokens else {} for document in documents]
    for layer in sorted({layer for layers in given for layer in layers}):
        values = [
            value
            for layers, length in zip(given, lengths.tolist())
            for value in layers.get(layer, [UNCOMPUTED] * length)
        ]
        if layer == "word":
            columns |= _respelled(words, values)
        elif layer not in _DERIVED_LAYERS and set(map(type, values)) <= {str, type(None)}:
            entries, ids = distinct([SET_MARK if value is None else value for value in values])
            columns[layer] = Column([*map(plain, entries)], ids)
    parsed = [bool(document.tokens and document.tokens.edges is not None) for document in documents]
    if any(parsed):
        columns |= label_columns(edges, np.repeat(parsed, lengths))
    return columns


def _respelled(words: Words, respellings: list[str | None]) -> dict[str, Column]:
    """Where the input has a `word` beside the text, as `-LRB-` for `(`, `norm` takes both."""
    raws = [words.spellings[id_] for id_ in words.ids.tolist()]
    spelled = [plain(str(word or raw)) for word, raw in zip(respellings, raws)]
    pairs = zip(map(fold, spelled), map(fold, raws))
    return {
        "raw": Column([*map(plain, words.spellings)], words.ids),
        "word": Column(*distinct(spelled)),
        "norm": Column(*distinct([a if a == b else value_set([a, b]) for a, b in pairs])),
    }


def _add_votes(shard: Shard, documents: Sequence[Document]) -> None:
    voters: dict[tuple[str, str, bool], int] = {}
    rows = [
        (voters.setdefault((v.source, v.label, v.veto), len(voters)), number, v.start, v.end)
        for number, document in enumerate(documents)
        for v in document.votes
    ]
    if rows:
        voter, numbers, starts, ends = np.array(rows).T
        first, end = shard.token_spans(numbers, starts, ends)
        shard.voters = list(voters)
        shard.votes = frozen(np.column_stack([voter, first, end])[first < end])
