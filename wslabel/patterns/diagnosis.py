"""Explain the tests of a pattern that can never hold."""

import json
from collections.abc import Collection, Iterator
from difflib import get_close_matches
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from wslabel.corpus import Shard
from wslabel.corpus.arrays import Strings
from wslabel.corpus.tokenizer import tokenize
from wslabel.patterns import syntax as s
from wslabel.patterns.lookup import passing
from wslabel.patterns.parser import quote
from wslabel.patterns.pattern import Pattern

Inventory = set[tuple[str, str]]  # the layers and values that a corpus has

_KINDS = {
    "tag": "tag",
    "pos": "pos",
    "entity": "entity",
    "chunk": "chunk",
    "incoming": "edge label",
    "outgoing": "edge label",
}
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
    for test in dict.fromkeys(pattern.tests):
        if test.layer in _KINDS:
            yield from _unknown_labels(test, present, pipeline)
        elif test.kind == "equal" and test.layer in ("norm", "word", "raw") and not matched:
            for value in (value for value in test.values if not value.isalpha()):
                words = tokenize(value)
                if len(words.ids) > 1 and not _is_clitic(value):
                    parts = " ".join(quote(words.spellings[id_]) for id_ in words.ids)
                    yield f"{quote(value)} is several tokens in a text; write {parts}"


def _is_clitic(value: str) -> bool:
    """`'m` is one token after `I`, though two alone."""
    return value[0] in "'’" and value[1:].isalpha()


def _unknown_labels(test: s.Test, present: Inventory, pipeline: str) -> Iterator[str]:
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
