"""Word's .docx: the file is one document, as it reads with all changes accepted."""

from collections.abc import Iterator
from typing import Any

from wslabel.document import Document
from wslabel.extras import import_extra
from wslabel.formats.files import InputFile, Placed

_PARTS = ("header", "body", "footnotes", "endnotes", "footer")
_MARKS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# Deleted or moved text, a text box's copy for old versions of Word, and tab stops.
_UNSEEN = {"del", "moveFrom", "Fallback", "pPr"}


def read(file: InputFile) -> Iterator[Placed]:
    docx = import_extra("docx", "docx")
    with file.opened_as("Word", zipped=True) as stream:
        opened = docx.Document(stream)
        roots = [("body", opened.element.body)]
        for link in opened.part.rels.values():
            if (kind := link.reltype.rpartition("/")[2]) in _PARTS and not link.is_external:
                roots.append((kind, docx.oxml.parse_xml(link.target_part.blob)))
    roots.sort(key=lambda root: _PARTS.index(root[0]))
    # Sections often repeat a header.
    parts = dict.fromkeys((kind, _paragraphs(root)) for kind, root in roots)
    text = "\n\n".join(text for _, text in parts if text)
    if not text:
        raise file.unreadable("it has no text. If it holds a scan, run OCR on it first")
    yield str(file.path), Document(file.name, text)


def _paragraphs(root: Any) -> str:
    """python-docx's own `text` misses tracked insertions, content controls and text boxes."""
    paragraphs: list[list[str]] = []

    def visit(element: Any, paragraph: list[str]) -> None:
        name = str(element.tag).rpartition("}")[2]
        if name == "p":
            paragraphs.append(paragraph := [])
        paragraph.append((element.text or "") if name == "t" else _MARKS.get(name, ""))
        if name not in _UNSEEN:
            for child in element:
                visit(child, paragraph)

    visit(root, [])
    return "\n\n".join(filter(str.strip, map("".join, paragraphs)))
