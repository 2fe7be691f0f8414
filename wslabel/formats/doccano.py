"""doccano's JSON Lines. Its editor counts offsets in UTF-16 units, and stores no span's text."""

from collections import Counter
from collections.abc import Iterable
from itertools import accumulate, islice
from typing import Any

from wslabel.document import Document
from wslabel.formats.files import InputFile
from wslabel.formats.items import Record, binary_relation
from wslabel.formats.json_records import json_line, json_records
from wslabel.formats.offsets import (
    Counting,
    by_widths,
    editor_countings,
    has_astral,
    settle,
    utf16_widths,
)
from wslabel.formats.records import with_text

SPAN_KEYS = ("label", "labels", "entities", "annotations")  # by project type and version
_UNITS = "offsets"  # our note on a record, which doccano keeps and exports again


def is_task(record: Record, file: InputFile) -> bool:
    return "spans" not in record and _span_key(record, file) is not None


def to_record(task: Record, file: InputFile, where: str) -> Record:
    text_key = file.text_column or ("data" if "text" not in task and "data" in task else None)
    record = with_text(task, text_key, where)
    if (key := _span_key(record, file)) is None:
        return record
    items = record.pop(key)
    triples = [*map(_triple, items)]
    text = record["text"]
    countings = [by_widths(text, utf16_widths(text)) if has_astral(text) else Counting(text)]
    if record.pop(_UNITS, None) != "utf-16":
        # Scripts that write this format count code points, and doccano exports those unchanged.
        countings += editor_countings(text)
    counting = settle([(start, end, None) for start, end, _ in triples], countings, where)
    if counting is not countings[0]:
        file.notes["texts whose spans fit whole words only in other units than doccano's"] += 1
    record["spans"] = [
        {"start": counting.place(start), "end": counting.place(end), "label": label}
        for start, end, label in triples
    ]
    by_id = {item.get("id"): s for item, s in zip(items, record["spans"]) if isinstance(item, dict)}
    record["relations"] = [
        binary_relation(link["type"], by_id[link["from_id"]], by_id[link["to_id"]])
        for link in record.get("relations") or ()
    ]
    return record


def encode(documents: Iterable[Document], changes: Counter[str]) -> bytes:
    return b"".join(json_line(_task(document), document) for document in documents)


def _span_key(record: Record, file: InputFile) -> str | None:
    lists = [key for key in SPAN_KEYS if isinstance(record.get(key), list)]
    filled = (key for key in lists if record[key] and _is_span(record[key][0]))
    empty = (key for key in lists if not record[key] and _holds_spans(key, file))
    return next(filled, None) or next(empty, None)


def _holds_spans(key: str, file: InputFile) -> bool:
    """An empty list may be of classes as well. The file's first filled one tells."""
    if key not in file.span_keys:
        values = (record.get(key) for _, record in json_records(file) if isinstance(record, dict))
        first = next(filter(None, values), None)
        file.span_keys[key] = first is None or (isinstance(first, list) and _is_span(first[0]))
    return file.span_keys[key]


def _is_span(item: Any) -> bool:
    if isinstance(item, dict):
        return "start_offset" in item
    return isinstance(item, list) and [*map(type, item)] == [int, int, str]


def _triple(item: Any) -> tuple[int, int, str]:
    if isinstance(item, dict):
        item = item["start_offset"], item["end_offset"], item.get("label_name", item["label"])
    start, end, label = item
    return int(start), int(end), str(label)  # early versions export a label's number


def _task(document: Document) -> Record:
    extra = {f"original_{k}" if k == "label" else k: v for k, v in document.extra.items()}
    task = {**extra, "id": document.id, "text": document.text}
    if document.spans is not None:
        units: Any = range(len(document.text) + 1)
        if has_astral(document.text):
            units = [*accumulate(utf16_widths(document.text), initial=0)]
        if any(islice(editor_countings(document.text), 1, None)):
            task[_UNITS] = "utf-16"
        task["label"] = [[units[s.start], units[s.end], s.label] for s in document.spans]
    return task
