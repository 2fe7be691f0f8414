"""Two sets of spans over the same documents, and which of them match."""

from collections.abc import Mapping, Sequence
from itertools import chain
from unicodedata import normalize

import numpy as np

from wslabel.corpus.arrays import Array, bounds, containing
from wslabel.corpus.language import language_of
from wslabel.corpus.tokenizer import tokenize
from wslabel.document import Document, Span
from wslabel.scoring.matching import RelaxedMatch, SpanColumns
from wslabel.scoring.overlaps import equals_any
from wslabel.spans import trimmed

_TOKENIZED_AT_ONCE = 1_000_000  # characters

SpanLists = Sequence[Sequence[Span]]  # a list for each document


class Comparison:
    """Offsets count through the documents' texts, end to end. Repeats and blanks are left out.

    Spans are sorted by label and place. `origins` has each prediction's number among those given.
    """

    def __init__(
        self, documents: list[Document], gold: SpanLists, predicted: SpanLists, pipeline: str
    ) -> None:
        self._documents, self._pipeline = documents, pipeline
        self.text_starts = bounds([len(document.text) + 1 for document in documents])
        given = {span.label for spans in chain(gold, predicted) for span in spans}
        self.labels = sorted({normalize("NFC", label) for label in given})
        numbers = {label: number for number, label in enumerate(self.labels)}
        label_ids = {label: numbers[normalize("NFC", label)] for label in given}
        self.gold, _ = self._columns(gold, label_ids)
        self.predicted, self.origins = self._columns(predicted, label_ids)
        self._relaxed = RelaxedMatch(self.gold, self.predicted, self._tokens(self._undecided()))

    def matched(self, counted: Array | None = None) -> tuple[Array, Array]:
        """The gold spans with a relaxed match and with an exact one, by `counted` predictions."""
        if counted is None:
            counted = np.ones(len(self.origins), bool)
        is_exact = equals_any(self.gold.ranges(), self.predicted.ranges()[:, counted])
        return self._relaxed.matched_gold(counted), np.flatnonzero(is_exact)

    def _columns(self, lists: SpanLists, label_ids: Mapping[str, int]) -> tuple[SpanColumns, Array]:
        cells: list[int] = []
        for document, spans in zip(self._documents, lists):
            for span in spans:
                cells += label_ids[span.label], *trimmed(document.text, span.start, span.end)
        rows = np.array(cells, np.int64).reshape(-1, 3)
        rows[:, 1:] += self.text_starts[:-1].repeat([*map(len, lists)])[:, None]
        order = np.lexsort(rows.T[::-1])
        is_kept = rows[order, 1] < rows[order, 2]
        is_kept[1:] &= (rows[order[1:]] != rows[order[:-1]]).any(axis=1)
        return SpanColumns(*rows[order[is_kept]].T), order[is_kept]

    def _undecided(self) -> Array:
        """The documents that need tokens: a prediction starts or ends inside a gold span there."""
        edges, (starts, ends) = np.sort(self.predicted.ranges(), axis=None), self.gold.ranges()
        is_cut = edges.searchsorted(starts, "right") < edges.searchsorted(ends)
        return np.unique(containing(self.text_starts, self.gold.starts[is_cut]))

    def _tokens(self, numbers: Array) -> Array:
        """The starts above the ends of these documents' tokens: their own, or else a corpus's."""
        own = [self._documents[number].tokens for number in numbers.tolist()]
        has_own = np.array([tokens is not None for tokens in own], bool)
        given = [tokens for tokens in own if tokens is not None]
        starts = np.fromiter(chain.from_iterable(tokens.starts for tokens in given), np.int64)
        ends = np.fromiter(chain.from_iterable(tokens.ends for tokens in given), np.int64)
        shifts = self.text_starts[numbers[has_own]].repeat([*map(len, given)])
        parts = [shifts + np.array([starts, ends])]

        if len(bare := numbers[~has_own]):
            batch_numbers = np.cumsum(np.diff(self.text_starts)[bare]) // _TOKENIZED_AT_ONCE
            parts += map(
                self._tokenized, np.split(bare, np.flatnonzero(np.diff(batch_numbers)) + 1)
            )
        return np.sort(np.concatenate(parts, axis=1), kind="stable")

    def _tokenized(self, numbers: Array) -> Array:
        texts = [self._documents[number].text for number in numbers.tolist()]
        words = tokenize("\n".join(texts), language_of(self._pipeline))
        places = bounds([len(text) + 1 for text in texts])[:-1]
        shifts = (self.text_starts[numbers] - places)[containing(places, words.starts)]
        return shifts + np.array([words.starts, words.ends])
