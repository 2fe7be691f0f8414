"""Parquet: a document a row, with its spans as a list of structs."""

from collections.abc import Iterator
from itertools import islice
from typing import Any, BinaryIO

import orjson

from wslabel.document import Document
from wslabel.formats.files import InputFile, Placed
from wslabel.formats.frames import with_tags
from wslabel.formats.records import SPAN_KEYS, Record, from_record, without_span_texts
from wslabel.formats.spool import Columns

_JSON_COLUMNS = b"wslabel.json_columns"  # in the metadata: those of nested or mixed values
_MORE = "extra"  # a span's other fields, as JSON
_ROWS_AT_ONCE = 1000


def read(file: InputFile) -> Iterator[Placed]:
    from pyarrow import parquet

    text_key = (file.text_column or "text").casefold()
    with file.opened_as("Parquet") as stream:
        table = parquet.ParquetFile(stream)
        metadata = table.schema_arrow.metadata or {}
        as_json, tag_names = orjson.loads(metadata.get(_JSON_COLUMNS, b"[]")), _tag_names(metadata)
        batches = table.iter_batches(_ROWS_AT_ONCE, use_threads=False)
        # Through JSON, so that dates and decimals pass on to any format.
        rows = (row for b in batches for row in orjson.loads(orjson.dumps(b.to_pylist(), str)))
        for position, row in enumerate(rows):
            record: Record = {
                key: orjson.loads(value) if key in as_json else "" if value is None else value
                for key, value in row.items()
                if value is not None or key.casefold() == text_key
            }
            if "spans" in record:
                record["spans"] = spans_of(record["spans"])
            where = f"{file.path}, row {position + 1}"
            if tag_names and (tags := record.get("ner_tags")):
                record["ner_tags"] = [tag_names[tag] for tag in tags] if min(tags) >= 0 else None
            document = with_tags(record, where, file.text_column)
            if isinstance(document, Document):
                document.id = document.id or file.default_id(position)
            else:
                document = from_record(record, where, file.default_id(position), file.text_column)
            yield where, without_span_texts(document)


def write(records: Iterator[Record], columns: Columns, stream: BinaryIO) -> None:
    import pyarrow as pa
    from pyarrow import parquet

    offset, string = pa.int64(), pa.string()
    span = {"start": offset, "end": offset, "label": string, "text": string}
    span |= {"sources": pa.list_(string), "confidence": pa.float64(), _MORE: string}
    plain = {str: string, int: pa.int64(), float: pa.float64(), bool: pa.bool_()}
    types = {
        name: None if len(kinds) > 1 else plain.get(next(iter(kinds)))
        for name, kinds in columns.items()
    }
    if "spans" in types:
        types["spans"] = pa.list_(pa.struct(span))
    as_json = [name for name, type in types.items() if type is None]
    fields = {name: string if type is None else type for name, type in types.items()}
    schema = pa.schema(fields, {_JSON_COLUMNS: orjson.dumps(as_json)})
    with parquet.ParquetWriter(stream, schema, compression="zstd") as writer:
        while rows := [_row(record, as_json) for record in islice(records, _ROWS_AT_ONCE)]:
            writer.write_table(pa.Table.from_pylist(rows, schema))


def _tag_names(metadata: dict[bytes, bytes]) -> list[str] | None:
    """Hugging Face stores tags as numbers, and their names here."""
    match orjson.loads(metadata.get(b"huggingface", b"{}")):
        case {"info": {"features": {"ner_tags": {"feature": {"names": names}}}}}:
            return names
    return None


def spans_of(spans: Any) -> Any:
    if isinstance(spans, str):
        return orjson.loads(spans or "null")
    if isinstance(spans, dict):  # a list for each field, as Hugging Face's Sequence stores them
        spans = [dict(zip(spans, values)) for values in zip(*spans.values())]
    return [*map(_span, spans)] if isinstance(spans, list) else spans


def _span(span: Any) -> Any:
    if not isinstance(span, dict):
        return span
    more = orjson.loads(span.pop(_MORE)) if str(span.get(_MORE)).startswith("{") else {}
    return {key: value for key, value in span.items() if value is not None} | more


def _row(record: Record, as_json: list[str]) -> Record:
    for span in record.get("spans") or ():
        if more := {key: span[key] for key in span if key not in SPAN_KEYS and key != "text"}:
            span[_MORE] = orjson.dumps(more).decode()
    nested = (name for name in as_json if record.get(name) is not None)
    return record | {name: orjson.dumps(record[name]).decode() for name in nested}
