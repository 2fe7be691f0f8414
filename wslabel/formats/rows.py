"""A document as a row of cells, in CSV and in workbooks alike."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import orjson

from wslabel.document import Document
from wslabel.errors import WslabelError
from wslabel.formats.items import LIST_KEYS, Record
from wslabel.formats.records import KEYS, NoText
from wslabel.formats.spool import Columns

TITLE_LINES = 30  # how far down the header may stand
SPAN_EXTRA = "extra"  # where spans are rows: the column with their other fields, as JSON


def header_names(cells: Iterable[str], where: str) -> list[str]:
    names = [cell.strip() for cell in cells]
    while not names[-1]:
        names.pop()
    folded = [name.casefold() for name in names if name]
    if len(set(folded)) < len(folded):
        raise WslabelError(f"{where}: two columns have one name. Rename one.")
    return names


def no_text_column(path: object, wanted: str) -> WslabelError:
    # The first row is not shown: without a header, it is a document.
    return NoText(
        f"{path}: no column is named {wanted!r} in the first {TITLE_LINES} lines. "
        "Name the column that holds the text with --text-column, or add a header row."
    )


def row_record(names: Sequence[str], cells: Sequence[Any], text_name: str, where: str) -> Record:
    """Cells by their column's name, with lists such as `spans` read from JSON."""
    record = {
        name.casefold() if name.casefold() in KEYS else name: cell
        for name, cell in zip(names, cells)
        if name
    }
    if "id" in record:
        record["id"] = str(record["id"]).strip()
    for key in LIST_KEYS.keys() & record.keys() - {text_name.casefold()}:
        if isinstance(record[key], str):
            record[key] = _list_cell(record[key], key, where)
    return record


def with_span_extra(cells: Record, where: str) -> Record:
    """A span's filled cells, and the fields that its column `extra` holds."""
    span = {name: cell for name, cell in cells.items() if cell is not None}
    if isinstance(extra := span.get(SPAN_EXTRA), str) and extra.startswith("{"):
        try:
            span |= orjson.loads(span.pop(SPAN_EXTRA))
        except orjson.JSONDecodeError:
            raise WslabelError(
                f'{where}: a span\'s "{SPAN_EXTRA}" is not JSON. Clear it.'
            ) from None
    return span


def without_span_texts(document: Document) -> Document:
    """A table's copies of its spans' texts have been checked, and are of no further use."""
    if document.spans:
        document.spans = [
            replace(span, extra={key: span.extra[key] for key in span.extra if key != "text"})
            for span in document.spans
        ]
    return document


def column_names(columns: Columns) -> dict[str, str]:
    """Each key's header, distinct in any letter case. Tokens would drown a sheet, and stay out."""
    names: dict[str, str] = {}
    taken = set()
    for key, types in columns.items():
        if key in ("tokens", "sentences") and list in types:
            continue
        name = " ".join(key.split()) or "column"
        while name.casefold() in taken:
            name += "_"
        names[key] = name
        taken.add(name.casefold())
    return names


def cell_value(value: Any) -> str | int | float | None:
    if isinstance(value, list | dict | bool):
        return orjson.dumps(value).decode()
    return value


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
