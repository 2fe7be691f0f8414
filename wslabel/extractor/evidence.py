"""What speaks for or against each candidate.

Extractors store their weights by the names here, so a name keeps its meaning for good.
"""

from collections.abc import Iterator

import numpy as np

from wslabel.corpus.arrays import Array, bounds, containing, paired, spread, unpaired
from wslabel.extractor.candidates import Candidates

_SURE_ODDS = 6.0  # log odds beyond this say no more

Evidence = tuple[str, Array, Array | float]  # a name, the candidates that have it, and how much


def all_evidence(candidates: Candidates) -> Iterator[Evidence]:
    """A name that starts with "rules:" is of spans that a rule gave, and "model:" of the rest."""
    odds = _odds(candidates.scores, len(candidates.labels))
    measures = _support(candidates) | _model_odds(candidates, odds) | _spelling(candidates)
    for side, is_on_side in [("rules", candidates.is_ruled), ("model", ~candidates.is_ruled)]:
        rows = np.flatnonzero(is_on_side)
        yield from ((f"{side}: {name}", rows, values[rows]) for name, values in measures.items())
        for label, own in _groups(candidates.label[rows], rows):
            yield f"{side}: label {candidates.labels[label]}", own, 1.0
    yield "model", np.flatnonzero(~candidates.is_ruled), 1.0
    yield from rule_evidence(candidates)
    yield from _short_form_evidence(candidates, odds)


def rule_evidence(candidates: Candidates) -> Iterator[Evidence]:
    """Only which rules gave each span."""
    yield "rules", np.flatnonzero(candidates.is_ruled), 1.0
    for voter, own in _groups(candidates.voters, candidates.voted):
        yield f"rule {candidates.weak.votes.voters[voter].source}", own, 1.0


def is_odds(name: str) -> bool:
    """Odds range over several units, where other evidence is mostly 0 or 1."""
    kind, _, measure = name.partition(": ")
    is_users = kind.startswith("rule ") or measure.startswith("label ")
    return not is_users and ("odds" in measure or measure == "margin")


def _support(candidates: Candidates) -> dict[str, Array]:
    lengths = candidates.end - candidates.start
    new_words = _sums(candidates, candidates.weak_labels < 0)
    return {
        "weak label": candidates.among(candidates.merged),
        "log votes": np.log1p(np.bincount(candidates.voted, minlength=len(candidates))),
        "the model's span": candidates.among(candidates.modelled),
        "no new words": new_words == 0,
        "extends a rule's span": (new_words > 0) & (new_words < lengths),
        "log length": np.log(lengths),
    }


def _model_odds(candidates: Candidates, by_token: Array) -> dict[str, Array]:
    """A new word is one without a weak label."""
    lengths = candidates.end - candidates.start
    owners, tokens = spread(candidates.start, candidates.end)
    firsts, labels = bounds(lengths)[:-1], candidates.label[owners]
    odds, is_new = by_token[tokens, labels], candidates.weak_labels[tokens] < 0
    least = np.minimum.reduceat(odds, firsts)
    before = _beyond(candidates, by_token, candidates.start, -1)
    after = _beyond(candidates, by_token, candidates.end, 0)
    in_document = _odds(_scores_by_word(candidates), len(candidates.labels))[tokens, labels]
    new_words = np.maximum(np.bincount(owners, is_new), 1)
    return {
        "mean odds": np.bincount(owners, odds) / lengths,
        "least odds": least,
        "odds before": before,
        "odds after": after,
        "margin": np.minimum.reduce([least, -before, -after]),
        "odds in the document": np.minimum.reduceat(in_document, firsts),
        "odds of new words": np.bincount(owners, odds * is_new) / new_words,
    }


def _spelling(candidates: Candidates) -> dict[str, Array]:
    """The default model cannot see capitals."""
    places = zip(candidates.start.tolist(), candidates.end.tolist())
    texts = [" ".join(candidates.words[start:end]) for start, end in places]
    return {
        "in capitals": np.array([text.isupper() for text in texts], bool),
        "capitalized": np.array([text[:1].isupper() for text in texts], bool),
        "hyphenated": np.array(["-" in text for text in texts], bool),
        "log characters": np.log([len(text) for text in texts]),
    }


def _short_form_evidence(candidates: Candidates, by_token: Array) -> Iterator[Evidence]:
    rows, (starts, ends) = candidates.shortened, candidates.long_forms
    owners, tokens = spread(starts, ends)
    labels = candidates.label[rows][owners]
    unruled_words = np.bincount(owners, candidates.weak_labels[tokens] != labels)
    odds = np.bincount(owners, by_token[tokens, labels]) / (ends - starts)
    yield "short form", rows, 1.0
    yield "short form: of a rule's span", rows, unruled_words == 0
    yield "short form: odds of the long", rows, odds


def _sums(candidates: Candidates, by_token: Array) -> Array:
    totals = bounds(by_token)
    return totals[candidates.end] - totals[candidates.start]


def _beyond(candidates: Candidates, by_token: Array, edges: Array, step: int) -> Array:
    """The odds of each candidate's label at the word beyond its edge."""
    is_inner = ~np.isin(edges, candidates.shard.sentence_starts)
    return np.where(is_inner, by_token[(edges + step) * is_inner, candidates.label], -_SURE_ODDS)


def _scores_by_word(candidates: Candidates) -> Array:
    """For each token, the mean scores of its word over its document."""
    numbers: dict[str, int] = {}
    words = np.array([numbers.setdefault(w.lower(), len(numbers)) for w in candidates.words], int)
    documents = containing(candidates.shard.document_starts, np.arange(len(words)))
    groups = np.unique(paired(documents, words), return_inverse=True)[1]
    sums = np.column_stack([np.bincount(groups, column) for column in candidates.scores.T])
    return (sums / np.bincount(groups)[:, None])[groups]


def _odds(scores: Array, labels: int) -> Array:
    """(tokens, labels): the log odds against the best other tag; 0 for a label not learned."""
    own, (second, best) = scores[:, 1:], np.hsplit(np.sort(scores, axis=1)[:, -2:], 2)
    odds = (own - np.where(own == best, second, best)).clip(-_SURE_ODDS, _SURE_ODDS)
    return np.pad(odds, [(0, 0), (0, labels - odds.shape[1])])


def _groups(keys: Array, rows: Array) -> Iterator[tuple[int, Array]]:
    """Each key with its distinct rows."""
    keys, rows = unpaired(np.unique(paired(keys, rows)))
    found, firsts = np.unique(keys, return_index=True)
    return zip(found.tolist(), np.split(rows, firsts[1:]))
