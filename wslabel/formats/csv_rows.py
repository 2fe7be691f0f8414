"""The header and the rows of a CSV or TSV file, however it was saved."""

import csv
from collections import deque
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import islice

from wslabel.errors import WslabelError
from wslabel.formats.files import InputFile
from wslabel.formats.rows import TITLE_LINES, header_names

DELIMITERS = ",;\t|"
ONE_COLUMN = "\x1f"  # a delimiter that no text uses, so that a lone column may hold commas


@dataclass(frozen=True)
class Header:
    """`line` is 0 for a table without one."""

    line: int
    names: list[str]
    delimiter: str
    padded: bool = False  # typed with a space after each delimiter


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


def _allow_long_cells() -> None:
    csv.field_size_limit(2**31 - 1)  # the default stops at 128 KB, and a cell is a whole document
