"""Doors to other libraries. Each loads when it is first named: `wslabel.plugins.skweak`."""

from importlib import import_module
from typing import Any

_PLUGINS = ("huggingface", "llm", "pandas", "skweak", "snorkel", "spacy")


def __getattr__(name: str) -> Any:
    if name not in _PLUGINS:
        raise AttributeError(f"module 'wslabel.plugins' has no attribute {name!r}")
    return import_module(f"{__name__}.{name}")


def __dir__() -> list[str]:
    return list(_PLUGINS)
