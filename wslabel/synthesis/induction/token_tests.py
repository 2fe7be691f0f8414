"""The tests that patterns may make of the examples' tokens, and which token passes which."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from wslabel.synthesis.counting import count_matrix
from wslabel.synthesis.elements import SHAPE, Test, shape_of
from wslabel.synthesis.examples import Sentence

_LAYERS = ("entity", "pos", "tag", "norm")  # of tests that do equally well, the first is used
_SHAPES = [*map(re.compile, ("[A-Z].*", "[A-Z]{2,}", "[a-z]+", ".*[0-9].*", ".*[a-z][A-Z].*"))]
_SUFFIXES, _PREFIXES, _SHORTEST_STEM = (2, 3, 4, 5), (4, 5), 3
_FEWEST_WORDS = 3  # that share an affix; with fewer it only stands in for them
_MOST_TESTS = 4000


class TokenTests:
    """`passed` has a row per token and a column per test. Tests of one token are left out."""

    def __init__(self, sentences: Sequence[Sentence]) -> None:
        words = [word or "" for sentence in sentences for word in sentence.layers["word"]]
        affixes = {word: [*_affixes(word)] for word in dict.fromkeys(words)}
        sharing = Counter(affix for own in affixes.values() for affix in own)
        spelled = {
            word: [*_shapes(word), *(affix for affix in own if sharing[affix] >= _FEWEST_WORDS)]
            for word, own in affixes.items()
        }
        by_token = [[*own, *spelled[word]] for own, word in zip(_layer_tests(sentences), words)]
        counts = Counter(test for own in by_token for test in own).most_common(_MOST_TESTS)
        order = [*_LAYERS, SHAPE]
        self.tests = sorted((t for t, n in counts if n > 1), key=lambda t: order.index(t.layer))
        numbers = {test: number for number, test in enumerate(self.tests)}
        rows = [[numbers[test] for test in own if test in numbers] for own in by_token]
        self.passed = count_matrix(rows, len(self.tests))


def _layer_tests(sentences: Sequence[Sentence]) -> Iterator[list[Test]]:
    for sentence in sentences:
        layers = [layer for layer in _LAYERS if layer in sentence.layers]
        for values in zip(*(sentence.layers[layer] for layer in layers)):
            yield [Test(layer, value) for layer, value in zip(layers, values) if value]


def _shapes(word: str) -> list[Test]:
    shapes = [shape.pattern for shape in _SHAPES if shape.fullmatch(word)]
    return [Test(SHAPE, shape) for shape in [*shapes, shape_of(word)] if shape]


def _affixes(word: str) -> Iterator[Test]:
    room = len(word) - _SHORTEST_STEM if word.isalpha() else 0
    yield from (Test(SHAPE, f".{{3,}}{word[-size:]}") for size in _SUFFIXES if size <= room)
    yield from (Test(SHAPE, f"{word[:size]}.{{3,}}") for size in _PREFIXES if size <= room)
