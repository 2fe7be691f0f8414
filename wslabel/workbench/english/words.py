"""What one token or one edge must be, in plain English."""

import re
from collections.abc import Iterable
from typing import Any

from wslabel.patterns import syntax as s
from wslabel.workbench.english.glossary import KINDS, ROLES, regex_kind

_MOST_LISTED = 6
_SPELLINGS = ("norm", "word", "raw")
_WRITTEN_REGEX = re.compile(r"/((?:\\.|[^/\\])*)/", re.DOTALL)


def listing(phrases: Iterable[str]) -> str:
    """
    >>> listing("abc"), listing("abcdefgh")
    ('a, b or c', 'a, b, c, d, e or 3 others')
    """
    *first, last = dict.fromkeys(phrases)
    if len(first) >= _MOST_LISTED:
        first, last = first[: _MOST_LISTED - 1], f"{len(first) + 2 - _MOST_LISTED:,} others"
    return f"{', '.join(first)} or {last}" if first else last


class Words:
    """For the tests of the pattern `text`."""

    def __init__(self, text: str) -> None:
        self._text = text

    def token(self, constraint: s.Constraint | None, plural: bool) -> str:
        words = "words" if plural else "a word"
        match constraint:
            case s.Test():
                return self._test(constraint, plural)
            case s.Not(body=body):
                return f"{words} other than {self.token(body, plural)}"
            case s.Or(parts=parts):
                return listing(self.token(part, plural) for part in parts)
            case s.And(parts=parts):
                first, *rest = sorted(parts, key=lambda part: isinstance(part, s.Not))
                conditions = [
                    f"not {self.token(part.body, plural)}"
                    if isinstance(part, s.Not)
                    else f"also {self.token(part, plural)}"
                    for part in rest
                ]
                verb = "are" if plural else "is"
                return f"{self.token(first, plural)} that {verb} {' and '.join(conditions)}"
        return "words" if plural else "any word"

    def _test(self, test: s.Test, plural: bool) -> str:
        layer, quoted = test.layer, listing(f"“{_spelled(value)}”" for value in test.values)
        if layer in ("incoming", "outgoing"):
            relation = "serving as" if layer == "incoming" else "with its own"
            kinds = [f"word {relation} {self.role(test)}"]
        elif test.kind == "regex":
            source = self._written(test)
            subject = "that fits" if layer in _SPELLINGS else f"whose {layer} fits"
            known = regex_kind(source, layer) if layer in (*_SPELLINGS, "tag", "lemma") else None
            kinds = [known or f"word {subject} /{source}/"]
        elif test.kind == "fuzzy":
            kinds = [f"word spelled much like {quoted}"]
        elif layer in _SPELLINGS:
            return f"of {quoted}" if plural else quoted
        elif layer == "lemma":
            return f"{'forms' if plural else 'a form'} of {quoted}"
        else:
            known_kinds = KINDS.get(layer, {})
            kinds = [known_kinds.get(v, f"word whose {layer} is {v}") for v in test.values]
        return listing(map(_plural if plural else _singular, kinds))

    def role(self, test: s.Test | None) -> str:
        if test is None:
            return "dependent"
        if test.kind == "regex":
            return f"/{self._written(test)}/ link"
        return listing(ROLES.get(value, f"{value} link") for value in test.values)

    def _written(self, test: s.Test) -> str:
        """The regex as it was typed; the tree holds its translation for RE2."""
        written = _WRITTEN_REGEX.search(self._text, test.offset)
        return written[1] if written else test.values[0]


def plain_word(node: Any) -> str | None:
    match node:
        case s.Token(s.Test(layer, "equal", (word,))) if layer in _SPELLINGS:
            return _spelled(word)
    return None


def _spelled(word: str) -> str:
    """Folding has made every word lower case, which looks like a mistake only in this one."""
    return "I" if word == "i" else word


def _singular(kind: str) -> str:
    return f"{'an' if kind.lstrip('-')[0] in 'aeiou8' else 'a'} {kind}"


def _plural(kind: str) -> str:
    head, *rest = kind.split(" ", 1)
    if head in ("word", "verb") and rest:
        return f"{head}s {rest[0]}".replace("that fits", "that fit").replace(
            "that opens", "that open"
        )
    return f"{kind}s"
