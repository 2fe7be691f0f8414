"""JSON Lines: our own records, and those that other tools export, told apart by their keys."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from types import ModuleType
from typing import Any, BinaryIO

from wslabel.document import Document
from wslabel.errors import WslabelError
from wslabel.formats import doccano, labelstudio, odinson, prodigy
from wslabel.formats.accents import as_annotated, counts_composed
from wslabel.formats.files import InputFile, Placed
from wslabel.formats.items import Record
from wslabel.formats.json_records import json_line, json_records
from wslabel.formats.records import from_record, to_record, with_span_texts

_TOOLS = {labelstudio: "Label Studio", doccano: "doccano", prodigy: "Prodigy"}
_TELLING_KEYS = {"data", "annotation_id", "answer", "tokens", *doccano.SPAN_KEYS}


def recognize(head: str) -> bool:
    return re.match(r'\s*(\[\s*)?\{\s*"[^"\n]*"\s*:', head) is not None


def read(file: InputFile, tool: ModuleType | None = None) -> Iterator[Placed]:
    for position, (where, record) in enumerate(json_records(file)):
        default_id = file.default_id(position)
        if not isinstance(record, dict):
            yield where, from_record(record, where, default_id)
        elif odinson.is_document(record):
            yield where, odinson.from_record(record, where, default_id)
        elif its_tool := tool or _tool_of(record, file):
            yield where, from_task(its_tool, record, file, where, default_id)
        else:
            record = as_annotated(record, file.text_column, file, where)
            yield where, from_record(record, where, default_id)


def from_task(tool: Any, task: Any, file: InputFile, where: str, default_id: str) -> Document:
    try:
        record = tool.to_record(task, file, where)
    except (AttributeError, IndexError, KeyError, TypeError, ValueError):
        raise WslabelError(
            f"{where}: the annotations are not spans of plain text as {_TOOLS[tool]} exports "
            "them. Export them again, or mend this record."
        ) from None
    return from_record(record, where, default_id)


def encode(documents: Iterable[Document], changes: Counter[str]) -> bytes:
    return b"".join(json_line(_unambiguous(to_record(d)), d) for d in documents)


@contextmanager
def as_list(stream: BinaryIO) -> Iterator[Callable[[bytes], None]]:
    """Assembles batches of JSON Lines into one JSON list."""
    separator = b"\n"

    def add(lines: bytes) -> None:
        nonlocal separator
        if lines:
            stream.write(separator + lines[:-1].replace(b"\n", b",\n"))
            separator = b",\n"

    stream.write(b"[")
    yield add
    stream.write(b"\n]\n")


def other_tool(file: InputFile) -> str | None:
    """The name of a tool whose records the file holds. None if they are all our own."""
    for _, record in json_records(file):
        if odinson.is_document(record):
            return "Odinson"
        if tool := isinstance(record, dict) and _tool_of(record, file):
            return _TOOLS[tool]
    return None


def _unambiguous(record: Record) -> Record:
    return with_span_texts(record) if counts_composed(record) else record


def _tool_of(record: Record, file: InputFile) -> ModuleType | None:
    if _TELLING_KEYS.isdisjoint(record):
        return None
    return next((tool for tool in _TOOLS if tool.is_task(record, file)), None)
