"""What a rule finds, in plain English."""

from wslabel.rules.rule import ARG, PatternRule, RegexRule, Rule, TermRule
from wslabel.workbench.english.phrases import in_english
from wslabel.workbench.english.words import listing


def describe(rule: Rule) -> str:
    """One sentence.

    >>> describe(TermRule(name="trees", label="TREE", terms=["oak", "ash"], veto=True))
    'Rules out “oak” or “ash”.'
    """
    match rule:
        case PatternRule(pattern=pattern):
            found = in_english(pattern, ARG)
        case TermRule(terms=terms):
            found = listing(f"“{term}”" for term in terms)
        case RegexRule():
            found = "the text that fits a regular expression"
        case _:
            found = "what a Python function returns"
    return f"{'Rules out' if rule.veto else 'Finds'} {found}."
