"""The gold, and which of it is still fit to score on."""

from collections.abc import Collection, Sequence
from pathlib import Path

from wslabel.document import Document
from wslabel.patterns import Corpus, read
from wslabel.workbench.store import DocumentFile
from wslabel.workbench.texts import Texts, origin_of


class Gold:
    """`sources` are the files of sentences that went into rules: examples and marks."""

    def __init__(self, path: Path, sources: Sequence[DocumentFile], texts: Texts) -> None:
        self.file = DocumentFile(path)
        self._sources, self._texts = sources, texts
        self._recent: list[tuple[list[Document], Texts]] = []

    def documents(self) -> list[Document]:
        return [document for document in self.file.read() if document.spans is not None]

    def unused(self) -> list[Document]:
        """The documents that no example or mark was taken from."""
        return self.apart_from_rules(self.documents())

    def apart_from_rules(self, documents: Sequence[Document]) -> list[Document]:
        used = [self._surroundings(sentence) for file in self._sources for sentence in file.read()]
        return [d for d in documents if not any(_shares_text(d, *around) for around in used)]

    def holds(self, sentence: Document) -> bool:
        around = self._surroundings(sentence)
        return any(_shares_text(document, *around) for document in self.documents())

    def as_corpus(self, documents: list[Document], layers: Collection[str] = ()) -> Corpus:
        """The last two sets of documents are remembered, since tagging them takes seconds."""
        texts = next((own for known, own in self._recent if known == documents), None)
        if texts is None:
            texts = Texts(read(documents, pipeline=self._texts.corpus.pipeline))
            self._recent = [(documents, texts), *self._recent[:1]]
        return texts.having(layers)

    def _surroundings(self, sentence: Document) -> tuple[str, int, int]:
        """A text, and where in it the sentence stands. Its own, if it is not from the corpus."""
        if (place := origin_of(sentence)) and self._texts.source_of(sentence):
            return self._texts.text_of(place.id), place.start, place.end
        return sentence.text, -1, -1


def _shares_text(gold: Document, text: str, start: int, end: int) -> bool:
    """By content, as gold from a file has ids of its own, and a corpus may repeat a document."""
    own = gold.text.strip()
    if start < 0:
        return text in own or own in text
    return text.find(own, max(start - len(own) + 1, 0), end + len(own) - 1) >= 0
