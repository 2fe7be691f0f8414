"""Regexes run on RE2, in linear time, with the meaning that Python gives them on Unicode text."""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from wslabel.corpus.normalize import normalize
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
_WORD = re.compile(r"[\w\u0300-\u036f]+")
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

    def find(self, text: str) -> Iterator[Offsets]:
        """Where the group `arg` matches, or else the whole regex."""
        if self._marked is None or text.isascii() or not _OTHER_LETTER.search(text):
            return _spans(self._regex, text, self._group)
        marked = _WORD.sub(rf"{_MARK}\g<0>{_MARK}", text.replace(_MARK, "\ufffd"))
        marks = np.flatnonzero(np.frombuffer(marked.encode("utf-32-le"), np.uint32) == ord(_MARK))
        spans = np.array([*_spans(self._marked, marked, self._group)], np.int64).reshape(-1, 2)
        return map(tuple, (spans - marks.searchsorted(spans)).tolist())


def _spans(regex: Any, text: str, group: int) -> Iterator[Offsets]:
    # Bytes spare the library from converting every offset back to characters.
    matches = regex.finditer(text.encode() if text.isascii() else text)
    return (span for match in matches if (span := match.span(group))[0] < span[1])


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
