"""CSV and TSV: a document a row, under a header that names the text column."""

import csv
from collections import deque
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

import orjson

from wslabel.errors import WslabelError
from wslabel.formats.files import InputFile, Placed
from wslabel.formats.records import KEYS, LIST_KEYS, from_record

DELIMITERS = ",;\t|"
ONE_COLUMN = "\x1f"  # a delimiter that no text uses, so that a lone column may hold commas
_TITLE_LINES = 30  # how far down the header may stand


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
        # The first row is not shown: without a header, it is a document.
        raise WslabelError(
            f"{file.path}: no column is named {wanted!r} in the first {_TITLE_LINES} lines. "
            "Name the column that holds the text with --text-column, or add a header row."
        )
    names = [name.casefold() if name.casefold() in KEYS else name for name in header.names]
    for position, (line, cells) in enumerate(rows(file, header)):
        record: dict[str, Any] = {name: cell for name, cell in zip(names, cells) if name}
        if "id" in record:
            record["id"] = record["id"].strip()
        for key in LIST_KEYS.keys() & record.keys():
            if key != wanted.casefold():
                record[key] = _list_cell(record[key], key, file.at(line))
        where = file.at(line)
        text_key = file.text_column and wanted
        yield where, from_record(record, where, file.default_id(position), text_key)


def find_header(file: InputFile, wanted: Collection[str]) -> Header | None:
    """The first line that has a wanted name as a cell. It also settles the delimiter."""
    for number, line in enumerate(first_lines(file), 1):
        for delimiter in sorted(DELIMITERS, key=line.count, reverse=True):
            names = [cell.strip() for cell in split_line(line, delimiter)]
            if not any(name.casefold() in wanted for name in names):
                continue
            if len(names) == 1:
                return Header(number, names, ONE_COLUMN)
            while not names[-1]:
                names.pop()
            folded = [name.casefold() for name in names if name]
            if len(set(folded)) < len(folded):
                raise WslabelError(f"{file.at(number)}: two columns have one name. Rename one.")
            return Header(number, names, delimiter, padded=f"{delimiter} " in line)
    return None


def first_lines(file: InputFile) -> list[str]:
    with file.open() as lines:
        return list(islice(lines, _TITLE_LINES))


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
    with file.open() as lines:
        reader = csv.reader(
            islice(lines, header.line, None),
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


def _list_cell(cell: str, key: str, where: str) -> Any:
    if not cell.strip():
        return None
    if key != "spans" and not cell.lstrip().startswith(("[{", "[[", '["', "[]")):
        return cell
    try:
        return orjson.loads(cell)
    except orjson.JSONDecodeError:
        raise WslabelError(
            f'{where}: the "{key}" cell is not JSON. Write a list like [{LIST_KEYS[key]}].'
        ) from None


def _allow_long_cells() -> None:
    csv.field_size_limit(2**31 - 1)  # the default stops at 128 KB, and a cell is a whole document
