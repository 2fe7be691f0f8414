"""Set some documents aside to score on, so that no text is on both sides."""

from hashlib import sha256

from wslabel.corpus.normalize import fold
from wslabel.corpus.sharded import Reading, Source
from wslabel.document import Document
from wslabel.errors import WslabelError


def split(
    texts: Source, size: float = 0.2, *, seed: int = 0
) -> tuple[list[Document], list[Document]]:
    """The documents to work with, and a random test set; both in their own order.

    `size` is a number of documents, or below 1 their share. Where only some documents are
    annotated, the test set comes from those. Copies of a text stay together.

    >>> [len(side) for side in split([f"Tree {number}." for number in range(20)])]
    [16, 4]
    """
    if not size > 0 or (size >= 1 and size % 1):
        raise WslabelError(f"The size {size:g} is no share, such as 0.2, nor a count, such as 50.")
    documents = [*Reading().documents(texts)]
    lots = [_lot(document, seed) for document in documents]
    annotated = [lot for lot, document in zip(lots, documents) if document.spans is not None]
    eligible = sorted(annotated or lots)
    wanted = int(size) if size >= 1 else max(round(size * len(eligible)), 1)
    drawn = set(eligible[:wanted])
    if wanted > len(eligible) or drawn == set(lots):
        raise WslabelError(
            f"There are too few different {'annotated ' * bool(annotated)}documents "
            f"({len(set(eligible)):,}) to set {wanted:,} aside and keep some. Lower the size."
        )
    rest = [document for lot, document in zip(lots, documents) if lot not in drawn]
    return rest, [document for lot, document in zip(lots, documents) if lot in drawn]


def _lot(document: Document, seed: int) -> bytes:
    """A hash of the text, so the order does not matter and a larger draw holds a smaller."""
    return sha256(f"{seed} {''.join(fold(document.text).split())}".encode()).digest()
