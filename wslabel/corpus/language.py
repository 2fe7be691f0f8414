"""A pipeline's language. A bare code, such as `de`, is a pipeline that only tokenizes."""

import json
import re
from collections.abc import Container
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from wslabel.errors import WslabelError
from wslabel.lean_imports import import_spacy

ENGLISH = "en"
_CODE = re.compile(r"(?:blank:)?([a-z]{2,3})(?:[-_][a-z]{2})?", re.IGNORECASE)


def only_tokenizes(pipeline: str) -> bool:
    return bool(_CODE.fullmatch(pipeline)) and not Path(pipeline, "meta.json").is_file()


@cache
def language_of(pipeline: str) -> str:
    """Without loading the pipeline, which need not even be installed.

    >>> [language_of(name) for name in ["de", "pt-BR", "fr_core_news_sm"]]
    ['de', 'pt', 'fr']
    """
    if (meta := Path(pipeline, "meta.json")).is_file():
        try:
            return json.loads(meta.read_bytes())["lang"]
        except (ValueError, KeyError, TypeError):
            raise WslabelError(f"{meta} names no `lang`. Give a spaCy pipeline's folder.") from None
    code = _CODE.fullmatch(pipeline)
    language = code[1].lower() if code else pipeline.partition("_")[0]
    if language not in _languages():
        raise WslabelError(
            f"{pipeline} is neither a spaCy pipeline nor a language that spaCy knows. Give a "
            f"pipeline's name or folder, xx for any language, or one of {' '.join(_languages())}."
        )
    return language


def stop_words(pipeline: str) -> Container[str]:
    return import_spacy().util.get_lang_class(language_of(pipeline)).Defaults.stop_words


@cache
def _languages() -> list[str]:
    spec = find_spec("spacy")
    assert spec is not None and spec.origin is not None
    packages = Path(spec.origin).parent.glob("lang/*/__init__.py")
    return sorted(package.parent.name for package in packages)
