"""The default recipe: unknown words stay unknown, gold comes last, and the union is weighed."""

from typing import TYPE_CHECKING

from wslabel.errors import logger
from wslabel.extractor.gold import sentences_in
from wslabel.extractor.lessons import Lessons
from wslabel.extractor.tuning import dev_policy, gold_policy, weak_policy
from wslabel.extractor.union import UnionPolicy

if TYPE_CHECKING:
    from wslabel.model.tagger import Tagger

_GOLD_LEANING = 1.0  # a model that knows its gold by heart is too wary of new words


def teach(lessons: Lessons) -> tuple["Tagger", UnionPolicy]:
    from wslabel.model.training import GOLD, Settings
    from wslabel.model.weak import learn_weak_labels

    trainer, labels = lessons.trainer(Settings()), lessons.labels
    weak = [sentence.weak_example() for sentence in lessons.weak]
    missed = learn_weak_labels(trainer, weak, lessons.epochs, not lessons.gold) if weak else None
    if lessons.gold:
        gold = [sentence.gold_example() for sentence in sentences_in(lessons.gold)]
        trainer.learn(gold, GOLD, lessons.epochs)
        trainer.lean(_GOLD_LEANING)
        policy = gold_policy(lessons.gold, labels, lessons.rules)
    else:
        assert missed is not None
        policy = weak_policy(dict(zip(labels, missed.tolist())), lessons.weak)
        shares = (f"{1 / (1 + own):.0%} of {label}" for label, own in zip(labels, missed))
        logger.info(f"At a rough guess, the rules find {', '.join(shares)}")
    if lessons.dev:
        policy = dev_policy(lessons.dev, trainer.tagger, policy)
    return trainer.tagger, policy
