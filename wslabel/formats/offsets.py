"""Find out how another tool counted offsets, so that no span is shifted."""

import re
from array import array
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from unicodedata import combining, is_normalized, normalize

from wslabel.document import Offsets
from wslabel.errors import WslabelError
from wslabel.formats.items import LIST_KEYS, Record

Mark = tuple[int, int, str | None]  # start, end, and the tool's copy of the text there, if any
Fragmented = tuple[Sequence[Offsets], str | None]  # a mark in several parts

_ASTRAL = re.compile("[\U00010000-\U0010ffff]")
_IGNORED = re.compile(r"\s|\\n|\ufeff")  # Label Studio stores a line break as backslash and n


@dataclass(frozen=True)
class Counting:
    """A text, and where in it each of a tool's offsets falls: -1 if at no character's edge."""

    text: str
    place: Callable[[int], int] = int


def by_widths(text: str, widths: Iterable[int]) -> Counting:
    """Each character counts as so many units."""
    offsets = array("q", accumulate(widths, initial=0))

    def place(offset: int) -> int:
        index = bisect_right(offsets, offset) - 1
        return index if offsets[index] == offset else -1

    return Counting(text, place)


def utf16_widths(text: str) -> Iterator[int]:
    return (1 + (character > "\uffff") for character in text)


def has_astral(text: str) -> bool:
    """Whether UTF-16 units, which JavaScript and Java count, differ from code points."""
    return not text.isascii() and _ASTRAL.search(text) is not None


def editor_countings(text: str) -> Iterator[Counting]:
    """Code points, UTF-16 units, and a line end or a letter with its accents as one character."""
    yield Counting(text)
    if has_astral(text):
        yield by_widths(text, utf16_widths(text))
    if "\r\n" in text:
        yield by_widths(text, (pair != ("\r", "\n") for pair in zip(" " + text, text)))
    if not is_normalized("NFC", text):
        yield by_widths(text, (not combining(character) for character in text))


def usual_countings(text: str) -> Iterator[Counting]:
    """With those that only a stored text can confirm: accents apart, and UTF-8 bytes."""
    yield from editor_countings(text)
    if not text.isascii():
        yield by_widths(text, (len(normalize("NFD", character)) for character in text))
        yield by_widths(text, (len(character.encode(errors="replace")) for character in text))


def record_marks(record: Record) -> list[Mark]:
    """Of the items in a record's lists that have offsets."""
    marks: list[Mark] = []
    for key in LIST_KEYS:
        for item in record[key] if isinstance(record.get(key), list) else ():
            match item:
                case {"start": int(start), "end": int(end), "text": str(stored)}:
                    marks.append((start, end, stored))
                case {"start": int(start), "end": int(end)} | [int(start), int(end), *_]:
                    marks.append((start, end, None))
    return marks


def settle(marks: Sequence[Mark], countings: Iterable[Counting], where: str) -> Counting:
    """The first counting that puts every mark on its stored text.

    Where no text is stored, a later counting wins only if it cuts no word and the first does.

    >>> settle([(3, 6, "oak")], usual_countings("😀 oak"), "here").place(3)
    2
    """
    return settle_fragmented([([mark[:2]], mark[2]) for mark in marks], countings, where)


def settle_fragmented(
    marks: Sequence[Fragmented], countings: Iterable[Counting], where: str
) -> Counting:
    stored = any(copy is not None for _, copy in marks)
    edges = [offset for parts, _ in marks for part in parts for offset in part]
    possible, misfits = None, []
    for counting in countings:
        if wrong := next((mark for mark in marks if not _fits(mark, counting)), None):
            misfits.append(wrong)
        elif stored or not any(_cuts_a_word(offset, counting) for offset in edges):
            return counting
        else:
            possible = possible or counting
    if possible:
        return possible
    parts, copy = max(misfits, key=marks.index)  # the counting that got furthest is likeliest
    start, end = parts[0][0], parts[-1][1]
    cause = "lies outside the text" if copy is None else "is not on the text stored with it"
    raise WslabelError(
        f"{where}: the span ({start}, {end}) {cause}, however its offsets are counted. The text "
        "may have been edited since it was annotated. Export it again, or mend the span."
    )


def _fits(mark: Fragmented, counting: Counting) -> bool:
    parts = [(counting.place(start), counting.place(end)) for start, end in mark[0]]
    if not all(0 <= start < end <= len(counting.text) for start, end in parts):
        return False
    stored, actual = mark[1], " ".join(counting.text[start:end] for start, end in parts)
    return stored in (None, actual) or _essence(stored or "") == _essence(actual)


def _essence(text: str) -> str:
    return _IGNORED.sub("", normalize("NFC", text))


def _cuts_a_word(offset: int, counting: Counting) -> bool:
    place = counting.place(offset)
    around = counting.text[max(place - 1, 0) : place + 1]
    return len(around) == 2 and all(c.isalnum() or combining(c) for c in around)
