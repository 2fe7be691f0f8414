"""Save an 8-bit copy of a tagger, if it finds what the full one does."""

import json
import logging
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import torch

from wslabel.errors import logger
from wslabel.model.leveling import leveled
from wslabel.model.saved import QUANTIZED_FILE, cause_of
from wslabel.model.tagger import Tagger
from wslabel.model.tagging import Tagging

MIN_WEIGHTS = 1_000_000  # a smaller network has nothing to gain
_MIN_AGREEMENT = 0.98
_LEVELED_SENTENCES = 20


def add_quantized(tagger: Tagger, folder: Path) -> None:
    """Write the copy into the tagger's saved folder, and remove it if it fails the check."""
    if not tagger.probe or tagger.network.num_parameters() < MIN_WEIGHTS:
        return
    from wslabel.model.quantized import QuantizedTagger

    try:
        _export(tagger, folder / QUANTIZED_FILE)
        agreement = _agreement(tagger, QuantizedTagger(folder), tagger.probe)
        fault = "finds other spans" * (agreement < _MIN_AGREEMENT)
    except OSError:
        raise
    except Exception as error:  # not every architecture can be traced
        fault = f"cannot be made ({cause_of(error)})"
    if fault:
        (folder / QUANTIZED_FILE).unlink(missing_ok=True)
        logger.info(
            f"Predicting will be slower than usual: a compressed copy of the model {fault}."
        )


def _agreement(full: Tagging, copy: Tagging, sentences: Sequence[Sequence[str]]) -> float:
    """One minus the confidence that the two differ by, as a share of all their spans'.

    So a span that was a toss-up counts for little if it flips, and a sure one counts whole.
    """
    sides = [
        {(n, *span[:3]): span.confidence for n, own in enumerate(side) for span in own}
        for side in (full.predict(sentences), copy.predict(sentences))
    ]
    sureness = np.array([[s.get(key, 0.5) - 0.5 for s in sides] for key in sides[0] | sides[1]])
    if not (total := np.abs(sureness).sum()):
        return 1.0
    return float(1 - np.abs(np.diff(sureness)).sum() / total)


class _Probabilities(torch.nn.Module):
    def __init__(self, network: Any) -> None:
        super().__init__()
        self.network = network

    def forward(self, input_ids: torch.Tensor, attention_mask: torch.Tensor) -> torch.Tensor:
        logits = self.network(input_ids=input_ids, attention_mask=attention_mask).logits
        return logits.softmax(dim=-1)


def _export(tagger: Tagger, path: Path) -> None:
    import onnx
    from onnxruntime.quantization import QuantType, quantize_dynamic

    from wslabel.model.quantized import SETTINGS_KEY

    network, windower = leveled(tagger, tagger.probe[:_LEVELED_SENTENCES]), tagger.windower
    network.set_attn_implementation("eager")
    # A trace keeps only the branches that it takes, so the sample has padding.
    mask = torch.ones(2, 8, dtype=torch.int64).tril(6)
    names = ["input_ids", "attention_mask", "probabilities"]
    tags = [tag for _, tag in sorted(network.config.id2label.items())]
    settings = {"tags": tags, "length": windower.length, "padding": windower.padding}
    with TemporaryDirectory(dir=path.parent) as scratch, _silence():
        torch.onnx.export(
            _Probabilities(network).eval(),
            (mask, mask.clone()),
            full := Path(scratch, "full.onnx"),
            input_names=names[:2],
            output_names=names[2:],
            dynamic_axes={name: {0: "windows", 1: "subwords"} for name in names},
            dynamo=False,  # several times quicker
        )
        quantize_dynamic(full, path, per_channel=True, weight_type=QuantType.QInt8)
    graph = onnx.load(path)
    onnx.helper.set_model_props(graph, {SETTINGS_KEY: json.dumps(settings)})
    onnx.save(graph, path)


@contextmanager
def _silence() -> Iterator[None]:
    """A user could not act on the exporter's advice."""
    silenced = logging.root.manager.disable
    logging.disable(logging.WARNING)
    # Without a handler, the quantizer's first message would give the root logger one for good.
    logging.root.addHandler(handler := logging.NullHandler())
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        logging.root.removeHandler(handler)
        logging.disable(silenced)
