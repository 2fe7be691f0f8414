"""Set some documents aside to score on, so that no text is on both sides."""

from collections import Counter
from collections.abc import Callable, Iterable
from hashlib import sha256

from wslabel.corpus.normalize import fold
from wslabel.corpus.sharded import Reading, Source
from wslabel.document import Document
from wslabel.errors import WslabelError

TEST_SHARE = 0.2


def split(
    texts: Source, size: float = TEST_SHARE, *, seed: int = 0
) -> tuple[list[Document], list[Document]]:
    """The documents to work with, and a random test set; both in their own order.

    `size` is a number of documents, or below 1 their share. Where only some documents are
    annotated, the test set comes from those. Copies of a text stay together.

    >>> [len(side) for side in split([f"Tree {number}." for number in range(20)])]
    [16, 4]
    """
    documents = [*Reading().documents(texts)]
    is_test = draw_test_set(documents, size, seed)
    return [d for d in documents if not is_test(d)], [*filter(is_test, documents)]


def draw_test_set(
    documents: Iterable[Document], size: float, seed: int
) -> Callable[[Document], bool]:
    """By a hash of the text, so the order does not matter and a larger draw holds a smaller."""
    if not size > 0 or (size >= 1 and size % 1):
        raise WslabelError(f"The size {size:g} is no share, such as 0.2, nor a count, such as 50.")

    def lot(document: Document) -> bytes:
        return sha256(f"{seed} {''.join(fold(document.text).split())}".encode()).digest()[:12]

    annotated, others = Counter[bytes](), Counter[bytes]()
    for document in documents:
        (others if document.spans is None else annotated)[lot(document)] += 1
    copies, drawn = annotated or others, set()
    wanted = size if size >= 1 else max(round(size * copies.total()), 1)
    left = wanted
    for own in sorted(copies):
        if left > 0:
            drawn.add(own)
            left -= copies[own]
    if left > 0 or len(drawn) == len(annotated.keys() | others.keys()):
        raise WslabelError(
            f"There are too few different {'annotated ' * bool(annotated)}documents "
            f"({len(copies):,}) to set {wanted:,.0f} aside and keep some. Lower the size."
        )
    return lambda document: lot(document) in drawn
