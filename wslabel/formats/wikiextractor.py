"""WikiExtractor's `<doc id=".." title="..">` blocks. They are not XML: bodies are unescaped."""

import html
import re
from collections.abc import Iterator

from wslabel.document import Document
from wslabel.errors import WslabelError
from wslabel.formats.files import InputFile, Placed

_OPENING = re.compile(r"\s*<doc(\s+\w+\s*=.*)>\s*$", re.MULTILINE)
_ATTRIBUTE = re.compile(r"""\b(\w+)\s*=\s*(["'])(.*?)\2""")


def recognize(head: str) -> bool:
    return _OPENING.match(head) is not None


def read(file: InputFile) -> Iterator[Placed]:
    opened_at, position = 0, 0
    attributes: dict[str, str] = {}
    body: list[str] = []
    for number, line in enumerate(file.lines(), 1):
        if opening := _OPENING.match(line):
            if opened_at:
                break
            attributes = {k: html.unescape(v) for k, _, v in _ATTRIBUTE.findall(opening[1])}
            opened_at, body = number, []
        elif not opened_at:
            if line.strip():
                raise WslabelError(
                    f"{file.at(number)}: text outside a <doc> block. Remove it, "
                    "or read the file with --from text."
                )
        elif line.strip() == "</doc>":
            id = attributes.pop("id", "") or file.default_id(position)
            yield file.at(opened_at), Document(id, "\n".join(body).strip(), extra=attributes)
            opened_at, position = 0, position + 1
        else:
            body.append(line)
    if opened_at:
        raise WslabelError(
            f"{file.at(opened_at)}: this <doc> is never closed. The file may be cut short; "
            "extract it again, or add </doc> on a line of its own."
        )
