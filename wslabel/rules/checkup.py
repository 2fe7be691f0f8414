"""Name the rules that cannot fire as written. Only a whole corpus can show that."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from wslabel.errors import logger
from wslabel.patterns import syntax as s
from wslabel.patterns.diagnosis import Inventory, diagnose
from wslabel.rules.rule import PatternRule, Rule


@dataclass
class Checkup:
    """What `Rules.observe` saw in the shards so far."""

    fired: set[str] = field(default_factory=set)
    present: Inventory = field(default_factory=set)
    pipeline: str | None = None  # None until there has been a token

    def add(self, other: "Checkup") -> None:
        self.fired |= other.fired
        self.present |= other.present
        self.pipeline = self.pipeline or other.pipeline

    def warn(self, rules: Sequence[Rule]) -> None:
        enabled = [rule for rule in rules if rule.enabled]
        for rule in enabled:
            if not isinstance(rule, PatternRule) or self.pipeline is None:
                continue
            causes = [*diagnose(rule.pattern, self.present, self.pipeline, rule.name in self.fired)]
            if rule.pattern.mentioned and rule.name not in self.fired:
                causes += [
                    f"no rule finds @{label} in an earlier round; check the label and the priority"
                    for label in sorted(rule.pattern.mentioned - _labels_before(rule, enabled))
                ]
            for cause in causes:
                logger.warning("%s: %s", rule.title, cause)


def _labels_before(later: Rule, rules: list[Rule]) -> set[str | None]:
    labels: set[str | None] = set()
    for rule in rules:
        if not rule.veto and later.priority.next_round(rule.priority.first_round):
            tree = rule.pattern.tree if isinstance(rule, PatternRule) else None
            arguments = tree.arguments if isinstance(tree, s.Event) else ()
            labels |= {rule.label, *(argument.label for argument in arguments if argument.promoted)}
    return labels
