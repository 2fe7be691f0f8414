"""Turn the parser's tree into the syntax tree, and refuse what the grammar alone lets through."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from wslabel.corpus.normalize import normalize
from wslabel.patterns import syntax as s
from wslabel.patterns.errors import PatternError
from wslabel.patterns.regex_syntax import RegexError, check_length
from wslabel.patterns.regexes import token_regex

MOST_REPEATS = 1000

_STRING_ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|[0-3]?[0-7]{1,2}|.)", re.DOTALL)
_CONTROLS = dict(zip("ntrbf", "\n\t\r\b\f"))
_SIMPLE_QUANTIFIERS = {"?": (0, 1), "*": (0, None), "+": (1, None)}


def _unquote(token: str) -> str:
    def character(escape: re.Match[str]) -> str:
        code = escape[1]
        if code[0] in "01234567":
            return chr(int(code, 8))
        return chr(int(code[1:], 16)) if len(code) == 5 else _CONTROLS.get(code, code)

    text = _STRING_ESCAPE.sub(character, token[1:-1]) if token[0] in "\"'" else str(token)
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _any_of(constraints: Sequence[s.Constraint]) -> s.Constraint:
    """Values of one layer become one test, which the matcher looks up instead of trying each."""
    values: dict[str, list[s.Test]] = {}
    others: list[s.Constraint] = []
    for part in constraints:
        if isinstance(part, s.Test) and part.kind == "equal":
            values.setdefault(part.layer, []).append(part)
        else:
            others.append(part)
    for layer, tests in values.items():
        joined = tuple(sorted({value for test in tests for value in test.values}))
        others.append(s.Test(layer, "equal", joined, tests[0].offset))
    return others[0] if len(others) == 1 else s.Or(tuple(others))


class Builder:
    """One method per rule of the grammar."""

    def __init__(self, pattern: str) -> None:
        self._pattern = pattern
        self._regex_characters = 0

    def _refuse(self, cause: str, token: Any) -> PatternError:
        return PatternError(cause, self._pattern, token.start_pos)

    def _test(self, layer: str, at: Any, value: Any, fuzzy: Any = None) -> s.Test:
        if value.type != "REGEX":
            spelled = (normalize(layer, _unquote(value)),)
            return s.Test(layer, "fuzzy" if fuzzy else "equal", spelled, at.start_pos)
        try:
            regex = token_regex(value[1:-1], layer)
            self._regex_characters += len(regex)
            check_length(self._regex_characters)
            return s.Test(layer, "regex", (regex,), at.start_pos)
        except RegexError as error:
            raise self._refuse(f"mend this regex: {error}", value) from None

    def _counts(self, quantifier: Any, may_be_lazy: bool = False) -> tuple[int, int | None]:
        if quantifier is None:
            return 1, 1
        if len(quantifier) > 1 and quantifier.endswith("?") and not may_be_lazy:
            raise self._refuse("only tokens can be repeated lazily; drop the last `?`", quantifier)
        if quantifier[0] in _SIMPLE_QUANTIFIERS:
            return _SIMPLE_QUANTIFIERS[quantifier[0]]
        numbers = [number.strip() for number in quantifier.strip("{}?").split(",")]
        if any(len(number) > 9 or int(number or 0) > MOST_REPEATS for number in numbers):
            raise self._refuse(f"a count above {MOST_REPEATS}; use * or +", quantifier)
        least, most = int(numbers[0] or 0), int(numbers[-1]) if numbers[-1] else None
        if most is not None and least > most:
            raise self._refuse("the least count is above the most; swap them", quantifier)
        return least, most

    def basic(self, source: s.Surface, hops: s.Hops | None) -> s.Traversal:
        return s.Traversal(source, hops or ())

    def event(self, keyword: Any, trigger: s.Surface, *arguments: s.EventArgument) -> s.Event:
        if keyword != "trigger":
            raise self._refuse("an event begins with `trigger =`", keyword)
        names = {"trigger"}
        for argument in arguments:
            if argument.name in names:
                raise self._refuse("an argument has this name already; rename one", argument.name)
            names.add(argument.name)
        return s.Event(trigger, arguments)

    def argument(
        self, name: Any, promote: Any, label: Any, quantifier: Any, hops: list[Any]
    ) -> s.EventArgument:
        last = hops.pop()
        if not isinstance(last, s.Hop | s.HopGroup):
            last = s.Hop(last, s.Token())
        if label:
            last = self._ending_in_mention(last, str(label), bool(promote))
        least, most = self._counts(quantifier)
        promoted = bool(promote or not label)
        return s.EventArgument(name, label and str(label), promoted, least, most, (*hops, last))

    def _ending_in_mention(self, hop: s.Hop | s.HopGroup, label: str, promoted: bool) -> Any:
        if isinstance(hop, s.HopGroup):
            last = self._ending_in_mention(hop.hops[-1], label, promoted)
            return s.HopGroup((*hop.hops[:-1], last), hop.least, hop.most)
        mention = s.Mention(label, None if hop.destination == s.Token() else hop.destination)
        return s.Hop(hop.path, s.Choice((mention, hop.destination)) if promoted else mention)

    def argument_hops(self, *hops: Any) -> list[Any]:
        return list(hops)

    def choice(self, *branches: Any) -> Any:
        if len(branches) == 1:
            return branches[0]
        constraints = [getattr(branch, "constraint", None) for branch in branches]
        if all(constraints):
            return s.Token(_any_of([*filter(None, constraints)]))
        return s.Choice(branches)

    def chain(self, *parts: Any) -> Any:
        return parts[0] if len(parts) == 1 else s.Chain(parts)

    def quantified(self, body: Any, quantifier: Any, may_be_lazy: bool = True) -> Any:
        counts = self._counts(quantifier, may_be_lazy)
        if counts == (1, 1):
            return body
        return s.Repeat(body, *counts, greedy=len(quantifier) == 1 or quantifier[-1] != "?")

    def quantified_step(self, step: s.Path, quantifier: Any) -> Any:
        return self.quantified(step, quantifier, may_be_lazy=False)

    def token(self, constraint: s.Constraint | None) -> s.Token:
        return s.Token(constraint)

    def word(self, value: Any, fuzzy: Any = None) -> s.Token | s.Choice:
        """Words in one pair of quotes are a phrase, or a token of an input that has such."""
        test = self._test("norm", value, value, fuzzy)
        words = test.values[0].split() if value.type == "QUOTED" else []
        if len(words) < 2:
            return s.Token(test)
        phrase = s.Chain(tuple(s.Token(replace(test, values=(word,))) for word in words))
        return s.Choice((phrase, s.Token(test)))

    def mention(self, label: Any) -> s.Mention:
        return s.Mention(_unquote(label))

    def expansion(self, body: s.Traversal) -> s.Expansion:
        return s.Expansion(body)

    def capture(self, name: Any, label: Any, body: s.Surface) -> s.Capture:
        return s.Capture(body, str(name), label and str(label))

    def sentence_edge(self, symbol: Any) -> s.SentenceEdge:
        return s.SentenceEdge(end=symbol == "</s>")

    def look(self, symbol: Any, body: s.Surface) -> s.Look:
        return s.Look(body, behind="<" in symbol, negated="!" in symbol)

    def either(self, *parts: s.Constraint) -> s.Constraint:
        return _any_of(parts)

    def both(self, *parts: s.Constraint) -> s.Constraint:
        return parts[0] if len(parts) == 1 else s.And(parts)

    def negation(self, negated: Any, body: s.Constraint) -> s.Constraint:
        return s.Not(body) if negated else body

    def test(self, layer: Any, operator: Any, value: Any, fuzzy: Any = None) -> s.Constraint:
        return self.negation(operator == "!=", self._test(str(layer), layer, value, fuzzy))

    def hops(self, *hops: s.Hop | s.HopGroup) -> s.Hops:
        return hops

    def hop(self, path: s.Path, destination: s.Surface) -> s.Hop:
        return s.Hop(path, destination)

    def hop_group(self, hops: s.Hops, quantifier: Any) -> s.HopGroup:
        return s.HopGroup(hops, *self._counts(quantifier))

    def labelled_step(self, direction: Any, label: Any) -> s.Step:
        return s.Step(direction == "<", self._test("outgoing", label, label))

    def any_step(self, direction: Any) -> s.Step:
        return s.Step(direction == "<<", None)
