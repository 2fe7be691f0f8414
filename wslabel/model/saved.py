"""Open a saved tagger in the form that runs fastest here."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from wslabel.errors import WslabelError
from wslabel.model.tagging import Tagging

QUANTIZED_FILE = "model-int8.onnx"


def load_tagger(folder: Path) -> Tagging:
    if (folder / QUANTIZED_FILE).is_file() and not _has_cuda():
        from wslabel.model.quantized import QuantizedTagger

        return QuantizedTagger(folder)
    from wslabel.model.tagger import Tagger

    return Tagger.load(folder)


@contextmanager
def explained(folder: Path) -> Iterator[None]:
    """The libraries that load a model raise errors of many unrelated types."""
    try:
        yield
    except Exception as error:
        raise WslabelError(
            f"Cannot load the model in {folder}: {cause_of(error)}. "
            "Copy the whole extractor folder again, or train a new one."
        ) from error


def cause_of(error: Exception) -> str:
    return str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__


def _has_cuda() -> bool:
    if not shutil.which("nvidia-smi"):  # asking torch would take seconds
        return False
    import torch

    return torch.cuda.is_available()
