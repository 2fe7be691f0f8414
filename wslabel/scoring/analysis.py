"""How each rule does: what it covers, where it meets other rules, and how often it is right."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

import numpy as np

from wslabel.corpus import Shard, Source
from wslabel.corpus.arrays import Array, spread
from wslabel.rules import RuleSource, ShardVotes, Voter, load_rules
from wslabel.scoring.matching import SpanColumns, overlapping_pairs, share_enough
from wslabel.table import format_table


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
    judged: int  # its votes in documents that have gold
    precision: float | None  # relaxed; a veto is right if it touches no gold of its label
    exact_precision: float | None


@dataclass
class RuleAnalysis:
    """Counts that add up over shards."""

    counts: dict[Voter, Array] = field(default_factory=dict)
    voted_tokens: int = 0

    def add(self, other: "RuleAnalysis") -> None:
        self.voted_tokens += other.voted_tokens
        for voter, counts in other.counts.items():
            self.counts[voter] = self.counts.get(voter, 0) + counts

    def __iter__(self) -> Iterator[RuleStatistics]:
        for voter, counts in self.counts.items():
            matches, tokens, overlaps, conflicts, judged, relaxed, exact = counts.tolist()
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

    keys = places << 32 | labels[owners]
    cancels = anywhere(np.isin(keys, keys[counted])) if votes.is_veto.any() else False
    conflicts = np.where(positive, meets(labels) | ~votes.standing, cancels)
    covered = np.unique(rules[owners] << 32 | places) >> 32
    columns = [rules, covered, rules[meets(rules)], rules[conflicts]]
    columns += [rules[chosen] for chosen in _judge(votes, labels)]
    counts = np.column_stack([np.bincount(column, minlength=len(numbers)) for column in columns])
    return RuleAnalysis(dict(zip(numbers, counts)), len(voted))


def _judge(votes: ShardVotes, labels: Array) -> tuple[Array, Array, Array]:
    """Whether each vote is in a document with gold, and is right there: relaxed, and exactly."""
    shard = votes.shard
    annotated, gold = _gold(shard, {label: n for n, label in enumerate(votes.labels)})
    judged = annotated[shard.character_spans(votes.start, votes.end)[0]]
    order = np.flatnonzero(judged)[np.lexsort([votes.start[judged], labels[judged]])]
    starts, ends = shard.starts[votes.start[order]], shard.ends[votes.end[order] - 1]
    cast = SpanColumns(labels[order], starts.astype(np.int64), ends.astype(np.int64))
    golds, pairs = overlapping_pairs(gold, cast)
    gold, cast = gold.take(golds), cast.take(pairs)
    touches, relaxed, exact = np.zeros((3, len(votes)), bool)
    touches[order[pairs]] = True
    relaxed[order[pairs[share_enough(gold, cast, shard.starts, shard.ends)]]] = True
    exact[order[pairs[(gold.starts == cast.starts) & (gold.ends == cast.ends)]]] = True
    relaxed, exact = judged & np.where(votes.is_veto, ~touches, [relaxed, exact])
    return judged, relaxed, exact


def _gold(shard: Shard, label_ids: Mapping[str, int]) -> tuple[Array, SpanColumns]:
    """Spans with sources are earlier results, and would only agree with the rules."""
    annotated = np.zeros(len(shard), bool)
    rows = []
    documents = [*shard.documents()] if b'"spans":' in shard.records.data.tobytes() else []
    if any(span.sources for document in documents for span in document.spans or ()):
        documents = []
    for number, document in enumerate(documents):
        annotated[number] = document.spans is not None
        for span in document.spans or ():
            if span.label in label_ids and (text := document.text[span.start : span.end]).strip():
                start = shard.text_starts[number] + span.end - len(text.lstrip())
                rows.append((label_ids[span.label], start, start + len(text.strip())))
    return annotated, SpanColumns.of(*np.array(rows, np.int64).reshape(-1, 3).T)
