"""The sheets of a workbook, each with its header and its rows as plain values."""

import re
import warnings
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date, datetime, time
from functools import cache
from itertools import islice
from typing import Any

from wslabel.extras import import_extra
from wslabel.formats.files import InputFile
from wslabel.formats.rows import TITLE_LINES, header_names

_CONTINUED = re.compile(r"(.*) \(continued \d+\)")  # a cell holds 32,767 characters
_ESCAPED = re.compile("_x([0-9A-Ca-cE-Fe-f][0-9A-Fa-f]{3}|[Dd][0-7][0-9A-Fa-f]{2})_")

# Its warnings are about styles and extensions that reading has no use for.
warnings.filterwarnings("ignore", category=UserWarning, module="openpyxl")

Row = tuple[int, list[Any]]  # its number, and its cells with "" for an empty one


@dataclass
class Sheet:
    title: str
    names: list[str]
    rows: Iterator[Row]


@contextmanager
def opened_sheets(file: InputFile, wanted: Collection[str]) -> Iterator[list[Sheet]]:
    """The visible sheets whose header has a wanted name."""
    openpyxl = import_extra("openpyxl", "xlsx")
    with file.opened_as("Excel", zipped=True) as stream:
        book = openpyxl.load_workbook(stream, read_only=True)
        results = cache(lambda: openpyxl.load_workbook(stream, read_only=True, data_only=True))
        sheets = []
        for sheet in book.worksheets:
            rows = _rows(sheet, results) if sheet.sheet_state == "visible" else iter(())
            for number, cells in islice(rows, TITLE_LINES):
                if any(str(cell).strip().casefold() in wanted for cell in cells):
                    names = header_names(map(str, cells), f"{file.path}, row {number}")
                    sheets.append(Sheet(sheet.title, *_rejoined(names, rows)))
                    break
        yield sheets


def _rejoined(names: list[str], rows: Iterator[Row]) -> tuple[list[str], Iterator[Row]]:
    """Rows as wide as the header, with long cells put together again, and no repeated header."""
    continued = {
        index: names.index(found[1])
        for index, name in enumerate(names)
        if (found := _CONTINUED.fullmatch(name)) and found[1] in names
    }

    def whole(cells: list[Any]) -> list[Any]:
        cells = (cells + [""] * len(names))[: len(names)]
        for index, first in continued.items():
            if cells[index] != "":
                cells[first] = f"{cells[first]}{cells[index]}"
        return cells

    kept = ["" if index in continued else name for index, name in enumerate(names)]
    widened = ((number, whole(row)) for number, row in rows)
    return kept, (row for row in widened if [str(cell).strip() for cell in row[1]] != names)


def _rows(sheet: Any, results: Callable[[], Any]) -> Iterator[Row]:
    """The rows that are not empty. A formula gives its saved result, or else its own text."""

    @cache
    def result_rows() -> Iterator[tuple[int, Any]]:
        results()[sheet.title].reset_dimensions()
        return enumerate(results()[sheet.title].iter_rows(), 1)

    sheet.reset_dimensions()  # some programs state a wrong size
    for number, row in enumerate(sheet.iter_rows(), 1):
        values = [cell.value for cell in row]
        if any(cell.data_type == "f" for cell in row):
            saved = next(cells for at, cells in result_rows() if at == number)
            for index, cell in enumerate(saved):
                if cell.data_type != "e" and (cell.value is not None or cell.data_type == "str"):
                    values[index] = cell.value
        cells = [*map(_plain, values)]
        if any(str(cell).strip() for cell in cells):
            yield number, cells


def _plain(value: Any) -> Any:
    if isinstance(value, str):
        return _ESCAPED.sub(lambda found: chr(int(found[1], 16)), value)
    if isinstance(value, datetime) and value.time() == time():
        value = value.date()
    if isinstance(value, date | time):
        return value.isoformat()
    return "" if value is None else value if isinstance(value, int | float) else str(value)
