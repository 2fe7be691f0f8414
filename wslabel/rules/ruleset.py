"""A set of rules: a corpus in, votes out."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from wslabel.corpus import Shard, ShardedCorpus, Source, as_corpus, map_shards
from wslabel.corpus.cluster import Scheduler
from wslabel.corpus.pipeline import MissingPipeline
from wslabel.corpus.threads import map_in_threads
from wslabel.errors import WslabelError
from wslabel.patterns import Capture
from wslabel.patterns.diagnosis import inventory
from wslabel.patterns.found import END, OWNER, START
from wslabel.patterns.matches import read_matches
from wslabel.rules.checkup import Checkup, Doubts
from wslabel.rules.rounds import Runner
from wslabel.rules.rule import FunctionRule, PatternRule, Rule
from wslabel.rules.saving import save_rules, to_yaml
from wslabel.rules.vote_arrays import changes
from wslabel.rules.votes import ShardVotes, Voter, Voters, Votes

MOST_STEPS = 3_000_000


@dataclass(frozen=True, slots=True)
class Mention:
    """A span in a grammar's store. An event's filler has no label unless it was given one."""

    id: str
    start: int
    end: int
    text: str
    label: str | None
    source: str
    captures: list[Capture]


class Rules(Sequence[Rule]):
    """Rules in the order of their files. Those that are not `enabled` are kept but not run."""

    def __init__(self, rules: Iterable[Rule] = (), files: Iterable[Path] = ()) -> None:
        self._rules = [*_within_limit(rules)]
        self._enabled = [rule for rule in self._rules if rule.enabled]
        self.files = list(files)  # all that was read for them

    def __reduce__(self) -> tuple[Any, ...]:
        return Rules, (self._rules, self.files)  # what is compiled cannot travel

    def __len__(self) -> int:
        return len(self._rules)

    def __getitem__(self, index: Any) -> Any:
        return Rules(self._rules[index]) if isinstance(index, slice) else self._rules[index]

    def __iter__(self) -> Iterator[Rule]:
        return iter(self._rules)

    def __add__(self, more: Iterable[Rule]) -> "Rules":
        return Rules([*self, *more], [*self.files, *getattr(more, "files", ())])

    def __repr__(self) -> str:
        names = ", ".join(rule.name for rule in self._enabled[:8])
        off = len(self) - len(self._enabled)
        return f"<{len(self._enabled)} rules: {names}{f'; {off} not enabled' * bool(off)}>"

    @cached_property
    def voters(self) -> list[Voter]:
        return Voters(Voter(rule.name, rule.label, rule.veto) for rule in self._enabled)

    @cached_property
    def doubts(self) -> Doubts:
        return Doubts(self._enabled)

    @cached_property
    def layers(self) -> frozenset[str]:
        """The layers that the patterns test."""
        patterns = (rule.pattern for rule in self._enabled if isinstance(rule, PatternRule))
        return frozenset().union(*(pattern.layers for pattern in patterns))

    @cached_property
    def has_python(self) -> bool:
        return any(isinstance(rule, FunctionRule) for rule in self._enabled)

    def apply(self, corpus: Source, *, scheduler: Scheduler = None) -> Votes:
        """Every rule's votes, and the `votes` that the documents brought."""
        if scheduler is not None:
            parts = [*map_shards(self.vote, corpus, scheduler=scheduler)]
        elif self.has_python:
            parts = [*map(self.vote, self._prepared(corpus).shards)]
        else:
            parts = map_in_threads(self.vote, self._prepared(corpus).shards)
        checkup = Checkup()
        for votes in parts:
            checkup.add(self.observe(votes))
        checkup.warn(self)
        return Votes(parts)

    def vote(self, shard: Shard) -> ShardVotes:
        """`apply` for one shard, without its warnings."""
        found = self._runner.run(shard)
        rows = self._runner.labelled(found).rows[:, [OWNER, START, END]]
        voters = self.voters
        if shard.voters:
            rows = np.concatenate([rows, shard.votes + np.array([len(voters), 0, 0])])
            voters = voters + [Voter(*voter) for voter in shard.voters]
        related = found.where(self._runner.relates[found.rows[:, OWNER]])
        if len(related):  # the events of one trigger are one vote
            rows = rows[np.lexsort(rows.T[::-1])]
            rows = rows[changes(*rows.T)]
        voter, start, end = rows.T
        return ShardVotes(shard, voters, voter, start, end, related, self._runner.events)

    def mentions(self, corpus: Source, *, use_state: bool = True) -> list[Mention]:
        """What Odinson's store would hold: whole matches, and the fillers that events promote.

        Without `use_state`, each rule runs once and `@Label` matches nothing.
        """
        shards = self._prepared(corpus).shards
        return [mention for shard in shards for mention in self._mentions(shard, use_state)]

    def observe(self, votes: ShardVotes) -> Checkup:
        """One shard's part in the warnings of `apply`."""
        shard, voters = votes.shard, np.flatnonzero(np.bincount(votes.voter)).tolist()
        fired = {votes.voters[voter].source for voter in voters}
        return Checkup(
            fired, inventory(shard, self.layers), shard.pipeline if shard.token_count else None
        )

    def to_yaml(self) -> str:
        return to_yaml(self)

    def save(self, path: str | os.PathLike[str]) -> None:
        """To one YAML file, or else to a folder, which can hold Python rules too."""
        save_rules(self._rules, Path(path))

    def _prepared(self, source: Source) -> ShardedCorpus:
        corpus = as_corpus(source)
        with suppress(MissingPipeline):  # running the rules names the one that needs it
            corpus.require(self.layers)
        return corpus

    @cached_property
    def _runner(self) -> Runner:
        return Runner(self._enabled, self.layers)

    def _mentions(self, shard: Shard, use_state: bool) -> Iterator[Mention]:
        found = self._runner.run(shard, use_state).sorted_by(OWNER)
        rules = self._enabled
        parts = [(found, [rules[number].label for number in found.rows[:, OWNER]])]
        parts += [(part, [label] * len(part)) for label, part in self._runner.promoted(found)]
        stored = set()
        for part, labels in parts:
            for match, number, label in zip(read_matches(shard, part), part.rows[:, OWNER], labels):
                place = match.id, match.start, match.end
                if (key := (*place, label, *match.captures)) not in stored or not use_state:
                    stored.add(key)
                    yield Mention(*place, match.text, label, rules[number].name, match.captures)


def _within_limit(rules: Iterable[Rule]) -> Iterator[Rule]:
    steps = 0
    for rule in rules:
        steps += rule.pattern.steps if isinstance(rule, PatternRule) and rule.enabled else 0
        if steps > MOST_STEPS:
            raise WslabelError(
                f"{rule.title}: the patterns so far have over {MOST_STEPS:,} steps, with their "
                "repeats written out. Write * or + for high counts, and `terms` for phrases."
            )
        yield rule
