"""Excel workbooks: a document a row. Spans are a JSON cell, or the rows of a sheet `spans`."""

from collections import defaultdict
from collections.abc import Iterator

from wslabel.errors import WslabelError
from wslabel.formats.accents import as_annotated
from wslabel.formats.files import InputFile, Placed
from wslabel.formats.items import Record
from wslabel.formats.records import from_record
from wslabel.formats.rows import (
    no_text_column,
    row_record,
    with_span_extra,
    without_span_texts,
)
from wslabel.formats.xlsx_rows import Sheet, opened_sheets

SPANS_SHEET = "spans"


def read(file: InputFile) -> Iterator[Placed]:
    wanted = (file.text_column or "text").strip()
    with opened_sheets(file, [wanted.casefold(), "label"]) as sheets:
        listing = next((sheet for sheet in sheets if _lists_spans(sheet)), None)
        tables = [s for s in sheets if s is not listing and wanted.casefold() in _folded(s)]
        if not tables:
            raise no_text_column(file.path, wanted)
        for other in tables[1:]:
            file.notes[
                f"only the first sheet with texts is read; sheets named {other.title!r}"
            ] += 1
        listed = _listed_spans(listing, file) if listing else None
        for position, (number, cells) in enumerate(tables[0].rows):
            where = f"{file.path}, row {number}"
            record = row_record(tables[0].names, cells, wanted, where)
            text_key = next(key for key in record if key.casefold() == wanted.casefold())
            record[text_key] = str(record[text_key])
            if listed is not None:
                # Here the cell only counts the spans, and is empty if a text was never annotated.
                annotated = record.get("spans", 0) is not None
                record["spans"] = listed.pop(record.get("id", ""), [] if annotated else None)
            record = as_annotated(record, text_key, file, where)
            yield where, without_span_texts(from_record(record, where, file.default_id(position)))
        if listed:
            raise WslabelError(
                f"{file.path}: the sheet {SPANS_SHEET!r} names the id {next(iter(listed))!r}, and "
                "no document has it. Mend the id, or delete that document's spans too."
            )


def _folded(sheet: Sheet) -> list[str]:
    return [name.casefold() for name in sheet.names]


def _lists_spans(sheet: Sheet) -> bool:
    needed = {"id", "start", "end", "label"}
    return sheet.title.casefold() == SPANS_SHEET and needed <= set(_folded(sheet))


def _listed_spans(sheet: Sheet, file: InputFile) -> dict[str, list[Record]]:
    spans = defaultdict(list)
    for number, cells in sheet.rows:
        span = {name: cell for name, cell in zip(_folded(sheet), cells) if name and cell != ""}
        if "text" in span:
            span["text"] = str(span["text"])
        if "sources" in span:
            span["sources"] = str(span["sources"]).split("\n")
        id = str(span.pop("id", "")).strip()
        spans[id].append(with_span_extra(span, f"{file.path}, sheet {sheet.title}, row {number}"))
    return spans
