"""What the model found where none of today's rules votes."""

from collections.abc import Iterator
from dataclasses import dataclass

from wslabel.document import Span
from wslabel.workbench.gold import Gold
from wslabel.workbench.marks import Marks
from wslabel.workbench.overview import Overview
from wslabel.workbench.passages import span_passage
from wslabel.workbench.run import Run
from wslabel.workbench.store import Json
from wslabel.workbench.texts import Place, Texts

_REACH = 25  # tokens shown on each side of a finding


@dataclass(frozen=True)
class Review:
    run: Run
    texts: Texts
    overview: Overview
    marks: Marks
    gold: Gold

    def findings(self, count: int) -> Json:
        """The `count` surest. Those marked wrong are left out."""
        found = sorted(self._unruled(), key=lambda pair: -(pair[1].confidence or 0))
        verdicts = {label: self.marks.verdicts(label) for label in {s.label for _, s in found}}
        found = [(place, span) for place, span in found if verdicts[span.label](place) is not False]
        shown = [
            span_passage(self.texts, place, span.label, _REACH)
            | {"label": span.label, "confidence": span.confidence}
            for place, span in found[:count]
        ]
        return {"trained": bool(self.run.summary.read()), "total": len(found), "findings": shown}

    def _unruled(self) -> Iterator[tuple[Place, Span]]:
        for document in self.run.findings.read():
            # A rule made from a gold passage would take that passage out of the scores.
            if (source := self.texts.source_of(document)) and not self.gold.holds(document):
                id_, shift, _ = source.place
                for span in document.spans or ():
                    place = Place(id_, shift + span.start, shift + span.end)
                    if not self.overview.has_vote(place):
                        yield place, span
