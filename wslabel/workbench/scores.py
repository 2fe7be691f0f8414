"""Rules, model and union on the gold that neither rules nor training have used."""

import shlex
from collections import Counter
from dataclasses import dataclass

from wslabel.aggregate.labeling import label
from wslabel.document import Document
from wslabel.scoring import evaluate
from wslabel.scoring.mistakes import Mistake, mistakes
from wslabel.workbench.gold import Gold
from wslabel.workbench.notices import collecting
from wslabel.workbench.passages import document_passage, highlights
from wslabel.workbench.rulebook import RuleBook
from wslabel.workbench.run import Run
from wslabel.workbench.store import Json

_REACH = 14  # tokens shown on each side of a mistake


@dataclass(frozen=True)
class Scores:
    gold: Gold
    book: RuleBook
    run: Run

    def table(self) -> Json:
        """A report per side, and how much gold is left out for each reason."""
        summary, unused = self.run.summary.read(), self.gold.unused()
        scored, sides = self._sides(unused)
        with collecting() as notices:
            reports = {
                side: evaluate(scored, found, pipeline=self.gold.pipeline).to_dict()
                for side, found in sides.items()
            }
        taught = len({document.id for document in unused}.intersection(summary.get("taught", ())))
        extractor = shlex.quote(str(self.run.extractor))
        return {
            "sides": reports,
            "notices": [*dict.fromkeys(notices)],
            "gold": {
                "scored": len(scored),
                "rules": len(self.gold.documents()) - len(unused),
                "taught": taught,
                "later": len(unused) - len(scored) - taught,
            },
            "finished": summary.get("finished"),
            "stale": self._is_stale(),
            "command": f"wslabel predict {extractor} TEXTS -o found.jsonl",
        }

    def mistakes(self, side: str, kind: str | None, count: int, of: str | None = None) -> Json:
        """The first `count` of a side's mistakes of a kind, and how many there are of each kind.

        `of` keeps to those that involve one label.
        """
        scored, sides = self._sides(self.gold.unused())
        found = [
            (gold, mistake)
            for gold, predicted in zip(scored, sides.get(side, ()))
            for mistake in mistakes(gold.text, gold.spans or (), predicted.spans or ())
            if of is None or of in (own.label for own in mistake.spans)
        ]
        chosen = [pair for pair in found if kind in (None, pair[1].kind)]
        return {
            "kinds": Counter(mistake.kind for _, mistake in found),
            "mistakes": [_view(*pair) for pair in chosen[:count]],
            "more": len(chosen) > count,
        }

    def _is_stale(self) -> bool:
        summary = self.run.summary.read()
        return bool(summary) and summary.get("rules") != self.book.fingerprint()

    def _sides(self, gold: list[Document]) -> tuple[list[Document], dict[str, list[Document]]]:
        """The scored gold, and each side's documents in its order. `current` is today's rules."""
        sides = {}
        is_trained = bool(self.run.summary.read())
        if is_trained:
            saved = {
                side: {(document.id, document.text): document for document in file.read()}
                for side, file in self.run.predictions.items()
            }
            gold = [d for d in gold if all((d.id, d.text) in own for own in saved.values())]
            sides = {side: [own[d.id, d.text] for d in gold] for side, own in saved.items()}
        rules = self.book.rules()
        if gold and (self._is_stale() if is_trained else rules):
            with collecting():
                labelled = label(self.gold.as_corpus(gold, rules.layers), rules)
            sides["current" if is_trained else "rules"] = labelled
        return gold, sides if gold else {}


def _view(document: Document, mistake: Mistake) -> Json:
    spans = mistake.spans
    around = min(span.start for span in spans), max(span.end for span in spans)
    marked = highlights([mistake.gold], "gold") + highlights([mistake.predicted], "predicted")
    sources = mistake.predicted.sources if mistake.predicted else ()
    about = {"kind": mistake.kind, "sources": sources}
    return document_passage(document, marked, around, _REACH) | about
