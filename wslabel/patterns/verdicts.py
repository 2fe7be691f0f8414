"""Which values pass which tests: one test on many values, or many tests on one value."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from wslabel.corpus.arrays import Array, Strings
from wslabel.patterns import syntax as s
from wslabel.patterns.regexes import Regex, RegexFilter, is_latin_1

_MOST_EDITS = 2
_MOST_REMEMBERED_VALUES = 200_000


def passing(test: s.Test, values: Strings) -> Array:
    """The indices of the values that pass a test."""
    if not len(values):
        return np.empty(0, np.intp)
    if test.kind == "fuzzy":
        return np.array(_spelled_alike(test.values[0], [*values]), np.intp)
    import pyarrow.compute as arrow

    if test.kind == "equal":
        verdicts = arrow.is_in(values.to_arrow(), Strings.of(test.values).to_arrow())
    else:
        verdicts = arrow.match_substring_regex(values.to_arrow(), test.values[0])
    bits = np.frombuffer(verdicts.buffers()[1], np.uint8)
    return np.flatnonzero(np.unpackbits(bits, count=len(values), bitorder="little"))


class Verdicts:
    """`passed_by(value)` gives the indices of the tests that it passes, and remembers them."""

    def __init__(self, tests: Sequence[s.Test]) -> None:
        self._by_value: dict[str, list[int]] = {}
        for index, test in enumerate(tests):
            for value in test.values if test.kind == "equal" else ():
                self._by_value.setdefault(value, []).append(index)
        self._fuzzy = [index for index, test in enumerate(tests) if test.kind == "fuzzy"]
        self._words = [tests[index].values[0] for index in self._fuzzy]
        self._by_regex = [index for index, test in enumerate(tests) if test.kind == "regex"]
        self._regexes = [Regex(tests[index].values[0]) for index in self._by_regex]
        self._filter = RegexFilter(self._regexes)
        self.passed_by = lru_cache(_MOST_REMEMBERED_VALUES)(self._passed_by)

    def _passed_by(self, value: str) -> tuple[int, ...]:
        return (
            *self._by_value.get(value, ()),
            *(self._by_regex[number] for number in self._fitting(value)),
            *(self._fuzzy[number] for number in _spelled_alike(value, self._words)),
        )

    def _fitting(self, value: str) -> list[int]:
        encoded, latin_1 = value.encode(), is_latin_1(value)
        possible = self._filter.possible(encoded)
        return [n for n in possible if self._regexes[n].compiled(latin_1).match(encoded)]


def _spelled_alike(word: str, others: list[str]) -> list[int]:
    if not others:
        return []
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    near = process.extract(word, others, scorer=OSA.distance, score_cutoff=_MOST_EDITS, limit=None)
    return sorted(at for other, edits, at in near if edits < max(1, min(len(other), len(word))))
