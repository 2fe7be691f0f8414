"""Annotated documents as annotated sentences."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator

from wslabel.corpus.sharded import Source, as_corpus
from wslabel.document import Document, Span, Tokens


def annotated_sentences(source: Source) -> Iterator[Document]:
    """Each sentence of the documents that have `spans`, unless a span runs over its edge.

    >>> record = {"text": "An oak. An elm. A fir.", "spans": [[3, 10, "TREE"], [17, 21, "TREE"]]}
    >>> [(d.text, d.spans[0].start, d.spans[0].end) for d in annotated_sentences([record])]
    [('A fir.', 2, 5)]
    """
    for shard in as_corpus(source).shards:
        for document in shard.tokenized_documents():
            if document.spans is not None and document.sentences:
                yield from _sentences(document)


def _sentences(document: Document) -> Iterator[Document]:
    assert document.tokens is not None and document.sentences is not None
    lows, highs = zip(*document.sentences)
    touching: list[list[Span]] = [[] for _ in lows]
    for span in document.spans or ():
        if words := (covered := document.text[span.start : span.end]).strip():
            start = span.end - len(covered.lstrip())
            trimmed = Span(start, start + len(words), span.label)
            for number in range(bisect_right(highs, start), bisect_left(lows, trimmed.end)):
                touching[number].append(trimmed)
    tokens = document.tokens
    for low, high, spans in zip(lows, highs, touching):
        if all(low <= span.start and span.end <= high for span in spans):
            text = document.text[low:high]
            own = slice(bisect_left(tokens.starts, low), bisect_left(tokens.starts, high))
            starts, ends = ([at - low for at in edge[own]] for edge in (tokens.starts, tokens.ends))
            moved = [Span(span.start - low, span.end - low, span.label) for span in spans]
            id_ = f"{document.id}:{low}"
            yield Document(id_, text, moved, Tokens(text, starts, ends), [(0, len(text))])
