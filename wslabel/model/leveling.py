"""Even out a network's activations, so that 8 bits can hold them.

A few channels of a few subwords are far larger than the rest. With one scale for a whole batch,
they leave the others only a bit or two.
"""

import copy
from collections.abc import Sequence
from typing import Any

import torch

from wslabel.model.tagger import Tagger

_TINY = 1e-5


class _LevelLinear(torch.nn.Module):
    """Computes what `linear` does. Its weights take half of each channel's size (SmoothQuant, by
    Xiao et al. 2023), and each subword is scaled by itself."""

    def __init__(self, linear: torch.nn.Linear, channel_peaks: torch.Tensor) -> None:
        super().__init__()
        weight = linear.weight.detach()
        sizes = (channel_peaks.clamp(min=_TINY) / weight.abs().amax(dim=0).clamp(min=_TINY)).sqrt()
        self.shrink, self.weight = (torch.nn.Parameter(own) for own in (1 / sizes, weight * sizes))
        self.bias = linear.bias

    def forward(self, values: torch.Tensor) -> torch.Tensor:
        values = values * self.shrink
        peaks = values.abs().amax(dim=-1, keepdim=True) + _TINY
        product = torch.nn.functional.linear(values / peaks, self.weight) * peaks
        return product if self.bias is None else product + self.bias


def leveled(tagger: Tagger, sentences: Sequence[Sequence[str]]) -> Any:
    """A copy of its network on the CPU, fitted to the activations of these sentences."""
    peaks: dict[str, torch.Tensor] = {}

    def watch(name: str, linear: torch.nn.Module) -> Any:
        def note(_: Any, inputs: tuple[torch.Tensor]) -> None:
            own = inputs[0].abs().flatten(0, -2).amax(dim=0).float().cpu()
            peaks[name] = torch.maximum(peaks.get(name, own), own)

        return linear.register_forward_pre_hook(note)

    modules = tagger.network.named_modules()
    hooks = [watch(name, module) for name, module in modules if type(module) is torch.nn.Linear]
    try:
        tagger.word_probabilities(sentences)
    finally:
        for hook in hooks:
            hook.remove()
    network = copy.deepcopy(tagger.network).cpu()
    for name, own in peaks.items():
        network.set_submodule(name, _LevelLinear(network.get_submodule(name), own.clone()))
    return network
