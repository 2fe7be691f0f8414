"""A pattern in the making, and the ways to refine it by one test."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from wslabel.patterns import syntax as s
from wslabel.patterns.parser import parse
from wslabel.rules.rule import ARG
from wslabel.synthesis.elements import SHAPE, Element, Test


class Slot(NamedTuple):
    """Tokens that pass all of `tests` and none of `unless`."""

    tests: tuple[Test, ...]
    unless: tuple[Test, ...] = ()
    quantifier: str = ""

    def __str__(self) -> str:
        if len(self.tests) == 1 and not self.unless:
            return str(Element(self.tests, self.quantifier))
        conditions = [*map(str, self.tests), *(f"!{test}" for test in self.unless)]
        return f"[{' & '.join(conditions)}]{self.quantifier}"

    def narrowed(self, test: Test, negated: bool) -> "Slot":
        if negated:
            return self._replace(unless=tuple(sorted({*self.unless, test})))
        return self._replace(tests=tuple(sorted({*self.tests, test})))


class Neighbour(NamedTuple):
    """The token next to a span, which passes a test, or must not."""

    test: Test
    negated: bool


class Draft(NamedTuple):
    body: tuple[Slot, ...]
    before: Neighbour | None = None
    after: Neighbour | None = None

    def __str__(self) -> str:
        before, after = self._contexts()
        body = " ".join(map(str, self.body))
        if any(side and not side.negated for side in (self.before, self.after)):
            body = f"(?<{ARG}> {body})"
        return " ".join(filter(None, [before, body, after]))

    @property
    def size(self) -> int:
        """How many tests it makes."""
        in_body = sum(len(slot.tests) + len(slot.unless) for slot in self.body)
        return in_body + bool(self.before) + bool(self.after)

    def words(self, label: str) -> list[str]:
        """For a name: the label, and what every match must have."""
        before, after = (
            [_word(side.test)] if side and not side.negated else []
            for side in (self.before, self.after)
        )
        needed = [slot for slot in self.body if slot.quantifier in ("", "+")]
        body = dict.fromkeys(_word(slot.tests[0]) for slot in needed)
        return [label, *body, *(f"after {w}" for w in before), *(f"before {w}" for w in after)]

    def tree(self) -> s.Surface:
        """Put together from parts, which are parsed only once. The body is always captured."""
        before, after = ([_parsed(text)] if text else [] for text in self._contexts())
        body = s.Chain(tuple(_parsed(str(slot)) for slot in self.body))
        return s.Chain((*before, s.Capture(body, ARG), *after))

    def _contexts(self) -> tuple[str, str]:
        return _context(self.before, "(?<!"), _context(self.after, "(?!")


# Each takes a draft, whether to work at its end or at its start, and the test to add.
Refinement = Callable[[Draft, bool, Test], list[Draft]]


def with_neighbour(negated: bool) -> Refinement:
    def refine(draft: Draft, at_end: bool, test: Test) -> list[Draft]:
        if draft.after if at_end else draft.before:
            return []
        neighbour = Neighbour(test, negated)
        return [draft._replace(after=neighbour) if at_end else draft._replace(before=neighbour)]

    return refine


def with_condition(negated: bool) -> Refinement:
    """On all the tokens of a repeat, or on the outermost one alone."""

    def refine(draft: Draft, at_end: bool, test: Test) -> list[Draft]:
        step = -1 if at_end else 1
        outer, *inner = draft.body[::step]
        narrowed = outer.narrowed(test, negated)
        bodies = [(narrowed, *inner)]
        if outer.quantifier == "+":
            bodies.append(
                (narrowed._replace(quantifier=""), outer._replace(quantifier="*"), *inner)
            )
        return [draft._replace(body=body[::step]) for body in bodies]

    return refine


def with_slot(*quantifiers: str) -> Refinement:
    def refine(draft: Draft, at_end: bool, test: Test) -> list[Draft]:
        if draft.after if at_end else draft.before:
            return []
        slots = [Slot((test,), quantifier=quantifier) for quantifier in quantifiers]
        bodies = [(*draft.body, slot) if at_end else (slot, *draft.body) for slot in slots]
        return [draft._replace(body=body) for body in bodies]

    return refine


def _word(test: Test) -> str:
    if test.layer != SHAPE:
        return test.value if any(map(str.isalnum, test.value)) else "mark"
    if affix := re.fullmatch(r"(\w*)\.\{3,\}(\w*)", test.value):
        return f"starts {affix[1]}" if affix[1] else f"ends {affix[2]}"
    return "digits" if "0-9" in test.value else "capital" if "A-Z" in test.value else "lower"


def _context(neighbour: Neighbour | None, negation: str) -> str:
    if neighbour is None:
        return ""
    token = Slot((neighbour.test,))
    return f"{negation}{token})" if neighbour.negated else str(token)


@lru_cache(maxsize=1 << 14)
def _parsed(text: str) -> s.Surface:
    tree = parse(text)
    assert isinstance(tree, s.Traversal)
    return tree.source
