"""Split texts into tokens with spaCy's rules for their language, asking once per distinct word."""

import re
import threading
from functools import cache
from itertools import chain, filterfalse
from typing import Any, NamedTuple

import numpy as np

from wslabel.corpus.arrays import Array, bounds, distinct, spread
from wslabel.corpus.language import ENGLISH
from wslabel.errors import WslabelError
from wslabel.lean_imports import import_spacy

# spaCy takes quadratic time on a run without white space, so longer runs are split plainly.
_LONGEST_RUN = 200
_PLAIN_TOKEN = re.compile(r"[\w\u0300-\u036f]+|.")
_USUAL_RUN = re.compile(r"""([("]?)([A-Za-z]*[a-z]{2}|[0-9]{2,})('s)?([)"]?)([.,;]?)("?)""")
_MOST_REMEMBERED_RUNS = 400_000
_PART = re.compile(
    r"(?s).{1,3000000}\S*|^"
)  # a string per run of a huge text would fill the memory
_STRETCH = re.compile("[^。]{1,2000}|。")  # some segmenters refuse a long input

# spaCy leaves these inside a token, where they would hide a word from every rule.
_LETTER = r"[^\W\d_]"
_MORE_INFIXES = [
    r"""[][(){};|"“”?!–—\u200b]""",
    r"[.,](?=[\[(])",
    rf"(?<={_LETTER})[-/,:+](?=\d)",
    rf"(?<=\w)[+,](?={_LETTER})",
]
_IS_VISIBLE = np.array([not chr(code).isspace() for code in range(0x3002)])


class Words(NamedTuple):
    """Tokens of one text. Token `i` is spelled `spellings[ids[i]]`; spellings may repeat."""

    starts: Array
    ends: Array
    ids: Array
    spellings: list[str]


def code_points(text: str) -> Array:
    return np.frombuffer(text.encode("utf-32-le"), np.uint32)


def tokenize(text: str, language: str = ENGLISH) -> Words:
    """White space separates runs and is never a token; a run is one token or several."""
    parts = _PART.finditer(text)
    return joined([(part.start(), _tokenize(part[0], language)) for part in parts])


def joined(parts: list[tuple[int, Words]]) -> Words:
    """The tokens of a text, from those of its parts, each with the offset where it begins."""
    if len(parts) == 1:
        return parts[0][1]
    first_ids = bounds([len(words.spellings) for _, words in parts])
    return Words(
        np.concatenate([words.starts + offset for offset, words in parts]),
        np.concatenate([words.ends + offset for offset, words in parts]),
        np.concatenate([words.ids + first for first, (_, words) in zip(first_ids, parts)]),
        [spelling for _, words in parts for spelling in words.spellings],
    )


def _tokenize(text: str, language: str) -> Words:
    runs = text.split()
    distinct_runs, run_ids = distinct(runs)
    pieces = _splitter(language).split(distinct_runs)
    spellings, piece_ids = distinct([*chain.from_iterable(pieces)])
    first_pieces = bounds([*map(len, pieces)])
    ids = piece_ids[spread(first_pieces[run_ids], first_pieces[run_ids + 1])[1]]

    # The tokens spell out the visible characters in order, which places them in the text.
    visible = _IS_VISIBLE.take(code_points(text), mode="clip").nonzero()[0]
    cuts = bounds(np.fromiter(map(len, spellings), np.int64, len(spellings))[ids])
    return Words(visible[cuts[:-1]], visible[cuts[1:] - 1] + 1, ids, spellings)


class _Splitter:
    """Splits runs of visible characters, and remembers the splits."""

    def __init__(self, language: str, rules: Any) -> None:
        from spacy.util import compile_infix_regex, compile_prefix_regex, compile_suffix_regex

        self._rules = {
            "rules": rules.tokenizer_exceptions,
            "prefix_search": compile_prefix_regex(rules.prefixes).search,
            "suffix_search": compile_suffix_regex(rules.suffixes).search,
            "infix_finditer": compile_infix_regex([*rules.infixes, *_MORE_INFIXES]).finditer,
            "url_match": lambda run: "." in run and rules.url_match(run),
            "token_match": rules.token_match,
        }
        self._exceptions = rules.tokenizer_exceptions
        self._is_english = language == ENGLISH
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
            if unusual:
                self._learn(unusual)
            return [*map(self._known.__getitem__, runs)]

    def _split_usual(self, run: str) -> tuple[str, ...]:
        """What spaCy's rules come to for a word or a number between common marks, else ()."""
        if run in self._exceptions:
            return ()
        if run.isalpha() and run.isascii() and self._is_english:
            return (run,)
        if len(run) > _LONGEST_RUN:
            return tuple(_PLAIN_TOKEN.findall(run))
        usual = self._is_english and _USUAL_RUN.fullmatch(run)
        if not usual or any(usual[2] + tail in self._exceptions for tail in ("", ".", "'s")):
            return ()
        return tuple(filter(None, usual.groups()))

    def _learn(self, runs: list[str]) -> None:
        # A line break is a token to spaCy, so no special case can reach across two runs.
        text = "\n".join(runs)
        places = self._spacy(text).to_array(["IDX", "LENGTH"]).tolist()
        spaced = " ".join([text[start : start + length] for start, length in places])
        self._known.update(zip(runs, (tuple(line.split()) for line in spaced.split("\n"))))


class _Segmenter:
    """For the languages that spaCy splits by dictionary or by character, such as Chinese."""

    def __init__(self, language: str) -> None:
        try:
            self._spacy = import_spacy().blank(language).tokenizer
        except ImportError as error:
            raise WslabelError(f"spaCy cannot tokenize the language {language}: {error}") from None
        self._lock = threading.Lock()

    def split(self, runs: list[str]) -> list[tuple[str, ...]]:
        with self._lock:
            return [tuple(chain(*map(self._segment, _STRETCH.findall(run)))) for run in runs]

    def _segment(self, stretch: str) -> list[str]:
        pieces = [token.text for token in self._spacy(stretch)]
        return pieces if "".join(pieces) == stretch else _PLAIN_TOKEN.findall(stretch)


@cache
def _splitter(language: str) -> _Splitter | _Segmenter:
    rules = import_spacy().util.get_lang_class(language).Defaults
    if "tokenizer" in rules.config.get("nlp", {}):
        return _Segmenter(language)
    return _Splitter(language, rules)
