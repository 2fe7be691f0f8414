"""The values of a JSON Lines file, or of a JSON file that holds one record or a list of them."""

import re
from collections.abc import Iterator
from typing import Any

import orjson

from wslabel.errors import WslabelError
from wslabel.formats.files import InputFile


def parse(text: str, file: InputFile, first_line: int = 1) -> Any:
    try:
        return orjson.loads(text)
    except orjson.JSONDecodeError as error:
        raise WslabelError(
            f"{file.at(first_line + error.lineno - 1)}, column {error.colno}: not valid JSON "
            f"({error.msg}). Mend or remove the line."
        ) from None


def json_records(file: InputFile) -> Iterator[tuple[str, Any]]:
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
