"""Learn weak labels, without learning to miss what the rules miss.

A whole network would soon know by heart which words have no label. So a linear tagger, which
cannot, goes first. The network starts from it, and is not told to forget the words it suspects.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from torch.nn.functional import linear

from wslabel.corpus.arrays import Array, bounds
from wslabel.model.course import Course
from wslabel.model.examples import OUTSIDE_TAG, Example
from wslabel.model.linear import fit_linear
from wslabel.model.loss import weak_label_weight
from wslabel.model.recall import estimated_recall
from wslabel.model.training import Schedule, Trainer

WEAK = Schedule("Learning weak labels", epochs=1, min_steps=60, max_steps=400, head_speedup=2)

_LINEAR_STEPS = 600
_SUSPECT_ODDS = math.log(1 / 9)  # a word that is less like the labelled ones was not missed
_PULL_POWER = 3
_CHECKED_WORDS = 20_000
_MAX_SHIFT = 3.0


@dataclass(frozen=True)
class Outcome:
    """What the tagger makes of the first words of its examples, and what the rules miss."""

    probabilities: NDArray[np.float32]  # (words, tags)
    weak_tags: Array
    sentence_starts: Array
    missed_per_found: Array  # by label: 1 / recall - 1


def learn_weak_labels(
    trainer: Trainer, examples: Sequence[Example], epochs: int | None = None
) -> Outcome | None:
    """None if the checkpoint is past this stage. The examples must be in random order."""
    if not (random := trainer.next_stage()):
        return None
    course = Course(trainer.tagger, examples)
    course.label_weight = weak_label_weight(course.labelled_share)
    missed = _start_from_linear(trainer, course, random)
    trainer.run(course, WEAK, epochs, random)

    # The loss ranks words well, but says little of how many to take.
    windows = bounds([len(w.words) for w in course.windows]).searchsorted(_CHECKED_WORDS)
    vectors = trainer.vectors(course, "Checking the model", int(windows))
    tags = course.allowed[: len(vectors)].byte().argmax(dim=1).numpy()
    weight, bias = trainer.head()
    expected = _counts(tags, len(missed)) * (1 + missed)
    shifts = _shifts(linear(vectors, weight, bias), expected).clamp(-_MAX_SHIFT, _MAX_SHIFT)
    trainer.set_head(weight, bias + shifts)
    starts = np.flatnonzero(course.opens_sentence[: len(tags)])
    probabilities = linear(vectors, *trainer.head()).softmax(dim=1).numpy()
    return Outcome(probabilities, tags, np.union1d(starts, [0, len(tags)]), missed)


def _start_from_linear(trainer: Trainer, course: Course, random: np.random.Generator) -> Array:
    """Set the head and the course's pulls. By label, the words missed for each one found."""
    vectors = trainer.vectors(course, "Reading the sample")
    weight, bias = fit_linear(vectors, course.allowed, course.label_weight, _LINEAR_STEPS, random)
    unknown = linear(vectors, weight, bias)[~course.is_labelled]
    found = _counts(course.allowed.byte().argmax(dim=1).numpy(), len(bias) - 1)
    suspects = (_odds(unknown) > _SUSPECT_ODDS).sum(dim=0).numpy()
    missed = np.minimum(found * (1 / estimated_recall(course, vectors, random) - 1), suspects)
    bias = bias + _shifts(unknown, missed).clamp(0, -_SUSPECT_ODDS)
    trainer.set_head(weight, bias)

    pulls = linear(vectors, weight, bias).softmax(dim=1)[:, OUTSIDE_TAG] ** _PULL_POWER
    # A rule's span mostly ends where it should, and nothing else teaches where that is.
    is_labelled, opens = course.is_labelled, torch.as_tensor(course.opens_sentence)
    pulls[(is_labelled.roll(1) & ~opens) | (is_labelled & ~opens).roll(-1)] = 1.0
    course.pulls = pulls * ~is_labelled
    return missed / np.maximum(found, 1)


def _counts(tags: Array, labels: int) -> Array:
    return np.bincount(tags, minlength=labels + 1)[1:]


def _odds(scores: torch.Tensor) -> torch.Tensor:
    """(words, labels): the log odds against outside, for each word's likeliest label only."""
    odds = scores[:, 1:] - scores[:, OUTSIDE_TAG, None]
    return odds.masked_fill(odds < odds.amax(dim=1, keepdim=True), -torch.inf)


def _shifts(scores: torch.Tensor, counts: Array) -> torch.Tensor:
    """By tag, what to add to the scores so that each label gets so many words. It may be inf."""
    ranked, shifts = _odds(scores).sort(dim=0, descending=True).values, torch.zeros(len(counts) + 1)
    for label, count in enumerate(counts.round().astype(int).tolist()):
        if 0 < count < len(ranked):
            shifts[label + 1] = -ranked[count - 1 : count + 1, label].mean()
    return shifts
