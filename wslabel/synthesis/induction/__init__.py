"""Learn a compact set of rules for every label of some annotated documents."""

from wslabel.synthesis.induction.rule_set import learn_rule_set

__all__ = ["learn_rule_set"]
