"""The formats, and which of them a file is in. A new format is a module and a row here."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import partial
from typing import Any

from wslabel.document import Document
from wslabel.errors import WslabelError
from wslabel.formats import (
    brat,
    brat_writer,
    conll,
    conll_writer,
    conllu,
    conllu_writer,
    csv,
    csv_rows,
    csv_writer,
    docbin,
    doccano,
    jsonl,
    labelstudio,
    parquet,
    pdf,
    prodigy,
    pubtator,
    text,
    wikiextractor,
    word,
    xlsx,
    xlsx_writer,
)
from wslabel.formats.files import InputFile, Placed
from wslabel.formats.names import SAVE_AS
from wslabel.formats.spool import spooled
from wslabel.formats.tagging import Scheme


@dataclass(frozen=True)
class Output:
    """How a format is written."""

    # Makes a batch in any process, and counts the changes that the format forces.
    encode: Callable[[Iterable[Document], Counter[str]], Any]
    holds: str  # the parts of a document that it keeps beside id, text and spans
    # Takes a stream or a folder's path, and yields what adds a batch. By default they are joined.
    assemble: Callable[[Any], AbstractContextManager[Callable[[Any], object]]] | None = None
    needs_tokens: bool = False
    is_text: bool = True
    is_folder: bool = False
    extra: tuple[str, str] | None = None  # a module that it needs, and the extra that has it


@dataclass(frozen=True)
class Format:
    name: str
    suffixes: tuple[str, ...]
    read: Callable[[InputFile], Iterator[Placed]]
    output: Output | None = None
    recognize: Callable[[str], bool] | None = None  # from the file's beginning
    is_one_text: bool = False  # a file is a document
    family: str = ""  # formats whose files cannot be told apart by their names


_IN_CELLS = "fields trained_on relations votes context"
_ALL = f"{_IN_CELLS} tokens layers"


def _conll(name: str, suffixes: tuple[str, ...], scheme: Scheme) -> Format:
    output = Output(
        partial(conll_writer.encode, scheme=scheme), "trained_on tokens", needs_tokens=True
    )
    return Format(name, suffixes, conll.read, output, conll.recognize, family="conll")


def _csv(name: str, delimiter: str) -> Format:
    assemble = spooled(partial(csv_writer.write, delimiter=delimiter))
    return Format(
        name, (f".{name}",), csv.read, Output(jsonl.encode, _IN_CELLS, assemble), family="csv"
    )


def _tool(name: str, tool: Any, output: Output) -> Format:
    return Format(name, (), partial(jsonl.read, tool=tool), output, family="jsonl")


TEXT = Format("text", (".txt", ".text", ".md"), text.read, is_one_text=True)
BRAT = Format(
    "brat",
    (".ann", ".brat"),
    brat.read,
    Output(
        brat_writer.encode,
        "relations",
        brat_writer.assemble,
        is_text=False,
        is_folder=True,
    ),
    is_one_text=True,
)

# Content is tested in this order.
FORMATS = {
    format.name: format
    for format in [
        Format(
            "jsonl",
            (".jsonl", ".ndjson"),
            jsonl.read,
            Output(jsonl.encode, _ALL),
            jsonl.recognize,
            family="jsonl",
        ),
        Format(
            "json",
            (".json",),
            jsonl.read,
            Output(jsonl.encode, _ALL, jsonl.as_list),
            family="jsonl",
        ),
        _csv("csv", ","),
        _csv("tsv", "\t"),
        Format(
            "xlsx",
            (".xlsx", ".xlsm"),
            xlsx.read,
            Output(
                jsonl.encode,
                _IN_CELLS,
                spooled(xlsx_writer.write),
                is_text=False,
                extra=("openpyxl", "xlsx"),
            ),
        ),
        Format(
            "parquet",
            (".parquet",),
            parquet.read,
            Output(jsonl.encode, _ALL, spooled(parquet.write), is_text=False),
        ),
        Format("wikiextractor", (), wikiextractor.read, recognize=wikiextractor.recognize),
        Format(
            "pubtator",
            (".pubtator",),
            pubtator.read,
            Output(pubtator.encode, "fields"),
            pubtator.recognize,
        ),
        Format(
            "conllu",
            (".conllu",),
            conllu.read,
            Output(conllu_writer.encode, "trained_on tokens layers", needs_tokens=True),
            conllu.recognize,
        ),
        _conll("conll", (".conll",), "iob1"),
        _conll("io", (".io",), "io"),
        _conll("iob1", (".iob1",), "iob1"),
        _conll("iob2", (".iob2", ".iob", ".bio"), "iob2"),
        _conll("bilou", (".bilou", ".biluo"), "bilou"),
        _conll("iobes", (".iobes", ".bioes"), "iobes"),
        BRAT,
        _tool(
            "labelstudio",
            labelstudio,
            Output(labelstudio.encode, "fields trained_on", jsonl.as_list),
        ),
        _tool("doccano", doccano, Output(doccano.encode, "fields trained_on")),
        _tool(
            "prodigy",
            prodigy,
            Output(prodigy.encode, "fields trained_on tokens", needs_tokens=True),
        ),
        Format(
            "docbin",
            (".spacy",),
            docbin.read,
            Output(docbin.encode, _ALL, docbin.assemble, needs_tokens=True, is_text=False),
        ),
        TEXT,
        Format("docx", (".docx",), word.read, is_one_text=True),
        Format("pdf", (".pdf",), pdf.read, is_one_text=True),
    ]
}
BY_SUFFIX = {suffix: format for format in FORMATS.values() for suffix in format.suffixes}
_ALIASES = {"odinson": "jsonl", "excel": "xlsx"}
_LOOSE_SUFFIXES = {*TEXT.suffixes, ".tsv", ".conll"}  # people put several formats under these


def format_named(name: str) -> Format:
    """By its name or one of its suffixes."""
    key = "".join(filter(str.isalnum, name.lower()))  # as in CoNLL-U and label-studio
    if format := FORMATS.get(_ALIASES.get(key, key)) or BY_SUFFIX.get(f".{key}"):
        return format
    raise WslabelError(f"There is no format {name!r}. Choose from {', '.join(FORMATS)}.")


def format_of(file: InputFile) -> Format:
    """By the file's suffix, and by its content where the suffix leaves a doubt."""
    if better := SAVE_AS.get(file.suffix):
        raise file.unreadable(f"{file.suffix} files are not read. Save it as {better}")
    by_suffix = BY_SUFFIX.get(file.suffix)
    if by_suffix and file.suffix not in _LOOSE_SUFFIXES:
        return by_suffix
    if brat.companion(file.path):
        return BRAT
    head = file.head()
    for format in FORMATS.values():
        # The schemes of CoNLL share a test.
        if format.recognize and format.family in ("", format.name) and format.recognize(head):
            return format
    if file.text_column and (by_suffix or TEXT) is TEXT:
        header = csv_rows.find_header(file, [file.text_column.casefold()])
        if header and len(header.names) > 1:  # Excel saves tab-separated tables as .txt
            return FORMATS["csv"]
    return by_suffix or TEXT
