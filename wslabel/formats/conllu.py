"""CoNLL-U, the format of Universal Dependencies."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from wslabel.document import Document, Edge
from wslabel.errors import WslabelError
from wslabel.formats.files import InputFile, Placed
from wslabel.formats.tokenized import find_words, tokenized_document

_ID, _FORM, _LEMMA, _UPOS, _XPOS, _FEATS, _HEAD, _DEPREL, _DEPS, _MISC = range(10)
_LAYERS = {"lemma": _LEMMA, "tag": _XPOS, "pos": _UPOS, "morph": _FEATS}
_NEWDOC = re.compile(r"#\s*newdoc\b")


@dataclass
class _Sentence:
    line: int
    comments: dict[str, str] = field(default_factory=dict)
    opens_document: bool = False
    rows: list[list[str]] = field(default_factory=list)  # words, without ranges and empty nodes
    ranges: dict[int, tuple[int, list[str]]] = field(default_factory=dict)  # first: end, row


def recognize(head: str) -> bool:
    return re.search(r"^1(\t[^\t\n]+){5}\t(\d+|_)(\t[^\t\n]+){3}\s*$", head, re.M) is not None


def read(file: InputFile) -> Iterator[Placed]:
    for position, sentences in enumerate(_documents(file)):
        first = sentences[0]
        id = first.comments.get("newdoc id" if first.opens_document else "sent_id")
        yield file.at(first.line), _document(id or file.default_id(position), sentences)


def _documents(file: InputFile) -> Iterator[list[_Sentence]]:
    """`# newdoc` opens a document. Before the first of those, each sentence is one."""
    document: list[_Sentence] = []
    for sentence in _sentences(file):
        if document and (sentence.opens_document or not document[0].opens_document):
            yield document
            document = []
        document.append(sentence)
    if document:
        yield document


def _sentences(file: InputFile) -> Iterator[_Sentence]:
    sentence = _Sentence(1)
    with file.open() as lines:
        for number, line in enumerate(lines, 1):
            line = line.lstrip("\ufeff").strip()
            if sentence.rows and (not line or line.startswith("#")):
                yield _checked(sentence, file)
                sentence = _Sentence(number + (not line))
            if line.startswith("#"):
                key, _, value = line[1:].partition("=")
                sentence.comments[key.strip()] = value.strip()
                sentence.opens_document |= _NEWDOC.match(line) is not None
            elif line:
                _add_row(sentence, line.split("\t" if "\t" in line else None), file.at(number))
    if sentence.rows:
        yield _checked(sentence, file)


def _add_row(sentence: _Sentence, row: list[str], where: str) -> None:
    if len(row) != 10:
        raise WslabelError(
            f"{where}: {len(row)} columns, and CoNLL-U has 10. Separate them with tabs, "
            "and write _ in an empty one."
        )
    expected = len(sentence.rows) + 1
    if row[_ID] == str(expected):
        sentence.rows.append(row)
    elif last := re.fullmatch(rf"{expected}-(\d+)", row[_ID]):
        sentence.ranges[expected - 1] = (max(expected, int(last[1])), row)
    elif not re.fullmatch(r"\d+\.\d+", row[_ID]):
        raise WslabelError(
            f"{where}: word {expected} should come next. Number each sentence's words from 1, "
            "and leave an empty line between sentences."
        )


def _checked(sentence: _Sentence, file: InputFile) -> _Sentence:
    heads = {"_", *map(str, range(len(sentence.rows) + 1))}
    for row in sentence.rows:
        if row[_HEAD] not in heads:
            raise WslabelError(
                f"{file.at(sentence.line)}: the head of word {row[_ID]} is no word of this "
                "sentence. Give a word's number, 0 for the root, or _."
            )
    return sentence


def _document(id: str, sentences: list[_Sentence]) -> Document:
    words: list[list[str]] = []
    gaps: list[str] = []
    edges: list[Edge] = []
    for sentence in sentences:
        count = len(gaps)
        if gaps and not sentence.comments.keys().isdisjoint(("newpar", "newpar id")):
            gaps[-1] = "\n\n"
        words.append([row[_FORM] for row in sentence.rows])
        gaps += _gaps(sentence, words[-1])
        edges += [
            (count + int(row[_HEAD]) - 1, count + index, row[_DEPREL])
            for index, row in enumerate(sentence.rows)
            if row[_HEAD] not in ("0", "_")
        ]
    rows = [row for sentence in sentences for row in sentence.rows]
    layers = {
        name: values
        for name, column in _LAYERS.items()
        if any(values := [None if row[column] == "_" else row[column] for row in rows])
    }
    parsed = any(row[_HEAD] != "_" for row in rows)
    return tokenized_document(id, words, layers=layers, edges=edges if parsed else None, gaps=gaps)


def _gaps(sentence: _Sentence, words: list[str]) -> list[str]:
    """The white space after each word: from `# text` where it fits, else from `SpaceAfter`."""
    gaps = [*map(_space_after, sentence.rows)]
    for first, (end, row) in sentence.ranges.items():
        end = min(end, len(words))
        # The words of `don't` spell it. Those of `du` (de, le) do not, and stay apart.
        inner = "" if "".join(words[first:end]) == row[_FORM] else " "
        gaps[first:end] = [inner] * (end - first - 1) + [_space_after(row)] * (end > first)
    text = sentence.comments.get("text", "")
    if starts := find_words(text, words):
        gaps[:-1] = [text[a + len(word) : b] for word, a, b in zip(words, starts, starts[1:])]
    return gaps


def _space_after(row: list[str]) -> str:
    return "" if "SpaceAfter=No" in row[_MISC] else " "
