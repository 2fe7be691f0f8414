"""CoNLL: a token a line with its tag last, and an empty line after each sentence."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain, islice
from urllib.parse import parse_qsl

from wslabel.document import Document
from wslabel.errors import WslabelError
from wslabel.formats.files import InputFile, Placed, split_lines
from wslabel.formats.tagging import with_facts
from wslabel.formats.tokenized import tokenized_document
from wslabel.spans import TAG, TokenSpan, tags_to_spans

# Other programs skip this line, so it carries what tags cannot: `-DOCSTART- id=a&spans=result O`.
MARKER = "-DOCSTART-"
_MIDDLE_LAYERS = {3: ["tag"], 4: ["tag", "chunk"]}  # by number of columns, as in CoNLL-2002, -2003
_HEADER = re.compile(r"(token|word|text)s? (.* )?(ner_?)?(tag|label|ner|entity)s?", re.IGNORECASE)
_ODD_SPACE = re.compile(r"[^\S \t\n]")
_TELLING_LINES = 100

_Row = list[str]


@dataclass
class _Section:
    """The lines of one document."""

    line: int
    facts: dict[str, str] = field(default_factory=dict)
    sentences: list[list[_Row]] = field(default_factory=list)


def recognize(head: str) -> bool:
    if f"\n{MARKER}" in f"\n{head}":
        return True
    lines = _rows(head.rpartition("\n")[0] or head)  # the last one may be cut short
    rows = [row for row in islice(lines, _TELLING_LINES) if row and not _is_comment(row)]
    tagged = [row for row in rows if 1 < len(row) <= 5 and TAG.fullmatch(row[-1])]
    # Not all: a file with a broken line should get a message, and not be taken for prose.
    return any(row[-1] == "O" or row[-1][:2] == "B-" for row in tagged) and (
        len(tagged) > 0.6 * len(rows)
    )


def read(file: InputFile) -> Iterator[Placed]:
    sections = (section for section in _sections(file) if section.sentences or section.facts)
    for position, section in enumerate(sections):
        yield file.at(section.line), _document(section, file.default_id(position))


def _rows(text: str) -> Iterator[_Row]:
    """Where no token can hold white space, the plain split gives the same, and faster."""
    is_plain = not _ODD_SPACE.search(text) and not ("\t" in text and " " in text)
    return map(str.split if is_plain else _columns, split_lines(text))


def _columns(line: str) -> _Row:
    line = line.strip(" \t")
    cells = line.split("\t" if "\t" in line else " ")  # other white space can be a token
    return [cell.strip(" ") for cell in cells if cell.strip(" ")]


def _is_comment(row: _Row) -> bool:
    return row[0].startswith("#") and ("=" in row or not TAG.fullmatch(row[-1]))


def _sections(file: InputFile) -> Iterator[_Section]:
    """Documents end at markers. In a file without any, each sentence is a document."""
    has_markers = any(f"\n{MARKER}" in f"\n{text}" for text in file.blocks())
    section, width = _Section(1), 0
    sentence: list[_Row] = []
    known_tags = set()
    for number, row in enumerate(chain.from_iterable(map(_rows, file.blocks())), 1):
        if sentence and len(row) == width and row[-1] in known_tags and MARKER not in row[0]:
            sentence.append(row)  # most lines
        elif not row:
            sentence = []
        elif row[0].lstrip("\ufeff").startswith(MARKER):
            yield section
            section, sentence = (
                _Section(number, dict(parse_qsl("&".join(" ".join(row).split())))),
                [],
            )
        elif sentence or not (_is_comment(row) or (not width and _HEADER.fullmatch(" ".join(row)))):
            if width == 2 and len(row) == 1 and TAG.fullmatch(row[0]):
                row = [" ", *row]  # exports from spaCy tag white space too
            width = width or len(row)
            if len(row) != width or (width > 1 and not row[-1][0].isalpha()):
                raise _not_a_row(row, width, file.at(number))
            if not sentence:
                if not has_markers:
                    yield section
                    section = _Section(number)
                section.sentences.append(sentence)
            sentence.append(row)
            if width > 1:
                known_tags.add(row[-1])
    yield section


def _not_a_row(row: _Row, width: int, where: str) -> WslabelError:
    if len(row) != width:
        return WslabelError(
            f"{where}: {len(row)} columns, where earlier lines have {width}. "
            "Give each line a token first and a tag last, and start comments with #."
        )
    return WslabelError(
        f"{where}: the last column is not a tag. Write O, or a label as in B-CITY. "
        "For CoNLL-U, use --from conllu."
    )


def _document(section: _Section, default_id: str) -> Document:
    sentences = [[*zip(*rows)] for rows in section.sentences]  # sentence, column, token
    width = len(sentences[0]) if sentences else 2
    spans: list[TokenSpan] = []
    count = 0
    for columns in sentences if width > 1 else ():
        spans += [
            (count + start, count + end, label) for start, end, label in tags_to_spans(columns[-1])
        ]
        count += len(columns[0])
    layers = {}
    for number, name in enumerate(_MIDDLE_LAYERS.get(width, ()), 1):
        cells = chain.from_iterable(columns[number] for columns in sentences)
        if any(values := [None if cell in ("_", "-X-") else cell for cell in cells]):
            layers[name] = values
    id, words = section.facts.get("id", default_id), [columns[0] for columns in sentences]
    document = tokenized_document(id, words, spans=spans if width > 1 else None, layers=layers)
    return with_facts(document, section.facts, "conll")
