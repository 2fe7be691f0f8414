"""JSON Lines, and JSON files that hold one record or a list of them."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

import orjson

from wslabel.document import Document
from wslabel.errors import WslabelError
from wslabel.formats import odinson
from wslabel.formats.files import InputFile, Placed
from wslabel.formats.records import from_record, to_record

_OPTIONS = orjson.OPT_APPEND_NEWLINE | orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_NON_STR_KEYS


def recognize(head: str) -> bool:
    return re.match(r'\s*(\[\s*)?\{\s*"[^"\n]*"\s*:', head) is not None


def read(file: InputFile) -> Iterator[Placed]:
    for position, (where, record) in enumerate(_records(file)):
        default_id = file.default_id(position)
        if odinson.is_document(record):
            yield where, odinson.from_record(record, where, default_id)
        else:
            yield where, from_record(record, where, default_id, file.text_column)


def encode(documents: Iterable[Document]) -> bytes:
    return b"".join(map(_line, documents))


def parse(text: str, file: InputFile, first_line: int = 1) -> Any:
    try:
        return orjson.loads(text)
    except orjson.JSONDecodeError as error:
        raise WslabelError(
            f"{file.at(first_line + error.lineno - 1)}, column {error.colno}: not valid JSON "
            f"({error.msg}). Mend or remove the line."
        ) from None


def _records(file: InputFile) -> Iterator[tuple[str, Any]]:
    # A list, or an object whose first line breaks off where a printer would break it.
    if re.match(r"\s*(\[|\{ *\n|\{.*[\[{,] *\n[ \t\"])", file.head()):
        whole = parse(file.read(), file)
        if isinstance(whole, list):
            for number, record in enumerate(whole, 1):
                yield f"{file.path}, item {number}", record
        else:
            yield str(file.path), whole
        return
    with file.open() as lines:
        for number, line in enumerate(lines, 1):
            # Files joined with `cat` keep their byte-order marks.
            if line := line.lstrip("\ufeff").rstrip():
                yield file.at(number), parse(line, file, number)


def _line(document: Document) -> bytes:
    try:
        return orjson.dumps(to_record(document), default=_plain, option=_OPTIONS)
    except orjson.JSONEncodeError as error:
        raise WslabelError(
            f"Document {document.id!r} holds a value that JSON cannot ({error}). "
            "Convert it to a string or remove it."
        ) from None


def _plain(value: Any) -> Any:
    """Dates of other libraries, such as a data frame's timestamps."""
    return value.isoformat()
