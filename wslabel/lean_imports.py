"""Import spaCy and numba without the heavy libraries that they load and we do not need."""

import gc
import os
import sys
from importlib import import_module
from importlib.util import find_spec
from typing import Any

_process_is_ours = False


def claim_process() -> None:
    """Say that no other program shares this process, so it can be set up for us alone."""
    global _process_is_ours
    _process_is_ours = True
    # Otherwise the hub's client goes online even for a cached model.
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    gc.set_threshold(20_000)  # at 700, a fifth of the time for short texts goes to collecting


def import_spacy() -> Any:
    """Without torch, which costs seconds and 200 MB."""
    if (
        not _process_is_ours
        or sys.modules.keys() & {"spacy", "torch"}
        or any(map(find_spec, ["spacy_transformers", "spacy_curated_transformers"]))
    ):
        return import_module("spacy")
    return _import_hiding("spacy", "torch")


def prepare_numba() -> None:
    """Its first call would load SciPy's BLAS, which takes longer than most searches."""
    if _process_is_ours and "scipy.linalg" not in sys.modules:
        _import_hiding("numba.np.arraymath", "scipy.linalg.cython_blas")


def _import_hiding(module: str, hidden: str) -> Any:
    sys.modules[hidden] = None  # type: ignore[assignment]
    try:
        return import_module(module)
    finally:
        del sys.modules[hidden]
