"""Find what its shape gives away: e-mail addresses, URLs, phone numbers and postal addresses."""

from collections.abc import Iterator

import regex

from wslabel.anonymizer.mentions import EMAIL, KINDS, PERSON, PHONE, PLACE, URL, Mention

PLACEHOLDER = regex.compile(rf"\[({'|'.join(KINDS)})_\d++\]")
TITLES = ("Dr", "Mr", "Mrs", "Ms", "Mx", "Prof")

# Every repeat is bounded or possessive, so no text makes a search slow.
_LABEL = r"[\w\p{Cf}-]{1,63}+"
_AT = r"(?:[@＠]|\s?[\[({<]at[\])}>]\s?|%40)"
_DOT = r"(?:\.|\s?[\[({<]dot[\])}>]\s?)"
_MAILBOX = r"(?<![\w.+%-])\w[\w\p{Cf}.+%'’=-]{0,63}+"
_ENDING = r"(?i:com|org|net|edu|gov)|mil|info|biz|dev|app|(?<=\w{3}\.|\.(?:co|ac)\.)[a-z]{2}"
# Brackets count only in pairs, and the sentence keeps its last mark.
_PATH = r"""(?:[^\s<>"“”()\[\].,;:!?'’]|\([^\s()]{0,99}\)|[.,;:!?'’]{1,9}+(?=[\w/#%~(=-]))++"""
_HOST = rf"(?<![\w.@-])(?:{_LABEL}\.){{1,9}}"
_CAPITALIZED = r"\p{Lu}[\p{L}\p{M}]++(?:[-'’]\p{Lu}[\p{L}\p{M}]++)?"
_STREETS = (
    "Street|St|Avenue|Ave|Road|Rd|Boulevard|Blvd|Lane|Ln|Drive|Way|Court|Place|Square|Parkway"
)
_SHAPES = [
    (EMAIL, rf"{_MAILBOX}{_AT}{_LABEL}(?:{_DOT}{_LABEL}){{0,9}}"),
    (EMAIL, rf"{_MAILBOX} (?:@|(?i:at)) {_LABEL}(?: (?i:dot) {_LABEL}){{1,9}}"),
    (EMAIL, rf"{_MAILBOX} @ {_LABEL}(?:\.{_LABEL}){{1,9}}"),
    (URL, rf"(?i)\b(?:[a-z]{{2,9}}://|www\.){_PATH}"),
    (URL, rf"{_HOST}(?:[a-z]{{2,9}}(?=/\w)|{_ENDING})\b(?:(?=/){_PATH})?"),
    (PERSON, r"(?<![\w@])@\K\p{L}\w++"),
    (PERSON, rf"\b(?:{'|'.join(TITLES)})\.?[^\S\n](?!(?:{'|'.join(TITLES)})\b)\K{_CAPITALIZED}"),
    (PLACE, rf"\b\d{{1,5}}[A-Z]? (?:[A-Z\d][\w'’]*+\.? ){{1,4}}(?:{_STREETS})\b"),
    (PLACE, r"(?i)\bP\.? ?O\.? Box \d++"),
    (PLACE, r"(?<=, ?)[A-Z]{2} {1,2}\d{5}(?:-\d{4})?\b"),
    (PLACE, r"\b[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}\b"),
]
_COMPILED = [(kind, regex.compile(shape)) for kind, shape in _SHAPES]

_GAP = r"(?:\h?[\p{Pd}−./]\h?|\h)"
_NUMBER = regex.compile(
    rf"(?<![\d\p{{Sc}}])(?:\+\h?)?(?:\(\+?\d{{1,5}}\)(?:{_GAP}|\s)?|\d++{_GAP}?)++"
)
_EXTENSION = regex.compile(r"(?i),?\h?(?:x|ext\.?|extension)\h?\d{1,6}\b")
_YEAR = r"(?:1\d|20)\d\d"
_DATE = rf"[0-3]?\d([-./])[0-3]?\d\1(?:{_YEAR}|\d\d(?!\1))|{_YEAR}(?:{_GAP}[0-3]?\d){{0,2}}"
_FIGURE = rf"\(?(?:{_DATE}|\d+\.\d+|\d\d?)\)?"
_NO_PHONE = regex.compile(
    rf"(?:{_FIGURE}(?:(?!\.\d){_GAP}|$)){{1,3}}"
    rf"|{_YEAR}(?:{_GAP}{_YEAR})++"
    rf"|\d++\.\d++(?:(?!\.){_GAP}\d++\.\d++)++"
    r"|[1-9]\d?(?:[\h.]\d{3}){2}"
)
_FEWEST_DIGITS = 7


def find_shapes(text: str) -> Iterator[Mention]:
    """In no order, and they may overlap."""
    for kind, shape in _COMPILED:
        for match in shape.finditer(text):
            yield Mention(match.start(), match.end(), kind)
    # Placeholders of an earlier run are numbered with the new ones, so that none means two things.
    yield from (Mention(old.start(), old.end(), old[1]) for old in PLACEHOLDER.finditer(text))
    yield from _phone_numbers(text)


def _phone_numbers(text: str) -> Iterator[Mention]:
    """Any long number but a date, a range of years or an amount; so account numbers go too."""
    for match in _NUMBER.finditer(text):
        number = regex.sub(r"\D+$", "", match[0])
        if sum(map(str.isdecimal, number)) >= _FEWEST_DIGITS and not _NO_PHONE.fullmatch(number):
            end = match.start() + len(number)
            extension = _EXTENSION.match(text, end)
            yield Mention(match.start(), extension.end() if extension else end, PHONE)
