"""Write CSV or TSV that a spreadsheet opens as text, and never as a formula."""

import codecs
import csv
import re
from collections.abc import Iterator
from typing import Any, BinaryIO

from wslabel.formats.items import Record
from wslabel.formats.rows import cell_value, column_names
from wslabel.formats.spool import Columns

# Text that has apostrophes there already gets one more, so that reading can take one off.
FORMULA = re.compile(r"(?!-\d+(\.\d+)?\Z)'*([\t\r]|\s*[-=+@－＝＋＠])")


def write(records: Iterator[Record], columns: Columns, stream: BinaryIO, delimiter: str) -> None:
    # Excel takes a file without a byte-order mark for Windows-1252.
    text = codecs.getwriter("utf-8-sig")(stream)
    names = column_names(columns)
    # Rows end in \n, which tells a reader that any \r in a cell belongs to the text.
    options: dict[str, Any] = {"delimiter": delimiter, "lineterminator": "\n"}
    csv.writer(text, **options).writerow(map(_guarded, names.values()))
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC, **options).writerows(
        [_guarded(cell_value(record.get(key))) for key in names] for record in records
    )


def _guarded(value: Any) -> Any:
    return f"'{value}" if isinstance(value, str) and FORMULA.match(value) else value
