"""Import spaCy without torch, which it would otherwise load at a cost of seconds and 200 MB."""

import sys
from importlib import import_module
from importlib.util import find_spec
from typing import Any

_process_is_ours = False


def claim_process() -> None:
    """Say that no other program shares this process, and may want spaCy with torch."""
    global _process_is_ours
    _process_is_ours = True


def import_spacy() -> Any:
    if (
        not _process_is_ours
        or sys.modules.keys() & {"spacy", "torch"}
        or any(map(find_spec, ["spacy_transformers", "spacy_curated_transformers"]))
    ):
        return import_module("spacy")
    sys.modules["torch"] = None  # type: ignore[assignment]
    try:
        return import_module("spacy")
    finally:
        del sys.modules["torch"]
