"""A page of search results, for plain words or a pattern."""

import re
from functools import lru_cache
from itertools import groupby
from operator import itemgetter
from typing import Literal

import numpy as np

from wslabel.corpus.arrays import bounds, containing
from wslabel.corpus.normalize import fold
from wslabel.patterns import Match, Matches, Pattern
from wslabel.patterns.parser import quote
from wslabel.rules import load_rules
from wslabel.workbench.extractions import voted_matches
from wslabel.workbench.notices import collecting
from wslabel.workbench.passages import corpus_passage, highlight
from wslabel.workbench.store import Json
from wslabel.workbench.texts import Place, Stretch, Texts

PAGE = 20
_HEAD = 1_000  # matches that are found before a page is shown; the rest are counted afterwards
Kind = Literal["words", "pattern"]

_PATTERN_SIGNS = re.compile(r"\[\s*[\]!(]|\[\s*\w+\s*!?=|\(\?|\||(^|\s)(/.+/|[<>]\w)")


class Search:
    def __init__(self, texts: Texts) -> None:
        self._texts = texts
        # Paging must not search again, but all of a common pattern's matches fill much memory.
        self._head, self._all = lru_cache(maxsize=8)(self._find), lru_cache(maxsize=1)(self._find)

    def page(self, query: str, kind: Kind | None, number: int, counted: bool = False) -> Json:
        """Without `kind`, a query is a pattern if it looks like one. An empty one browses.

        Unless it is `counted`, the page may say that its total is only `at_least` that. While
        a pattern's layers are being computed it says `waiting`, and holds up no other search.
        """
        if not query.strip():
            return self._browse(number)
        kind = kind or ("pattern" if _PATTERN_SIGNS.search(query) else "words")
        if kind == "pattern" and not self._texts.soon_has(Pattern(query).layers):
            return {"waiting": True}
        matches, notices = self._head(query, kind, _HEAD)
        at_least = len(matches) == _HEAD
        if at_least and (counted or number * PAGE >= _HEAD):
            matches, at_least = self._all(query, kind, None)[0], False
        results = [*map(self._result, matches[number * PAGE : (number + 1) * PAGE])]
        if kind == "words":
            results = _merged(results)
        return _page(kind, len(matches), results, notices) | {"at_least": at_least}

    def _find(self, query: str, kind: Kind, limit: int | None) -> tuple[Matches, list[str]]:
        with collecting() as notices:
            if kind == "pattern":
                pattern = Pattern(query)
                return self._texts.having(pattern.layers).search(pattern, limit), notices
            corpus = self._texts.corpus
            # Postings are quickest, but only a term is found however the text was tokenized.
            spelled = " ".join(map(quote, query.split()))
            if matches := corpus.search(spelled, limit) or self._unfinished(query, limit):
                return matches, []
            term = load_rules({"name": "search", "label": "search", "terms": [query]})
            return voted_matches(term.apply(corpus), 0), []

    def _unfinished(self, query: str, limit: int | None) -> Matches:
        """The last word may be still being typed."""
        *words, last = query.split()
        if not (last := fold(last)).isalnum():
            return Matches([])
        beginning = f"[norm=/{last}.*/]"
        return self._texts.corpus.search(" ".join([*map(quote, words), beginning]), limit)

    def _result(self, match: Match) -> Json:
        marked = [highlight(match.start, match.end, "match")]
        marked += [highlight(own.start, own.end, "capture") for own in match.captures]
        # An empty match lies between tokens, so its sentence's first token stands in for it.
        start, end = (match.start, match.end) if match.text else (match.sentence[0], 0)
        place = Place(match.id, start, max(end, start + 1))
        return corpus_passage(self._texts.stretch(place).in_sentence(), marked)

    def _browse(self, number: int) -> Json:
        shards = self._texts.corpus.shards
        firsts = bounds([len(shard.sentence_starts) - 1 for shard in shards])
        total = int(firsts[-1])
        results = []
        for sentence in _shuffled(total)[number * PAGE : (number + 1) * PAGE].tolist():
            shard = shards[owner := containing(firsts, sentence)]
            first = int(shard.sentence_starts[sentence - firsts[owner]])
            results.append(corpus_passage(Stretch(shard, first, first + 1).in_sentence()))
        return _page("browse", total, results, [])


def _merged(results: list[Json]) -> list[Json]:
    """A sentence with several matches is shown once."""
    runs = ([*run] for _, run in groupby(results, itemgetter("id", "tokens")))
    return [run[0] | {"highlights": [h for own in run for h in own["highlights"]]} for run in runs]


@lru_cache(maxsize=1)
def _shuffled(count: int) -> np.ndarray:
    return np.random.default_rng(0).permutation(count)


def _page(kind: str, total: int, results: list[Json], notices: list[str]) -> Json:
    pages = -(-total // PAGE)
    return {"kind": kind, "total": total, "pages": pages, "results": results, "notices": notices}
