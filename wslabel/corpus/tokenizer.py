"""Split texts into tokens with spaCy's English rules, asking it once per distinct word."""

import re
import threading
from collections.abc import Sequence
from functools import cache
from itertools import chain, filterfalse
from typing import Any, NamedTuple

import numpy as np

from wslabel.corpus.arrays import Array, bounds, spread
from wslabel.spacy_import import import_spacy

# spaCy takes quadratic time on a run without white space, so longer runs are split plainly.
_LONGEST_RUN = 200
_PLAIN_TOKEN = re.compile(r"[\w\u0300-\u036f]+|.")
_USUAL_RUN = re.compile(r"""([("]?)([A-Za-z]*[a-z]{2}|[0-9]{2,})('s)?([)"]?)([.,;]?)("?)""")
_MOST_REMEMBERED_RUNS = 400_000

# spaCy leaves these inside a token, where they would hide a word from every rule.
_LETTER = r"[^\W\d_]"
_MORE_INFIXES = [
    r"""[][(){};|"“”?!–—\u200b]""",
    r"[.,](?=[\[(])",
    rf"(?<={_LETTER})[-/,:+](?=\d)",
    rf"(?<=\w)[+,](?={_LETTER})",
]
_IS_SPACE = np.array([chr(code).isspace() for code in range(0x3002)])


class Words(NamedTuple):
    """Tokens of one text. Token `i` is spelled `spellings[ids[i]]`."""

    starts: Array
    ends: Array
    ids: Array
    spellings: list[str]


def code_points(text: str) -> Array:
    return np.frombuffer(text.encode("utf-32-le"), np.uint32)


def tokenize(text: str) -> Words:
    """White space separates runs and is never a token; a run is one token or several."""
    runs = text.split()
    distinct_runs, run_ids = distinct(runs)
    pieces = _splitter().split(distinct_runs)
    spellings, piece_ids = distinct([*chain.from_iterable(pieces)])
    first_pieces = bounds([*map(len, pieces)])
    ids = piece_ids[spread(first_pieces[run_ids], first_pieces[run_ids + 1])[1]]

    # The tokens spell out the visible characters in order, which places them in the text.
    visible = np.flatnonzero(~_IS_SPACE.take(code_points(text), mode="clip"))
    cuts = bounds(np.fromiter(map(len, spellings), np.int64, len(spellings))[ids])
    return Words(visible[cuts[:-1]], visible[cuts[1:] - 1] + 1, ids, spellings)


def distinct(values: Sequence[str]) -> tuple[list[str], Array]:
    """The distinct values in order of appearance, and each value's index among them."""
    firsts: dict[str, int] = {}
    first_of = np.fromiter(map(firsts.setdefault, values, range(len(values))), np.int64)
    return list(firsts), (np.cumsum(first_of == np.arange(len(values))) - 1)[first_of]


class _Splitter:
    """Splits runs of visible characters, and remembers the splits."""

    def __init__(self) -> None:
        import_spacy()
        from spacy.lang.en import English
        from spacy.util import compile_infix_regex, compile_prefix_regex, compile_suffix_regex

        english: Any = English.Defaults
        self._rules = {
            "rules": english.tokenizer_exceptions,
            "prefix_search": compile_prefix_regex(english.prefixes).search,
            "suffix_search": compile_suffix_regex(english.suffixes).search,
            "infix_finditer": compile_infix_regex([*english.infixes, *_MORE_INFIXES]).finditer,
            "url_match": lambda run: "." in run and english.url_match(run),
        }
        self._exceptions = english.tokenizer_exceptions
        self._lock = threading.Lock()
        self._forget()

    def _forget(self) -> None:
        from spacy.tokenizer import Tokenizer
        from spacy.vocab import Vocab

        # A bare vocabulary spares spaCy the lexical attributes, which nothing here reads.
        self._spacy = Tokenizer(Vocab(), **self._rules)
        self._known: dict[str, tuple[str, ...]] = {}

    def split(self, runs: list[str]) -> list[tuple[str, ...]]:
        with self._lock:
            if len(self._known) > _MOST_REMEMBERED_RUNS:
                self._forget()
            unusual = []
            for run in filterfalse(self._known.__contains__, runs):
                if pieces := self._split_usual(run):
                    self._known[run] = pieces
                else:
                    unusual.append(run)
            self._learn(unusual)
            return [*map(self._known.__getitem__, runs)]

    def _split_usual(self, run: str) -> tuple[str, ...]:
        """What spaCy's rules come to for a word or a number between common marks, else ()."""
        if run in self._exceptions:
            return ()
        if run.isalpha() and run.isascii():
            return (run,)
        if len(run) > _LONGEST_RUN:
            return tuple(_PLAIN_TOKEN.findall(run))
        usual = _USUAL_RUN.fullmatch(run)
        if not usual or any(usual[2] + tail in self._exceptions for tail in ("", ".", "'s")):
            return ()
        return tuple(filter(None, usual.groups()))

    def _learn(self, runs: list[str]) -> None:
        # A line break is a token to spaCy, so no special case can reach across two runs.
        text = "\n".join(runs)
        places = self._spacy(text).to_array(["IDX", "LENGTH"]).tolist()
        spaced = " ".join([text[start : start + length] for start, length in places])
        self._known.update(zip(runs, (tuple(line.split()) for line in spaced.split("\n"))))


@cache
def _splitter() -> _Splitter:
    return _Splitter()
