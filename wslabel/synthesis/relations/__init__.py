"""Learn rules for relations between two arguments, over dependency paths and surface tokens."""

from wslabel.synthesis.relations.rule_set import learn_relation_rules

__all__ = ["learn_relation_rules"]
