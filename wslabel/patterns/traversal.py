"""Match basic patterns: a token pattern, and the hops that lead on from it."""

from collections.abc import Mapping, Sequence

import numpy as np

from wslabel.corpus import Shard
from wslabel.corpus.arrays import Array, paired, unpaired
from wslabel.patterns import syntax as s
from wslabel.patterns.anchors import Anchor, hop_anchors
from wslabel.patterns.automaton import Automaton
from wslabel.patterns.found import END, OWNER, START, Found
from wslabel.patterns.paths import PathAutomaton, holders
from wslabel.patterns.selection import select

Mentions = Mapping[str, Found]  # by label
_NO_HOP = -1


class SurfaceMatcher:
    """A token pattern, with the mentions and expansions in it."""

    def __init__(self, surface: s.Surface, hints: Sequence[Anchor] = ()) -> None:
        self._automaton = Automaton([surface], hints)
        self._tables = [
            _ExpansionTable(table) if isinstance(table, s.Expansion) else _MentionTable(table)
            for table in self._automaton.tables
        ]

    def matches(self, shard: Shard, mentions: Mentions) -> Found:
        if not self._tables:
            return self._automaton.run(shard)
        return select(self._run(shard, mentions, None))

    def candidates(self, shard: Shard, mentions: Mentions, holding: Array | None = None) -> Found:
        """All that are not empty, by start and then by preference."""
        found = self._run(shard, mentions, holding)
        return found.where(found.rows[:, START] < found.rows[:, END])

    def _run(self, shard: Shard, mentions: Mentions, holding: Array | None) -> Found:
        tables = [table.spans(shard, mentions) for table in self._tables]
        return self._automaton.run(shard, tables, every_candidate=True, holding=holding)


class HopMatcher:
    """Hops in a row. Each owner's rows lead to their own destinations, each reached once.

    With `by_source`, every hop makes its source's span the owner.
    """

    def __init__(self, hops: s.Hops, by_source: bool = False) -> None:
        self._by_source = by_source
        self._hops = [
            (PathAutomaton(hop.path), SurfaceMatcher(hop.destination))
            if isinstance(hop, s.Hop)
            else (hop, HopMatcher(hop.hops, by_source))
            for hop in hops
        ]

    def follow(self, found: Found, shard: Shard, mentions: Mentions) -> Found:
        """Rows come and go sorted by owner, start and preference."""
        for hop in self._hops:
            if not len(found):
                break
            match hop:
                case PathAutomaton() as path, SurfaceMatcher() as destination:
                    found = self._hop(found, path, destination, shard, mentions)
                case s.HopGroup() as group, HopMatcher() as body:
                    found = body._repeat(found, group, shard, mentions)
        return found

    def _hop(
        self,
        found: Found,
        path: PathAutomaton,
        to: SurfaceMatcher,
        shard: Shard,
        mentions: Mentions,
    ) -> Found:
        if self._by_source:
            keys, firsts = np.unique(found.span_keys(), return_index=True)
            found = found.take(firsts).owned_by(keys)
        sources, tokens = path.follow(shard, found.rows)
        if not len(tokens):
            return Found()
        candidates = to.candidates(shard, mentions, holding=np.sort(tokens))
        owners = found.rows[sources, OWNER]
        pairs, rows = holders(owners, tokens, candidates.rows)
        owner_ranks = np.searchsorted(owners, owners[pairs]) if self._by_source else owners[pairs]
        order = paired(owner_ranks, rows).argsort(kind="stable")
        pairs, rows = pairs[order], rows[order]
        arrived = candidates.take(rows).owned_by(owners[pairs])
        return arrived.with_captures(found.take(sources[pairs])) if len(found.captures) else arrived

    def _repeat(self, found: Found, group: s.HopGroup, shard: Shard, mentions: Mentions) -> Found:
        for _ in range(group.least):
            found = self.follow(found, shard, mentions)
        everything, rounds = found, group.least
        # Going on only from what is new ends the rounds, even where the graph has a cycle.
        while len(found) and rounds != group.most:
            known = len(everything)
            everything = Found.concatenate([everything, self.follow(found, shard, mentions)])
            keys = everything.rows[:, [OWNER, START, END]]
            firsts = np.sort(np.unique(keys, axis=0, return_index=True)[1])
            found, everything = everything.take(firsts[known:]), everything.take(firsts)
            rounds += 1
        return everything.sorted_by(OWNER, START)


class TraversalMatcher:
    def __init__(self, tree: s.Traversal, by_source: bool = False) -> None:
        self._source = SurfaceMatcher(tree.source, hop_anchors(tree.source, tree.hops))
        self._hops = HopMatcher(tree.hops, by_source) if tree.hops else None
        self._first_owner = _NO_HOP if by_source else 0

    def matches(self, shard: Shard, mentions: Mentions) -> Found:
        if self._hops is None:
            return self._source.matches(shard, mentions)
        return select(self.candidates(shard, mentions))

    def candidates(self, shard: Shard, mentions: Mentions) -> Found:
        found = self._source.candidates(shard, mentions)
        found.rows[:, OWNER] = self._first_owner
        return self._hops.follow(found, shard, mentions) if self._hops else found


class _ExpansionTable:
    """Each source of a last hop, stretched over all its destinations."""

    def __init__(self, tree: s.Expansion) -> None:
        self._body = TraversalMatcher(tree.body, by_source=True)

    def spans(self, shard: Shard, mentions: Mentions) -> Found:
        rows = self._body.candidates(shard, mentions).rows
        hopped = rows[:, OWNER] != _NO_HOP
        sources, firsts = np.unique(rows[hopped, OWNER], return_index=True)
        whole = rows[hopped][firsts]
        if len(whole):
            source_starts, source_ends = unpaired(sources)
            whole[:, START] = np.minimum(whole[:, START], source_starts)
            ends = np.maximum.reduceat(rows[hopped, END], firsts)
            whole[:, END] = np.maximum(ends, source_ends)
        return Found(np.concatenate([rows[~hopped], whole]))


class _MentionTable:
    def __init__(self, tree: s.Mention) -> None:
        self._label = tree.label
        self._inner = SurfaceMatcher(tree.around) if tree.around else None

    def spans(self, shard: Shard, mentions: Mentions) -> Found:
        stored = mentions.get(self._label) or Found()
        if self._inner is None or not len(stored):
            return stored
        inner = self._inner.candidates(shard, mentions).rows
        earliest_ends = np.minimum.accumulate(np.append(inner[:, END], 1 << 40)[::-1])[::-1]
        following = inner[:, START].searchsorted(stored.rows[:, START])
        return stored.where(earliest_ends[following] <= stored.rows[:, END])
