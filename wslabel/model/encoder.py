"""Load a transformer and its tokenizer, by name or from a folder."""

import json
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import torch
import transformers
from huggingface_hub import get_hf_file_metadata, hf_hub_url
from transformers import AutoModelForTokenClassification, AutoTokenizer

from wslabel.errors import WslabelError
from wslabel.model.saved import cause_of, explained
from wslabel.output import PathLike

_HUB_SECONDS = 10

Loaded = TypeVar("Loaded")


def load_pretrained(model: PathLike, tags: list[str] | None = None) -> tuple[Any, Any]:
    """A network with a head for `tags`, or else its own, and its tokenizer."""
    head: dict[str, Any] = {}
    if tags is not None:
        head["id2label"] = dict(enumerate(tags))
        head["label2id"] = {tag: number for number, tag in enumerate(tags)}
        head["ignore_mismatched_sizes"] = True
    return cached_or_downloaded(model, partial(_load, **head))


def cached_or_downloaded(model: PathLike, load: Callable[[str, bool], Loaded]) -> Loaded:
    """`load` takes the name, and whether to use only local files: a cached model works offline."""
    name = os.fspath(model)
    # transformers and the hub's client raise errors of many unrelated types.
    if _names_a_path(model):
        if not Path(name, "config.json").is_file():
            raise WslabelError(
                f"The model {name} is not a folder with a config.json. Give a folder that "
                "save_pretrained wrote, or the name of a model on the Hugging Face hub."
            )
        fix = "Give the folder of a whole model of the right kind, with weights and tokenizer"
    else:
        with suppress(Exception):
            return load(name, True)
        fix = (
            "Check its name on the Hugging Face hub and the connection. To work offline, "
            "download it elsewhere and give its folder as the model"
        )
    try:
        if not _names_a_path(model):  # the download itself would wait and retry for minutes
            get_hf_file_metadata(hf_hub_url(name, "config.json"), timeout=_HUB_SECONDS)
        return load(name, False)
    except Exception as error:
        raise WslabelError(f"Cannot load the model {name}: {cause_of(error)}. {fix}.") from error


def load_saved(folder: Path) -> tuple[Any, Any]:
    """What `save` wrote, without a connection and without pickle."""
    with explained(folder):
        for key in json.loads((folder / "config.json").read_bytes()):
            if "implementation" in key or key == "quantization_config":  # these fetch kernels
                raise ValueError(f"its config.json asks for other code, by {key}")
        return _load(str(folder.resolve(strict=True)), local_files_only=True, use_safetensors=True)


def save(network: Any, tokenizer: Any, folder: Path) -> None:
    try:
        with _quiet():
            network.save_pretrained(folder)
            tokenizer.save_pretrained(folder)
    except Exception as error:  # the writers are in Rust, and raise no OSError
        raise WslabelError(
            f"Cannot save the model: {cause_of(error)}. Free some space, or save it elsewhere."
        ) from error


def _names_a_path(model: PathLike) -> bool:
    """A mistyped path is not sent to the hub, where names have the form `owner/name`."""
    if not isinstance(model, str):
        return True
    return Path(model).exists() or model.startswith((".", "/", "~")) or model.count("/") > 1


def _load(name: str, local_files_only: bool, **options: Any) -> tuple[Any, Any]:
    shared: dict[str, Any] = {"local_files_only": local_files_only, "trust_remote_code": False}
    with _quiet():
        network = AutoModelForTokenClassification.from_pretrained(
            name, dtype=torch.float32, **shared, **options
        )
        # Byte-level tokenizers spell a word differently when no space comes before it.
        tokenizer = AutoTokenizer.from_pretrained(name, add_prefix_space=True, **shared)
    # Without its files, transformers makes a tokenizer that knows no word.
    if len(tokenizer) <= len(tokenizer.all_special_ids):
        raise FileNotFoundError("its tokenizer's files are missing")
    if not hasattr(tokenizer, "backend_tokenizer"):
        raise ValueError("its tokenizer is not one of the tokenizers library")
    return network, tokenizer


@contextmanager
def _quiet() -> Iterator[None]:
    """A new head always makes transformers report missing weights, which reads like a fault."""
    logging = transformers.logging
    verbosity, had_bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        if had_bars:
            logging.enable_progress_bar()
