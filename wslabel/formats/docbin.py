"""spaCy's DocBin. Spans are the group `sc`, which spancat trains on, and the entities."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, BinaryIO

import orjson

from wslabel.document import Document
from wslabel.formats.files import InputFile, Placed
from wslabel.formats.items import Record
from wslabel.formats.json_records import json_line
from wslabel.formats.pieces import Piece, piece_heads, piece_offsets, spacy_pieces, tokens_of
from wslabel.formats.records import from_record, to_record
from wslabel.lean_imports import import_spacy
from wslabel.spans import touched_tokens, union_spans

_GROUP = "sc"
_OURS = "wslabel"  # in `user_data`, what a Doc has no place for; also our component's span group
_LAYERS = {"lemma": "lemmas", "tag": "tags", "pos": "pos", "morph": "morphs"}  # and Doc's argument
_ATTRIBUTES = [*map(str.upper, _LAYERS), "HEAD", "DEP", "SENT_START", "ENT_IOB", "ENT_TYPE"]


def read(file: InputFile) -> Iterator[Placed]:
    spacy = import_spacy()
    with file.opened_as("spaCy DocBin") as stream:
        docs = spacy.tokens.DocBin().from_bytes(stream.read()).get_docs(spacy.vocab.Vocab())
        for position, doc in enumerate(docs):
            where = f"{file.path}, document {position + 1}"
            yield where, from_record(doc_record(doc, file.notes), where, file.default_id(position))


def encode(documents: Iterable[Document], changes: Counter[str]) -> bytes:
    vocab = import_spacy().vocab.Vocab()
    return _bin(to_doc(document, vocab) for document in documents).to_bytes()


@contextmanager
def assemble(stream: BinaryIO) -> Iterator[Callable[[bytes], None]]:
    whole = _bin([])
    yield lambda batch: whole.merge(_bin([]).from_bytes(batch))
    stream.write(whole.to_bytes())


def _bin(docs: Iterable[Any]) -> Any:
    return import_spacy().tokens.DocBin(_ATTRIBUTES, store_user_data=True, docs=docs)


def doc_record(doc: Any, notes: Counter[str]) -> Record:
    record = orjson.loads(doc.user_data.get(_OURS) or "{}")
    details = {_key(span): span for span in record.pop("spans", ())}
    layers = [name for name in _LAYERS if doc.has_annotation(name.upper())]
    parsed = doc.has_annotation("DEP") and len(doc) > 0
    record |= {"text": doc.text, "tokens": [_token(token, layers, parsed) for token in doc]}
    if doc.has_annotation("SENT_START"):
        sentences = filter(None, map(_trimmed, doc.sents))
        record["sentences"] = [(sentence.start_char, sentence.end_char) for sentence in sentences]
    groups = [name for name in (_GROUP, _OURS) if name in doc.spans]
    has_entities = doc.has_annotation("ENT_IOB") and _OURS not in doc.user_data
    if not (groups or has_entities) and len(doc.spans) == 1:
        groups = [*doc.spans]
    for name in sorted(doc.spans.keys() - groups):
        notes[f"documents whose span group {name!r} is left out"] += 1
    if groups or has_entities:
        keys = [_span_key(span) for name in groups for span in doc.spans[name]]
        if has_entities:
            keys = [*dict.fromkeys([*keys, *map(_span_key, doc.ents)])]
        record["spans"] = [details.get(key, key) for key in keys]
    return record


def _trimmed(span: Any) -> Any:
    doc, first, end = span.doc, span.start, span.end
    while first < end and doc[first].text.isspace():
        first += 1
    while first < end and doc[end - 1].text.isspace():
        end -= 1
    return doc[first:end] if first < end else None


def _key(span: Record) -> tuple[int, int, str]:
    return span["start"], span["end"], span["label"]


def _span_key(span: Any) -> tuple[int, int, str]:
    return span.start_char, span.end_char, span.label_


def _token(token: Any, layers: list[str], parsed: bool) -> Record:
    record = {"start": token.idx, "end": token.idx + len(token)}
    for name in layers:
        record[name] = str(getattr(token, name if name == "morph" else f"{name}_")) or None
    if parsed:
        record["edges"] = [] if token.head.i == token.i else [(token.head.i, token.dep_ or "dep")]
    return record


def to_doc(document: Document, vocab: Any) -> Any:
    spacy = import_spacy()
    text, pieces = document.text, spacy_pieces(document)
    doc = spacy.tokens.Doc(
        vocab,
        words=[text[piece.start : piece.end] for piece in pieces],
        spaces=[piece.spaced for piece in pieces],
        **_columns(document, pieces, spacy.parts_of_speech.IDS),
    )
    if document.spans is not None:
        spans = [doc.char_span(span.start, span.end, span.label) for span in document.spans]
        doc.spans[_GROUP] = spans
        # spaCy cannot train on entities that overlap, or that start or end with white space.
        trimmed = [(own.start, own.end, span.label_) for span in spans if (own := _trimmed(span))]
        doc.set_ents([spacy.tokens.Span(doc, *span) for span in union_spans(trimmed)])
    record = to_record(document)
    rest = {
        key: value for key, value in record.items() if key not in ("text", "tokens", "sentences")
    }
    doc.user_data[_OURS] = json_line(rest, document).decode()
    return doc


def _columns(document: Document, pieces: list[Piece], known_pos: Iterable[str]) -> dict[str, Any]:
    tokens = tokens_of(document)
    columns: dict[str, Any] = {
        argument: ["" if p.token is None else str(values[p.token] or "") for p in pieces]
        for name, argument in _LAYERS.items()
        if (values := tokens.layers.get(name))
    }
    if not set(columns.get("pos", ())) <= set(known_pos):  # spaCy takes only Universal tags here
        columns.setdefault("tags", columns.pop("pos"))
    if tokens.edges is not None:
        heads = piece_heads(tokens, pieces)
        columns["heads"] = [head[0] if head else number for number, head in enumerate(heads)]
        columns["deps"] = [head[1] if head else "ROOT" for head in heads]
    elif document.sentences:
        starts, ends = piece_offsets(pieces)
        firsts = {
            0,
            *(touched_tokens(starts, ends, *own)[0] for own in document.sentences[1:]),
        }
        columns["sent_starts"] = [number in firsts for number in range(len(pieces))]
    return columns
