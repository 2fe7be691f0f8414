"""What a synthesized pattern is made of, and how it is written."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from wslabel.patterns.parser import quote

SHAPE = "shape"  # no layer of the corpus: a regex on `word`
LEXICAL_LAYERS = frozenset({"word", "norm", "lemma"})
QUANTIFIERS = ("", "+", "?", "*")
_RUNS = re.compile(r"([0-9]+)|([A-Z]+)|([a-z]+)|(.)", re.DOTALL)


class Test(NamedTuple):
    layer: str
    value: str

    def __str__(self) -> str:
        if self.layer == SHAPE:
            return f"word=/{self.value}/"
        return f"{self.layer}={quote(self.value)}"


class Element(NamedTuple):
    """A token that passes one of the tests, in one of the pattern's parts."""

    tests: tuple[Test, ...]
    quantifier: str = ""
    part: int = 0

    @property
    def is_optional(self) -> bool:
        return self.quantifier in ("?", "*")

    def __str__(self) -> str:
        if len(self.tests) == 1 and self.tests[0].layer == "norm":
            return quote(self.tests[0].value) + self.quantifier
        return f"[{' | '.join(map(str, self.tests))}]{self.quantifier}"


def write_pattern(elements: Iterable[Element], parts: Sequence[str | None] = (None,)) -> str:
    """Each part that has a name becomes a capture.

    >>> of, name = Element((Test("norm", "of"),)), Element((Test("tag", "NNP"),), "+", part=1)
    >>> write_pattern([of, name], [None, "arg"])
    'of (?<arg> [tag=NNP]+)'
    """
    written: list[list[str]] = [[] for _ in parts]
    for element in elements:
        written[element.part].append(str(element))
    bodies = zip(parts, map(" ".join, written))
    return " ".join(f"(?<{name}> {body})" if name else body for name, body in bodies if body)


def is_content(tag: str | None) -> bool:
    """Whether a Penn Treebank or Universal tag is a noun's, a verb's or an adjective's."""
    return (tag or "").startswith(("NN", "VB", "JJ", "NOUN", "PROPN", "VERB", "ADJ"))


def inflects(tag: str | None) -> bool:
    return is_content(tag) and tag not in ("NNP", "PROPN")


def shape_of(word: str) -> str | None:
    """A regex for the words that are written like this one, if it holds digits.

    >>> shape_of("AB-1234"), shape_of("dog")
    ('[A-Z]+[-][0-9]{4}', None)
    """
    if not re.search("[0-9]", word) or not word.isascii():
        return None
    return _RUNS.sub(_shape_of_run, word)


def _shape_of_run(run: re.Match[str]) -> str:
    digits, upper, _, mark = run.groups()
    if digits:
        return "[0-9]{1,2}" if len(digits) < 3 else f"[0-9]{{{len(digits)}}}"
    if mark:
        return f"[{mark}]" if mark in "-.,:+" else f"\\{mark}"
    return "[A-Z]+" if upper else "[a-z]+"
