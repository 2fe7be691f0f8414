"""Write a workbook: a sheet of documents, and a sheet with a span a row for review."""

import re
import tempfile
from collections.abc import Iterator
from typing import Any, BinaryIO

import orjson

from wslabel.errors import WslabelError
from wslabel.extras import import_extra
from wslabel.formats.items import Record
from wslabel.formats.rows import SPAN_EXTRA, cell_value, column_names
from wslabel.formats.spool import Columns
from wslabel.formats.xlsx import SPANS_SHEET

_LONGEST_CELL, _MOST_ROWS, _LARGEST_NUMBER = 32_767, 1_048_575, 10**15  # Excel's limits
_SPAN_COLUMNS = ("id", "label", "text", "start", "end", "sources", "confidence")
# What XML cannot hold or would change, and text that looks like Excel's escape for it.
_TO_ESCAPE = re.compile("[\0-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")


def write(records: Iterator[Record], columns: Columns, stream: BinaryIO) -> None:
    openpyxl = import_extra("openpyxl", "xlsx")
    names = column_names(columns)
    with tempfile.TemporaryFile() as first, tempfile.TemporaryFile() as second:
        documents = _Table("documents", [*names.values()], first)
        spans = _Table(SPANS_SHEET, [*_SPAN_COLUMNS, SPAN_EXTRA], second)
        for record in records:
            if (listed := record.get("spans")) is not None:
                record["spans"] = len(listed)
            documents.add([record.get(key) for key in names])
            for span in listed or ():
                more = {key: value for key, value in span.items() if key not in _SPAN_COLUMNS[1:]}
                span |= {"id": record["id"], "sources": "\n".join(span.get("sources", ()))}
                spans.add([*map(span.get, _SPAN_COLUMNS), more or None])
        book = openpyxl.Workbook(write_only=True)
        for table in [documents, spans] if "spans" in names else [documents]:
            table.write(book.create_sheet(table.title), openpyxl.cell.WriteOnlyCell)
        book.save(stream)


class _Table:
    """Rows wait in a file until the longest cells have shown which columns must continue."""

    def __init__(self, title: str, names: list[str], waiting: BinaryIO) -> None:
        self.title, self.names, self.waiting = title, names, waiting
        self.widths = [1] * len(names)
        self.rows = 0

    def add(self, values: list[Any]) -> None:
        self.rows += 1
        if self.rows > _MOST_ROWS:
            raise WslabelError(
                f"A sheet holds {_MOST_ROWS:,} rows, and there are more {self.title}. "
                "Write CSV or Parquet."
            )
        row = [_parts(cell_value(value)) for value in values]
        self.widths = [*map(max, self.widths, map(len, row))]
        self.waiting.write(orjson.dumps(row) + b"\n")

    def write(self, sheet: Any, new_cell: Any) -> None:
        def cell(value: Any) -> Any:
            if not isinstance(value, str):
                return value
            made = new_cell(sheet, value)
            made.data_type = "s"  # openpyxl takes text that starts with = for a formula
            if value.startswith(("=", "+", "-", "@")):
                made.quotePrefix = True  # and so would Excel, once the cell is edited
            return made

        more = [(index, n) for index, width in enumerate(self.widths) for n in range(1, width)]
        header = [*self.names, *(f"{self.names[index]} (continued {n})" for index, n in more)]
        sheet.freeze_panes = "A2"
        sheet.column_dimensions["ABC"[self.names.index("text")]].width = 80
        sheet.append([cell(_parts(name)[0]) for name in header])
        self.waiting.seek(0)
        for row in map(orjson.loads, self.waiting):
            rest = (row[index][n] if n < len(row[index]) else None for index, n in more)
            sheet.append([*map(cell, [*(parts[0] for parts in row), *rest])])


def _parts(value: Any) -> list[Any]:
    """A value as the contents of one cell, or of several if it is too long."""
    if isinstance(value, int) and abs(value) >= _LARGEST_NUMBER:
        value = str(value)
    if not isinstance(value, str):
        return [value]
    escaped = _TO_ESCAPE.sub(lambda found: f"_x{ord(found[0]):04X}_", value)
    if len(escaped.encode("utf-16-le")) <= 2 * _LONGEST_CELL:
        return [escaped or None]
    return _parts(value[: len(value) // 2]) + _parts(value[len(value) // 2 :])
