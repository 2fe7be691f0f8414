"""CoNLL: a token a line with its tag last, and an empty line after each sentence."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from urllib.parse import parse_qsl, urlencode

from wslabel.document import Document
from wslabel.errors import WslabelError
from wslabel.formats.files import InputFile, Placed
from wslabel.formats.pieces import bounds, tokens_of, word_pieces
from wslabel.formats.tagging import Scheme, sentence_breaks, spans_kind, tags, token_spans
from wslabel.formats.tokenized import tokenized_document
from wslabel.spans import TAG, TokenSpan, tags_to_spans

# Other programs skip this line, so it carries what tags cannot: `-DOCSTART- id=a&spans=result O`.
_MARKER = "-DOCSTART-"
_MIDDLE_LAYERS = {3: ["tag"], 4: ["tag", "chunk"]}  # by number of columns, as in CoNLL-2002, -2003


@dataclass
class _Block:
    """The lines of one document."""

    line: int
    facts: dict[str, str] = field(default_factory=dict)
    sentences: list[list[list[str]]] = field(default_factory=list)  # sentence, token, column


def recognize(head: str) -> bool:
    lines = head.split("\n")
    lines = lines[:-1] or lines  # the last one may be cut short
    if any(line.startswith(_MARKER) for line in lines):
        return True
    rows = [row for row in map(_columns, lines) if row and not _is_comment(row)]
    tagged = [row for row in rows if 1 < len(row) <= 5 and TAG.fullmatch(row[-1])]
    # Not all: a file with a broken line should get a message, and not be taken for prose.
    return any(row[-1] == "O" or row[-1][:2] == "B-" for row in tagged) and (
        len(tagged) > 0.6 * len(rows)
    )


def read(file: InputFile) -> Iterator[Placed]:
    blocks = (block for block in _blocks(file) if block.sentences or block.facts)
    for position, block in enumerate(blocks):
        yield file.at(block.line), _document(block, file.default_id(position))


def encode(documents: Iterable[Document], changes: Counter[str], scheme: Scheme) -> bytes:
    return "".join(_lines(document, scheme, changes) for document in documents).encode()


def _columns(line: str) -> list[str]:
    line = line.strip(" \t\n")
    cells = line.split("\t" if "\t" in line else " ")  # other white space can be a token
    return [cell.strip(" ") for cell in cells if cell.strip(" ")]


def _is_comment(row: list[str]) -> bool:
    return row[0].startswith("#") and ("=" in row or not TAG.fullmatch(row[-1]))


def _blocks(file: InputFile) -> Iterator[_Block]:
    """Documents end at markers. In a file without any, each sentence is a document."""
    with file.open() as lines:
        has_markers = any(line.startswith(_MARKER) for line in lines)
    block, width, in_sentence = _Block(1), 0, False
    with file.open() as lines:
        for number, row in enumerate(map(_columns, lines), 1):
            if not row:
                in_sentence = False
            elif row[0].lstrip("\ufeff").startswith(_MARKER):
                yield block
                facts = dict(parse_qsl("&".join(" ".join(row).split())))
                block, in_sentence = _Block(number, facts), False
            elif in_sentence or not _is_comment(row):
                if width == 2 and len(row) == 1 and TAG.fullmatch(row[0]):
                    row = [" ", *row]  # exports from spaCy tag white space too
                width = width or len(row)
                if len(row) != width:
                    raise WslabelError(
                        f"{file.at(number)}: {len(row)} columns, where earlier lines have {width}. "
                        "Give each line a token first and a tag last, and start comments with #."
                    )
                if not in_sentence:
                    if not has_markers:
                        yield block
                        block = _Block(number)
                    block.sentences.append([])
                    in_sentence = True
                if width > 1 and not row[-1][0].isalpha():
                    raise WslabelError(
                        f"{file.at(number)}: the last column is not a tag. Write O, or a label "
                        "as in B-CITY. For CoNLL-U, use --from conllu."
                    )
                block.sentences[-1].append(row)
    yield block


def _document(block: _Block, default_id: str) -> Document:
    rows = [row for sentence in block.sentences for row in sentence]
    width = len(rows[0]) if rows else 2
    spans: list[TokenSpan] = []
    count = 0
    for sentence in block.sentences if width > 1 else ():
        found = tags_to_spans(row[-1] for row in sentence)
        spans += [(count + start, count + end, label) for start, end, label in found]
        count += len(sentence)
    layers = {
        name: values
        for column, name in enumerate(_MIDDLE_LAYERS.get(width, []), 1)
        if any(values := [None if row[column] in ("_", "-X-") else row[column] for row in rows])
    }
    kind = block.facts.get("spans")
    annotated = width > 1 and (bool(spans) or kind != "none")
    document = tokenized_document(
        block.facts.get("id", default_id),
        [[row[0] for row in sentence] for sentence in block.sentences],
        spans=spans if annotated else None,
        layers=layers,
    )
    if kind == "result" and document.spans:
        document.spans = [replace(span, sources=("conll",)) for span in document.spans]
    return document


def _lines(document: Document, scheme: Scheme, changes: Counter[str]) -> str:
    tokens = tokens_of(document)
    starts, ends = tokens.starts, tokens.ends
    words = [document.text[start:end] for start, end in zip(starts, ends)]
    if "".join(words) != "".join(document.text.split()):  # tokens hold spaces, or leave text out
        starts, ends = bounds(word_pieces(document))
        words = [document.text[start:end] for start, end in zip(starts, ends)]
    if _MARKER in document.text and any(
        word.lstrip("\ufeff").startswith(_MARKER) for word in words
    ):
        raise WslabelError(
            f"Document {document.id!r} has CoNLL's own marker {_MARKER} as a token. "
            "Write JSON Lines."
        )
    facts = {"id": document.id}
    if kind := spans_kind(document):
        facts["spans"] = kind
    spans = token_spans(document, starts, ends, changes)
    breaks = sentence_breaks(document, starts, ends, spans)
    lines = [f"{_MARKER}\t{urlencode(facts, safe='/#:')}\tO\n"]
    for index, (word, tag) in enumerate(zip(words, tags(spans, len(words), scheme, changes))):
        lines.append(f"\n{word}\t{tag}\n" if index in breaks else f"{word}\t{tag}\n")
    return "".join(lines) + "\n"
