"""The lower half of an encoder does not learn, so its work on a window is done only once."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any

import torch
from torch.nn.utils.rnn import pad_sequence

from wslabel.model.windows import Window

_MAX_VALUES = 2**28  # about 1 GB; past that, windows are computed anew each time


class FrozenHalf:
    """Freezes the embeddings and the lower layers. That also leaves less room to memorize."""

    def __init__(self, network: torch.nn.Module) -> None:
        base = network.get_submodule(str(network.base_model_prefix))
        stacks = [module for module in base.modules() if isinstance(module, torch.nn.ModuleList)]
        layers = max(stacks, key=len, default=torch.nn.ModuleList())
        self._layers = [*layers[: len(layers) // 2]]
        self._modules = [m for name, m in base.named_children() if "embeddings" in name]
        self._modules += self._layers
        for module in self._modules:
            module.requires_grad_(False)
        self._outputs: dict[Window, torch.Tensor] = {}  # (subwords, width)
        self._values = 0

    def forget(self) -> None:
        self._outputs, self._values = {}, 0

    def would_remember(self, batch: Sequence[Window]) -> bool:
        return bool(self._layers) and self._values < _MAX_VALUES and not self._knows(batch)

    @contextmanager
    def remembering(self, batch: Sequence[Window]) -> Iterator[None]:
        """Within the block, the network is to run once, on this batch."""
        for module in self._modules:
            module.eval()  # dropout would make each pass differ
        if self.would_remember(batch):
            way = self._recording(batch)
        else:
            way = self._replaying(batch) if self._knows(batch) else nullcontext()
        with way:
            yield

    def _knows(self, batch: Sequence[Window]) -> bool:
        return all(window in self._outputs for window in batch)

    def _recording(self, batch: Sequence[Window]) -> AbstractContextManager[object]:
        lengths = [len(window.subwords) for window in batch]

        def record(_layer: Any, _inputs: Any, output: Any) -> None:
            # Some architectures pass more than one state per subword from layer to layer.
            if torch.is_tensor(output) and output.shape[:2] == (len(batch), max(lengths)):
                self._values += output.numel()
                self._outputs.update((w, row[:n]) for w, row, n in zip(batch, output, lengths))

        return self._layers[-1].register_forward_hook(record)

    @contextmanager
    def _replaying(self, batch: Sequence[Window]) -> Iterator[None]:
        output = pad_sequence([self._outputs[window] for window in batch], batch_first=True)
        for layer in self._layers:
            layer.forward = lambda *_, **__: output
        try:
            yield
        finally:
            for layer in self._layers:
                del layer.forward
