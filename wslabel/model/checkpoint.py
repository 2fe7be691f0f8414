"""Where a training run has got to, so that it can go on after an interruption."""

import time
from dataclasses import dataclass, field
from pathlib import Path

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save

from wslabel.errors import WslabelError, logger
from wslabel.output import replace_file

SECONDS_BETWEEN = 60.0
_RUN_KEY = "wslabel-run"

Place = tuple[int, int]  # a stage, and the steps of it that are done


@dataclass
class Checkpoint:
    """One file. `run` is a digest of all that decides the run; another run's file is ignored."""

    path: Path
    run: str
    place: Place = (0, 0)
    _tensors: dict[str, torch.Tensor] = field(default_factory=dict)
    _written: float = field(default_factory=time.monotonic)

    def __post_init__(self) -> None:
        if not self.path.exists():
            return
        try:
            with safe_open(self.path, "pt") as file:
                metadata = file.metadata() or {}
                if metadata[_RUN_KEY] != self.run:
                    return
                self.place = int(metadata["stage"]), int(metadata["step"])
                self._tensors = {key: file.get_tensor(key) for key in file.keys()}  # noqa: SIM118
        except (SafetensorError, OSError, KeyError, ValueError):
            raise WslabelError(
                f"{self.path} is in the way of the training's checkpoint. Move or remove it."
            ) from None
        logger.info(f"Resuming from {self.path}")

    def restore(self, optimizer: torch.optim.Optimizer) -> None:
        """Put back the weights that it trains, and its own state."""
        weights, state = _weights(optimizer), optimizer.state_dict()
        while self._tensors:
            key, tensor = self._tensors.popitem()
            number, name = key.split(".")
            if name == "weight":
                weights[int(number)].detach().copy_(tensor)
            else:
                state["state"].setdefault(int(number), {})[name] = tensor.clone()
        optimizer.load_state_dict(state)

    def offer(self, place: Place, optimizer: torch.optim.Optimizer) -> None:
        """Write, if the last time is long enough ago."""
        if time.monotonic() - self._written < SECONDS_BETWEEN:
            return
        tensors = {
            f"{number}.{name}": tensor.detach().cpu().contiguous()
            for number, weight in enumerate(_weights(optimizer))
            for name, tensor in {"weight": weight, **optimizer.state[weight]}.items()
        }
        metadata = {_RUN_KEY: self.run, "stage": str(place[0]), "step": str(place[1])}
        with replace_file(self.path) as file:
            file.write(save(tensors, metadata))
        self._written = time.monotonic()


def _weights(optimizer: torch.optim.Optimizer) -> list[torch.Tensor]:
    return [weight for group in optimizer.param_groups for weight in group["params"]]
