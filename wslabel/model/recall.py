"""Two ways to tell the rules' recall without gold. Where either is wrong, it is mostly too high."""

import re
import zlib
from collections import Counter

import numpy as np
import torch
from torch.nn.functional import linear, one_hot

from wslabel.corpus.arrays import Array
from wslabel.model.course import Course
from wslabel.model.examples import OUTSIDE_TAG
from wslabel.model.linear import fit_linear

_FOLDS, _STEPS = 4, 200
_FIRST_SHARE = 0.6  # of as many words as have the label; further down, the tagger errs too often
_USUAL_RECALL = 0.7  # the poster's
_USUAL_WORDS = 30  # what is usual counts as much as so many ranked words

_CLOSED_RECALL, _OPEN_RECALL = 0.6, 0.85
_OPEN_NOVELTY = 0.7
_WORDS_SEEN = 300


def recall_by_ranking(course: Course, vectors: torch.Tensor, random: np.random.Generator) -> Array:
    """By label, over words.

    A linear tagger ranks words that it has never seen, in any context. It cannot know which of
    them the rules list, so among those that it ranks first, the labelled share is the recall.
    """
    targets = one_hot(course.tags, course.allowed.shape[1]).bool()
    folds = torch.tensor([zlib.crc32(word.lower().encode()) % _FOLDS for word in course.words])
    scores = torch.zeros(targets.shape)
    for fold in folds.unique():
        if (is_seen := folds != fold).any():
            head = fit_linear(vectors[is_seen], targets[is_seen], 1.0, _STEPS, random)
            scores[~is_seen] = linear(vectors[~is_seen], *head).log_softmax(dim=1)

    labels = [tag for tag in range(targets.shape[1]) if tag != OUTSIDE_TAG]
    firsts = [scores[:, t].topk(int(_FIRST_SHARE * targets[:, t].sum())).indices for t in labels]
    found = np.array([course.is_labelled[own].sum().item() for own in firsts])
    ranked = np.array([len(own) for own in firsts])
    overall = (found.sum() + _USUAL_WORDS * _USUAL_RECALL) / (ranked.sum() + _USUAL_WORDS)
    return (found + _USUAL_WORDS * overall) / (ranked + _USUAL_WORDS)


def recall_by_variety(course: Course) -> Array:
    """By label, over words.

    Rules that keep matching the same few words miss the long tail of rare ones. Rules that keep
    matching new words, as a large dictionary does, already reach into it.
    """
    counts: list[Counter[str]] = [Counter() for _ in range(course.allowed.shape[1] - 1)]
    for word, tag in zip(course.words, course.tags.tolist()):
        if tag != OUTSIDE_TAG:
            counts[tag - 1][re.sub(r"\d+", "0", word.lower())] += 1
    return np.interp([*map(_novelty, counts)], [0, _OPEN_NOVELTY], [_CLOSED_RECALL, _OPEN_RECALL])


def _novelty(counts: Counter[str]) -> float:
    """Good-Turing: the chance that a word is new, after a fixed number of them."""
    total = max(counts.total(), _WORDS_SEEN)
    return sum(n / total * (1 - _WORDS_SEEN / total) ** (n - 1) for n in counts.values())
