"""The gold, and which of it is still fit to score on."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from wslabel.corpus import Reading
from wslabel.document import Document
from wslabel.errors import WslabelError, logger
from wslabel.patterns import Corpus, read
from wslabel.workbench.store import DocumentFile
from wslabel.workbench.texts import Place, Texts, origin_of

_BLOCK = 16  # characters


class Gold:
    """`sources` are the files of sentences that went into rules: examples and marks."""

    def __init__(self, path: Path, sources: Sequence[DocumentFile], texts: Texts) -> None:
        self.file, self.pipeline = DocumentFile(path), texts.corpus.pipeline
        self._sources, self._texts = sources, texts
        self._recent: list[tuple[list[Document], Texts]] = []

    def documents(self) -> list[Document]:
        return [document for document in self.file.read() if document.spans is not None]

    def unused(self) -> list[Document]:
        """The documents that no example or mark was taken from."""
        return self.apart_from_rules(self.documents())

    def used_places(self) -> Iterator[Place]:
        """Where the examples and marks came from."""
        return filter(None, map(origin_of, self._used()))

    def apart_from_rules(self, documents: Sequence[Document]) -> list[Document]:
        passages = _Passages(documents)
        used = {
            text for own in self._used() for text in passages.touching(*self._surroundings(own))
        }
        return [document for document in documents if document.text.strip() not in used]

    def apart_from_gold(self, excerpts: Iterable[Document]) -> list[Document]:
        passages = _Passages(self.documents())
        return [own for own in excerpts if not any(passages.touching(*self._surroundings(own)))]

    def as_corpus(self, documents: list[Document], layers: Collection[str] = ()) -> Corpus:
        """The last two sets of documents are remembered, since tagging them takes seconds."""
        texts = next((own for known, own in self._recent if known == documents), None)
        if texts is None:
            texts = Texts(read(documents, pipeline=self.pipeline))
            self._recent = [(documents, texts), *self._recent[:1]]
        return texts.having(layers)

    def _used(self) -> Iterator[Document]:
        return (sentence for file in self._sources for sentence in file.read())

    def _surroundings(self, sentence: Document) -> tuple[str, int, int]:
        """A text, and where in it the sentence stands. Its own, if it is not from the corpus."""
        if place := origin_of(sentence):
            text = self._texts.text_of(place.id)
            if text[place.start : place.end] == sentence.text:
                return text, place.start, place.end
        return sentence.text, -1, -1


def copy_gold(source: Path, target: Path) -> None:
    """Add the annotated texts that `target` lacks. Those that it has may have been edited."""
    file = DocumentFile(target)
    annotated = [own for own in Reading().documents(source) if own.spans is not None]
    if not annotated:
        raise WslabelError(f"{source} has no annotated documents. Leave out --gold to make some.")
    known = {document.text: set(document.spans or ()) for document in file.read()}
    ids = {document.id for document in file.read()}
    new = []
    for document in (own for own in annotated if own.text not in known):
        id_ = document.id
        while id_ in ids:
            id_ += "#gold"
        ids.add(id_)
        new.append(replace(document, id=id_, extra={}))  # its fields would say whose file it is
    if new:
        file.put(*new)
        logger.info(f"{len(new):,} documents of {source} were copied to {target}.")
    if differing := sum(d.text in known and known[d.text] != set(d.spans or ()) for d in annotated):
        logger.warning(
            f"{differing:,} documents have other spans in {target} than in {source}. Those of "
            f"{target.name} count; remove their lines there to copy them again."
        )


class _Passages:
    """Found by content, as gold from a file has ids of its own, and a corpus may repeat a text."""

    def __init__(self, documents: Iterable[Document]) -> None:
        self._texts = {document.text.strip() for document in documents} - {""}
        self._short = [text for text in self._texts if len(text) < _BLOCK]
        # Each character of a longer passage lies in a block, so an overlap shows in some block.
        self._blocks: defaultdict[str, list[tuple[str, int]]] = defaultdict(list)
        for text in self._texts.difference(self._short):
            for offset in [*range(0, len(text) - _BLOCK, _BLOCK), len(text) - _BLOCK]:
                self._blocks[text[offset : offset + _BLOCK]].append((text, offset))

    def touching(self, text: str, start: int, end: int) -> Iterator[str]:
        """The passages that stand in `text` over some of [start, end), perhaps more than once.

        With a `start` below 0, those that hold the text or that it holds.
        """
        if start < 0:
            yield from (own for own in self._texts if text in own or own in text)
            return
        for own in self._short:
            if text.find(own, max(start - len(own) + 1, 0), end + len(own) - 1) >= 0:
                yield own
        for at in range(max(start - _BLOCK + 1, 0), end):
            for own, offset in self._blocks.get(text[at : at + _BLOCK], ()):
                if at >= offset and text.startswith(own, at - offset):
                    yield own
