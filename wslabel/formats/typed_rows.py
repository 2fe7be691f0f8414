"""A row of typed cells, as Parquet files, data frames and Hugging Face's data sets have."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from wslabel.document import Document, Span
from wslabel.errors import WslabelError
from wslabel.formats.items import LIST_KEYS, Record
from wslabel.formats.records import from_record
from wslabel.formats.rows import row_record, with_span_extra
from wslabel.formats.tokenized import tokenized_document
from wslabel.spans import tags_to_spans, touched_tokens

TAG_COLUMN = "ner_tags"


def row_document(
    row: Record, where: str, default_id: str, text_column: str | None, tag_names: Sequence[str]
) -> Document:
    """Empty cells are left out. Words get a text if they have none, and their tags become spans."""
    text_key = (text_column or "text").casefold()
    record = {k: cell for k, cell in row.items() if cell is not None or k.casefold() == text_key}
    lists = [key for key in LIST_KEYS if key in record]
    record |= row_record(lists, [record[key] for key in lists], text_key, where)
    if "spans" in record:
        record["spans"] = _spans(record["spans"], where)
    words = record.get("tokens")
    if not isinstance(words, list) or not all(isinstance(word, str) for word in words):
        return from_record(record, where, default_id, text_column)

    tags = _tags(record.pop(TAG_COLUMN, None), len(words), tag_names, where)
    spelled = tokenized_document("", [words], spans=None if tags is None else tags_to_spans(tags))
    if text_key not in map(str.casefold, record):
        del record["tokens"]
        document = from_record({**record, "text": spelled.text}, where, default_id)
        spans = document.spans if tags is None else spelled.spans
        return replace(document, tokens=spelled.tokens, sentences=spelled.sentences, spans=spans)
    document = from_record(record, where, default_id, text_column)
    if document.spans is None and tags is not None:
        document.spans = _moved(spelled, document)
    return document


def _tags(tags: Any, count: int, names: Sequence[str], where: str) -> list[str] | None:
    if tags is None:
        return None
    if isinstance(tags, list) and len(tags) == count:
        if all(isinstance(tag, str) for tag in tags):
            return tags
        if names and all(isinstance(tag, int) and tag < len(names) for tag in tags):
            return None if min(tags) < 0 else [names[tag] for tag in tags]  # -1 hides a test split
    raise WslabelError(
        f"{where}: {TAG_COLUMN} must name a tag for each token, such as B-CITY. Numbers "
        "need a Dataset whose column has a ClassLabel feature."
    )


def _moved(spelled: Document, document: Document) -> list[Span]:
    """The spans of the joined words, on the same words in the document's own text."""
    joined, own = spelled.tokens, document.tokens
    assert joined is not None and own is not None
    moved = []
    for span in spelled.spans or ():
        first, end = touched_tokens(joined.starts, joined.ends, span.start, span.end)
        if first < end:
            moved.append(Span(own.starts[first], own.ends[end - 1], span.label))
    return moved


def _spans(spans: Any, where: str) -> Any:
    if isinstance(spans, dict) and all(isinstance(values, list) for values in spans.values()):
        # A list for each field, as Hugging Face's Sequence stores them.
        spans = [dict(zip(spans, values)) for values in zip(*spans.values())]
    if not isinstance(spans, list):
        return spans
    return [with_span_extra(span, where) if isinstance(span, dict) else span for span in spans]
