"""PubTator: a title line, an abstract line, then a line for each mention or relation."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain

from wslabel.document import Document, Span
from wslabel.errors import WslabelError
from wslabel.formats.files import InputFile, Placed
from wslabel.formats.offsets import settle, usual_countings
from wslabel.formats.tagging import unspellable

_PASSAGE = re.compile(r"\ufeff?([^|\t\n]+)\|([ta])\|(.*)")
_OFFSET = re.compile(r"\d{1,12}")
_MENTION_FIELDS = ("concept", "parts")  # the columns after the label
_TITLE, _RELATIONS = "title", "concept_relations"  # the document's fields


@dataclass
class _Article:
    id: str
    line: int
    title: str
    abstract: str = ""
    mentions: list[list[str]] = field(default_factory=list)
    relations: list[list[str]] = field(default_factory=list)


def recognize(head: str) -> bool:
    return re.match(r"\s*([^|\t\n]+)\|t\|.*(\n\1\|a\||\n\1\t|\Z)", head) is not None


def read(file: InputFile) -> Iterator[Placed]:
    for article in _articles(file):
        where = file.at(article.line)
        yield where, _document(article, where)


def encode(documents: Iterable[Document], changes: Counter[str]) -> bytes:
    return "".join(_lines(document, changes) for document in documents).encode()


def _articles(file: InputFile) -> Iterator[_Article]:
    article = None
    for number, line in enumerate(file.lines(), 1):
        passage = _PASSAGE.match(line)
        id, *cells = (cell.strip() for cell in line.split("\t"))
        if passage and passage[2] == "t":
            if article:
                yield article
            article = _Article(passage[1].strip(), number, passage[3])
        elif article and passage and passage[1].strip() == article.id and not article.abstract:
            article.abstract = passage[3]
        elif article and id == article.id and len(cells) > 2 and not cells[0].isdecimal():
            article.relations.append([*filter(None, cells)])
        elif article and id == article.id and _is_mention(cells):
            article.mentions.append(cells)
        elif line.strip():
            raise WslabelError(
                f"{file.at(number)}: not a line of PubTator. After ID|t|title and "
                "ID|a|abstract, give that ID, start, end, text and label with tabs between."
            )
    if article:
        yield article


def _is_mention(cells: list[str]) -> bool:
    return len(cells) > 3 and cells[3] != "" and all(map(_OFFSET.fullmatch, cells[:2]))


def _document(article: _Article, where: str) -> Document:
    marks = [(int(start), int(end), stored) for start, end, stored, *_ in article.mentions]
    titles = [article.title, article.title.rstrip()]  # an editor may have padded the line
    texts = [f"{title} {article.abstract}" if article.abstract else title for title in titles]
    counting = settle(marks, chain.from_iterable(map(usual_countings, texts)), where)
    text, place = counting.text, counting.place
    spans = [
        Span(
            place(start),
            place(end),
            label,
            extra={k: v for k, v in zip(_MENTION_FIELDS, more) if v},
        )
        for (start, end, _), (_, _, _, label, *more) in zip(marks, article.mentions)
    ]
    fields = {_TITLE: article.abstract and titles[texts.index(text)], _RELATIONS: article.relations}
    return Document(article.id, text, spans, extra={k: v for k, v in fields.items() if v})


def _lines(document: Document, changes: Counter[str]) -> str:
    id = document.id
    if re.search(r"[|\t\n\r]", id) or id != id.strip():
        raise unspellable(document, "this id", "PubTator", "bar or white space")
    text, breaks = re.subn("[\n\r]", " ", document.text)
    if breaks:
        changes["documents whose line breaks became spaces"] += 1
    if document.spans is None:
        changes["documents never annotated, which will read as having no spans"] += 1
    if document.extra.keys() - {_TITLE, _RELATIONS}:
        changes["documents whose other fields are left out"] += 1
    cut = _title_end(document, text)
    lines = [f"{id}|t|{text[:cut]}", f"{id}|a|{text[cut + 1 :]}"]
    rows: list[list[object]] = []
    for span in document.spans or ():
        if re.search(r"[\t\n\r]", span.label):
            raise unspellable(document, f"the label {span.label!r}", "PubTator", "white space")
        more = [span.extra.get(name) or "" for name in _MENTION_FIELDS]
        cells = [span.start, span.end, text[span.start : span.end], span.label]
        rows.append([*cells, *(more if more[1] else more[:1])])
    relations = document.extra.get(_RELATIONS)
    rows += relations if isinstance(relations, list) else []
    lines += ["\t".join(re.sub(r"[\t\n\r]", " ", str(c)) for c in [id, *row]) for row in rows]
    return "\n".join(lines) + "\n\n"


def _title_end(document: Document, text: str) -> int:
    """A space that is not the text's last character, or else the text's end."""
    title = document.extra.get(_TITLE)
    if isinstance(title, str) and text[:-1].startswith(title + " "):
        return len(title)
    found = re.search(r"(?<=[.?!]) |\n", document.text[:-1])
    return found.start() if found else len(text)
