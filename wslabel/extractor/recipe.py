"""The default recipe: unknown words stay unknown, gold comes last, and the union is fitted."""

from typing import TYPE_CHECKING

from wslabel.extractor.lessons import Lessons, first_words
from wslabel.extractor.recall import guessed_misses, measured_misses
from wslabel.extractor.sentences import Sentence, tag
from wslabel.extractor.tuning import cautious_policy, fitted_policy
from wslabel.extractor.union import UnionPolicy

if TYPE_CHECKING:
    from wslabel.model.tagger import Tagger

_TAGGED_WORDS = 25_000  # of the training sample, to see how much the model would add
_HELD_OUT_SHARE = 0.2
_MIN_HELD_OUT_SPANS = 15


def teach(lessons: Lessons) -> tuple["Tagger", UnionPolicy]:
    from wslabel.model.training import GOLD, LAST_GOLD, WEAK, Settings

    trainer, weak, epochs = lessons.trainer(Settings()), lessons.weak, lessons.epochs
    tagger = trainer.tagger
    missed = measured_misses([*lessons.gold, *lessons.dev])
    if missed is None:
        missed = guessed_misses(weak)
    if weak:
        trainer.learn([sentence.weak_example() for sentence in weak], WEAK, epochs, missed)
    taught, held_out = (lessons.gold, []) if lessons.dev else _hold_out(lessons)
    if taught:
        trainer.learn([sentence.gold_example() for sentence in taught], GOLD, epochs)
        policy = UnionPolicy()
    else:
        sample = first_words(weak, _TAGGED_WORDS)
        policy = cautious_policy([*zip(sample, tag(tagger, sample))], missed)
    if judges := lessons.dev or held_out:
        policy = fitted_policy([*zip(judges, tag(tagger, judges))], policy)
    if held_out:
        trainer.checkpoint = None  # a resumed run must fit the policy before this stage too
        trainer.learn([sentence.gold_example() for sentence in lessons.gold], LAST_GOLD)
    return tagger, policy


def _hold_out(lessons: Lessons) -> tuple[list[Sentence], list[Sentence]]:
    """Gold to teach, and gold to judge the rules against the model, if there is enough for both."""
    shuffled = lessons.shuffled(lessons.gold)
    cut = int(_HELD_OUT_SHARE * len(shuffled))
    held_out = shuffled[:cut]
    is_enough = sum(len(sentence.gold) for sentence in held_out) >= _MIN_HELD_OUT_SPANS
    has_rules = any(sentence.weak for sentence in held_out)
    return (shuffled[cut:], held_out) if is_enough and has_rules else (lessons.gold, [])
