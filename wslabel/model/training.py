"""Fine-tune a tagger on weak labels or on gold."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np
import torch

from wslabel.errors import WslabelError
from wslabel.model.batching import length_sorted_batches
from wslabel.model.examples import OUTSIDE_TAG, Example
from wslabel.model.hardware import seeded
from wslabel.model.loss import partial_label_loss, weak_label_weight
from wslabel.model.progress import Progress
from wslabel.model.tagger import Tagger
from wslabel.model.windows import Window

_BATCH_SUBWORDS = 400
_LEARNING_RATE = 5e-5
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


class Trainer:
    """Gives the tagger a fresh head, and teaches it in as many stages as there are calls."""

    def __init__(self, tagger: Tagger, seed: int = 0) -> None:
        self._tagger = tagger
        self._random = np.random.default_rng(seed)
        self._head_is_fresh = True
        linears = [m for m in tagger.network.modules() if isinstance(m, torch.nn.Linear)]
        self._head = getattr(tagger.network, "classifier", linears[-1])
        _freeze_lower_half(tagger.network)

    def learn(
        self,
        examples: Sequence[Example],
        schedule: Schedule,
        epochs: int | None = None,
        missed_per_found: float = 0.0,
    ) -> None:
        """`epochs` overrides the schedule. `missed_per_found` is 1 / (the labels' recall) - 1."""
        tagger = self._tagger
        windows = tagger.windower.cut([example.words for example in examples])
        if not windows:
            raise WslabelError(
                "The model's tokenizer finds no subword in the training texts. "
                "Choose a model for their language."
            )
        allowed = [example.allowed_tags(tagger.labels) for example in examples]
        labelled_share = float(np.mean(~np.concatenate(allowed)[:, OUTSIDE_TAG]))
        label_weight = weak_label_weight(missed_per_found, labelled_share)
        batches = self._batches(windows, schedule, epochs)

        stage_seed = int(self._random.integers(2**63))
        with seeded(stage_seed, tagger.device), Progress(schedule.title, len(batches)) as progress:
            if self._head_is_fresh:
                self._start_head(labelled_share)
            optimizer, scheduler = self._optimizer(len(batches))
            tagger.network.train()
            for batch in batches:
                targets = np.concatenate([allowed[w.sentence][w.words] for w in batch])
                partial_label_loss(
                    tagger.log_probabilities(batch),
                    torch.as_tensor(targets, device=tagger.device),
                    label_weight,
                ).backward()
                torch.nn.utils.clip_grad_norm_(tagger.network.parameters(), 1.0, foreach=True)
                optimizer.step()
                scheduler.step()
                optimizer.zero_grad()
                progress.advance()
            tagger.network.eval()

    def _batches(
        self, windows: list[Window], schedule: Schedule, epochs: int | None
    ) -> list[list[Window]]:
        def passes() -> Iterator[list[list[Window]]]:
            while True:
                yield length_sorted_batches(windows, _BATCH_SUBWORDS, self._random)

        batches = [batch for one in islice(passes(), epochs or schedule.epochs) for batch in one]
        if epochs:
            return batches
        while len(batches) < schedule.min_steps:
            batches += next(passes())[: schedule.min_steps - len(batches)]
        return batches[: schedule.max_steps]

    def _start_head(self, labelled_share: float) -> None:
        """Start from the labels' share, so that no steps go on learning that they are rare."""
        self._head_is_fresh = False
        share = min(max(labelled_share, 1e-3), 0.5)
        with torch.no_grad():
            self._head.weight.normal_(std=0.02)
            if self._head.bias is not None:
                self._head.bias.fill_(math.log(share / len(self._tagger.labels)))
                self._head.bias[OUTSIDE_TAG] = math.log(1 - share)

    def _optimizer(
        self, steps: int
    ) -> tuple[torch.optim.Optimizer, torch.optim.lr_scheduler.LRScheduler]:
        network = self._tagger.network
        rate = _LEARNING_RATE * _TUNED_WIDTH / network.config.hidden_size
        head = list(self._head.parameters())
        body = [p for p in network.parameters() if p.requires_grad and p not in set(head)]
        optimizer = torch.optim.AdamW(
            [{"params": body}, {"params": head, "lr": rate * _HEAD_SPEEDUP}], lr=rate, fused=True
        )
        warmup = math.ceil(_WARMUP_SHARE * steps)
        return optimizer, torch.optim.lr_scheduler.LambdaLR(
            optimizer, lambda step: min((step + 1) / warmup, (steps - step) / (steps - warmup + 1))
        )


def _freeze_lower_half(network: torch.nn.Module) -> None:
    """The embeddings and the lower layers. It is faster, and leaves less room to memorize."""
    base = network.get_submodule(str(network.base_model_prefix))
    stacks = [module for module in base.modules() if isinstance(module, torch.nn.ModuleList)]
    layers = max(stacks, key=len, default=torch.nn.ModuleList())
    embeddings = [module for name, module in base.named_children() if "embeddings" in name]
    for module in [*embeddings, *layers[: len(layers) // 2]]:
        module.requires_grad_(False)
