"""Fine-tune a tagger on weak labels or on gold."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count, islice

import numpy as np
import torch
from numpy.typing import NDArray

from wslabel.errors import WslabelError
from wslabel.model.batching import length_sorted_batches
from wslabel.model.checkpoint import Checkpoint
from wslabel.model.examples import OUTSIDE_TAG, Example
from wslabel.model.hardware import seeded
from wslabel.model.loss import partial_label_loss, weak_label_weight
from wslabel.model.progress import Progress
from wslabel.model.tagger import Tagger
from wslabel.model.windows import Window

Allowed = NDArray[np.bool_]  # (words, tags)

_TUNED_WIDTH = 768  # the rate was chosen at this hidden size, and scales inversely with it
_HEAD_SPEEDUP = 20  # a head that learns first keeps its noise from undoing the pretraining
_WARMUP_SHARE = 0.1


@dataclass(frozen=True)
class Schedule:
    """So many passes over the examples, but within these bounds of steps."""

    title: str
    epochs: int
    min_steps: int
    max_steps: int


# A second pass teaches the model by heart which words the rules missed, and it misses them too.
WEAK = Schedule("Learning weak labels", epochs=1, min_steps=60, max_steps=400)
GOLD = Schedule("Learning gold", epochs=5, min_steps=120, max_steps=2000)
LAST_GOLD = Schedule("Learning the held-out gold", epochs=2, min_steps=1, max_steps=400)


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
        self.tagger, self._settings, self.checkpoint = tagger, settings, checkpoint
        self._random = np.random.default_rng(seed)
        self._stages = count()
        linears = [m for m in tagger.network.modules() if isinstance(m, torch.nn.Linear)]
        self._head = getattr(tagger.network, "classifier", linears[-1])
        if settings.freezes_lower_half:
            _freeze_lower_half(tagger.network)

    def learn(
        self,
        examples: Sequence[Example],
        schedule: Schedule,
        epochs: int | None = None,
        missed_per_found: float = 0.0,
    ) -> None:
        """`epochs` overrides the schedule. `missed_per_found` is 1 / (the labels' recall) - 1."""
        tagger, stage = self.tagger, next(self._stages)
        windows, allowed = self._prepare(examples)
        labelled_share = float(np.mean(~np.concatenate(allowed)[:, OUTSIDE_TAG]))
        label_weight = weak_label_weight(missed_per_found, labelled_share)
        batches = self._batches(windows, schedule, epochs)
        head_seed, *step_seeds = self._random.integers(2**63, size=1 + len(batches)).tolist()

        saved_stage, done = self.checkpoint.place if self.checkpoint else (stage, 0)
        if stage < saved_stage:
            return
        if stage > saved_stage:
            done = 0
        if stage == 0:
            with seeded(head_seed, tagger.device):
                self._start_head(labelled_share)
        optimizer = self._optimizer()
        rates = [group["lr"] for group in optimizer.param_groups]
        if self.checkpoint and done:
            self.checkpoint.restore(optimizer)
        tagger.network.train()
        with Progress(schedule.title, len(batches) - done) as progress:
            for step in range(done, len(batches)):
                for group, rate in zip(optimizer.param_groups, rates):
                    group["lr"] = rate * _rate_share(step, len(batches))
                with seeded(step_seeds[step], tagger.device):
                    self._loss(batches[step], allowed, label_weight).backward()
                torch.nn.utils.clip_grad_norm_(tagger.network.parameters(), 1.0, foreach=True)
                optimizer.step()
                optimizer.zero_grad()
                if self.checkpoint:
                    self.checkpoint.offer((stage, step + 1), optimizer)
                progress.advance()
        tagger.network.eval()

    def validation_loss(self, examples: Sequence[Example]) -> float:
        """The mean loss of their words."""
        windows, allowed = self._prepare(examples)
        batches = length_sorted_batches(windows, self.tagger.batch_subwords)
        with torch.inference_mode():
            losses = [self._loss(batch, allowed, 1.0).item() for batch in batches]
        words = [sum(len(window.words) for window in batch) for batch in batches]
        return float(np.average(losses, weights=words))

    def _prepare(self, examples: Sequence[Example]) -> tuple[list[Window], list[Allowed]]:
        windows = self.tagger.windower.cut([example.words for example in examples])
        if not windows:
            raise WslabelError(
                "The model's tokenizer finds no subword in the training texts. "
                "Choose a model for their language."
            )
        return windows, [example.allowed_tags(self.tagger.labels) for example in examples]

    def _loss(self, batch: list[Window], allowed: list[Allowed], weight: float) -> torch.Tensor:
        targets = np.concatenate([allowed[window.sentence][window.words] for window in batch])
        on_device = torch.as_tensor(targets, device=self.tagger.device)
        return partial_label_loss(self.tagger.log_probabilities(batch), on_device, weight)

    def _batches(
        self, windows: list[Window], schedule: Schedule, epochs: int | None
    ) -> list[list[Window]]:
        def passes() -> Iterator[list[list[Window]]]:
            while True:
                yield length_sorted_batches(windows, self._settings.batch_subwords, self._random)

        batches = [batch for one in islice(passes(), epochs or schedule.epochs) for batch in one]
        if epochs:
            return batches
        while len(batches) < schedule.min_steps:
            batches += next(passes())[: schedule.min_steps - len(batches)]
        return batches[: schedule.max_steps]

    def _start_head(self, labelled_share: float) -> None:
        """Start from the labels' share, so that no steps go on learning that they are rare."""
        share = min(max(labelled_share, 1e-3), 0.5)
        with torch.no_grad():
            self._head.weight.normal_(std=0.02)
            if self._head.bias is not None:
                self._head.bias.fill_(math.log(share / len(self.tagger.labels)))
                self._head.bias[OUTSIDE_TAG] = math.log(1 - share)

    def _optimizer(self) -> torch.optim.Optimizer:
        network = self.tagger.network
        rate = self._settings.learning_rate * _TUNED_WIDTH / network.config.hidden_size
        head = list(self._head.parameters())
        body = [p for p in network.parameters() if p.requires_grad and p not in set(head)]
        return torch.optim.AdamW(
            [{"params": body}, {"params": head, "lr": rate * _HEAD_SPEEDUP}], lr=rate, fused=True
        )


def _rate_share(step: int, steps: int) -> float:
    """Up from nothing, and then down to it."""
    warmup = math.ceil(_WARMUP_SHARE * steps)
    return min((step + 1) / warmup, (steps - step) / (steps - warmup + 1))


def _freeze_lower_half(network: torch.nn.Module) -> None:
    """The embeddings and the lower layers. It is faster, and leaves less room to memorize."""
    base = network.get_submodule(str(network.base_model_prefix))
    stacks = [module for module in base.modules() if isinstance(module, torch.nn.ModuleList)]
    layers = max(stacks, key=len, default=torch.nn.ModuleList())
    embeddings = [module for name, module in base.named_children() if "embeddings" in name]
    for module in [*embeddings, *layers[: len(layers) // 2]]:
        module.requires_grad_(False)
