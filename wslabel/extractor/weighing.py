"""Score candidates by a weighted sum of their evidence, and fit the weights to gold."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from wslabel.corpus.arrays import Array
from wslabel.document import Span
from wslabel.extractor.candidates import Candidates
from wslabel.extractor.evidence import Evidence, all_evidence, is_odds
from wslabel.spans import first_come

Weights = Mapping[str, float]

_STIFFNESS, _ODDS_STIFFNESS = 4.0, 36.0  # how firmly a weight keeps its starting value


def weighed_spans(candidates: Candidates, weights: Weights) -> list[Span]:
    """The likeliest candidates that do not overlap, in order, with their chances."""
    if not len(candidates):
        return []
    rows, chances = likeliest(candidates, all_evidence(candidates), weights)
    columns = candidates.start[rows], candidates.end[rows], candidates.label[rows], chances
    found = zip(*(column.tolist() for column in columns), candidates.sources(rows.tolist()))
    return [
        Span(start, end, candidates.labels[label], sources, chance)
        for start, end, label, chance, sources in found
    ]


def likeliest(
    candidates: Candidates, evidence: Iterable[Evidence], weights: Weights
) -> tuple[Array, Array]:
    """The same as numbers of candidates, and their chances."""
    scores = np.zeros(len(candidates))
    for name, rows, values in evidence:
        scores[rows] += weights.get(name, 0.0) * values
    order = np.argsort(-scores, kind="stable")
    order = order[~candidates.is_vetoed[order]]
    columns = candidates.start[order], candidates.end[order], candidates.label[order], order
    chosen = np.array([row for *_, row in first_come(np.column_stack(columns).tolist())], np.int64)
    return chosen, (1 / (1 + np.exp(-scores[chosen].clip(-30, 30)))).round(4)


def fitted_weights(
    cases: Iterable[tuple[Iterable[Evidence], Array, Array]], start: Weights, say: float = 1.0
) -> dict[str, float]:
    """Logistic regression that stays near `start` where the gold says little.

    A case is a shard's evidence, which of its candidates the gold judges, and how right each is.
    With a `say` under 1, all weights but those of single rules move less.
    """
    from scipy.optimize import minimize
    from scipy.special import expit

    names = {name: column for column, name in enumerate(start)}
    evidence, is_right = _matrix([*cases], names)
    first = np.array([start.get(name, 0.0) for name in names])
    stiffness = np.array([_ODDS_STIFFNESS if is_odds(name) else _STIFFNESS for name in names])
    stiffness /= [1.0 if name.startswith("rule ") else say for name in names]

    def loss(weights: Array) -> tuple[float, Array]:
        scores, pull = evidence @ weights, stiffness * (weights - first)
        value = np.logaddexp(0, scores).sum() - scores @ is_right + pull @ (weights - first) / 2
        return value, evidence.T @ (expit(scores) - is_right) + pull

    weights = minimize(loss, first, jac=True, method="L-BFGS-B").x.round(3).tolist()
    return {name: weight for name, weight in sorted(zip(names, weights)) if weight}


def _matrix(
    cases: Sequence[tuple[Iterable[Evidence], Array, Array]], names: dict[str, int]
) -> tuple[Array, Array]:
    """A sparse row for each judged candidate, and whether it is right. Adds to `names`."""
    from scipy.sparse import coo_array

    rows, columns, values, count = [], [], [], 0
    for evidence, is_judged, _ in cases:
        for name, own, amounts in evidence:
            rows.append(own + count)
            columns.append(np.full(len(own), names.setdefault(name, len(names))))
            values.append(np.broadcast_to(amounts, len(own)).astype(float))
        count += len(is_judged)
    places = np.concatenate(rows), np.concatenate(columns)
    matrix = coo_array((np.concatenate(values), places), (count, len(names))).tocsr()
    is_judged, is_right = (np.concatenate([case[n] for case in cases]) for n in (1, 2))
    return matrix[np.flatnonzero(is_judged)], is_right[is_judged].astype(float)
