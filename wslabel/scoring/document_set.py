"""Read what is to be compared: documents by their id."""

import os
from collections.abc import Iterable
from dataclasses import dataclass

from wslabel.corpus import Reading, ShardedCorpus, Source, as_corpus
from wslabel.corpus.language import language_of
from wslabel.corpus.pipeline import DEFAULT_PIPELINE
from wslabel.corpus.storage import is_saved_corpus
from wslabel.document import Document
from wslabel.formats.checks import check_spans


@dataclass
class DocumentSet:
    """The gold, the predictions, or one annotator's work. `pipeline` tokenizes it."""

    name: str
    documents: dict[str, Document]
    pipeline: str

    @classmethod
    def read(cls, source: Source, role: str, reading: Reading) -> "DocumentSet":
        name = os.fspath(source) if isinstance(source, str | os.PathLike) else role
        if pipeline := reading.pipeline:
            language_of(pipeline)  # refuses an unknown one, whether or not a span needs tokens
        if isinstance(source, ShardedCorpus) or is_saved_corpus(source):
            source = as_corpus(source)
            pipeline = pipeline or source.pipeline
        return cls(name, _by_id(source, reading), pipeline or DEFAULT_PIPELINE)

    def annotated(self) -> list[Document]:
        return [document for document in self.documents.values() if document.spans is not None]


def some_ids(ids: Iterable[str]) -> str:
    ids = list(dict.fromkeys(ids))
    more = f" and {len(ids) - 3:,} more" if len(ids) > 3 else ""
    return f"id{'s' * (len(ids) > 1)} {', '.join(map(repr, ids[:3]))}{more}"


def _by_id(source: Source, reading: Reading) -> dict[str, Document]:
    # Checking the tokens of documents that are already in memory would cost more than scoring.
    if isinstance(source, list) and all(isinstance(item, Document) for item in source):
        by_id = {document.id: document for document in source}
        if len(by_id) == len(source) and all(id and isinstance(id, str) for id in by_id):
            for position, document in enumerate(source):
                if document.spans:
                    check_spans(document, f"Item {position}")
            return by_id
    return {document.id: document for document in reading.documents(source)}
