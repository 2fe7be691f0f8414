"""CoNLL-U, the format of Universal Dependencies."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from wslabel.document import Document, Edge
from wslabel.errors import WslabelError
from wslabel.formats.files import InputFile, Placed
from wslabel.formats.tagging import with_facts
from wslabel.formats.tokenized import find_words, tokenized_document
from wslabel.spans import tags_to_spans

FACT = "wslabel "  # opens a comment that says what tags cannot, as in `# wslabel spans = result`
ESCAPES = {"s": " ", "t": "\t", "r": "\r", "n": "\n"}  # in SpacesAfter and SpacesBefore

_ID, _FORM, _LEMMA, _UPOS, _XPOS, _FEATS, _HEAD, _DEPREL, _DEPS, _MISC = range(10)
_LAYERS = {"lemma": _LEMMA, "tag": _XPOS, "pos": _UPOS, "morph": _FEATS}
_NEWDOC = re.compile(r"#\s*newdoc\b")
_SPAN_TAG = re.compile(r"(?:^|\|)(?:(?:NE|NER|ner|name)=)?(O|[BIELSU]-[^|]+)(?=\||$)")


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
    for number, line in enumerate(file.lines(), 1):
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
    elif last := re.fullmatch(rf"{expected}-(\d{{1,9}})", row[_ID]):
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
        opens_paragraph = not sentence.comments.keys().isdisjoint(("newpar", "newpar id"))
        if gaps and opens_paragraph and "\n" not in gaps[-1]:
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
    tags = [_SPAN_TAG.search(row[_MISC]) for row in rows]
    document = tokenized_document(
        id,
        words,
        spans=tags_to_spans(tag[1] if tag else "O" for tag in tags) if any(tags) else None,
        layers=layers,
        edges=edges if parsed else None,
        gaps=gaps,
        margins=(_spaces(rows[0], "SpacesBefore"), _spaces(rows[-1], "SpacesAfter")),
    )
    comments = sentences[0].comments
    facts = {key.removeprefix(FACT): comments[key] for key in comments if key.startswith(FACT)}
    return with_facts(document, facts, "conllu")


def _gaps(sentence: _Sentence, words: list[str]) -> list[str]:
    """The white space after each word: from `SpacesAfter`, `# text` or `SpaceAfter`."""
    gaps = [*map(_space_after, sentence.rows)]
    for first, (end, row) in sentence.ranges.items():
        end = min(end, len(words))
        # The words of `don't` spell it. Those of `du` (de, le) do not, and stay apart.
        inner = "" if "".join(words[first:end]) == row[_FORM] else " "
        gaps[first:end] = [inner] * (end - first - 1) + [_space_after(row)] * (end > first)
    text = sentence.comments.get("text", "")
    if starts := find_words(text, words):
        gaps[:-1] = [text[a + len(word) : b] for word, a, b in zip(words, starts, starts[1:])]
    return [_spaces(row, "SpacesAfter") or gap for row, gap in zip(sentence.rows, gaps)]


def _spaces(row: list[str], name: str) -> str:
    _, _, value = row[_MISC].partition(f"{name}=")
    spaces = value and re.sub(r"\\(u[0-9A-Fa-f]{4}|.)", _unescaped, value.partition("|")[0])
    return spaces if spaces.isspace() else ""


def _unescaped(found: re.Match[str]) -> str:
    return chr(int(found[1][1:], 16)) if found[1][1:] else ESCAPES.get(found[1], found[0])


def _space_after(row: list[str]) -> str:
    return "" if "SpaceAfter=No" in row[_MISC] else " "
