"""Regexes run on RE2, in linear time, with the meaning that Python gives them on Unicode text."""

import re
from functools import cached_property
from typing import Any

import numpy as np

from wslabel.corpus.arrays import Array
from wslabel.corpus.normalize import normalize
from wslabel.corpus.tokenizer import code_points
from wslabel.document import Offsets

_PART = re.compile(
    r"""(?P<syntax>\(\?P?<\w+>|\(\?[a-zA-Z-]*[:)]|\{\d*,?\d*\}|[()|?*+])
      | (?P<set>\[\^?\]?(?:\[:\^?\w+:\]|\\.|[^\]\\])*+\])
      | \\[pPx]\{[^}]*\} | \\[pP]\w | \\x\w\w | \\u\w{4} | \\U\w{8} | \\. | .""",
    re.VERBOSE | re.DOTALL,
)
_ESCAPE = re.compile(r"\\(?:u(\w{4})|U(\w{8})|.)", re.DOTALL)
# RE2's own classes know ASCII only.
_CLASSES = {r"\w": r"\pL\pN\pM_", r"\d": r"\p{Nd}", r"\s": r"\s\pZ\x0b\x85"}
_NUMBER_RANGE = re.compile(r"(?<![\\?P])<(\d{1,4})-(\d{1,4})>")

# RE2's \b knows ASCII only too. Where a text has other letters, this noncharacter is put at
# each word boundary, and the regex steps over it.
_MARK = "\ufdd0"
_WORD = re.compile(r"([\w\u0300-\u036f]+)")
_OTHER_LETTER = re.compile(r"[^\W\x00-\x7f]|[\u0300-\u036f]")


class RegexError(ValueError):
    """RE2's reason for refusing a regex."""


def token_regex(source: str, layer: str) -> str:
    """An RE2 regex for whole values of a layer, normalised as the values are."""
    spelled = _NUMBER_RANGE.sub(_numbers, source)
    spelled = "".join(c if c.isascii() else re.escape(normalize(layer, c)) for c in spelled)
    body = "".join(_translate(part) for part in _PART.finditer(spelled))
    _compile(body)
    return f"(?s{'i' if layer == 'norm' else ''})^(?:{body})$"


class TextRegex:
    """A regex over a document's characters. A space in it stands for any run of white space."""

    def __init__(self, source: str) -> None:
        self.source = source
        parts = [*_PART.finditer(source)]
        self._regex = _compile("".join(_translate(part, spaces=True) for part in parts))
        self._marked = None
        if any(part[0] == r"\b" for part in parts):
            self._marked = _compile("".join(map(_step_over_marks, parts)))
        self._group = self._regex.groupindex.get("arg", 0)

    def __reduce__(self) -> tuple[Any, ...]:
        return TextRegex, (self.source,)

    def find(self, text: "SearchedText") -> list[Offsets]:
        """Where the group `arg` matches, or else the whole regex."""
        if self._marked is not None and text.has_other_letters:
            return text.marked.spans(self._marked, self._group)
        return text.spans(self._regex, self._group)


class SearchedText:
    """A document's text as RE2 wants it, prepared once for all regexes."""

    def __init__(self, text: str, has_marks: bool = False) -> None:
        self._text, self._has_marks, self._encoded = text, has_marks, text.encode()

    @cached_property
    def has_other_letters(self) -> bool:
        return not self._text.isascii() and bool(_OTHER_LETTER.search(self._text))

    @cached_property
    def marked(self) -> "SearchedText":
        return SearchedText(_MARK.join(_WORD.split(self._text.replace(_MARK, "\ufffd"))), True)

    def spans(self, regex: Any, group: int) -> list[Offsets]:
        spans = [match.span(group) for match in regex.finditer(self._encoded)]
        if spans and not self._text.isascii():
            spans = self._character_starts.searchsorted(spans).tolist()
        return [(start, end) for start, end in spans if start < end]

    @cached_property
    def _character_starts(self) -> Array:
        starts = np.flatnonzero(np.frombuffer(self._encoded, np.uint8) & 0xC0 != 0x80)
        return starts[code_points(self._text) != ord(_MARK)] if self._has_marks else starts


def _compile(source: str) -> Any:
    import re2

    options = re2.Options()
    options.log_errors = False
    options.max_mem = 64 << 20
    try:
        return re2.compile(source, options)
    except re2.error as error:
        reason = error.args[0].decode(errors="replace")[:80]
        if re.search(r"\(\?<?[=!]|\(\?P=|\\[1-9]", source):
            reason += " (RE2 has no lookarounds or back-references; capture a group `arg` instead)"
        raise RegexError(reason) from None


def _translate(part: re.Match[str], spaces: bool = False) -> str:
    text = part[0]
    if part["set"]:
        if text.startswith(r"[^\W") and set(re.findall(r"\\?.", text[4:-1])) <= {r"\d", "_"}:
            kept = (r"\pN" * (r"\d" not in text)) + "_" * ("_" not in text)
            return rf"[\pL\pM{kept}]"  # Python's idiom for a letter
        return _ESCAPE.sub(_inside_set, text)
    if text == " " and spaces:
        return "(?:[{}]+)".format(_CLASSES[r"\s"])
    if text.lower() in _CLASSES:
        return f"[{'^' * text.isupper()}{_CLASSES[text.lower()]}]"
    if text.startswith("{,"):
        return "{0" + text[1:]
    return r"\z" if text == r"\Z" else _ESCAPE.sub(_inside_set, text)


def _inside_set(escape: re.Match[str]) -> str:
    if code := escape[1] or escape[2]:
        return rf"\x{{{code}}}"
    return _CLASSES.get(escape[0], escape[0] if escape[0].isascii() else escape[0][1])


def _step_over_marks(part: re.Match[str]) -> str:
    text = _translate(part, spaces=True)
    if part["syntax"] or text in ("^", r"\A", r"\B"):
        return text
    if text == r"\b":
        return _MARK
    if text == ".":
        text = rf"[^\n{_MARK}]"
    elif text.startswith("[^"):
        text = f"[^{_MARK}" + re.sub(r"^([]-])", r"\\\1", text[2:])
    return f"(?:{_MARK}?{text})"


def _numbers(interval: re.Match[str]) -> str:
    """Lucene's `<10-99>`: bounds of equal length fix the number of digits."""
    low, high = sorted([int(interval[1]), int(interval[2])])
    digits = len(interval[1]) if len(interval[1]) == len(interval[2]) else 0
    numbers = "|".join(str(number).zfill(digits) for number in range(low, high + 1))
    return f"(?:{'' if digits else '0*'}(?:{numbers}))"
