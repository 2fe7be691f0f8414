"""A random sample of passages to annotate as gold, one after another."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import islice
from pathlib import Path

import numpy as np

from wslabel.corpus.arrays import Array
from wslabel.corpus.excerpts import passage_starts
from wslabel.document import Document, Span
from wslabel.errors import WslabelError
from wslabel.workbench.gold import Gold
from wslabel.workbench.passages import checked_offsets, document_passage, highlights
from wslabel.workbench.store import DocumentFile, Json
from wslabel.workbench.texts import Place, Stretch, Texts, origin_of

_PASSAGE_TOKENS = 100
_CHECKED_AT_ONCE = 50  # passages, as each check reads all examples and marks


class Annotation:
    """A passage waits in `unfinished` until it is confirmed, lest half of it count as gold."""

    def __init__(self, gold: Gold, unfinished: Path, texts: Texts) -> None:
        self._gold, self._unfinished, self._texts = gold, DocumentFile(unfinished), texts

    def passages(self) -> Iterator[Stretch]:
        """The whole corpus, always in the same random order."""
        shards = self._texts.corpus.shards
        return (Stretch(shards[shard], int(first), int(end)) for shard, first, end in self._order)

    def labels(self) -> set[str]:
        documents = [*self._gold.file.read(), *self._unfinished.read()]
        return {span.label for document in documents for span in document.spans or ()}

    def view(self, number: int | None) -> Json:
        """The gold document of that number, or else the passage that is next."""
        done = self._gold.documents()
        number = len(done) if number is None else min(number, len(done))
        document = done[number] if number < len(done) else self._next()
        marked = highlights((document and document.spans) or (), "entity")
        return {
            "number": number,
            "done": len(done),
            "spans": sum(len(own.spans or ()) for own in done),
            "file": str(self._gold.file.path),
            "passage": document and document_passage(document, marked),
        }

    def save(self, id_: str, spans: Sequence[Span], state: str, known: Sequence[Span] = ()) -> None:
        """`state` is `open`, `done` or `skipped`. Gold that is edited stays gold.

        Only the change from `known` to `spans` is made, so another tab's spans stay.
        """
        saved = self._gold.file.get(id_)
        document = saved or self._unfinished.get(id_) or self._next()
        if document is None or document.id != id_:
            raise WslabelError("This passage is no longer the next one. Reload the page.")
        for span in spans:
            checked_offsets(document, span.start, span.end)
        added, removed = set(spans) - set(known), set(known) - set(spans)
        kept = [
            old
            for old in document.spans or ()
            if Span(old.start, old.end, old.label) not in removed
            and not any(new != old and new.start < old.end and old.start < new.end for new in added)
        ]
        ordered = sorted([*kept, *added.difference(kept)], key=lambda span: (span.start, span.end))
        extra = {key: value for key, value in document.extra.items() if key != "skipped"}
        document = replace(document, spans=ordered, extra=extra)
        if state == "done" or (saved and saved.spans is not None):
            self._gold.file.put(document)
            self._unfinished.drop([id_])
        else:
            self._unfinished.put(replace(document, extra=extra | {"skipped": state == "skipped"}))

    def _next(self) -> Document | None:
        begun, gold = self._unfinished.read(), self._gold.file.read()
        places = {origin_of(document) for document in [*begun, *gold]}
        ids, texts = {document.id for document in gold}, {document.text for document in gold}
        confirmed = {document.id for document in self._gold.documents()}
        for document in begun:
            if not (document.extra.get("skipped") or document.id in confirmed):
                return document
        used = sorted(self._gold.used_places())

        def is_new(place: Place) -> bool:
            """A quick first test: no example or mark begins in it."""
            first, end = (bisect_left(used, (place.id, at)) for at in (place.start, place.end))
            return first == end and place not in places

        left = (own.for_saving() for own in self.passages() if is_new(own.place))
        unseen = (document for document in left if document.text not in texts)
        while batch := [*islice(unseen, _CHECKED_AT_ONCE)]:
            for document in self._gold.apart_from_rules(batch):
                # Gold from another source may have taken the id.
                id_ = document.id + "#gold" * (document.id in ids)
                sentences = document.sentences if document.tokens else None
                return replace(document, id=id_, sentences=sentences)
        return None

    @cached_property
    def _order(self) -> Array:
        """A row per passage: its shard, its first token and its end."""
        rows = [np.empty((0, 3), np.int64)]
        for number, shard in enumerate(self._texts.corpus.shards):
            cuts = passage_starts(shard, _PASSAGE_TOKENS)
            rows.append(np.column_stack([np.full(len(cuts) - 1, number), cuts[:-1], cuts[1:]]))
        return np.random.default_rng(0).permutation(np.concatenate(rows))
