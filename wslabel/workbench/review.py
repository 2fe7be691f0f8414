"""What the model found where none of today's rules votes."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from wslabel.corpus.arrays import paired
from wslabel.corpus.normalize import fold
from wslabel.document import Span
from wslabel.patterns import Matches
from wslabel.patterns.found import START
from wslabel.workbench.gold import Gold
from wslabel.workbench.marks import Marks
from wslabel.workbench.passages import span_passage
from wslabel.workbench.run import Run
from wslabel.workbench.store import Json
from wslabel.workbench.texts import Place, Texts
from wslabel.workbench.voting import Voting

_REACH = 25  # tokens shown on each side of a finding
_TRUSTED_SHARE = 0.5


@dataclass(frozen=True)
class Review:
    run: Run
    texts: Texts
    voting: Voting
    marks: Marks
    gold: Gold

    def findings(self, count: int) -> Json:
        """A row for each text, at its surest place; the frequent and sure come first.

        A text that was marked wrong at one of its places is left out.
        """
        by_text: defaultdict[tuple[str, str], list[tuple[float, Place]]] = defaultdict(list)
        for place, span, text in self._unruled():
            by_text[span.label, fold(" ".join(text.split()))].append((span.confidence or 0, place))
        verdicts = {label: self.marks.verdicts(label) for label in {own for own, _ in by_text}}
        rows = [
            (label, found)
            for (label, _), found in by_text.items()
            if all(verdicts[label](place) is not False for _, place in found)
        ]
        rows.sort(key=lambda row: -sum(confidence for confidence, _ in row[1]))
        shown = [
            span_passage(self.texts, place, label, _REACH)
            | {"label": label, "confidence": confidence, "times": len(found)}
            for label, found in rows[:count]
            for confidence, place in [max(found)]
        ]
        return {"trained": bool(self.run.summary.read()), "total": len(rows), "findings": shown}

    def trust(self, label: str) -> Callable[[Matches], bool]:
        """A test of a rule's matches: in the sample, do model or rules confirm half of them?"""
        seen = [np.zeros(shard.token_count, bool) for shard in self.texts.corpus.shards]
        confirmed = [[keys] for keys in self.voting.span_keys(label)]
        for document in self.run.findings.read():
            if source := self.texts.source_of(document):
                id_, shift, _ = source.place
                shard = self.texts.shard_number(id_)
                seen[shard][source.first : source.end] = True
                for span in (own for own in document.spans or () if own.label == label):
                    tokens = self.texts.stretch(Place(id_, shift + span.start, shift + span.end))
                    confirmed[shard].append(paired([tokens.first], [tokens.end]))

        def is_trusted(matches: Matches) -> bool:
            verdicts = np.concatenate(
                [
                    np.isin(found.span_keys()[mask[found.rows[:, START]]], np.concatenate(keys))
                    for (_, found), mask, keys in zip(matches.parts, seen, confirmed)
                ]
            )
            return bool(verdicts.any() and verdicts.mean() >= _TRUSTED_SHARE)

        return is_trusted

    def _unruled(self) -> Iterator[tuple[Place, Span, str]]:
        # A rule made from a gold passage would take that passage out of the scores.
        for document in self.gold.apart_from_gold(d for d in self.run.findings.read() if d.spans):
            if source := self.texts.source_of(document):
                id_, shift, _ = source.place
                for span in document.spans or ():
                    place = Place(id_, shift + span.start, shift + span.end)
                    if not self.voting.has_vote(place):
                        yield place, span, document.text[span.start : span.end]
