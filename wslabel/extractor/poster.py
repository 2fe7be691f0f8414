"""The recipe of LeFevre et al., "PLM-augmented rule-based classifiers", as they describe it."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from wslabel.aggregate import WeakLabels
from wslabel.corpus import Shard
from wslabel.corpus.arrays import Array, containing
from wslabel.corpus.tokenizer import code_points
from wslabel.errors import logger
from wslabel.extractor.gold import sentences_in
from wslabel.extractor.lessons import Lessons
from wslabel.extractor.sampling import chosen_sentences, sentences_by_label
from wslabel.extractor.sentences import Sentence
from wslabel.extractor.union import UnionPolicy
from wslabel.model.examples import Example

if TYPE_CHECKING:
    from wslabel.model.tagger import Tagger

_DOCUMENTS, _VALIDATION_SHARE = 8500, 1000 / 8500  # the poster's
_LONG_DOCUMENT_SENTENCES = 50
_TRIALS = 3
_LEARNING_RATES, _BATCH_SUBWORDS, _EPOCHS = (2e-5, 1e-4), (400, 800), (2, 3)


def sample_sentences(parts: Sequence[WeakLabels], random: np.random.Generator) -> list[Sentence]:
    """One sentence with a weak label and one without, for each document that has the first.

    Few long documents are taken by paragraph. One that has no sentence without a label gets
    one from anywhere in the corpus.
    """
    shards = [part.votes.shard for part in parts]
    sentences = sum(len(shard.sentence_starts) - 1 for shard in shards)
    documents = sum(map(len, shards))
    by_paragraph = documents < _DOCUMENTS and sentences > _LONG_DOCUMENT_SENTENCES * documents
    units = np.cumsum(np.concatenate([_opens_unit(shard, by_paragraph) for shard in shards]))
    is_labelled = np.zeros(len(units), bool)
    is_labelled[np.concatenate(sentences_by_label(parts))] = True

    def one_per_unit(numbers: Array) -> Array:
        shuffled = random.permutation(numbers)
        return shuffled[np.unique(units[shuffled], return_index=True)[1]]

    positives = random.permutation(one_per_unit(np.flatnonzero(is_labelled)))[:_DOCUMENTS]
    negatives = one_per_unit(np.flatnonzero(~is_labelled & np.isin(units, units[positives])))
    chosen = np.zeros(len(units), bool)
    chosen[positives] = chosen[negatives] = True
    spare = random.permutation(np.flatnonzero(~is_labelled & ~chosen))
    chosen[spare[: len(positives) - len(negatives)]] = True
    return chosen_sentences(parts, chosen, random)


def _opens_unit(shard: Shard, by_paragraph: bool) -> Array:
    """Whether each sentence is the first of its document, or of its line."""
    first_tokens = shard.sentence_starts[:-1]
    if by_paragraph:
        text = code_points("\n".join(shard.texts))
        units = np.flatnonzero(text == ord("\n")).searchsorted(shard.starts[first_tokens])
    else:
        units = containing(shard.document_starts, first_tokens)
    return np.diff(units, prepend=-1) != 0


def teach(lessons: Lessons) -> tuple["Tagger", UnionPolicy]:
    """Unmatched words are outside, and the whole model learns weak labels and gold together.

    Of a few random settings, the one with the lowest validation loss is kept.
    """
    from wslabel.model.training import Schedule, Settings

    taught, validation = _split(lessons)
    random, best_loss, best = lessons.random, math.inf, None
    for trial in range(1, _TRIALS + 1):
        rate = float(np.exp(random.uniform(*np.log(_LEARNING_RATES))))
        batch, epochs = int(random.choice(_BATCH_SUBWORDS)), int(random.choice(_EPOCHS))
        title, epochs = f"Trial {trial} of {_TRIALS}", lessons.epochs or epochs
        trainer = lessons.trainer(Settings(rate, batch, freezes_lower_half=False))
        trainer.learn(taught, Schedule(title, epochs, 1, 1), epochs)
        loss = trainer.validation_loss(validation)
        logger.info(
            f"{title}: learning rate {rate:.1e}, {batch} subwords a step, {epochs} epochs; "
            f"validation loss {loss:.4g}"
        )
        if best is None or loss < best_loss:
            best_loss, best = loss, trainer.tagger
    assert best is not None
    return best, UnionPolicy()


def _split(lessons: Lessons) -> tuple[list[Example], list[Example]]:
    """What is taught, and what validates it: the dev set, or else a part of the same."""
    weak = [replace(sentence, gold=sentence.weak) for sentence in lessons.weak]
    taught = lessons.shuffled([*weak, *sentences_in(lessons.gold)])
    examples = [sentence.gold_example() for sentence in taught]
    if lessons.dev:
        return examples, [sentence.gold_example() for sentence in sentences_in(lessons.dev)]
    cut = math.ceil(_VALIDATION_SHARE * len(examples))
    return examples[cut:] or examples, examples[:cut]
