"""A stretch of text that must go, and the words that it is made of."""

from typing import NamedTuple

import regex

from wslabel.corpus.normalize import fold

PERSON, ORG, PLACE, EMAIL, PHONE, URL = "PERSON", "ORG", "PLACE", "EMAIL", "PHONE", "URL"
UNREAD = "UNREAD"  # words in a script that the model does not know
KINDS = (PERSON, ORG, PLACE, EMAIL, PHONE, URL, UNREAD)

# These scripts put no space between words, so each character stands alone.
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]"
_INSIDE = r"\p{M}\p{Cf}"  # accents, soft hyphens and the like
_LOWER = rf"[\p{{L}}{_INSIDE}--\p{{Lu}}--{_UNSPACED}]"
_UPPER = rf"(?:\p{{Lu}}[{_INSIDE}]*+)"

WORD = regex.compile(rf"(?V1){_UNSPACED}|[\p{{L}}{_INSIDE}--{_UNSPACED}]++|\p{{N}}++|\S")
# Words without the marks between them, and cut again inside `JohnSmith`.
PIECE = regex.compile(rf"(?V1){_UNSPACED}|{_UPPER}?{_LOWER}++|(?:{_UPPER}(?!\p{{Ll}}))++|\p{{N}}++")


class Mention(NamedTuple):
    start: int
    end: int
    kind: str


def key_of(text: str) -> str:
    """What the spellings of one name have in common.

    >>> key_of("Zoë O’Brien"), key_of("zoe_obrien")
    ('zoeobrien', 'zoeobrien')
    """
    return "".join(filter(str.isalnum, fold(text)))
