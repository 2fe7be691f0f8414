"""Extractions that were marked right or wrong, and the precision that they suggest."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from wslabel.document import Span
from wslabel.scoring.precision import wilson_interval
from wslabel.workbench.store import DocumentFile, Json
from wslabel.workbench.texts import Place, Texts

FIRST_PAGE = 5  # samples that a rule shows at once


class Mark(NamedTuple):
    place: Place
    label: str
    right: bool


class Marks:
    """A line per mark: its sentence, with the span if it is right, and the verdict in `mark`."""

    def __init__(self, path: Path, texts: Texts) -> None:
        self.file = DocumentFile(path)
        self._texts = texts

    def set(self, place: Place, label: str, right: bool | None, rule: str = "") -> None:
        """`rule` is the signature of the rule that showed the span. None takes the mark back."""
        id_ = _id(place, label)
        if right is None:
            return self.file.drop([id_])
        sentence = self._texts.stretch(place).in_sentence()
        shift, document = sentence.place.start, sentence.for_saving()
        span = Span(place.start - shift, place.end - shift, label)
        rules = [*dict.fromkeys([*self._by_id().get(id_, {}).get("rules", ()), rule])]
        mark = {"start": span.start, "end": span.end, "label": label, "right": right}
        extra = document.extra | {"mark": mark | {"rules": [*filter(None, rules)]}}
        return self.file.put(replace(document, id=id_, spans=[span] * right, votes=[], extra=extra))

    def verdicts(self, label: str) -> Callable[[Place], bool | None]:
        marks = self._by_id()
        return lambda place: marks.get(_id(place, label), {}).get("right")

    def in_corpus(self) -> list[Mark]:
        """Those whose sentence still stands where it did."""
        marks = []
        for document in self.file.read():
            if (mark := document.extra.get("mark")) and (source := self._texts.source_of(document)):
                id_, shift, _ = source.place
                place = Place(id_, shift + mark["start"], shift + mark["end"])
                marks.append(Mark(place, mark["label"], mark["right"]))
        return marks

    def labels(self) -> frozenset[str]:
        return frozenset(mark.get("label", "") for mark in self._by_id().values())

    def precision(self, sample: Sequence[Place], label: str, rule: str) -> Json:
        """From the marks made on a rule, and those at the head of its random sample.

        Marks further down came from other rules' samples, so they are no fair draw from this one.
        """
        marks, ids = self._by_id(), [_id(place, label) for place in sample]
        head = max(FIRST_PAGE, len([*takewhile(marks.__contains__, ids)]))
        verdicts = [
            marks[id_]["right"]
            for rank, id_ in enumerate(ids)
            if id_ in marks and (rank < head or rule in marks[id_].get("rules", ()))
        ]
        right, checked = sum(verdicts), len(verdicts)
        return {"right": right, "checked": checked, "interval": wilson_interval(right, checked)}

    def _by_id(self) -> dict[str, Json]:
        return {d.id: d.extra["mark"] for d in self.file.read() if "mark" in d.extra}


def _id(place: Place, label: str) -> str:
    return f"{place.id}#{place.start}-{place.end} {label}"
