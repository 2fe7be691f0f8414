"""What a recipe is given: the sentences, and how to start a tagger and its trainer."""

import hashlib
import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from wslabel.corpus.arrays import bounds
from wslabel.extractor.gold import Annotated, sentences_in
from wslabel.extractor.sentences import Sentence
from wslabel.output import PathLike
from wslabel.rules import Rules

if TYPE_CHECKING:
    from wslabel.model.training import Settings, Trainer


@dataclass
class Lessons:
    rules: Rules
    weak: list[Sentence]
    gold: list[Annotated]
    dev: list[Annotated]
    labels: list[str]
    pipeline: str
    model: PathLike
    epochs: int | None
    seed: int
    random: np.random.Generator
    checkpoint: PathLike | None
    _checkpoints: list[Path] = field(default_factory=list)

    def trainer(self, settings: "Settings") -> "Trainer":
        """With a new tagger, and a checkpoint file of its own."""
        from wslabel.model.checkpoint import Checkpoint
        from wslabel.model.tagger import Tagger
        from wslabel.model.training import Trainer

        seed = int(self.random.integers(2**63))
        tagger = Tagger.pretrained(self.model, self.labels, seed)
        if self.checkpoint is None:
            return Trainer(tagger, seed, settings)
        number = f"-{len(self._checkpoints) + 1}" * bool(self._checkpoints)
        self._checkpoints.append(path := Path(os.fspath(self.checkpoint) + number))
        weights = [round(weight.detach().sum().item(), 1) for weight in tagger.network.parameters()]
        annotated = sentences_in(self.gold), sentences_in(self.dev)
        run = repr((self.weak, annotated, self.epochs, seed, settings, weights))
        digest = hashlib.sha256(run.encode()).hexdigest()
        return Trainer(tagger, seed, settings, Checkpoint(path, digest))

    def remove_checkpoints(self) -> None:
        for path in self._checkpoints:
            path.unlink(missing_ok=True)

    def shuffled(self, sentences: Sequence[Sentence]) -> list[Sentence]:
        return [sentences[index] for index in self.random.permutation(len(sentences))]


def first_words(sentences: list[Sentence], words: int) -> list[Sentence]:
    """As many of the first sentences as hold so many words."""
    return sentences[: bounds([len(sentence.words) for sentence in sentences]).searchsorted(words)]
