"""A pattern in plain English, for people who do not read patterns."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import Any

from wslabel.patterns import syntax as s
from wslabel.patterns.glossary import ENTITIES, KINDS, ROLES, regex_kind
from wslabel.patterns.pattern import Pattern

_MOST_LISTED = 6
_SPELLINGS = ("norm", "word", "raw")
_WRITTEN_REGEX = re.compile(r"/((?:\\.|[^/\\])*)/", re.DOTALL)


def in_english(pattern: Pattern, target: str) -> str:
    """A noun phrase for what the capture `target` holds, or else for the whole match.

    >>> in_english(Pattern("[lemma=mayor] of (?<arg> [tag=NNP]+)"), "arg")
    'one or more proper nouns, after a form of “mayor”, then “of”'
    """
    return _Reader(pattern.text, target).whole(pattern.tree)


def listing(phrases: Iterable[str]) -> str:
    """
    >>> listing("abc"), listing("abcdefgh")
    ('a, b or c', 'a, b, c, d, e or 3 others')
    """
    *first, last = dict.fromkeys(phrases)
    if len(first) >= _MOST_LISTED:
        first, last = first[: _MOST_LISTED - 1], f"{len(first) + 2 - _MOST_LISTED:,} others"
    return f"{', '.join(first)} or {last}" if first else last


class _Reader:
    def __init__(self, text: str, target: str) -> None:
        self._text, self._target = text, target

    def whole(self, tree: s.Traversal | s.Event) -> str:
        if isinstance(tree, s.Event):
            roles = [f"{own.name} ({self._hops(own.hops)})" for own in tree.arguments]
            return f"{self._phrase(tree.trigger)}, with its {' and its '.join(roles)}"
        if tree.hops:
            return (
                self._backwards(tree)
                or f"what is reached from {self._phrase(tree.source)}: {self._hops(tree.hops)}"
            )
        parts = tree.source.parts if isinstance(tree.source, s.Chain) else (tree.source,)
        targets = [
            n for n, p in enumerate(parts) if isinstance(p, s.Capture) and self._is_target(p)
        ]
        if len(targets) != 1:
            return self._chain(parts)
        [at] = targets
        before, after = self._chain(parts[:at]), self._chain(parts[at + 1 :])
        sides = [f"after {before}"] * bool(before) + [f"before {after}"] * bool(after)
        return ", ".join([self._phrase(parts[at].body), ", and ".join(sides)]).removesuffix(", ")

    def _backwards(self, tree: s.Traversal) -> str | None:
        """From the target back to the source, if plain steps lead from the one to the other."""
        *_, last = tree.hops
        target = last.destination if isinstance(last, s.Hop) else None
        if isinstance(target, s.Capture) and self._is_target(target):
            target = target.body
        elif any(isinstance(node, s.Capture) for node in s.walk(tree)):
            return None
        clauses: list[str] = []
        previous, listed = self._enclosed(tree.source), ""
        for hop in tree.hops:
            if not isinstance(hop, s.Hop):
                return None
            for step in hop.path.parts if isinstance(hop.path, s.Chain) else [hop.path]:
                if clauses and _goes_along_a_list(step):
                    listed = ", or in a list with such a word"
                    continue
                if not isinstance(step, s.Step):
                    return None
                role = self._role(step.label)
                relation = f"whose {role} is" if step.to_head else f"as the {role} of"
                clauses.append(f"{relation} {previous}")
                previous = "a word"
            previous = self._enclosed(hop.destination)
        return ", ".join([self._phrase(target), *reversed(clauses)]) + listed

    def _is_target(self, capture: s.Capture) -> bool:
        return capture.name == self._target

    def _chain(self, parts: Sequence[Any]) -> str:
        """Plain words that follow each other share one pair of quotes."""
        phrases = []
        for is_plain, run in groupby(parts, lambda part: _plain_word(part) is not None):
            if is_plain:
                phrases.append(f"“{' '.join(map(str, map(_plain_word, run)))}”")
            else:
                phrases += (self._several(part, len([*same])) for part, same in groupby(run))
        return ", then ".join(phrases)

    def _several(self, part: Any, times: int) -> str:
        return self._phrase(part if times == 1 else s.Repeat(part, times, times))

    def _phrase(self, node: Any) -> str:
        match node:
            case s.Token(constraint=constraint):
                return self._token(constraint, plural=False)
            case s.Chain(parts=parts):
                return self._chain(parts)
            case s.Choice(branches=branches):
                return f"either {' or '.join(map(self._enclosed, branches))}"
            case s.Repeat(s.Token(s.Test("entity", "equal", (kind,))), 1, None) if kind in ENTITIES:
                return ENTITIES[kind]
            case s.Repeat(s.Token(constraint=constraint), 0, None):
                return f"perhaps some {self._token(constraint, plural=True)}"
            case s.Repeat(body=s.Token(constraint=constraint)) if node.most != 1:
                return f"{_how_many(node)} {self._token(constraint, plural=True)}"
            case s.Repeat(body=body):
                return _repeated(node, self._enclosed(body))
            case s.Capture(body=body):
                role = "the part to label" if self._is_target(node) else node.name
                return f"{self._enclosed(body)} as {role}"
            case s.SentenceEdge(end=end):
                return f"the {'end' if end else 'start'} of the sentence"
            case s.Look(body=body):
                way = "preceded" if node.behind else "followed"
                return f"a point {'not ' * node.negated}{way} by {self._enclosed(body)}"
            case s.Mention(label=label, around=around):
                inside = f" that holds {self._enclosed(around)}" if around else ""
                return f"a span labelled {label}{inside}"
            case s.Expansion(body=body):
                return f"the whole phrase around {self.whole(body)}"
            case s.Step(to_head=to_head, label=label):
                role = self._role(label)
                return f"the word whose {role} it is" if to_head else f"its {role}"
        raise AssertionError(node)

    def _enclosed(self, node: Any) -> str:
        phrase = self._phrase(node)
        return f"({phrase})" if ", then " in phrase and phrase[0] != "(" else phrase

    def _hops(self, hops: s.Hops) -> str:
        return ", and from there ".join(
            f"{self._phrase(hop.path)}, if that is {self._enclosed(hop.destination)}"
            if isinstance(hop, s.Hop)
            else _repeated(hop, f"({self._hops(hop.hops)})")
            for hop in hops
        ).replace(", if that is any word", "")

    def _token(self, constraint: s.Constraint | None, plural: bool) -> str:
        words = "words" if plural else "a word"
        match constraint:
            case s.Test():
                return self._test(constraint, plural)
            case s.Not(body=body):
                return f"{words} other than {self._token(body, plural)}"
            case s.Or(parts=parts):
                return listing(self._token(part, plural) for part in parts)
            case s.And(parts=parts):
                first, *rest = sorted(parts, key=lambda part: isinstance(part, s.Not))
                conditions = [
                    f"not {self._token(part.body, plural)}"
                    if isinstance(part, s.Not)
                    else f"also {self._token(part, plural)}"
                    for part in rest
                ]
                verb = "are" if plural else "is"
                return f"{self._token(first, plural)} that {verb} {' and '.join(conditions)}"
        return "words" if plural else "any word"

    def _test(self, test: s.Test, plural: bool) -> str:
        layer, quoted = test.layer, listing(f"“{_spelled(value)}”" for value in test.values)
        if layer in ("incoming", "outgoing"):
            relation = "serving as" if layer == "incoming" else "with its own"
            kinds = [f"word {relation} {self._role(test)}"]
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

    def _role(self, test: s.Test | None) -> str:
        if test is None:
            return "dependent"
        if test.kind == "regex":
            return f"/{self._written(test)}/ link"
        return listing(ROLES.get(value, f"{value} link") for value in test.values)

    def _written(self, test: s.Test) -> str:
        """The regex as it was typed; the tree holds its translation for RE2."""
        written = _WRITTEN_REGEX.search(self._text, test.offset)
        return written[1] if written else test.values[0]


def _plain_word(node: Any) -> str | None:
    match node:
        case s.Token(s.Test(layer, "equal", (word,))) if layer in _SPELLINGS:
            return _spelled(word)
    return None


def _goes_along_a_list(node: Any) -> bool:
    match node:
        case s.Repeat(body=s.Step(label=s.Test(values=("conj",))), least=0):
            return True
    return False


def _spelled(word: str) -> str:
    """Folding has made every word lower case, which looks like a mistake only in this one."""
    return "I" if word == "i" else word


def _how_many(repeat: s.Repeat | s.HopGroup) -> str:
    if repeat.most is None:
        return {0: "zero or more", 1: "one or more"}.get(repeat.least, f"{repeat.least} or more")
    if repeat.least == repeat.most:
        return str(repeat.most)
    return f"{repeat.least} to {repeat.most}" if repeat.least else f"up to {repeat.most}"


def _repeated(repeat: s.Repeat | s.HopGroup, phrase: str) -> str:
    if repeat.most == 1:
        return phrase if repeat.least else f"perhaps {phrase}"
    return f"{phrase} {_how_many(repeat)} times"


def _singular(kind: str) -> str:
    return f"{'an' if kind.lstrip('-')[0] in 'aeiou8' else 'a'} {kind}"


def _plural(kind: str) -> str:
    head, *rest = kind.split(" ", 1)
    if head in ("word", "verb") and rest:
        return f"{head}s {rest[0]}".replace("that fits", "that fit").replace(
            "that opens", "that open"
        )
    return f"{kind}s"
