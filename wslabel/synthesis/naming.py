"""Make a rule of a pattern, with a name that says what it looks for and an example."""

import re
from collections.abc import Collection, Iterable, Mapping
from typing import Any

from wslabel.corpus.normalize import fold
from wslabel.patterns import Pattern
from wslabel.patterns import syntax as s
from wslabel.rules.entries import rule_from_entry
from wslabel.rules.rule import PatternRule
from wslabel.synthesis.elements import LEXICAL_LAYERS

_MOST_WORDS = 4
_MARKS = {",": "comma", ":": "colon", "(": "bracket", ")": "bracket", '"': "quote", "-": "dash"}


def named_rule(
    pattern: str,
    label: str,
    example: str,
    taken: Collection[str] = (),
    spellings: Mapping[str, str] | None = None,
    **more: Any,
) -> PatternRule:
    """`taken` holds the names in use, and `more` further keys of a rule file, such as `veto`."""
    name = rule_name(Pattern(pattern), label, taken, spellings)
    entry = {"name": name, "label": label, "pattern": pattern, "example": example}
    rule = rule_from_entry(entry | more)
    assert isinstance(rule, PatternRule)
    return rule


def rule_name(
    pattern: Pattern,
    label: str,
    taken: Collection[str] = (),
    spellings: Mapping[str, str] | None = None,
) -> str:
    """The pattern's words with the label in the capture's place, or else its tags.

    `spellings` gives the word to use for a lemma, since `born in` says more than `bear in`.

    >>> rule_name(Pattern("[lemma=mayor] of (?<arg> [tag=NNP]+)"), "CITY", {"mayor-of-city"})
    'mayor-of-city-2'
    """
    nodes = [*s.walk(pattern.tree, stop_at=(s.Capture, s.Step))]
    captures = [at for at, node in enumerate(nodes) if isinstance(node, s.Capture)]
    if len(captures) == 1:
        before, after = (
            _words(own, spellings) for own in (nodes[: captures[0]], nodes[captures[0] + 1 :])
        )
        if before or after:
            words = [*before[-_MOST_WORDS:], label, *after[:_MOST_WORDS]]
            return unique_name(words, taken)
    if len(pattern.tests) == 1 and len(pattern.tests[0].values) > _MOST_WORDS:  # a list of words
        first = pattern.text[pattern.tests[0].offset :].split()[0]
        return unique_name([label, "like", first], taken)
    kinds = [test.values[0] for test in pattern.tests if test.kind == "equal"]
    words = _words(pattern.tests, spellings) or [*dict.fromkeys(kinds)] or ["shape"]
    return unique_name([label, *words[:_MOST_WORDS]], taken)


def unique_name(words: Iterable[str], taken: Collection[str]) -> str:
    name = base = "-".join(re.findall(r"[^\W_]+", fold(" ".join(words)))) or "rule"
    number = 1
    while name in taken:
        number += 1
        name = f"{base}-{number}"
    return name


def _words(nodes: Iterable[Any], spellings: Mapping[str, str] | None) -> list[str]:
    spelled = {**(spellings or {}), **_MARKS}
    return [
        spelled.get(node.values[0]) or node.values[0]
        for node in nodes
        if isinstance(node, s.Test) and node.layer in LEXICAL_LAYERS and node.kind == "equal"
    ]
