"""CSV and TSV: a document a row, under a header that names the text column."""

import csv
import re
from collections import deque
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

import orjson

from wslabel.errors import WslabelError
from wslabel.formats import labelstudio
from wslabel.formats.files import InputFile, Placed
from wslabel.formats.items import LIST_KEYS, Record
from wslabel.formats.jsonl import from_task
from wslabel.formats.offsets import Counting, Mark, settle
from wslabel.formats.records import from_record
from wslabel.formats.rows import (
    TITLE_LINES,
    header_names,
    no_text_column,
    row_record,
    without_span_texts,
)
from wslabel.formats.table_writer import FORMULA

DELIMITERS = ",;\t|"
ONE_COLUMN = "\x1f"  # a delimiter that no text uses, so that a lone column may hold commas


@dataclass(frozen=True)
class Header:
    """`line` is 0 for a table without one."""

    line: int
    names: list[str]
    delimiter: str
    padded: bool = False  # typed with a space after each delimiter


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
        document = from_record(record, where, default_id, file.text_column and wanted)
        yield where, without_span_texts(document)


def find_header(file: InputFile, wanted: Collection[str]) -> Header | None:
    """The first line that has a wanted name as a cell. It also settles the delimiter."""
    for number, line in enumerate(first_lines(file), 1):
        for delimiter in sorted(DELIMITERS, key=line.count, reverse=True):
            names = [cell.strip() for cell in split_line(line, delimiter)]
            if not any(name.casefold() in wanted for name in names):
                continue
            if len(names) == 1:
                return Header(number, names, ONE_COLUMN)
            names = header_names(names, file.at(number))
            return Header(number, names, delimiter, padded=f"{delimiter} " in line)
    return None


def first_lines(file: InputFile) -> list[str]:
    return list(islice(file.lines(), TITLE_LINES))


def split_line(line: str, delimiter: str) -> list[str]:
    _allow_long_cells()
    return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])


def rows(file: InputFile, header: Header) -> Iterator[tuple[int, list[str]]]:
    """Each row under the header with its line, but for empty rows and repeats of the header."""
    quoted = True
    if header.delimiter == "\t" or file.suffix == ".tsv":
        # Spreadsheets quote the cells of a TSV file, but most programs write quotes as text.
        try:
            deque(_cells(file, header, quoted), maxlen=0)
        except WslabelError:
            quoted = False
    width = len(header.names)
    for line, cells in _cells(file, header, quoted):
        if cells == header.names or not any(map(str.strip, cells)):
            continue
        if len(cells) < width or any(map(str.strip, cells[width:])):
            raise WslabelError(
                f"{file.at(line)}: the row has {len(cells)} cells, and the header {width}. Put a "
                f"text that holds {header.delimiter!r} or a line break in double quotes, and "
                "remove lines that are not rows."
            )
        yield line, cells


def _cells(file: InputFile, header: Header, quoted: bool) -> Iterator[tuple[int, list[str]]]:
    _allow_long_cells()
    reader = csv.reader(
        islice(file.lines(keep_line_ends=True), header.line, None),
        delimiter=header.delimiter,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=header.padded,
        strict=True,
    )
    line = header.line + 1
    try:
        for cells in reader:
            yield line, cells
            line = header.line + reader.line_num + 1
    except csv.Error:
        raise WslabelError(
            f"{file.at(line)}: a quoted cell does not close where it should. "
            "Put the whole cell in double quotes, and double each quote inside it."
        ) from None


def _unguarded(cell: str) -> str:
    """Without the apostrophe that keeps a spreadsheet from running it as a formula."""
    return cell[1:] if cell.startswith("'") and FORMULA.match(cell, 1) else cell


def _with_newlines(cell: str) -> str:
    return re.sub(r"\r\n?", "\n", cell) if "\r" in cell else cell


def _annotated_text(record: Record, saved: str, clean: str, where: str) -> str:
    """The form of the text that its offsets count: as it is saved, or clean."""
    items = [i for key in LIST_KEYS if isinstance(record.get(key), list) for i in record[key]]
    marks = [mark for mark in map(_mark, items) if mark]
    if not marks:
        return clean
    forms = [clean, _unguarded(saved), _with_newlines(saved), saved]
    if not any(stored for _, _, stored in marks):  # we store them, so the apostrophe is not ours
        forms = forms[2:]
    return settle(marks, map(Counting, forms), where).text


def _mark(item: Any) -> Mark | None:
    match item:
        case {"start": int(start), "end": int(end), "text": str(stored)}:
            return start, end, stored
        case {"start": int(start), "end": int(end)} | [int(start), int(end), *_]:
            return start, end, None
    return None


def _regions(cell: Any) -> Any:
    """Label Studio's CSV export has them as JSON."""
    try:
        return orjson.loads(cell) if isinstance(cell, str) and cell.startswith("[{") else cell
    except orjson.JSONDecodeError:
        return cell


def _allow_long_cells() -> None:
    csv.field_size_limit(2**31 - 1)  # the default stops at 128 KB, and a cell is a whole document
