"""CSV and TSV: a document a row, under a header that names the text column."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

import orjson

from wslabel.formats import labelstudio
from wslabel.formats.accents import as_annotated
from wslabel.formats.csv_rows import find_header, rows
from wslabel.formats.csv_writer import FORMULA
from wslabel.formats.files import InputFile, Placed
from wslabel.formats.items import Record
from wslabel.formats.jsonl import from_task
from wslabel.formats.offsets import Counting, record_marks, settle
from wslabel.formats.records import from_record
from wslabel.formats.rows import (
    no_text_column,
    row_record,
    without_span_texts,
)


def read(file: InputFile) -> Iterator[Placed]:
    wanted = (file.text_column or "text").strip()
    header = find_header(file, [wanted.casefold()])
    if header is None:
        if not file.head().strip():
            return
        raise no_text_column(file.path, wanted)
    names = [*map(_unguarded, header.names)]
    column = [name.casefold() for name in header.names].index(wanted.casefold())
    # Then a \r in a cell may have come with the file's line ends, and not with the text.
    has_returns = "\r" in next(islice(file.lines(keep_line_ends=True), header.line - 1, None))
    for position, (line, saved) in enumerate(rows(file, header)):
        where, default_id = file.at(line), file.default_id(position)
        cells = [_unguarded(_with_newlines(cell) if has_returns else cell) for cell in saved]
        record = row_record(names, cells, wanted, where)
        text_key = next(key for key in record if key.casefold() == wanted.casefold())
        if labelstudio.is_task(record, file):
            task = {key: _regions(cell) for key, cell in record.items()} | {text_key: cells[column]}
            yield where, from_task(labelstudio, task, file, where, default_id)
            continue
        if cells[column] != saved[column]:
            record[text_key] = _annotated_text(record, saved[column], cells[column], where)
        record = as_annotated(record, file.text_column and wanted, file, where)
        yield where, without_span_texts(from_record(record, where, default_id))


def _unguarded(cell: str) -> str:
    """Without the apostrophe that keeps a spreadsheet from running it as a formula."""
    return cell[1:] if cell.startswith("'") and FORMULA.match(cell, 1) else cell


def _with_newlines(cell: str) -> str:
    return re.sub(r"\r\n?", "\n", cell) if "\r" in cell else cell


def _annotated_text(record: Record, saved: str, clean: str, where: str) -> str:
    """The form of the text that its offsets count: as it is saved, or clean."""
    if not (marks := record_marks(record)):
        return clean
    forms = [clean, _unguarded(saved), _with_newlines(saved), saved]
    if not any(stored for _, _, stored in marks):  # we store them, so the apostrophe is not ours
        forms = forms[2:]
    return settle(marks, map(Counting, forms), where).text


def _regions(cell: Any) -> Any:
    """Label Studio's CSV export has them as JSON."""
    try:
        return orjson.loads(cell) if isinstance(cell, str) and cell.startswith("[{") else cell
    except orjson.JSONDecodeError:
        return cell
