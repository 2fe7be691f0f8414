"""How each rule does: what it covers, where it meets other rules, and how often it is right."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from wslabel.corpus import Shard, Source
from wslabel.corpus.arrays import Array, paired, spread, unpaired
from wslabel.rules import RuleSource, ShardVotes, Voter, load_rules
from wslabel.scoring.matching import RelaxedMatch, SpanColumns
from wslabel.scoring.overlaps import equals_any, overlaps_any
from wslabel.spans import trimmed
from wslabel.table import format_table

# By the number of each annotated document: its spans, counted through the shard's texts.
_Gold = dict[int, list[tuple[int, int, str]]]


@dataclass(frozen=True)
class RuleStatistics:
    """Shares are from 0 to 1. The precisions are None where no vote could be checked."""

    name: str
    label: str
    veto: bool
    matches: int
    coverage: float  # of all the tokens that got a vote
    overlaps: float  # of its votes: those that share a token with another rule's
    conflicts: float  # of its votes: those that meet another label, or a veto
    judged: int  # its votes in documents that have gold, if any gold has its label
    precision: float | None  # relaxed; a veto is right if it touches no gold of its label
    exact_precision: float | None


@dataclass
class RuleAnalysis:
    """Counts that add up over shards."""

    counts: dict[Voter, Array] = field(default_factory=dict)
    voted_tokens: int = 0
    gold_labels: set[str] = field(default_factory=set)

    def add(self, other: "RuleAnalysis") -> None:
        self.voted_tokens += other.voted_tokens
        self.gold_labels |= other.gold_labels
        for voter, counts in other.counts.items():
            self.counts[voter] = self.counts.get(voter, 0) + counts

    def __iter__(self) -> Iterator[RuleStatistics]:
        for voter, counts in self.counts.items():
            matches, tokens, overlaps, conflicts, judged, relaxed, exact = counts.tolist()
            if voter.label not in self.gold_labels:  # nobody looked for it, so it is not wrong
                judged = 0
            shares = (
                tokens / max(self.voted_tokens, 1),
                overlaps / max(matches, 1),
                conflicts / max(matches, 1),
            )
            precisions = (relaxed / judged, exact / judged) if judged else (None, None)
            yield RuleStatistics(*voter, matches, *shares, judged, *precisions)

    def __str__(self) -> str:
        rows = [
            ["rule", "label", "matches", "coverage", "overlaps", "conflicts", "precision", "exact"]
        ]
        for rule in self:
            shares = (
                rule.coverage,
                rule.overlaps,
                rule.conflicts,
                rule.precision,
                rule.exact_precision,
            )
            cells = ["-" if share is None else f"{share:.1%}" for share in shares]
            rows.append([rule.name, "not " * rule.veto + rule.label, f"{rule.matches:,}", *cells])
        has_gold = any(rule.judged for rule in self)
        return format_table([row if has_gold else row[:-2] for row in rows], left=2)


def analyze(corpus: Source, rules: RuleSource = ()) -> RuleAnalysis:
    """A row per rule, with its precision on the documents that have gold. Print it, or iterate."""
    analysis = RuleAnalysis()
    for votes in load_rules(rules).apply(corpus).parts:
        analysis.add(analyze_shard(votes))
    return analysis


def analyze_shard(votes: ShardVotes) -> RuleAnalysis:
    numbers = {voter: number for number, voter in enumerate(dict.fromkeys(votes.voters))}
    rules = np.array([numbers[voter] for voter in votes.voters], np.int64)[votes.voter]
    labels, positive = votes.label_ids[votes.voter], ~votes.is_veto
    owners, tokens = spread(votes.start, votes.end)
    voted, places = np.unique(tokens, return_inverse=True)
    counted = positive[owners]

    def anywhere(by_token: Array) -> Array:
        return np.bincount(owners, by_token, len(votes)) > 0

    def meets(values: Array) -> Array:
        """Whether a vote shares a token with one that has another value, vetoes aside."""
        least, most = np.full(len(voted), 1 << 40), np.full(len(voted), -1)
        np.minimum.at(least, places[counted], values[owners[counted]])
        np.maximum.at(most, places[counted], values[owners[counted]])
        return anywhere((least[places] < values[owners]) | (most[places] > values[owners]))

    keys = paired(places, labels[owners])
    cancels = anywhere(np.isin(keys, keys[counted])) if votes.is_veto.any() else False
    conflicts = np.where(positive, meets(labels) | ~votes.standing, cancels)
    covered = unpaired(np.unique(paired(rules[owners], places)))[0]
    columns = [rules, covered, rules[meets(rules)], rules[conflicts]]
    gold = _gold(votes.shard)
    columns += [rules[chosen] for chosen in _judge(votes, labels, gold)]
    counts = np.column_stack([np.bincount(column, minlength=len(numbers)) for column in columns])
    gold_labels = {label for spans in gold.values() for _, _, label in spans}
    return RuleAnalysis(dict(zip(numbers, counts)), len(voted), gold_labels)


def _judge(votes: ShardVotes, labels: Array, by_document: _Gold) -> list[Array]:
    """Whether each vote is in a document with gold, and is right there: relaxed, and exactly."""
    if not by_document:
        return [np.zeros(len(votes), bool)] * 3
    shard, label_ids = votes.shard, {label: number for number, label in enumerate(votes.labels)}
    judged = np.isin(shard.character_spans(votes.start, votes.end)[0], [*by_document])
    rows = [
        (label_ids[label], start, end)
        for spans in by_document.values()
        for start, end, label in spans
        if label in label_ids and start < end
    ]
    gold = SpanColumns(*np.array(rows, np.int64).reshape(-1, 3).T)
    tokens = np.array([shard.starts, shard.ends], np.int64)
    cast = SpanColumns(labels.astype(np.int64), tokens[0, votes.start], tokens[1, votes.end - 1])
    matches = [
        RelaxedMatch(gold, cast, tokens).has_match(),
        equals_any(cast.ranges(), gold.ranges()),
    ]
    misses_gold = ~overlaps_any(cast.ranges(), gold.ranges())
    return [judged, *(judged & np.where(votes.is_veto, misses_gold, matches))]


def _gold(shard: Shard) -> _Gold:
    """Spans with sources are earlier results, and would only agree with the rules."""
    documents = [*shard.documents()] if b'"spans":' in shard.records.data.tobytes() else []
    if any(span.sources for document in documents for span in document.spans or ()):
        return {}
    gold: _Gold = {}
    for number, (document, shift) in enumerate(zip(documents, shard.text_starts.tolist())):
        if document.spans is not None:
            gold[number] = []
            for span in document.spans:
                start, end = trimmed(document.text, span.start, span.end)
                gold[number].append((shift + start, shift + end, span.label))
    return gold
