"""Fine-tune a tagger, in stages that a checkpoint can resume."""

import math
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from itertools import islice

import numpy as np
import torch

from wslabel.model.batching import length_sorted_batches, padded
from wslabel.model.checkpoint import Checkpoint
from wslabel.model.course import Course
from wslabel.model.examples import OUTSIDE_TAG, Example
from wslabel.model.frozen import FrozenHalf
from wslabel.model.hardware import seeded
from wslabel.model.linear import start_bias
from wslabel.model.progress import Progress
from wslabel.model.tagger import Tagger
from wslabel.model.windows import Window

_TUNED_WIDTH = 768  # the rate was chosen at this hidden size, and scales inversely with it
_WARMUP_SHARE = 0.1


@dataclass(frozen=True)
class Schedule:
    """So many passes over the examples, but within these bounds of steps."""

    title: str
    epochs: int
    min_steps: int
    max_steps: int
    head_speedup: int = 20  # a head that learns first keeps its noise from undoing the pretraining


GOLD = Schedule("Learning gold", epochs=5, min_steps=120, max_steps=2000)


@dataclass(frozen=True)
class Settings:
    learning_rate: float = 5e-5
    batch_subwords: int = 400
    freezes_lower_half: bool = True


_DEFAULTS = Settings()


class Trainer:
    """Gives the tagger a fresh head, and teaches it in as many stages as there are calls.

    With a checkpoint, the same calls skip what it has done, and end in the same weights.
    """

    def __init__(
        self,
        tagger: Tagger,
        seed: int = 0,
        settings: Settings = _DEFAULTS,
        checkpoint: Checkpoint | None = None,
    ) -> None:
        self.tagger, self._settings, self._checkpoint = tagger, settings, checkpoint
        self._seed, self._stage = seed, 0
        linears = [m for m in tagger.network.modules() if isinstance(m, torch.nn.Linear)]
        self._head = getattr(tagger.network, "classifier", linears[-1])
        self._frozen = FrozenHalf(tagger.network) if settings.freezes_lower_half else None

    def next_stage(self) -> np.random.Generator | None:
        """Its random numbers, or None if the checkpoint is past it."""
        self._stage += 1
        if self._frozen:
            self._frozen.forget()
        if self._checkpoint and self._checkpoint.place[0] > self._stage:
            return None
        return np.random.default_rng([self._seed, self._stage])

    def learn(
        self, examples: Sequence[Example], schedule: Schedule = GOLD, epochs: int | None = None
    ) -> None:
        """A whole stage on examples in which every word is known."""
        if random := self.next_stage():
            course = Course(self.tagger, examples)
            if self._stage == 1:
                weight = torch.as_tensor(random.normal(0, 0.02, self._head.weight.shape))
                self.set_head(weight, start_bias(len(weight), course.labelled_share))
            self.run(course, schedule, epochs, random)

    def run(
        self, course: Course, schedule: Schedule, epochs: int | None, random: np.random.Generator
    ) -> None:
        """The steps of the present stage. `epochs` overrides the schedule."""
        tagger, checkpoint = self.tagger, self._checkpoint
        batches = self._batches(course.windows, schedule, epochs, random)
        seeds = random.integers(2**63, size=len(batches)).tolist()
        optimizer = self._optimizer(schedule.head_speedup)
        rates = [group["lr"] for group in optimizer.param_groups]
        done = 0
        if checkpoint and checkpoint.place[0] == self._stage:
            done = checkpoint.place[1]
            checkpoint.restore(optimizer)
            self._recall(batches[:done])
        tagger.network.train()
        with Progress(schedule.title, len(batches) - done) as progress:
            for step in range(done, len(batches)):
                for group, rate in zip(optimizer.param_groups, rates):
                    group["lr"] = rate * _rate_share(step, len(batches))
                with seeded(seeds[step], tagger.device):
                    self._loss(batches[step], course).backward()
                torch.nn.utils.clip_grad_norm_(tagger.network.parameters(), 1.0, foreach=True)
                optimizer.step()
                optimizer.zero_grad()
                if checkpoint:
                    checkpoint.offer((self._stage, step + 1), optimizer)
                progress.advance()
        tagger.network.eval()

    def validation_loss(self, examples: Sequence[Example]) -> float:
        """The mean loss of their words."""
        course = Course(self.tagger, examples)
        batches = length_sorted_batches(course.windows, self.tagger.batch_subwords)
        with torch.inference_mode():
            losses = [self._loss(batch, course).item() for batch in batches]
        return float(np.average(losses, weights=[len(course.rows(batch)) for batch in batches]))

    def vectors(self, course: Course, title: str, windows: int | None = None) -> torch.Tensor:
        """(words, width): what the head is given for each word, of the first `windows` or all."""
        chosen, given = course.windows[:windows], []
        vectors = torch.empty(len(course.rows(chosen)), self._head.weight.shape[1])
        batches = length_sorted_batches(chosen, self.tagger.batch_subwords)
        hook = self._head.register_forward_pre_hook(lambda _, inputs: given.append(inputs[0]))
        with hook, torch.no_grad(), Progress(title, len(batches)) as progress:
            for batch in batches:
                self._log_probabilities(batch)
                _, firsts = padded(batch, 0)
                vectors[course.rows(batch)] = given.pop()[firsts].float().cpu()
                progress.advance()
        return vectors

    def head(self) -> tuple[torch.Tensor, torch.Tensor]:
        """Its weight and its bias."""
        return self._head.weight.detach().cpu(), self._head.bias.detach().cpu()

    def set_head(self, weight: torch.Tensor, bias: torch.Tensor) -> None:
        self._head.load_state_dict({"weight": weight, "bias": bias})

    def lean(self, odds: float) -> None:
        """Add to the log odds of every label against outside."""
        self._head.bias.detach()[OUTSIDE_TAG + 1 :] += odds

    def _log_probabilities(self, batch: list[Window]) -> torch.Tensor:
        with self._frozen.remembering(batch) if self._frozen else nullcontext():
            return self.tagger.log_probabilities(batch)

    def _loss(self, batch: list[Window], course: Course) -> torch.Tensor:
        return course.loss(batch, self._log_probabilities(batch))

    def _recall(self, batches: list[list[Window]]) -> None:
        """Rounding depends on the batch, so a resumed run remembers from the very same ones."""
        with torch.no_grad():
            for batch in batches:
                if self._frozen and self._frozen.would_remember(batch):
                    self._log_probabilities(batch)

    def _batches(
        self,
        windows: list[Window],
        schedule: Schedule,
        epochs: int | None,
        random: np.random.Generator,
    ) -> list[list[Window]]:
        def passes() -> Iterator[list[list[Window]]]:
            while True:
                yield length_sorted_batches(windows, self._settings.batch_subwords, random)

        batches = [batch for one in islice(passes(), epochs or schedule.epochs) for batch in one]
        if epochs:
            return batches
        while len(batches) < schedule.min_steps:
            batches += next(passes())[: schedule.min_steps - len(batches)]
        return batches[: schedule.max_steps]

    def _optimizer(self, head_speedup: int) -> torch.optim.Optimizer:
        network = self.tagger.network
        rate = self._settings.learning_rate * _TUNED_WIDTH / network.config.hidden_size
        head = list(self._head.parameters())
        body = [p for p in network.parameters() if p.requires_grad and p not in set(head)]
        return torch.optim.AdamW(
            [{"params": body}, {"params": head, "lr": rate * head_speedup}], lr=rate, fused=True
        )


def _rate_share(step: int, steps: int) -> float:
    """Up from nothing, and then down to it."""
    warmup = math.ceil(_WARMUP_SHARE * steps)
    return min((step + 1) / warmup, (steps - step) / (steps - warmup + 1))
