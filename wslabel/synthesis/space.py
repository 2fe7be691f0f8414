"""The partial rules that can still match a specification, and the moves between them.

A partial rule is written from left to right, and ends in a hole. Every highlight has a lane of
bits in one integer, a bit before each token of its sentence, and so has every sentence. A set
bit says that the rule so far can end there, so one shift advances it through all of them.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from wslabel.synthesis.elements import QUANTIFIERS, SHAPE, Element, Test, inflects, shape_of
from wslabel.synthesis.examples import Sentence
from wslabel.synthesis.specification import Specification

MOST_ALTERNATIVES = 5


class State(NamedTuple):
    elements: tuple[Element, ...]
    pending: tuple[Test, ...]  # an alternation that is still being written: [a | b | hole]
    part: int  # the one that the hole is in; past the last when the rule is complete
    reached: int


class Move(NamedTuple):
    """Add a test. Without a quantifier, not even the empty one, more alternatives follow."""

    test: Test
    quantifier: str | None
    ends_part: bool
    state: State


class Space:
    def __init__(self, specification: Specification) -> None:
        self.specification = specification
        highlights = specification.highlights
        lanes = [*(highlight.sentence for highlight in highlights), *specification.sentences]
        self.offsets = [0, *accumulate(len(sentence) + 1 for sentence in lanes)]
        layers, own = tuple(specification.layers), lanes[: len(highlights)]
        # Per bit of the highlights' lanes. A rule is made of these tests alone.
        self._tests = [tests for sentence in own for tests in _passed_tests(sentence, layers)]
        here = _passing_bits(tuple(own), layers)
        elsewhere = _passing_bits(tuple(specification.sentences), layers)
        self.masks = {
            test: _number(bits) | _number(elsewhere[test]) << len(self._tests)
            for test, bits in here.items()
        }
        cuts = [[at + cut for cut in h.cuts] for at, h in zip(self.offsets, highlights)]
        self.ends = [lane[-1] for lane in cuts]
        self._cuts = [sum(1 << cut for cut in column) for column in zip(*cuts)]
        # Per part and highlight: the places in the part, both its ends included.
        self._places = [
            [(2 << lane[part + 1]) - (1 << lane[part]) for lane in cuts]
            for part in range(len(specification.parts))
        ]
        self._tokens = [sum(lanes) & ~end for lanes, end in zip(self._places, self._cuts[1:])]
        self._elsewhere = (1 << self.offsets[-1]) - (1 << self.offsets[len(highlights)])
        self.start = State((), (), self._first_part_from(0), self._cuts[0] | self._elsewhere)

    def is_complete(self, state: State) -> bool:
        return state.part == len(self._places)

    def farthest(self, state: State) -> list[int]:
        """Per highlight, the last bit of its lane that the rule reaches without passing it."""
        if self.is_complete(state):
            return self.ends
        return [(state.reached & places).bit_length() - 1 for places in self._places[state.part]]

    def tokens_left(self, state: State) -> float:
        """How many of a highlight's tokens are still to be matched, on average."""
        return (sum(self.ends) - sum(self.farthest(state))) / len(self.ends)

    def moves(self, state: State) -> Iterator[Move]:
        """All that match a further highlighted token and leave every highlight within reach."""
        part, tokens = state.part, self._tokens[state.part]
        last = state.elements[-1] if state.elements else Element(())
        # After `X+`, another `X` only says what `X X+` says.
        repeated = last.tests if last.part == part and last.quantifier in ("+", "*") else ()
        passed = 0
        for test in state.pending:
            passed |= self.masks[test]
        ahead = _advance(state.reached, passed & tokens, "*") & tokens & ~passed
        for test in dict.fromkeys(test for bit in _bits(ahead) for test in self._tests[bit]):
            tests, mask = (*state.pending, test), passed | self.masks[test]
            for quantifier in () if tests == repeated else QUANTIFIERS:
                if quantifier in ("", "?") and not state.reached & ahead & self.masks[test]:
                    continue  # only a repeat gets as far as this alternative
                reached = _advance(state.reached, mask, quantifier)
                if not all(reached & places for places in self._places[part]):
                    continue
                elements = (*state.elements, Element(tuple(sorted(tests)), quantifier, part))
                end = self._cuts[part + 1]
                if reached & end == end and self._may_end(elements, part):
                    yield Move(test, quantifier, True, self._after_part(elements, part, reached))
                if reached & tokens:
                    yield Move(test, quantifier, False, State(elements, (), part, reached))
            unmatched = _advance(state.reached, mask & tokens, "*") & tokens & ~mask
            if unmatched and len(tests) < MOST_ALTERNATIVES:
                yield Move(test, None, False, state._replace(pending=tuple(sorted(tests))))

    def _may_end(self, elements: tuple[Element, ...], part: int) -> bool:
        """A part may match no tokens only if some highlight has none in it."""
        cuts = (highlight.cuts for highlight in self.specification.highlights)
        is_needed = any(own.part == part and not own.is_optional for own in elements)
        return is_needed or any(own[part] == own[part + 1] for own in cuts)

    def _after_part(self, elements: tuple[Element, ...], part: int, reached: int) -> State:
        following = self._first_part_from(part + 1)
        if following < len(self._places):
            reached &= self._cuts[part + 1] | self._elsewhere
        return State(elements, (), following, reached)

    def _first_part_from(self, part: int) -> int:
        while part < len(self._tokens) and not self._tokens[part]:
            part += 1
        return part


@lru_cache(maxsize=4)  # every window of context asks for the same sentences
def _passing_bits(lanes: tuple[Sentence, ...], layers: Sequence[str]) -> dict[Test, list[int]]:
    bits: dict[Test, list[int]] = {}
    for bit, tests in enumerate(own for lane in lanes for own in _passed_tests(lane, layers)):
        for test in tests:
            bits.setdefault(test, []).append(bit)
    return bits


def _passed_tests(sentence: Sentence, layers: Sequence[str]) -> list[list[Test]]:
    """Per bit of its lane, of which the last has no token. Being no entity is not worth a test."""
    columns: dict[str, Sequence[str | None]] = {
        layer: [shape_of(word or "") for word in sentence.layers["word"]]
        if layer == SHAPE
        else sentence.layers.get(layer, [None] * len(sentence))
        for layer in layers
    }
    if "norm" in columns and "lemma" in columns:  # `of` reads better than [lemma=of]
        lemmas = zip(columns["lemma"], sentence.layers["tag"])
        columns["lemma"] = [lemma if inflects(tag) else None for lemma, tag in lemmas]
    return [
        [
            Test(layer, value)
            for layer, value in zip(columns, values)
            if value and (layer, value) != ("entity", "O")
        ]
        for values in [*zip(*columns.values()), ()]
    ]


def _advance(reached: int, mask: int, quantifier: str) -> int:
    after = (reached & mask) << 1
    if quantifier in ("+", "*"):
        # Adding a run of ones to a bit inside it carries that bit to the end of the run.
        after |= ((after & mask) + mask) ^ mask
    return after | reached if quantifier in ("?", "*") else after


def _number(bits: list[int]) -> int:
    """Setting them one by one would copy a long number each time."""
    octets = bytearray(bits[-1] // 8 + 1)
    for bit in bits:
        octets[bit // 8] |= 1 << bit % 8
    return int.from_bytes(octets, "little")


def _bits(number: int) -> Iterator[int]:
    while number:
        lowest = number & -number
        yield lowest.bit_length() - 1
        number ^= lowest
