"""Compile regexes with RE2, which matches in linear time."""

import re
from collections.abc import Iterable
from functools import cached_property
from typing import Any

from wslabel.corpus.normalize import normalize
from wslabel.patterns.regex_syntax import RegexError, composed, for_latin_1, for_tokens

TEXT_REGEX_BYTES = 64 << 20
_TOKEN_REGEX_BYTES = 8 << 20  # what Arrow gives the RE2 inside it
_SURELY_SMALL = 300  # instructions for Latin-1: with all of Unicode, these still fit
_BEYOND_LATIN_1 = re.compile(r"[^\x00-\xff\u2000-\u206f€™]")  # punctuation is in no class here


def is_latin_1(text: str) -> bool:
    return text.isascii() or not _BEYOND_LATIN_1.search(text)


class Regex:
    """Unicode's classes are slow to compile and large, so they wait for a text that needs them."""

    def __init__(self, translated: str, most_bytes: int = _TOKEN_REGEX_BYTES) -> None:
        self._translated, self._most_bytes = translated, most_bytes
        self.latin_1 = _compile(for_latin_1(translated), most_bytes)
        if self.latin_1.programsize > _SURELY_SMALL:
            _ = self.unicode  # if it is too large, that is said now

    @cached_property
    def unicode(self) -> Any:
        is_same = self.latin_1.pattern == self._translated
        return self.latin_1 if is_same else _compile(self._translated, self._most_bytes)


class RegexFilter:
    """Looks for the literal parts of many regexes in one pass over a text."""

    def __init__(self, regexes: Iterable[Regex]) -> None:
        import re2

        self._filter = re2.Filter()
        for regex in regexes:
            self._filter.Add(regex.latin_1.pattern, regex.latin_1.options)
        self._filter.Compile()

    def possible(self, text: bytes) -> list[int]:
        """The numbers of the regexes that may match somewhere."""
        return self._filter.Match(text, potential=True) or []

    def matching(self, latin_1_text: bytes) -> list[int]:
        return self._filter.Match(latin_1_text) or []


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
