"""How much the rules miss, found without gold.

A linear tagger ranks words that it has never seen, in any context. It cannot know which of those
the rules list, so among the words that it ranks first, the labelled share is the rules' recall.
"""

import zlib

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


def estimated_recall(course: Course, vectors: torch.Tensor, random: np.random.Generator) -> Array:
    """By label, over words."""
    tags = course.allowed.byte().argmax(dim=1)  # outside, where that is allowed
    targets = one_hot(tags, course.allowed.shape[1]).bool()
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
