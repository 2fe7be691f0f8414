"""Explain the tests of a pattern that can never hold."""

import json
from collections.abc import Collection, Iterator
from difflib import get_close_matches
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path

from wslabel.corpus import Shard
from wslabel.corpus.arrays import Strings
from wslabel.corpus.language import language_of
from wslabel.corpus.normalize import fold
from wslabel.corpus.pipeline import WORD_LAYERS
from wslabel.corpus.tokenizer import tokenize
from wslabel.patterns import syntax as s
from wslabel.patterns.parser import quote
from wslabel.patterns.pattern import Pattern
from wslabel.patterns.verdicts import passing

Inventory = set[tuple[str, str]]  # the layers and values that a corpus has

_KINDS = {
    "tag": "tag",
    "pos": "pos",
    "entity": "entity",
    "chunk": "chunk",
    "incoming": "edge label",
    "outgoing": "edge label",
}
_MOST_REMEMBERED_WORDS = 1 << 16
_UNIVERSAL_POS = "ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X"


def inventory(shard: Shard, layers: Collection[str]) -> Inventory:
    """The values of those layers that have a fixed set of them."""
    found: Inventory = set()
    for layer in _KINDS.keys() & layers & shard.columns.rows.keys():
        kind, columns = _KINDS[layer], shard.columns
        if kind not in columns.lookups:
            values = shard.graph.labels if kind == "edge label" else columns.members(layer)[0]
            columns.lookups[kind] = {(kind, value) for value in values}
        found |= columns.lookups[kind]
    return found


def diagnose(pattern: Pattern, present: Inventory, pipeline: str, matched: bool) -> Iterator[str]:
    for test in filter(has_fixed_values, dict.fromkeys(pattern.tests)):
        yield from unknown_labels(test, present, pipeline)
    if not matched:
        yield from filter(None, (split_words(word, pipeline) for word in maybe_split(pattern)))


def has_fixed_values(test: s.Test) -> bool:
    return test.layer in _KINDS


def maybe_split(pattern: Pattern) -> list[str]:
    """The words of a pattern that a tokenizer might cut."""
    tests = (test for test in pattern.tests if test.layer in WORD_LAYERS and test.kind == "equal")
    words = dict.fromkeys(word for test in tests for word in test.values)
    phrases = {word for word in words if " " in word and words.keys() >= {*word.split()}}
    return [word for word in words if not (word.isalpha() or word.isdigit() or word in phrases)]


@lru_cache(_MOST_REMEMBERED_WORDS)
def split_words(word: str, pipeline: str) -> str | None:
    """The cause, if it is never one token. `u.s.` is one in capitals, and `'m` after `I`."""
    language = language_of(pipeline)
    alone = tokenize(word, language)
    in_texts = tokenize(f"{word.upper()} {word.title()} I{word} we{word}", language)
    if len(alone.ids) < 2 or fold(word) in map(fold, in_texts.spellings):
        return None
    parts = " ".join(quote(alone.spellings[id_]) for id_ in alone.ids)
    return f"{quote(word)} is several tokens in a text; write {parts}"


def unknown_labels(test: s.Test, present: Inventory, pipeline: str) -> Iterator[str]:
    kind = _KINDS[test.layer]
    if test.kind == "equal" and all((kind, value) in present for value in test.values):
        return
    known = {value for found, value in present if found == kind}
    cause = "no token here has"
    if known <= (produced := _produced(pipeline).get(kind, set())) and produced:
        known, cause = produced, f"{pipeline} never produces"
    if test.kind != "equal":
        if known and not len(passing(test, Strings.of(known))):
            yield f"{cause} any {kind} that fits the regex at column {test.offset + 1}"
        return
    for value in sorted(set(test.values) - known):
        spellings = {label.lower(): label for label in sorted(known)}
        if kind == "edge label" and value.startswith(("nmod_", "nmod:", "obl")) and "prep" in known:
            hint = "spaCy goes through the preposition, as in `>prep with >pobj []`"
        elif close := get_close_matches(value.lower(), spellings, 1):
            hint = f"did you mean {spellings[close[0]]}?"
        else:
            hint = f"there are {', '.join(sorted(known)[:60]) or 'none'}"
        yield f"{cause} the {kind} {value}; {hint}"


@cache
def _produced(pipeline: str) -> dict[str, set[str]]:
    """From the pipeline's own description, which is much quicker than loading it."""
    package = find_spec(pipeline) if pipeline.isidentifier() else None
    meta = (
        Path(package.origin).parent if package and package.origin else Path(pipeline)
    ) / "meta.json"
    labels = json.loads(meta.read_bytes()).get("labels", {}) if meta.is_file() else {}
    if not labels:
        return {}
    return {
        "tag": {*labels.get("tagger", ())},
        "pos": {*_UNIVERSAL_POS.split()},
        "entity": {"O", *labels.get("ner", ())},
        "chunk": {"O", "B-NP", "I-NP"},
        "edge label": {*labels.get("parser", ())} - {"ROOT"},
    }
