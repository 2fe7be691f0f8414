"""Lists of phrases: those that the examples mark, and those that the rules mark by mistake.

A list fits its own examples perfectly, so it is judged by what it says of each fold when it is
made from the other folds alone.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np

from wslabel.corpus import Shard
from wslabel.corpus.arrays import Array
from wslabel.corpus.normalize import fold, plain
from wslabel.patterns.spelling import span_texts
from wslabel.patterns.terms import TermLists
from wslabel.synthesis.held_out import FOLDS
from wslabel.synthesis.induction.gold import Cast, Gold, Marking, Spans, TermList

_CAPITALIZED = 0.9  # the share of a label's phrases that makes capitals a part of them


def annotated_terms(gold: Gold, label: int) -> TermList:
    """The label's phrases, but for those that are more often something else."""
    own = Spans(*(edge[gold.labels == label] for edge in gold.spans))
    case_sensitive = keeps_case(gold, label)

    def terms(visible: Array) -> list[str]:
        phrases = distinct_phrases(gold.shard, own.among(visible), case_sensitive)
        spans = find_terms(gold.shard, phrases, case_sensitive).among(visible)
        balance = gold.has(label, spans).astype(int) - ~gold.holds(label, spans)
        return _by_balance(gold.shard, spans, balance, case_sensitive)

    return _cross_fitted(gold, "annotated", terms, case_sensitive, label, veto=False)


def mistaken_terms(gold: Gold, label: int, marked: Marking) -> TermList:
    """Phrases that the rules mark, and that never touch a span of the label."""
    own = Spans(*(edge[marked.labels == label] for edge in marked.spans))
    case_sensitive = keeps_case(gold, label)

    def terms(visible: Array) -> list[str]:
        phrases = distinct_phrases(gold.shard, own.among(visible), case_sensitive)
        if not phrases:
            return []
        # A list each, since in one list the longer phrases would hide the shorter.
        owners, *edges = TermLists([[own] for own in phrases], case_sensitive).find(gold.shard).T
        is_harmful = visible[edges[0]] & ~gold.rightly(Cast(label, Spans(*edges), veto=True))
        harmful = set(owners[is_harmful].tolist())
        return [phrase for number, phrase in enumerate(phrases) if number not in harmful]

    return _cross_fitted(gold, "mistaken", terms, case_sensitive, label, veto=True)


def keeps_case(gold: Gold, label: int) -> bool:
    phrases = span_texts(gold.shard, *(edge[gold.labels == label] for edge in gold.spans))
    return bool(np.mean([phrase != phrase.lower() for phrase in phrases]) >= _CAPITALIZED)


def distinct_phrases(shard: Shard, spans: Spans, case_sensitive: bool) -> list[str]:
    return sorted({*_spellings(shard, spans, case_sensitive)})


def find_terms(shard: Shard, terms: Sequence[str], case_sensitive: bool) -> Spans:
    if not terms:
        return Spans.joined([])
    return Spans(*TermLists([terms], case_sensitive).find(shard)[:, 1:].T)


def _cross_fitted(
    gold: Gold,
    kind: str,
    terms: Callable[[Array], list[str]],
    case_sensitive: bool,
    label: int,
    veto: bool,
) -> TermList:
    folds = [gold.fold_at == number for number in range(FOLDS)]
    parts = [find_terms(gold.shard, terms(~own), case_sensitive).among(own) for own in folds]
    every_token = np.ones(gold.shard.token_count, bool)
    return TermList(
        kind, partial(terms, every_token), case_sensitive, Cast(label, Spans.joined(parts), veto)
    )


def _by_balance(shard: Shard, spans: Spans, balance: Array, case_sensitive: bool) -> list[str]:
    totals: Counter[str] = Counter()
    for phrase, weight in zip(_spellings(shard, spans, case_sensitive), balance.tolist()):
        totals[phrase] += weight
    return sorted(phrase for phrase, total in totals.items() if total >= 0)


def _spellings(shard: Shard, spans: Spans, case_sensitive: bool) -> Iterator[str]:
    return map(plain if case_sensitive else fold, span_texts(shard, *spans))
