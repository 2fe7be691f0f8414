"""A rule as the page shows it, be it a candidate or one of the rule file's."""

from dataclasses import dataclass

from wslabel.rules import Rule, Rules
from wslabel.workbench.english import describe
from wslabel.workbench.extractions import Extracting, signature
from wslabel.workbench.marks import FIRST_PAGE, Marks
from wslabel.workbench.passages import span_passage
from wslabel.workbench.store import Json
from wslabel.workbench.texts import Texts

_REACH = 9  # tokens shown on each side of a sample


@dataclass(frozen=True)
class Inspector:
    texts: Texts
    extracting: Extracting
    marks: Marks

    def inspect(self, rule: Rule, others: Rules, samples: int = FIRST_PAGE) -> Json:
        found, verdict = self.extracting.of(rule, others), self.marks.verdicts(rule.label)
        return {
            "signature": signature(rule),
            "label": rule.label,
            "veto": rule.veto,
            "reading": describe(rule),
            "count": found.count,
            "common": found.common,
            "samples": [
                span_passage(self.texts, place, rule.label, _REACH) | {"right": verdict(place)}
                for place in found.sample[:samples]
            ],
            "more": len(found.sample) > samples,
            "precision": self.marks.precision(found.sample, rule.label, signature(rule)),
            "notices": found.notices,
        }
