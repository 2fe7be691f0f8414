"""What rules say about a corpus: one format for every consumer."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from wslabel.corpus import Shard
from wslabel.corpus.arrays import Array, containing, paired
from wslabel.document import Argument, Relation, Vote
from wslabel.patterns.found import CAPTURE_END, CAPTURE_START, END, MATCH, OWNER, START, Found
from wslabel.patterns.matches import read_matches
from wslabel.rules.vote_arrays import overlap_any


class Voter(NamedTuple):
    source: str
    label: str
    veto: bool


class Voters(list[Voter]):
    """What is worked out about them serves every shard that they vote on."""

    @cached_property
    def labels(self) -> tuple[list[str], Array]:
        return _numbered([voter.label for voter in self])

    @cached_property
    def sources(self) -> tuple[list[str], Array]:
        return _numbered([voter.source for voter in self])

    @cached_property
    def is_veto(self) -> Array:
        return np.array([voter.veto for voter in self], bool)


def _numbered(names: list[str]) -> tuple[list[str], Array]:
    """The distinct names in order, and the number of each of `names` among them."""
    numbers = {name: number for number, name in enumerate(sorted(set(names)))}
    return [*numbers], np.array([numbers[name] for name in names], np.int64)


@dataclass
class ShardVotes:
    """Vote `i` is by `voters[voter[i]]`, on the tokens `[start[i], end[i])`; in no set order."""

    shard: Shard
    voters: list[Voter]  # the rules, then the sources of the votes in the input
    voter: Array
    start: Array
    end: Array
    related: Found  # the matches of relation rules, owned by their voter
    events: frozenset[int]  # the voters whose matches are triggers

    def __len__(self) -> int:
        return len(self.voter)

    def __iter__(self) -> Iterator[Vote]:
        order = np.lexsort([self.voter, self.end, self.start])
        places = self.shard.character_spans(self.start[order], self.end[order])
        ids = list(self.shard.ids)
        for voter, number, start, end in zip(*(a.tolist() for a in (self.voter[order], *places))):
            source, label, veto = self.voters[voter]
            yield Vote(start, end, label, source, veto, ids[number])

    @cached_property
    def _voters(self) -> Voters:
        return self.voters if isinstance(self.voters, Voters) else Voters(self.voters)

    @property
    def labels(self) -> list[str]:
        return self._voters.labels[0]

    @property
    def label_ids(self) -> Array:
        """By voter."""
        return self._voters.labels[1]

    @property
    def sources(self) -> list[str]:
        """Rules that share a name are one source."""
        return self._voters.sources[0]

    @property
    def source_ids(self) -> Array:
        """By voter."""
        return self._voters.sources[1]

    @cached_property
    def is_veto(self) -> Array:
        """By vote."""
        return self._voters.is_veto[self.voter]

    @cached_property
    def standing(self) -> Array:
        """Whether each vote is for its label, and no veto cancels it."""
        return ~self.is_veto & ~self.vetoed(self.label_ids[self.voter], self.start, self.end)

    def vetoed(self, label_ids: Array, starts: Array, ends: Array) -> Array:
        """Whether each span of tokens overlaps a veto on its label."""
        if not self.is_veto.any():
            return np.zeros(len(starts), bool)
        # Each label gets a stretch of its own, so that one sorted search serves all.
        lanes = self.label_ids[self.voter[self.is_veto]]
        vetoes = (paired(lanes, edges[self.is_veto]) for edges in (self.start, self.end))
        return overlap_any(paired(label_ids, starts), paired(label_ids, ends), *vetoes)

    def relations(self) -> dict[int, list[Relation]]:
        """By document number. A veto on its label drops a relation that it touches."""
        if not len(found := self.related):
            return {}
        labels, owners = self.label_ids[found.rows[:, OWNER]], found.captures[:, MATCH]
        dropped = self.vetoed(labels, found.rows[:, START], found.rows[:, END])
        captured = found.captures[:, CAPTURE_START], found.captures[:, CAPTURE_END]
        dropped[owners[self.vetoed(labels[owners], *captured)]] = True
        found = found.where(~dropped).sorted_by(START)
        numbers = containing(self.shard.document_starts, found.rows[:, START]).tolist()
        sources: dict[tuple[int, str, tuple[Argument, ...]], set[str]] = {}
        matches = read_matches(self.shard, found)
        for number, voter, match in zip(numbers, found.rows[:, OWNER].tolist(), matches):
            arguments = [Argument("trigger", match.start, match.end)] * (voter in self.events)
            arguments += [
                Argument(c.name, c.start, c.end, c.label) for c in match.captures if c.text
            ]
            source, label, _ = self.voters[voter]
            if len(arguments) > 1 or voter in self.events:
                sources.setdefault((number, label, tuple(arguments)), set()).add(source)
        relations: dict[int, list[Relation]] = {}
        for (number, label, held), names in sources.items():
            relations.setdefault(number, []).append(Relation(label, held, tuple(sorted(names))))
        return relations


class Votes(Sequence[Vote]):
    """In the order of the corpus. They stay in arrays until someone looks."""

    def __init__(self, parts: list[ShardVotes]) -> None:
        self.parts = parts

    def __len__(self) -> int:
        return sum(map(len, self.parts))

    def __repr__(self) -> str:
        return f"<{len(self):,} votes>"

    def __iter__(self) -> Iterator[Vote]:
        return (vote for part in self.parts for vote in part)

    def __getitem__(self, index: Any) -> Any:
        return self._listed[index]

    @cached_property
    def _listed(self) -> list[Vote]:
        return [*iter(self)]

    @property
    def relations(self) -> dict[str, list[Relation]]:
        """What events and rules with several captures found, by document id."""
        found = ((part.shard, part.relations()) for part in self.parts)
        return {shard.ids[number]: own for shard, held in found for number, own in held.items()}
