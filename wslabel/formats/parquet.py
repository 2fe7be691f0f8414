"""Parquet: a document a row, with its spans as a list of structs."""

from collections.abc import Iterator
from itertools import islice
from typing import BinaryIO

import orjson

from wslabel.formats.files import InputFile, Placed
from wslabel.formats.items import SPAN_KEYS, Record
from wslabel.formats.rows import SPAN_EXTRA, without_span_texts
from wslabel.formats.spool import Columns
from wslabel.formats.typed_rows import row_document

_JSON_COLUMNS = b"wslabel.json_columns"  # in the metadata: those of nested or mixed values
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
            for key, cell in row.items():
                if cell is None and key.casefold() == text_key:
                    row[key] = ""
                elif cell is not None and key in as_json:
                    row[key] = orjson.loads(cell)
            where, id = f"{file.path}, row {position + 1}", file.default_id(position)
            yield (
                where,
                without_span_texts(row_document(row, where, id, file.text_column, tag_names)),
            )


def write(records: Iterator[Record], columns: Columns, stream: BinaryIO) -> None:
    import pyarrow as pa
    from pyarrow import parquet

    offset, string = pa.int64(), pa.string()
    span = {"start": offset, "end": offset, "label": string, "text": string}
    span |= {"sources": pa.list_(string), "confidence": pa.float64(), SPAN_EXTRA: string}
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


def _tag_names(metadata: dict[bytes, bytes]) -> list[str]:
    """Hugging Face stores tags as numbers, and their names here."""
    match orjson.loads(metadata.get(b"huggingface", b"{}")):
        case {"info": {"features": {"ner_tags": {"feature": {"names": names}}}}}:
            return names
    return []


def _row(record: Record, as_json: list[str]) -> Record:
    for span in record.get("spans") or ():
        if more := {key: span[key] for key in span if key not in SPAN_KEYS and key != "text"}:
            span[SPAN_EXTRA] = orjson.dumps(more).decode()
    nested = (name for name in as_json if record.get(name) is not None)
    return record | {name: orjson.dumps(record[name]).decode() for name in nested}
