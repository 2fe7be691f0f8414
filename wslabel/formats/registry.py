"""The formats, and which of them a file is in. A new format is a module and a row here."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from wslabel.document import Document
from wslabel.errors import WslabelError
from wslabel.formats import conll, conllu, jsonl, table, text, wikiextractor
from wslabel.formats.files import InputFile, Placed


@dataclass(frozen=True)
class Format:
    name: str
    suffixes: tuple[str, ...]
    read: Callable[[InputFile], Iterator[Placed]]
    recognize: Callable[[str], bool] | None = None  # from the file's beginning
    encode: Callable[[Iterable[Document]], bytes] | None = None
    needs_tokens: bool = False  # to encode


TEXT = Format("text", (".txt", ".text", ".md"), text.read)

# Content is tested in this order.
FORMATS = {
    format.name: format
    for format in [
        Format("jsonl", (".jsonl", ".ndjson", ".json"), jsonl.read, jsonl.recognize, jsonl.encode),
        Format("csv", (".csv", ".tsv"), table.read),
        Format("wikiextractor", (), wikiextractor.read, wikiextractor.recognize),
        Format("conllu", (".conllu",), conllu.read, conllu.recognize),
        Format(
            "conll",
            (".conll", ".iob", ".iob2", ".bio"),
            conll.read,
            conll.recognize,
            conll.encode,
            needs_tokens=True,
        ),
        TEXT,
    ]
}
BY_SUFFIX = {suffix: format for format in FORMATS.values() for suffix in format.suffixes}
_ALIASES = {"odinson": FORMATS["jsonl"]}
_LOOSE_SUFFIXES = {*TEXT.suffixes, ".tsv", ".conll"}  # people put several formats under these


def format_named(name: str) -> Format:
    """By its name or one of its suffixes."""
    key = name.lower().lstrip(".")
    if format := FORMATS.get(key) or BY_SUFFIX.get(f".{key}") or _ALIASES.get(key):
        return format
    raise WslabelError(f"There is no format {name!r}. Choose from {', '.join(FORMATS)}.")


def format_of(file: InputFile) -> Format:
    """By the file's suffix, and by its content where the suffix leaves a doubt."""
    by_suffix = BY_SUFFIX.get(file.suffix)
    if by_suffix and file.suffix not in _LOOSE_SUFFIXES:
        return by_suffix
    head = file.head()
    for format in FORMATS.values():
        if format.recognize and format.recognize(head):
            return format
    if file.text_column and (by_suffix or TEXT) is TEXT:
        header = table.find_header(file, [file.text_column.casefold()])
        if header and len(header.names) > 1:  # Excel saves tab-separated tables as .txt
            return FORMATS["csv"]
    return by_suffix or TEXT
