"""Short forms that a document defines in brackets, as in "black locust (BL)"."""

from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

_MAX_TOKENS, _MAX_LETTERS = 5, 10
_CLOSERS = {")", ";", ","}


class Abbreviation(NamedTuple):
    """One use of a short form, and the long form that it stands for, in tokens."""

    start: int
    end: int
    long_start: int
    long_end: int


def abbreviations(words: Sequence[str], first: int, end: int) -> Iterator[Abbreviation]:
    """Every use in the document `words[first:end]`. The first definition of a form counts.

    >>> [*abbreviations("BL , the black locust ( BL )".split(), 0, 8)][0]
    Abbreviation(start=0, end=1, long_start=3, long_end=5)
    """
    defined: dict[str, dict[tuple[str, ...], tuple[int, int]]] = {}  # by the first word
    for bracket in (n for n in range(first, end) if words[n] == "("):
        ahead = words[bracket + 1 : min(end, bracket + _MAX_TOKENS + 2)]
        short = tuple(takewhile(lambda word: word not in _CLOSERS, ahead))
        if len(short) < len(ahead) and (length := _long_form_length(words, first, bracket, short)):
            defined.setdefault(short[0], {}).setdefault(short, (bracket - length, bracket))
    for start in range(first, end) if defined else ():
        for short, long in defined.get(words[start], {}).items():
            if tuple(words[start : min(end, start + len(short))]) == short:
                yield Abbreviation(start, start + len(short), *long)


def _long_form_length(words: Sequence[str], first: int, end: int, short: Sequence[str]) -> int:
    """The fewest words before `end` that spell the short form (Schwartz and Hearst 2003), or 0."""
    letters = [letter for letter in "".join(short) if letter.isalnum()]
    if not 2 <= len(letters) <= _MAX_LETTERS or not any(map(str.isupper, letters)):
        return 0
    reach = min(len(letters) + 5, 2 * len(letters))
    text = " " + " ".join(words[max(first, end - reach) : end]).lower()
    place = len(text)
    for letter in reversed(letters[1:]):
        place = max(text.rfind(letter.lower(), 0, place), 0)
    initials = (n for n in range(place - 1, 0, -1) if not text[n - 1].isalnum())
    start = next((n for n in initials if text[n] == letters[0].lower()), None)
    return 0 if start is None else text.count(" ", start) + 1
