"""Two sets of spans over the same documents, and which of them match."""

from collections.abc import Iterable, Sequence
from itertools import chain

import numpy as np

from wslabel.corpus.arrays import Array, bounds, containing
from wslabel.corpus.tokenizer import tokenize
from wslabel.document import Document, Span
from wslabel.scoring.matching import SpanColumns, overlapping_pairs, pair_off, share_enough

_TOKENIZED_AT_ONCE = 1_000_000  # characters


class Comparison:
    """The documents' own spans are the gold. Offsets count through their texts, end to end."""

    def __init__(self, documents: list[Document], predicted: Sequence[Sequence[Span]]) -> None:
        self.documents = documents
        texts = [document.text for document in documents]
        self.text_starts = bounds([len(text) + 1 for text in texts])
        sides = [[document.spans or () for document in documents], predicted]
        self.labels = sorted({span.label for side in sides for spans in side for span in spans})
        self.gold, self.predicted = (
            _columns(side, texts, self.text_starts, self.labels) for side in sides
        )

        pairs = np.array(overlapping_pairs(self.gold, self.predicted))
        left, right = self.gold.take(pairs[0]), self.predicted.take(pairs[1])
        # A span that covers the gold one has all of its tokens, so only the rest need any.
        close = (right.starts <= left.starts) & (left.ends <= right.ends)
        partial = np.flatnonzero(~close)
        needed = np.unique(containing(self.text_starts, left.starts[partial])).tolist()
        tokens = _tokens(documents, needed, self.text_starts)
        close[partial] = share_enough(left.take(partial), right.take(partial), *tokens)
        # (2, pairs): the index of a gold span above that of a predicted one.
        self.close = pairs[:, close]
        self.same = pairs[:, (left.starts == right.starts) & (left.ends == right.ends)]

    def matched(self, counted: Array | None = None) -> tuple[Array, Array]:
        """The gold spans with a relaxed match and with an exact one, by `counted` predictions."""
        close, same = (
            p if counted is None else p[:, counted[p[1]]] for p in (self.close, self.same)
        )
        return pair_off(*close), np.sort(same[0])


def _columns(
    side: Sequence[Sequence[Span]], texts: list[str], text_starts: Array, labels: list[str]
) -> SpanColumns:
    label_ids = {label: number for number, label in enumerate(labels)}
    rows: list[int] = []
    for spans, text, shift in zip(side, texts, text_starts.tolist()):
        for span in spans:
            start, end = span.start, span.end
            while start < end and text[start].isspace():
                start += 1
            while start < end and text[end - 1].isspace():
                end -= 1
            if start < end:
                rows += (label_ids[span.label], shift + start, shift + end)
    return SpanColumns.of(*np.array(rows, np.int64).reshape(-1, 3).T)


def _tokens(documents: list[Document], needed: list[int], text_starts: Array) -> list[Array]:
    """The starts and ends of the needed documents' tokens: their own, or else a corpus's."""
    given = [(n, tokens) for n in needed if (tokens := documents[n].tokens) is not None]
    shift = text_starts[[n for n, _ in given]].repeat([len(tokens.starts) for _, tokens in given])
    starts = [shift + _joined(tokens.starts for _, tokens in given)]
    ends = [shift + _joined(tokens.ends for _, tokens in given)]

    bare = np.array([n for n in needed if documents[n].tokens is None], np.int64)
    places = bounds(np.diff(text_starts)[bare])[:-1]
    batch_numbers = places // _TOKENIZED_AT_ONCE
    for batch in (batch_numbers == number for number in np.unique(batch_numbers)):
        words = tokenize("\n".join(documents[n].text for n in bare[batch]))
        local_starts = places[batch] - places[batch][0]
        shift = (text_starts[bare[batch]] - local_starts)[containing(local_starts, words.starts)]
        starts.append(shift + words.starts)
        ends.append(shift + words.ends)
    return [np.sort(np.concatenate(parts), kind="stable") for parts in (starts, ends)]


def _joined(columns: Iterable[Sequence[int]]) -> Array:
    return np.fromiter(chain.from_iterable(columns), np.int64)
