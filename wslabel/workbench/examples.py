"""The examples for the rules being made, in a file that `wslabel synthesize` reads."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from wslabel.document import Document, Offsets, Span, Token
from wslabel.errors import WslabelError
from wslabel.workbench.passages import checked_offsets, document_passage, highlight, highlights
from wslabel.workbench.store import DocumentFile, Json
from wslabel.workbench.texts import Place, Texts, origin_of


class Examples:
    """Each is a sentence for one label. Once a rule is made of them, they move to `past`."""

    def __init__(self, current: Path, past: Path, texts: Texts) -> None:
        self.file, self.past = DocumentFile(current), DocumentFile(past)
        self._texts = texts

    def labels(self) -> list[str]:
        return [*filter(None, dict.fromkeys(map(_label, self.file.read())))]

    def of(self, label: str) -> list[Document]:
        """A negative that was written by hand has no label, and counts for all."""
        return [example for example in self.file.read() if _label(example) in (label, "")]

    def at(self, place: Place, label: str) -> Document:
        """The sentence around a place as an example, with the place as its span."""
        stretch = self._texts.stretch(place)
        sentence, (_, start, end) = stretch.in_sentence(), stretch.place
        document, shift = sentence.for_saving(), sentence.place.start
        spans, extra = [Span(start - shift, end - shift, label)], document.extra | {"label": label}
        return replace(document, id=f"{document.id} {label}", spans=spans, votes=[], extra=extra)

    def add(self, place: Place, label: str) -> None:
        new = self.at(place, label)
        [span] = new.spans or []
        self._mark(self.file.get(new.id) or new, (span.start, span.end), "entity")

    def add_negative(self, place: Place, label: str) -> None:
        """A sentence with other spans stays a positive, where nothing else may match anyway."""
        new = self.at(place, label)
        old = self.file.get(new.id) or new
        spans = [span for span in old.spans or () if [span] != new.spans]
        self.file.put(replace(old, spans=spans, context=old.context if spans else []))

    def drop_negative(self, place: Place, label: str) -> None:
        if (old := self.file.get(self.at(place, label).id)) and not old.spans:
            self.file.drop([old.id])

    def mark(self, id_: str, offsets: Offsets, kind: str) -> None:
        """Make some characters of an example an `entity`, `context`, or `nothing`."""
        if (example := self.file.get(id_)) is None:
            raise WslabelError("This example has been removed. Reload the page.")
        self._mark(example, checked_offsets(example, *offsets), kind)

    def retire(self, label: str) -> None:
        if examples := [example for example in self.file.read() if _label(example) == label]:
            self.past.put(*examples)
            self.file.drop(example.id for example in examples)

    def revive(self, ids: Sequence[str]) -> None:
        wanted = set(ids) - {example.id for example in self.file.read()}
        if revived := [example for example in self.past.read() if example.id in wanted]:
            self.file.put(*revived)

    def with_layers(self, example: Document) -> Document:
        """Tagged as in the corpus. Tagged again by itself, a sentence may come out otherwise."""
        source = self._texts.source_of(example)
        return replace(example, tokens=source.document().tokens) if source else example

    def tagged_tokens(self, example: Document) -> Iterable[Token]:
        tokens = self.with_layers(example).tokens
        return tokens if tokens and "lemma" in tokens.layers else ()

    def _mark(self, example: Document, offsets: Offsets, kind: str) -> None:
        start, end = offsets
        spans = example.spans or []
        context = [(a, b) for a, b in example.context if b <= start or end <= a]
        if kind == "context":
            context += _around(offsets, spans)
        else:
            spans = [span for span in spans if span.end <= start or end <= span.start]
        if kind == "entity":
            spans = sorted([*spans, Span(start, end, _label(example))], key=lambda s: s.start)
        if spans:
            self.file.put(replace(example, spans=spans, context=sorted(context)))
        else:  # it would otherwise turn into a negative
            self.file.drop([example.id])


def example_view(example: Document) -> Json:
    marked = highlights(example.spans or (), "entity")
    marked += [highlight(start, end, "context") for start, end in example.context]
    origin = origin_of(example)
    about = {"negative": not example.spans, "origin": origin and origin._asdict()}
    return document_passage(example, marked) | about


def _label(example: Document) -> str:
    return example.spans[0].label if example.spans else str(example.extra.get("label", ""))


def _around(offsets: Offsets, spans: Sequence[Span]) -> list[Offsets]:
    """What is left of some characters outside the spans, which are in order."""
    start, end = offsets
    edges = [start, *(edge for span in spans for edge in (span.start, span.end)), end]
    gaps = ((max(a, start), min(b, end)) for a, b in zip(edges[::2], edges[1::2]))
    return [(a, b) for a, b in gaps if a < b]
