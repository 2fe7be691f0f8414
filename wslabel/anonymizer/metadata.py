"""What a document carries beside its text. No model can vouch for a file's name or a lone value,
so each is left out unless its form can name nobody, or the user keeps it."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from typing import Any

import regex

from wslabel.document import MODEL_SOURCE
from wslabel.errors import logger

_FILING_WORDS = (
    "abstract|conll|csv|dev|doc|document|docx|false|file|id|item|jsonl?|letter|message|no|note|pdf"
    "|record|report|review|row|sent|sentence|test|text|train|true|txt|valid|yes"
)
_BARE = regex.compile(rf"(?i)[a-z]?(?:(?:{_FILING_WORDS})s?+(?![a-z])|[0-9 _./#:-])*+")
_ID_DIGITS, _VALUE_DIGITS = 6, 4  # fewer than a phone number has, and than a postal code


class Metadata:
    """The choices for a whole run, and a count of what they left out."""

    def __init__(self, keep: Collection[str]) -> None:
        self.keep = frozenset(keep)
        self.left_out: Counter[str] = Counter()
        self.new_ids = self.new_labels = 0
        self._sources = {MODEL_SOURCE: MODEL_SOURCE}
        self._met = {"id", "sources"}

    def id(self, old: str, position: int, holds_name: bool) -> str:
        if not holds_name and ("id" in self.keep or _is_bare(old, _ID_DIGITS)):
            return old
        self.new_ids += 1
        return f"anonymous-{position}"

    def source(self, name: str) -> str:
        """A rule may be named after the words that it matches, and an annotator is a person."""
        if "sources" in self.keep:
            return name
        return self._sources.setdefault(name, f"source-{len(self._sources)}")

    def kept(self, fields: Mapping[str, Any]) -> dict[str, Any]:
        """The fields that the user keeps."""
        return {name: value for name, value in fields.items() if name in self.keep}

    def passing(self, fields: Mapping[str, Any], safe: Collection[str]) -> dict[str, Any]:
        """The fields that are kept or `safe`. The others are counted."""
        self._met.update(self.keep.intersection(fields))
        passing = {name: fields[name] for name in fields if name in self.keep or name in safe}
        self.left_out.update(fields.keys() - passing.keys())
        return passing

    def report(self) -> None:
        if self.new_ids:
            logger.info(
                f"{self.new_ids:,} ids might hold a name, and are now anonymous-N, where N counts "
                "the documents from 0."
            )
        if self.new_labels:
            logger.warning(
                f"In {self.new_labels:,} cases a label, a field's name or a token's layer held a "
                "name of its document, and is now that name's placeholder."
            )
        if len(self._sources) > 1:
            logger.info("The names of rules and annotators are now source-1, source-2 and so on.")
        if self.left_out:
            counts = ", ".join(f"{name} ({n:,})" for name, n in sorted(self.left_out.items())[:20])
            logger.warning(
                f"Left out the values of these fields, which might hold a name: {counts}. "
                "To have one anonymized like the text, keep it: --keep FIELD."
            )
        if unknown := self.keep - self._met:
            logger.warning(f"No document has a field {min(unknown)!r} to keep. Check its spelling.")


def bare_fields(fields: Mapping[str, Any]) -> set[str]:
    """Those whose value can name nobody: 2019, true, "train", "F"."""
    return {name for name, value in fields.items() if value is None or _is_bare(value)}


def strings_in(value: Any) -> Iterator[str]:
    """Every key and value of JSON data, as text."""
    if isinstance(value, Mapping):
        yield from strings_in([*value.items()])
    elif isinstance(value, list | tuple):
        for item in value:
            yield from strings_in(item)
    elif value is not None:
        yield str(value)


def respelled(value: Any, spellings: Mapping[str, str]) -> Any:
    """JSON data with the new `spellings` of its `strings_in`."""
    if isinstance(value, Mapping):
        return dict(respelled([*value.items()], spellings))
    if isinstance(value, list | tuple):
        return [respelled(item, spellings) for item in value]
    return value if value is None or spellings[str(value)] == str(value) else spellings[str(value)]


def _is_bare(value: Any, digits: int = _VALUE_DIGITS) -> bool:
    text = str(value)
    return bool(_BARE.fullmatch(text)) and sum(map(str.isdigit, text)) <= digits
