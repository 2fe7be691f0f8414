"""Compile regexes with RE2, which matches in linear time."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from typing import Any

from wslabel.corpus.normalize import normalize
from wslabel.patterns.regex_syntax import RegexError, composed, for_latin_1, for_tokens

TEXT_REGEX_BYTES = 64 << 20
_TOKEN_REGEX_BYTES = 8 << 20  # what Arrow gives the RE2 inside it
_SURELY_SMALL = 300  # instructions for Latin-1: with all of Unicode, these still fit
_LARGEST_FILTERED = 3000  # instructions; listing a regex's literal parts takes quadratic time
_BEYOND_LATIN_1 = re.compile(r"[^\x00-\xff\u2000-\u206f€™]")  # punctuation is in no class here


def is_latin_1(text: str) -> bool:
    return text.isascii() or not _BEYOND_LATIN_1.search(text)


class Regex:
    """Unicode's classes are slow to compile and large, so they wait for a text that needs them."""

    def __init__(self, translated: str, most_bytes: int = _TOKEN_REGEX_BYTES) -> None:
        self._translated, self._most_bytes = translated, most_bytes
        self.latin_1 = _compile(for_latin_1(translated), most_bytes)
        if self.latin_1.programsize > _SURELY_SMALL:
            self.compiled(False)  # if it is too large, that is said now

    def compiled(self, latin_1_is_enough: bool) -> Any:
        return self.latin_1 if latin_1_is_enough else self._unicode

    @cached_property
    def _unicode(self) -> Any:
        is_same = self.latin_1.pattern == self._translated
        return self.latin_1 if is_same else _compile(self._translated, self._most_bytes)


class RegexFilter:
    """Looks for the literal parts of many regexes in one pass over a text."""

    def __init__(self, regexes: Sequence[Regex]) -> None:
        sizes = [regex.latin_1.programsize for regex in regexes]
        self._unfiltered = [n for n, size in enumerate(sizes) if size > _LARGEST_FILTERED]
        filtered = [n for n, size in enumerate(sizes) if size <= _LARGEST_FILTERED]
        self._filters = [*_filters(regexes, filtered)] if filtered else []

    def possible(self, text: bytes) -> list[int]:
        """The numbers of the regexes that may match somewhere."""
        return self._unfiltered + [
            numbers[index]
            for numbers, own in self._filters
            for index in own.Match(text, potential=True) or ()
        ]


def _filters(regexes: Sequence[Regex], numbers: list[int]) -> Iterator[tuple[list[int], Any]]:
    """As few as RE2's limit on their size allows, each after the numbers of its regexes."""
    import re2

    whole = re2.Filter()
    for number in numbers:
        whole.Add(regexes[number].latin_1.pattern, regexes[number].latin_1.options)
    try:
        whole.Compile()
        yield numbers, whole
    except re2.error:
        yield from _filters(regexes, numbers[::2])
        yield from _filters(regexes, numbers[1::2])


@lru_cache(1024)
def token_regex(source: str, layer: str) -> str:
    """An RE2 regex for whole values of a layer, normalised as the values are."""
    spelled = (c if c.isascii() else re.escape(normalize(layer, c)) for c in composed(source))
    body, flags = for_tokens("".join(spelled)), f"(?s{'i' if layer == 'norm' else ''})"
    _compile(for_latin_1(body), _TOKEN_REGEX_BYTES)  # `a)(b` would pass inside a group
    Regex(whole := f"{flags}^(?:{body})$")
    return whole


def _compile(source: str, most_bytes: int) -> Any:
    import re2

    options = re2.Options()
    options.log_errors = False
    options.max_mem = most_bytes
    try:
        return re2.compile(source, options)
    except UnicodeEncodeError:
        raise RegexError("it holds half of a surrogate pair") from None
    except re2.error as error:
        reason = error.args[0].decode(errors="replace")[:80]
        if "too large" in reason:
            reason = "it is too large; write + or * for a high count, and `terms` for a long list"
        elif re.search(r"\(\?<?[=!]|\(\?P=|\\[1-9]", source):
            reason += " (RE2 has no lookarounds or back-references; capture a group `arg` instead)"
        raise RegexError(reason) from None
