"""The default recipe: unknown words stay unknown, gold comes last, and the union is weighed."""

from dataclasses import replace
from typing import TYPE_CHECKING

from numpy.random import default_rng

from wslabel.corpus.language import stop_words
from wslabel.errors import logger
from wslabel.extractor.dev_tuning import dev_policy
from wslabel.extractor.gold import sentences_in
from wslabel.extractor.joining import learn_joinings
from wslabel.extractor.lessons import Lessons
from wslabel.extractor.sentences import word_count
from wslabel.extractor.tuning import find_most_gold, gold_policy, weak_policy, with_joinings
from wslabel.extractor.union import UnionPolicy
from wslabel.model.examples import Example

if TYPE_CHECKING:
    from wslabel.model.tagger import Tagger

_GOLD_LEANING = 1.0  # a model that knows its gold by heart is too wary of new words
_TEXT_PER_GOLD = 4  # with less text than so many times the gold, a student has too little to learn


def teach(lessons: Lessons) -> tuple["Tagger", UnionPolicy]:
    labels = lessons.labels
    if lessons.gold:
        tagger = _with_gold(lessons)
        policy = gold_policy(lessons.gold, labels, lessons.rules, lessons.weak)
        examples = [sentence.gold_example() for sentence in sentences_in(lessons.gold)]
    else:
        examples = [sentence.weak_example() for sentence in lessons.weak]
        tagger, missed = _without_gold(lessons, examples)
        policy = weak_policy(dict(zip(labels, missed)), lessons.weak)
        shares = (f"{1 / (1 + own):.0%} of {label}" for label, own in zip(labels, missed))
        logger.info(f"At a rough guess, the rules find {', '.join(shares)}")
    policy = with_joinings(policy, learn_joinings(examples, stop_words(lessons.pipeline)))
    if lessons.dev:
        policy = dev_policy(lessons.dev, tagger, policy)
    return tagger, policy


def _without_gold(lessons: Lessons, examples: list[Example]) -> tuple["Tagger", list[float]]:
    """With the words that the rules miss for each that they find, by label."""
    from wslabel.model.training import Settings
    from wslabel.model.weak import learn_weak_labels

    trainer = lessons.trainer(Settings())
    missed = learn_weak_labels(trainer, examples, lessons.epochs)
    assert missed is not None
    return trainer.tagger, missed.tolist()


def _with_gold(lessons: Lessons) -> "Tagger":
    from wslabel.model.student import learn_from_teachers
    from wslabel.model.training import Settings

    both, gold = _weak_then_gold(lessons), sentences_in(lessons.gold)
    has_text = word_count(lessons.weak) >= _TEXT_PER_GOLD * word_count(gold)
    if not has_text or find_most_gold(lessons.rules, lessons.gold):
        return both
    # Poor rules can mislead a model for good, so one that never saw them has an equal say.
    alone = _weak_then_gold(replace(lessons, weak=[], random=default_rng(lessons.seed)))
    student = lessons.trainer(Settings())
    student.tagger.network.load_state_dict(both.network.state_dict())
    texts, examples = [s.words for s in lessons.weak], [s.gold_example() for s in gold]
    learn_from_teachers(student, [both, alone], texts, examples, lessons.epochs)
    student.lean(_GOLD_LEANING)
    return student.tagger


def _weak_then_gold(lessons: Lessons) -> "Tagger":
    from wslabel.model.training import GOLD, Settings
    from wslabel.model.weak import learn_weak_labels

    trainer = lessons.trainer(Settings())
    if weak := [sentence.weak_example() for sentence in lessons.weak]:
        learn_weak_labels(trainer, weak, lessons.epochs, is_last=False)
    trainer.learn([s.gold_example() for s in sentences_in(lessons.gold)], GOLD, lessons.epochs)
    trainer.lean(_GOLD_LEANING)
    return trainer.tagger
