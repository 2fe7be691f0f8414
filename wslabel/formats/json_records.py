"""Parse and write JSON: a record a line, or one record or a list of them in a whole file."""

import re
from collections.abc import Iterator
from typing import Any

import orjson

from wslabel.document import Document
from wslabel.errors import WslabelError
from wslabel.formats.files import InputFile
from wslabel.formats.items import Record

_OPTIONS = orjson.OPT_APPEND_NEWLINE | orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_NON_STR_KEYS
# A list, or an object whose first line breaks off where a printer would break it.
_ONE_VALUE = re.compile(r"\s*(\[|\{ *\n|\{.*[\[{,] *\n[ \t\"])")


def parse(text: str, file: InputFile, first_line: int = 1) -> Any:
    try:
        return orjson.loads(text)
    except orjson.JSONDecodeError as error:
        raise WslabelError(
            f"{file.at(first_line + error.lineno - 1)}, column {error.colno}: not valid JSON "
            f"({error.msg}). Mend or remove the line."
        ) from None


def json_records(file: InputFile) -> Iterator[tuple[str, Any]]:
    if _ONE_VALUE.match(file.head()):
        whole = parse(file.read(), file)
        if isinstance(whole, list):
            for number, record in enumerate(whole, 1):
                yield f"{file.path}, item {number}", record
        else:
            yield str(file.path), whole
        return
    for number, line in enumerate(file.lines(), 1):
        # Files joined with `cat` keep their byte-order marks.
        if line := line.lstrip("\ufeff").rstrip():
            yield file.at(number), parse(line, file, number)


def json_line(record: Record, document: Document) -> bytes:
    try:
        # The default is for dates of other libraries, such as a data frame's timestamps.
        return orjson.dumps(record, lambda value: value.isoformat(), _OPTIONS)
    except orjson.JSONEncodeError as error:
        raise WslabelError(
            f"Document {document.id!r} holds a value that JSON cannot ({error}). "
            "Convert it to a string or remove it."
        ) from None
