"""Read the pattern files of spaCy's EntityRuler, SpanRuler and Matcher, and of Prodigy."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from wslabel.errors import WslabelError
from wslabel.formats.files import InputFile
from wslabel.formats.json_records import json_records
from wslabel.rules.entries import rule_from_entry
from wslabel.rules.rule import Rule
from wslabel.rules.spacy_tokens import translate

PATTERN_SUFFIXES = (".jsonl", ".json")
_EXAMPLE = '{"label": "CITY", "pattern": [{"LOWER": "new"}, {"LOWER": "york"}]}'


def read_spacy_patterns(path: Path) -> list[Rule]:
    """The file is one voter, named after it. Patterns that only spell words become term lists."""
    rules: list[Rule] = []
    terms: dict[tuple[str, bool], list[str]] = {}
    for where, label, pattern in _patterns(path):
        if term := _as_term(pattern):
            terms.setdefault((label, term[1]), []).append(term[0])
            continue
        try:
            entry = {"name": path.stem, "label": label, "pattern": translate(pattern)}
        except WslabelError as error:
            raise WslabelError(f"{where}: {error}") from None
        rules.append(rule_from_entry(entry, where))
    for (label, has_case), listed in terms.items():
        listing = {"name": path.stem, "label": label, "terms": listed, "case_sensitive": has_case}
        rules.append(rule_from_entry(listing, str(path)))
    if not rules:
        raise WslabelError(f"{path}: no patterns here. Write one a line, like {_EXAMPLE}.")
    return rules


def _patterns(path: Path) -> Iterator[tuple[str, str, Any]]:
    for where, record in json_records(InputFile(path)):
        match record:
            case {"label": str(label), "pattern": pattern} if _is_pattern(pattern):
                yield where, label, pattern
            case dict() if record and all(map(_are_token_patterns, record.values())):
                # What `Matcher.add` takes: under each label, a list of patterns.
                yield from ((where, label, one) for label, own in record.items() for one in own)
            case _:
                raise WslabelError(f"{where}: not a spaCy pattern. Write it like {_EXAMPLE}.")


def _is_pattern(value: Any) -> bool:
    return bool(value.strip()) if isinstance(value, str) else _are_token_patterns([value])


def _are_token_patterns(value: Any) -> bool:
    return isinstance(value, list) and all(
        one and isinstance(one, list) and all(isinstance(token, dict) for token in one)
        for one in value
    )


def _as_term(pattern: Any) -> tuple[str, bool] | None:
    """The phrase, and whether its case matters."""
    if isinstance(pattern, str):
        return pattern, True
    keys = {key.upper() for token in pattern for key in token}
    words = [word for token in pattern for word in token.values()]
    if len(words) != len(pattern) or not all(isinstance(word, str) for word in words):
        return None
    # A term needs a space between two words, and `do` `n't` or `5` `mg` have none.
    is_spaced = len(words) == 1 or all(word.isascii() and word.isalpha() for word in words)
    if is_spaced and words[0].strip() and (keys == {"LOWER"} or keys <= {"ORTH", "TEXT"}):
        return " ".join(words), keys != {"LOWER"}
    return None
