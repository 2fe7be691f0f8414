"""Match regexes on the characters of documents."""

import re
import sys
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache

import numpy as np

from wslabel.corpus.arrays import Array
from wslabel.corpus.tokenizer import code_points
from wslabel.document import Offsets
from wslabel.patterns.regex_syntax import BOUNDARY, RegexError, for_text, steps_of
from wslabel.patterns.regexes import TEXT_REGEX_BYTES, Regex, RegexFilter, is_latin_1

# A long text is filtered in pieces. The more regexes there are, the more short pieces save.
_SHORTEST_PIECE, _PIECE_FOR_ONE_REGEX = 500, 20_000  # characters
_WORD = re.compile(r"([\w\u0300-\u036f]+)")
_OTHER_LETTER = re.compile(r"[^\W\x00-\x7f]|[\u0300-\u036f]")


class TextRegex:
    """A space in it stands for any run of white space."""

    def __init__(self, source: str) -> None:
        if "\b" in source:
            raise RegexError("its \\b became a backspace; use 'single quotes', or r'' in Python")
        self.source = source
        plain, marked = for_text(source)
        self.plain = Regex(plain, TEXT_REGEX_BYTES)
        self._marked = Regex(marked, TEXT_REGEX_BYTES) if marked else None
        self.takes_full_stops = any(map(_takes_full_stop, steps_of(plain)))
        self._group = self.plain.latin_1.groupindex.get("arg", 0)

    def __reduce__(self) -> tuple[object, ...]:
        return TextRegex, (self.source,)

    def find(self, text: "_SearchedText") -> list[Offsets]:
        """Where the group `arg` matches, or else the whole regex."""
        if self._marked and text.has_other_letters:
            return text.marked.spans(self._marked, self._group, text.is_latin_1)
        return text.spans(self.plain, self._group, text.is_latin_1)


@lru_cache(4096)
def _takes_full_stop(step: str) -> bool:
    if step.isalnum():
        return False
    try:
        return bool(re.match(r"\\[0-7]", step) or Regex(step).latin_1.fullmatch("."))
    except RegexError:  # it means something only together with its neighbours
        return True


class RegexMatcher:
    """Several regexes. Each runs only where its literal parts are."""

    def __init__(self, regexes: Sequence[TextRegex]) -> None:
        self._regexes = regexes
        self._groups = []
        piece = max(_PIECE_FOR_ONE_REGEX // len(regexes), _SHORTEST_PIECE)
        for length, is_whole in [(piece, False), (sys.maxsize, True)]:
            if numbers := [n for n, r in enumerate(regexes) if r.takes_full_stops == is_whole]:
                regex_filter = RegexFilter([regexes[number].plain for number in numbers])
                self._groups.append((length, numbers, regex_filter))

    def find(self, text: str) -> Iterator[tuple[int, int, int]]:
        """The number of a regex, and the start and end of a span."""
        for length, numbers, regex_filter in self._groups:
            for shift, piece in _pieces(text, length):
                searched = _SearchedText(piece)
                for number in map(numbers.__getitem__, regex_filter.possible(searched.encoded)):
                    for start, end in self._regexes[number].find(searched):
                        yield number, shift + start, shift + end


def _pieces(text: str, length: int) -> Iterator[tuple[int, str]]:
    """Cut at full stops, each of which stays with both sides so that `^` and `$` see no edge."""
    start = 0
    while (stop := text.find(".", start + length)) >= 0:
        yield start, text[start : stop + 1]
        start = stop
    yield start, text[start:]


class _SearchedText:
    """A text as RE2 wants it, prepared once for all regexes."""

    def __init__(self, text: str, has_boundaries: bool = False) -> None:
        self._text, self._has_boundaries, self.encoded = text, has_boundaries, text.encode()
        self.is_latin_1 = is_latin_1(text)

    @cached_property
    def has_other_letters(self) -> bool:
        return not self._text.isascii() and bool(_OTHER_LETTER.search(self._text))

    @cached_property
    def marked(self) -> "_SearchedText":
        parts = _WORD.split(self._text.replace(BOUNDARY, "\ufffd"))
        return _SearchedText(BOUNDARY.join(parts), has_boundaries=True)

    def spans(self, regex: Regex, group: int, latin_1: bool) -> list[Offsets]:
        spans = [match.span(group) for match in regex.compiled(latin_1).finditer(self.encoded)]
        if spans and not self._text.isascii():
            spans = self._character_starts.searchsorted(spans).tolist()
        return [(start, end) for start, end in spans if start < end]

    @cached_property
    def _character_starts(self) -> Array:
        starts = np.flatnonzero(np.frombuffer(self.encoded, np.uint8) & 0xC0 != 0x80)
        if self._has_boundaries:
            return starts[code_points(self._text) != ord(BOUNDARY)]
        return starts
