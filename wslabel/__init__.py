"""Weak supervision for span extraction: rules, weak labels, a tagger, and their union."""

from importlib import import_module
from typing import Any

__version__ = "0.4.0"

# Loaded on first use, so that `import wslabel` and `wslabel --help` cost nothing.
_HOMES = {
    "Corpus": "wslabel.patterns",
    "Document": "wslabel.document",
    "Extractor": "wslabel.extractor",
    "Rules": "wslabel.rules",
    "Span": "wslabel.document",
    "WslabelError": "wslabel.errors",
    "agree": "wslabel.scoring.agreement",
    "analyze": "wslabel.scoring.analysis",
    "anonymize": "wslabel.anonymizer.documents",
    "evaluate": "wslabel.scoring",
    "html_report": "wslabel.scoring.page",
    "index": "wslabel.patterns",
    "label": "wslabel.aggregate.labeling",
    "labeling_function": "wslabel.rules",
    "load": "wslabel.extractor",
    "load_rules": "wslabel.rules",
    "parse_rules": "wslabel.rules",
    "read": "wslabel.patterns",
    "split": "wslabel.corpus.splitting",
    "synthesize": "wslabel.synthesis",
    "train": "wslabel.extractor",
    "write": "wslabel.corpus.export",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name == "plugins":
        return import_module("wslabel.plugins")
    if name not in _HOMES:
        raise AttributeError(f"module 'wslabel' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return [*_HOMES, "plugins", "__version__"]
