"""Teach one tagger what several think of unlabelled text.

Taggers that learned a little gold by different roads err in different places, so their mean is
better than either. A student keeps that gain, and predicts as fast as one.
"""

from collections.abc import Sequence

import numpy as np
import torch

from wslabel.model.course import Course
from wslabel.model.examples import Example
from wslabel.model.tagging import Tagging
from wslabel.model.training import Schedule, Trainer

STUDENT = Schedule(
    "Learning from both models", epochs=1, min_steps=60, max_steps=400, head_speedup=2
)

_HIDDEN_SHARE = 0.15
_GOLD_REPEATS = 2


def learn_from_teachers(
    trainer: Trainer,
    teachers: Sequence[Tagging],
    sentences: Sequence[Sequence[str]],
    gold: Sequence[Example],
    epochs: int | None = None,
) -> None:
    """A whole stage, on the teachers' mean log odds for the sentences, and on the gold."""
    if not (random := trainer.next_stage()):
        return
    course = Course(trainer.tagger, [*map(Example, sentences), *[*gold] * _GOLD_REPEATS])
    said = np.stack([teacher.word_probabilities(sentences) for teacher in teachers])
    guesses = torch.as_tensor(said).clamp(min=1e-6).log().mean(dim=0).softmax(dim=1)
    numbers = course.numbers[course.numbers < len(guesses)]
    course.guesses = torch.zeros(course.allowed.shape)
    course.guesses[: len(numbers)] = guesses[numbers]
    # A student that must reach the teachers' answer from less learns more than they know.
    if (mask := trainer.tagger.tokenizer.mask_token_id) is not None:
        for inner in (window.subwords[1:-1] for window in course.windows):
            inner[random.random(len(inner)) < _HIDDEN_SHARE] = mask
    trainer.run(course, STUDENT, epochs, random)
