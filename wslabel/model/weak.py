"""Learn weak labels, without learning to miss what the rules miss.

A whole network would soon know by heart which words have no label. So a linear tagger, which
cannot, goes first. The network starts from it, and is not told to forget the words it suspects.
"""

import math
from collections.abc import Sequence

import numpy as np
import torch
from torch.nn.functional import linear

from wslabel.corpus.arrays import Array, bounds
from wslabel.model.course import Course
from wslabel.model.examples import OUTSIDE_TAG, Example
from wslabel.model.linear import fit_linear
from wslabel.model.loss import weak_label_weight
from wslabel.model.recall import recall_by_ranking, recall_by_variety
from wslabel.model.training import Schedule, Trainer

WEAK = Schedule("Learning weak labels", epochs=1, min_steps=60, max_steps=400, head_speedup=2)

_LINEAR_STEPS = 600
_SUSPECT_ODDS = math.log(1 / 9)  # a word that is less like the labelled ones was not missed
_PULL_POWER = 3
_CHECKED_WORDS = 20_000
_MAX_SHIFT = 5.0


def learn_weak_labels(
    trainer: Trainer, examples: Sequence[Example], epochs: int | None = None, is_last: bool = True
) -> Array | None:
    """By label, the words that the rules miss for each that they find: 1 / recall - 1.

    None unless this is the last stage of the training. The examples must be in random order.
    """
    if not (random := trainer.next_stage()):
        return None
    course = Course(trainer.tagger, examples)
    course.label_weight = weak_label_weight(course.labelled_share)
    missed = _start_from_linear(trainer, course, random)
    trainer.run(course, WEAK, epochs, random)
    if not is_last:
        return None
    windows = bounds([len(window.words) for window in course.windows]).searchsorted(_CHECKED_WORDS)
    vectors = trainer.vectors(course, "Checking the model", int(windows))
    return _balance(trainer, course, linear(vectors, *trainer.head()), missed)


def _balance(trainer: Trainer, course: Course, scores: torch.Tensor, missed: Array) -> Array:
    """The loss ranks words well, but not how many to take: as many as are found and missed."""
    guessed = np.maximum(missed, 1 / recall_by_variety(course) - 1)
    odds, found = _odds(scores).amax(dim=1), _found(course.tags[: len(scores)], len(missed))
    # Variety says nothing of the unknown words, so it may not push the model past its own view.
    shift = max(_shift(odds, found @ (1 + missed)), min(_shift(odds, found @ (1 + guessed)), 0.0))
    trainer.lean(min(max(shift, -_MAX_SHIFT), _MAX_SHIFT))
    return guessed


def _start_from_linear(trainer: Trainer, course: Course, random: np.random.Generator) -> Array:
    """Set the head and the course's pulls, and return what the rules miss."""
    vectors = trainer.vectors(course, "Reading the sample")
    weight, bias = fit_linear(vectors, course.allowed, course.label_weight, _LINEAR_STEPS, random)
    odds = _odds(linear(vectors, weight, bias)[~course.is_labelled])
    found, suspects = _found(course.tags, len(bias) - 1), (odds > _SUSPECT_ODDS).sum(dim=0).numpy()
    missed = np.minimum(found * (1 / recall_by_ranking(course, vectors, random) - 1), suspects)
    bias[1:] += torch.tensor([*map(_shift, odds.T, missed)]).clamp(0, -_SUSPECT_ODDS)
    trainer.set_head(weight, bias)

    pulls = linear(vectors, weight, bias).softmax(dim=1)[:, OUTSIDE_TAG] ** _PULL_POWER
    # A rule's span mostly ends where it should, and nothing else teaches where that is.
    is_labelled, opens = course.is_labelled, torch.as_tensor(course.opens_sentence)
    pulls[(is_labelled.roll(1) & ~opens) | (is_labelled & ~opens).roll(-1)] = 1.0
    course.pulls = pulls * ~is_labelled
    return missed / np.maximum(found, 1)


def _found(tags: torch.Tensor, labels: int) -> Array:
    return tags.bincount(minlength=labels + 1)[1:].numpy()


def _odds(scores: torch.Tensor) -> torch.Tensor:
    """(words, labels): the log odds against outside, for each word's likeliest label only."""
    odds = scores[:, 1:] - scores[:, OUTSIDE_TAG, None]
    return odds.masked_fill(odds < odds.amax(dim=1, keepdim=True), -torch.inf)


def _shift(odds: torch.Tensor, words: float) -> float:
    """What to add to the odds, so that so many words are above even. It may be infinite."""
    if not 0 < (count := round(words)) < len(odds):
        return 0.0
    return -odds.topk(count + 1).values[-2:].mean().item()
