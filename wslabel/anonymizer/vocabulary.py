"""What a model's vocabulary tells of a word: whether it is an everyday one, and its usual case."""

from functools import lru_cache
from itertools import pairwise
from typing import Any

import regex

_REMEMBERED_WORDS = 100_000
_FOREIGN_SHARE = 0.1  # English BERT has 3% of such entries, and multilingual BERT 40%
# A headline leaves these small. Those that are names too, such as He, To and Will, are not here.
_SMALL_WORDS = regex.compile(
    "AND|ARE|AS|AT|BEEN|BUT|BY|FOR|FROM|HAD|HAS|HAVE|HIS|IS|IT|ITS|NOT|OF|OUR|THAT|THE|THEIR|THIS"
    "|WAS|WERE|WITH|YOUR"
)


class Vocabulary:
    def __init__(self, tokenizer: Any) -> None:
        self._tokenizer = tokenizer
        self._pieces = lru_cache(_REMEMBERED_WORDS)(self._count_pieces)
        self._is_cased = tokenizer.tokenize("The") != tokenizer.tokenize("the")
        sample = tokenizer.batch_decode([[id_] for id_ in range(0, len(tokenizer), 20)])
        foreign = [entry for entry in sample if regex.search(r"[^\P{L}\p{Latin}]", entry)]
        self.knows_other_scripts = len(foreign) > _FOREIGN_SHARE * len(sample)

    def is_ordinary(self, word: str) -> bool:
        """Whether it is common in small letters: `young` and `will` are, `maria` is not."""
        return self._is_cased and self._pieces(word.lower()) == 1

    def readings(self, words: list[str]) -> list[list[str]]:
        """A sentence as it is, and again in the usual case if it has `maria` or `MARIA`.

        A cased model leans on capitals, and misses most names that are written otherwise. Of a
        sentence that is all capitals it can make nothing, so that gets only the second reading.
        """
        if not self._is_cased:
            return [words]
        sentence = " ".join(words)
        shouts = any(
            a.isupper() and b.isupper() and len(a) > 1 < len(b) for a, b in pairwise(words)
        )
        whispers = sentence.islower()
        usual = [
            self._titled(word) if shouts and word.isupper() else self._usual(word, whispers)
            for word in words
        ]
        return [usual] if usual == words or (shouts and sentence.isupper()) else [words, usual]

    def _titled(self, word: str) -> str:
        """As in a headline, which the model reads well. In small letters, BILL YOUNG would stay."""
        if _SMALL_WORDS.fullmatch(word):
            return word.lower()
        is_acronym = self._pieces(word) == 1 and not self.is_ordinary(word)
        return word if is_acronym else word.capitalize()

    def _usual(self, word: str, whispers: bool) -> str:
        if not (word.islower() or word.isupper()):
            return word
        if self._pieces(word) == 1 or self.is_ordinary(word):
            return word
        capitalized = word.capitalize()
        most_pieces = self._pieces(word) if whispers else 1
        return capitalized if self._pieces(capitalized) <= most_pieces else word

    def _count_pieces(self, word: str) -> int:
        """An unknown word counts as many."""
        pieces = self._tokenizer.tokenize(word, verbose=False)
        return len(word) + 1 if self._tokenizer.unk_token in pieces else len(pieces)
