"""The originals of one document: where else they stand, and which of them mean the same."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import regex

from wslabel.anonymizer.mentions import ORG, PERSON, PHONE, PIECE, PLACE, WORD, Mention, key_of
from wslabel.anonymizer.shapes import PLACEHOLDER, TITLES

Identity = tuple[str, str]  # a kind, and the key of the fullest spelling

_LONGEST_KEY = 100  # a longer original is replaced where it was found, and not looked for
_SHORTEST_STEM = 4  # of a name that is looked for inside other words
_LOCAL_DIGITS = 7
_NEARBY = 200  # characters
_NO_NAMES = {*map(key_of, TITLES), "jr", "sr", "ii", "iii", "sir", "the", "of", "and"}
_JOINT = regex.compile(r"\h*+(?:\S\h*+){0,2}(?:\r?\n\h*+)?")  # between the words of a name


class Replacement(NamedTuple):
    start: int
    end: int
    placeholder: str


class Names:
    """`is_ordinary` says whether a key is also an everyday word, as `young` is."""

    def __init__(
        self, originals: Iterable[tuple[str, str]], is_ordinary: Callable[[str], bool]
    ) -> None:
        """Each original comes with its kind."""
        self._is_ordinary = is_ordinary
        self._identities: dict[str, Identity] = {}
        self._stems: set[str] = set()
        self._only_capitalized: set[str] = set()
        self._numbers: dict[str, dict[str, int]] = defaultdict(dict)

        kinds: dict[str, Counter[str]] = defaultdict(Counter)
        spellings: dict[str, str] = {}
        for text, kind in originals:
            kinds[key := key_of(text)][kind] += 1
            spellings.setdefault(key, text)
        for key, counts in kinds.items():
            [(kind, _)] = counts.most_common(1)
            self._identities[key] = kind, key[-_LOCAL_DIGITS:] if kind == PHONE else key
        # Placeholders of an earlier run only get their new numbers.
        kinds = {key: kinds[key] for key in kinds if not PLACEHOLDER.fullmatch(spellings[key])}
        # A name that was once taken for a person's gets a person's care.
        self._add_people([spellings[key] for key in kinds if PERSON in kinds[key]])
        for key in kinds:
            if self._identities[key][0] in (ORG, PLACE):
                self._add_rare_words(spellings[key], self._identities[key])

        self._acronyms = {key for key in kinds if ORG in kinds[key] and spellings[key].isupper()}
        self._acronyms -= self._stems
        self._sought = {
            key
            for key in {*kinds, *self._stems, *self._only_capitalized} - _NO_NAMES
            if (_LOCAL_DIGITS if key.isdigit() else 2) <= len(key) <= _LONGEST_KEY
        }
        self._prefixes = {key[: end + 1] for key in self._sought for end in range(len(key))}

    def replacements(self, text: str, found: Iterable[Mention] = ()) -> list[Replacement]:
        """For what was `found` and every other place of an original, in order and apart.

        Places that overlap become one, with the placeholder of the longest. Placeholders are
        numbered as they are first asked for.
        """
        places = [(start, end, key_of(text[start:end])) for start, end, _ in found]
        groups: list[list[tuple[int, int, str]]] = []
        ends: list[int] = []
        for place in sorted([*places, *self._occurrences(text)]):
            if ends and place[0] < ends[-1]:
                groups[-1].append(place)
                ends[-1] = max(ends[-1], place[1])
            else:
                groups.append([place])
                ends.append(place[1])
        longest = [max(group, key=lambda place: place[1] - place[0]) for group in groups]
        return [
            Replacement(group[0][0], end, self._placeholder(key))
            for group, end, (_, _, key) in zip(groups, ends, longest)
        ]

    def held_by(self, label: str) -> str | None:
        """The placeholder of an original in a label or a field's name.

        PER does not name Per Olsson, and GPA stays even if the model took it for an organization.
        """
        for start, end, key in self._occurrences(label):
            if key not in self._acronyms and not self._is_prose(label[start:end].lower(), key):
                return self._placeholder(key)
        return None

    def _placeholder(self, key: str) -> str:
        kind, fullest = self._identities[key]
        numbers = self._numbers[kind]
        return f"[{kind}_{numbers.setdefault(fullest, len(numbers) + 1)}]"

    def _add_people(self, people: list[str]) -> None:
        """`Maria`, `Lopez` and `M. Lopez` are Maria Lopez, unless they fit someone else too."""
        parts = {name: _parts(name) for name in people}
        alone = {part for own in parts.values() for part in own}
        by_part: dict[str, list[str]] = defaultdict(list)
        for name in sorted(people, key=lambda name: (-len(parts[name]), -len(_initials(name)))):
            fitting = [
                other
                for other in (by_part[min(parts[name])] if parts[name] else ())
                if parts[name] <= parts[other] and _initials(name) <= _initials(other)
            ]
            if not fitting:
                for part in parts[name]:
                    by_part[part].append(name)
            fullest = fitting[0] if len(fitting) == 1 else name
            self._identities[key_of(name)] = PERSON, key_of(fullest)
        for part in alone:
            owners = by_part[part]
            self._identities[part] = PERSON, key_of(owners[0]) if len(owners) == 1 else part
        self._stems.update(alone)

    def _add_rare_words(self, name: str, identity: Identity) -> None:
        """`Quillhaven` of Quillhaven University, but not `biophysics` of its department."""
        for part in sorted(_parts(name) - self._identities.keys()):
            if len(part) >= _SHORTEST_STEM and not self._is_ordinary(part):
                self._identities[part] = identity
                self._only_capitalized.add(part)

    def _occurrences(self, text: str) -> Iterator[tuple[int, int, str]]:
        """In any case and spacing: `MARIA LOPEZ`, `maria_lopez`, `Lo-\\npez`, `mlopez`."""
        pieces = [*PIECE.finditer(text)]
        keys = [key_of(piece[0]) for piece in pieces]
        for first, piece in enumerate(pieces):
            start, key, last = piece.start(), keys[first], first
            while key in self._prefixes:
                end = pieces[last].end()
                if key in self._sought:
                    # Where nothing has a capital, a small letter says nothing.
                    caseless = text[max(start - _NEARBY, 0) : end + _NEARBY].islower()
                    if caseless or not self._is_prose(text[start:end], key):
                        yield start, end, key
                last += 1
                if last == len(pieces) or not _JOINT.fullmatch(text, end, pieces[last].start()):
                    break
                key += keys[last]
            if stem := self._stem(keys[first]):
                yield start, piece.end(), stem

    def _is_prose(self, text: str, key: str) -> bool:
        """Replacing `a young chemist` would give Dr. Young away, and `an a` is not Ana."""
        if not text.islower():
            return False
        words = [*map(key_of, PIECE.findall(text))]
        one_word = len(words) == 1 or key in self._stems or len(key) < _SHORTEST_STEM
        return key in self._only_capitalized or (one_word and all(map(self._is_ordinary, words)))

    def _stem(self, key: str) -> str | None:
        """The person's name that a word is made from, with two more letters or another name."""
        if not self._stems or len(key) > _LONGEST_KEY or key in self._identities:
            return None
        for cut in range(1, len(key)):
            for stem, rest in ((key[:cut], key[cut:]), (key[cut:], key[:cut])):
                if stem in self._stems and not self._is_ordinary(key):
                    is_rare = len(stem) >= _SHORTEST_STEM and not self._is_ordinary(stem)
                    if rest in self._stems or (is_rare and len(rest) <= 2):
                        return stem
        return None


def _parts(name: str) -> set[str]:
    """The keys of a name's words, without initials, titles and particles such as `van`."""
    words = [word for word in WORD.findall(name) if name.islower() or not word.islower()]
    return {key for key in map(key_of, words) if len(key) > 1 and key.isalpha()} - _NO_NAMES


def _initials(name: str) -> set[str]:
    return {key[0] for key in map(key_of, WORD.findall(name)) if key and key not in _NO_NAMES}
