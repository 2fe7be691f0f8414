"""Rule files and labeling functions: a corpus in, votes out."""

from wslabel.rules.loading import RuleSource, load_rules, parse_rules
from wslabel.rules.rule import Rule, labeling_function
from wslabel.rules.ruleset import Rules
from wslabel.rules.votes import ShardVotes, Voter, Votes

__all__ = [
    "Rule",
    "RuleSource",
    "Rules",
    "ShardVotes",
    "Voter",
    "Votes",
    "labeling_function",
    "load_rules",
    "parse_rules",
]
