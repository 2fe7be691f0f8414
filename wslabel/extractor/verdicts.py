"""What annotations say of each candidate."""

from collections.abc import Collection, Sequence

import numpy as np

from wslabel.corpus.arrays import Array, spread
from wslabel.extractor.candidates import Candidates
from wslabel.extractor.gold import Annotated


def verdicts(
    candidates: Candidates,
    part: Annotated,
    parts: Sequence[Annotated],
    long_labels: Collection[str] = (),
) -> tuple[Array, Array]:
    """Which candidates the gold judges, and how right each is. It is silent on labels it lacks.

    Only the exact span is right, unless its label is long. Annotators differ over where a clause
    ends, so that is as right as the share of words that it has in common with a gold span.
    """
    annotated = set().union(*(other.labels for other in parts))
    labels = [candidates.labels[number] for number in candidates.label]
    places = zip(candidates.start.tolist(), candidates.end.tolist(), labels)
    is_judged = np.array([label in annotated for label in labels], bool) & ~candidates.is_vetoed
    rightness = np.array([own in part.places for own in places], float)
    for label in long_labels:
        rows = np.flatnonzero([own == label for own in labels])
        gold = np.array([own[:2] for own in part.places if own[2] == label], int).reshape(-1, 2)
        rightness[rows] = _overlaps(candidates.start[rows], candidates.end[rows], np.sort(gold, 0))
    return is_judged & part.covers(candidates.start), rightness


def _overlaps(starts: Array, ends: Array, gold: Array) -> Array:
    """Each span's best Dice coefficient. `gold` is (spans, 2), in order and without overlaps."""
    firsts, lasts = gold[:, 1].searchsorted(starts, "right"), gold[:, 0].searchsorted(ends)
    owners, touched = spread(firsts, lasts)
    (gold_starts, gold_ends), best = gold[touched].T, np.zeros(len(starts))
    common = np.minimum(ends[owners], gold_ends) - np.maximum(starts[owners], gold_starts)
    np.maximum.at(best, owners, 2 * common / ((ends - starts)[owners] + gold_ends - gold_starts))
    return best
