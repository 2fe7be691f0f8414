"""Spell a regex for RE2, so that it has the meaning that Python gives it on Unicode text."""

import re
import unicodedata

LONGEST_REGEX = 1_000_000  # characters, with number ranges written out
# RE2's \b knows ASCII only. Where a text has other letters, this noncharacter is put at each
# word boundary, and the regex steps over it.
BOUNDARY = "\ufdd0"

# A set or a brace that is never closed takes the rest, so that it is read only once. A run of
# letters is one part, without its last if a repeat follows.
_PART = re.compile(
    r"""(?P<syntax>\(\?P?<\w+>|\(\?[a-zA-Z-]*[:)]|\(\?|\{\d*+,?\d*+\}|[()|?*+])
      | (?P<set>\[\^?+\]?+(?:\[:\^?\w+:\]|\\.|[^\]\\])*+\]?)
      | \\[pPx]\{[^}]*\}? | \\[pP]\w | \\x\w\w | \\u\w{4} | \\U\w{8} | \\.
      | [A-Za-z0-9]+(?![?*+{]) | .""",
    re.VERBOSE | re.DOTALL,
)
_QUOTED = re.compile(r"\\Q(.*?)(?:\\E|\Z)|\\.", re.DOTALL)
_UNREAD_GROUP = re.compile(r"\(|\(\?P?<(?!arg>)\w+>")  # capturing it would cost time and memory
_ESCAPE = re.compile(r"\\(?:u(\w{4})|U(\w{8})|.)", re.DOTALL)
_PROPERTY = re.compile(r"\\(?:p(\w)|p\{(\w+)\}|.)", re.DOTALL)
_DECOMPOSED = re.compile(r"(?<!\\)[^\W\d_][\u0300-\u036f]+")
_NUMBER_RANGE = re.compile(r"(?<![\\?P])<(\d{1,4})-(\d{1,4})>")
# RE2's own classes know ASCII only.
_CLASSES = {r"\w": r"\pL\pN\pM_", r"\d": r"\p{Nd}", r"\s": r"\s\pZ\x0b\x85"}
# For each complement, a small class within it that can keep its place in a set.
_COMPLEMENTS = {r"\W": "[:blank:]", r"\D": "[:blank:]", r"\S": "[:digit:]"}
# Enough of each Unicode class for Latin-1. The last three capitals are those of ÿ, µ and ß.
_IN_LATIN_1 = {
    "L": "A-Za-zªµºÀ-ÖØ-öø-ÿ",
    "Lu": "A-ZÀ-ÖØ-ÞŸΜẞ",
    "Ll": "a-zµß-öø-ÿ",
    "N": "0-9²³¹¼-¾",
    "M": "\u0300-\u036f",
}


class RegexError(ValueError):
    """The reason for refusing a regex."""


def for_tokens(source: str) -> str:
    """Lucene's number ranges work here."""
    grown = 0

    def numbers(interval: re.Match[str]) -> str:
        nonlocal grown
        spelled = _numbers(*interval.groups())
        check_length(grown := grown + len(spelled))
        return spelled

    return "".join(map(_translated, _parts(_NUMBER_RANGE.sub(numbers, source))))


def for_text(source: str) -> tuple[str, str | None]:
    r"""The regex, and if it has a `\b`, the one for a text with a BOUNDARY at each."""
    check_length(len(source))
    parts = _parts(source if source.isascii() else _PART.sub(_in_either_form, composed(source)))
    has_boundaries = any(part[0] == r"\b" for part in parts)
    marked = "".join(map(_stepping_over_boundaries, parts)) if has_boundaries else None
    return "".join(map(_spaced, parts)), marked


def for_latin_1(translated: str) -> str:
    r"""The same regex where all letters are Latin-1. A `\w` takes RE2 a twentieth of the time."""

    def narrowed(part: re.Match[str]) -> str:
        def members(escape: re.Match[str]) -> str:
            listed = _IN_LATIN_1.get(escape[1] or escape[2])
            return escape[0] if listed is None else listed if part["set"] else f"[{listed}]"

        return _PROPERTY.sub(members, part[0])

    if r"\p" not in translated:
        return translated
    return _PART.sub(lambda part: narrowed(part) if r"\p" in part[0] else part[0], translated)


def steps_of(translated: str) -> set[str]:
    """The letters, sets and escapes of a regex, without its groups and repeats."""
    return {part[0] for part in _PART.finditer(translated) if not part["syntax"]}


def composed(source: str) -> str:
    """With each accent that was typed after its letter joined to it."""
    return _DECOMPOSED.sub(lambda letter: unicodedata.normalize("NFC", letter[0]), source)


def check_length(characters: int) -> None:
    if characters > LONGEST_REGEX:
        raise RegexError(f"longer than {LONGEST_REGEX:,} characters; use `terms` for a long list")


def _parts(source: str) -> list[re.Match[str]]:
    source = _QUOTED.sub(lambda part: part[0] if part[1] is None else re.escape(part[1]), source)
    if any(complement in source for complement in _COMPLEMENTS):
        source = _PART.sub(_without_complements, source)
    return [*_PART.finditer(source)]


def _without_complements(part: re.Match[str]) -> str:
    r"""The `\W` of `[\W_]` moves out, as a set cannot hold the complement of several classes."""
    text = part[0]
    if not part["set"] or text.startswith("[^") or not text.endswith("]"):
        return text
    found = sorted(_COMPLEMENTS.keys() & {escape[0] for escape in _ESCAPE.finditer(text)})
    rest = _ESCAPE.sub(lambda escape: _COMPLEMENTS.get(escape[0], escape[0]), text)
    return f"(?:{'|'.join([rest, *found])})" if found else text


def _in_either_form(part: re.Match[str]) -> str:
    """A letter with an accent also matches the two of them apart."""
    apart = unicodedata.normalize("NFD", part[0])
    is_accented = len(part[0]) == 1 and _DECOMPOSED.fullmatch(apart)
    return f"(?:{part[0]}|{apart})" if is_accented else part[0]


def _translated(part: re.Match[str]) -> str:
    if (text := part[0]).isalnum():
        return text
    if part["set"]:
        if re.fullmatch(r"\[\^\\W(?:\\d|_)*\]", text):
            kept = (r"\pN" * (r"\d" not in text)) + "_" * ("_" not in text)
            return rf"[\pL\pM{kept}]"  # Python's idiom for a letter
        return _ESCAPE.sub(_inside_set, text)
    if text.lower() in _CLASSES:
        return f"[{'^' * text.isupper()}{_CLASSES[text.lower()]}]"
    if part["syntax"] and _UNREAD_GROUP.fullmatch(text):
        return "(?:"
    if text.startswith("{,"):
        return "{0" + text[1:]
    if text[0] != "\\":
        return text
    return r"\z" if text == r"\Z" else _ESCAPE.sub(_inside_set, text)


def _inside_set(escape: re.Match[str]) -> str:
    if code := escape[1] or escape[2]:
        return rf"\x{{{code}}}"
    return _CLASSES.get(escape[0], escape[0] if escape[0].isascii() else escape[0][1])


def _spaced(part: re.Match[str]) -> str:
    return "(?:[{}]+)".format(_CLASSES[r"\s"]) if part[0] == " " else _translated(part)


def _stepping_over_boundaries(part: re.Match[str]) -> str:
    text = _spaced(part)
    if part["syntax"] or text in ("^", r"\A", r"\B"):
        return text
    if text == r"\b":
        return BOUNDARY
    if text == ".":
        text = rf"[^\n{BOUNDARY}]"
    elif text.startswith("[^"):
        text = f"[^{BOUNDARY}" + re.sub(r"^([]-])", r"\\\1", text[2:])
    return f"(?:{BOUNDARY}?{text})"


def _numbers(first: str, last: str) -> str:
    """Lucene's `<10-99>`: bounds of equal length fix the number of digits."""
    low, high = sorted([int(first), int(last)])
    digits = len(first) if len(first) == len(last) else 0
    numbers = "|".join(str(number).zfill(digits) for number in range(low, high + 1))
    return f"(?:{'' if digits else '0*'}(?:{numbers}))"
