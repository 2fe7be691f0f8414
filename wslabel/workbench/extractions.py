"""What one rule finds in the corpus: how much, what most often, and a random sample."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from hashlib import sha256

import numpy as np
import orjson

from wslabel.corpus.arrays import Array, bounds, containing
from wslabel.patterns import Matches
from wslabel.patterns.found import END, START, Found
from wslabel.rules import Rule, Rules, Votes, load_rules
from wslabel.rules.entries import entry_of
from wslabel.rules.rule import FunctionRule, PatternRule
from wslabel.workbench.notices import collecting
from wslabel.workbench.texts import Place, Stretch, Texts

_COMMON_TEXTS = 8
_SAMPLE = 200
_FINDING_KEYS = ("pattern", "regex", "terms", "case_sensitive")


@dataclass(frozen=True)
class Extractions:
    count: int
    common: list[tuple[str, int]]
    sample: list[Place]
    notices: list[str]


class Extracting:
    """Runs one rule at a time, and remembers the recent ones."""

    def __init__(self, texts: Texts) -> None:
        self._texts = texts
        self._of_finder = lru_cache(maxsize=128)(self._run_finder)
        self._among = lru_cache(maxsize=16)(self._run)

    def of(self, rule: Rule, others: Rules) -> Extractions:
        """`others` matter to a rule that builds on their mentions."""
        if isinstance(rule, PatternRule):
            for shard in self._texts.having(rule.pattern.layers).shards[:1]:
                rule.pattern.prepare(shard)  # its errors have an offset here, and not in a rule
            if rule.pattern.mentioned:
                return self._among(rule, tuple(o for o in others if o.name != rule.name))
        if isinstance(rule, FunctionRule):
            return self._among(rule, ())
        return self._of_finder(_finder(rule))

    def matches(self, rule: Rule, others: Sequence[Rule]) -> Matches:
        """All of them, found afresh."""
        is_built_on_others = isinstance(rule, PatternRule) and rule.pattern.mentioned
        rules = Rules([replace(rule, enabled=True), *(others if is_built_on_others else ())])
        return voted_matches(rules.apply(self._texts.having(rules.layers)), 0)

    def _run_finder(self, finder: bytes) -> Extractions:
        [rule] = load_rules({"name": "rule", "label": "any", **orjson.loads(finder)})
        return self._run(rule, ())

    def _run(self, rule: Rule, others: Sequence[Rule]) -> Extractions:
        with collecting() as notices:
            matches = self.matches(rule, others)
        prefix = f"{rule.title}: "
        own = [notice.removeprefix(prefix) for notice in notices if notice.startswith(prefix)]
        return Extractions(len(matches), matches.most_common(_COMMON_TEXTS), sample(matches), own)


def signature(rule: Rule) -> str:
    """Equal for rules that are written to find the same, whatever they are called."""
    return digest(rule.name.encode() if isinstance(rule, FunctionRule) else _finder(rule))


def digest(data: bytes) -> str:
    return sha256(data).hexdigest()[:16]


def voted_matches(votes: Votes, voter: int) -> Matches:
    parts = []
    for part in votes.parts:
        starts, ends = (tokens[part.voter == voter] for tokens in (part.start, part.end))
        sentences = containing(part.shard.sentence_starts, starts)
        parts.append((part.shard, Found.of_spans(sentences, starts, ends)))
    return Matches(parts)


def sample(matches: Matches) -> list[Place]:
    """Drawn by a hash of the place, so similar rules show the same spans and share their marks."""
    if not matches:
        return []
    keys = np.concatenate(
        [_mixed(_mixed(f.span_keys()) + n) for n, (_, f) in enumerate(matches.parts)]
    )
    chosen = keys.argpartition(min(_SAMPLE, len(keys) - 1))[:_SAMPLE]
    chosen = chosen[keys[chosen].argsort()]
    firsts = bounds([len(found) for _, found in matches.parts])
    places = []
    for number, owner in zip(chosen.tolist(), containing(firsts, chosen).tolist()):
        shard, found = matches.parts[owner]
        row = found.rows[number - firsts[owner]]
        places.append(Stretch(shard, int(row[START]), int(row[END])).place)
    return [*dict.fromkeys(places)]


def _finder(rule: Rule) -> bytes:
    entry = entry_of(rule)
    if "pattern" in entry:
        entry["pattern"] = entry["pattern"].strip()
    return orjson.dumps({key: entry[key] for key in _FINDING_KEYS if key in entry})


def _mixed(keys: Array) -> Array:
    """SplitMix64's finalizer."""
    keys = keys.astype(np.uint64)
    keys = (keys ^ keys >> 30) * np.uint64(0xBF58476D1CE4E5B9)
    keys = (keys ^ keys >> 27) * np.uint64(0x94D049BB133111EB)
    return keys ^ keys >> 31
