"""What today's rules find in the whole corpus. They run again only when a rule file changes."""

import threading
from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from wslabel.corpus.arrays import Array, paired, spread
from wslabel.patterns import Matches
from wslabel.rules import Rules, Votes
from wslabel.workbench.notices import collecting
from wslabel.workbench.passages import highlight
from wslabel.workbench.rulebook import RuleBook
from wslabel.workbench.store import Json
from wslabel.workbench.texts import Place, Stretch, Texts


class Voting:
    def __init__(self, texts: Texts, book: RuleBook) -> None:
        self._texts, self._book = texts, book
        self._votes = lru_cache(maxsize=1)(self._vote)
        self._voted = lru_cache(maxsize=1)(self._voted_tokens)
        self._running = threading.Lock()  # several cards ask at once

    def of(self, rules: Rules) -> tuple[Votes, list[str]]:
        """With the warnings of the run."""
        with self._running:
            return self._votes(rules)

    def has_vote(self, place: Place) -> bool:
        """A veto counts too."""
        stretch = self._texts.stretch(place)
        voted = self._voted(self._book.rules())[self._texts.shard_number(place.id)]
        return bool(voted[stretch.first : stretch.end].any())

    def found_in(self, place: Place) -> list[Json]:
        """Highlights for the votes that touch a place and that no veto cancels."""
        stretch = self._texts.stretch(place)
        part = self.of(self._book.rules())[0].parts[self._texts.shard_number(place.id)]
        here = part.standing & (part.start < stretch.end) & (stretch.first < part.end)
        found = []
        for voter, first, end in zip(part.voter[here], part.start[here], part.end[here]):
            source, label, _ = part.voters[voter]
            _, start, stop = Stretch(part.shard, int(first), int(end)).place
            found.append(highlight(start, stop, "ruled", label) | {"source": source})
        return found

    def voters_at(self, places: Iterable[Place]) -> set[int]:
        """The numbers of those that vote on exactly one of these places."""
        parts = self.of(self._book.rules())[0].parts
        keys: list[list[Array]] = [[] for _ in parts]
        for place in places:
            stretch = self._texts.stretch(place)
            keys[self._texts.shard_number(place.id)].append(paired(stretch.first, stretch.end))
        found = (p.voter[np.isin(paired(p.start, p.end), own)] for p, own in zip(parts, keys))
        return {number for own in found for number in own.tolist()}

    def span_keys(self, label: str) -> list[Array]:
        """By shard, the spans to which the rules give a label."""
        keys = []
        for part in self.of(self._book.rules())[0].parts:
            is_own = np.array([v.label == label and not v.veto for v in part.voters], bool)
            keys.append(paired(part.start, part.end)[is_own[part.voter]])
        return keys

    def count_new(self, matches: Matches, label: str) -> int:
        """The matches to which no rule gives this label yet, with the same edges."""
        pairs = zip(matches.parts, self.span_keys(label))
        return sum(int((~np.isin(found.span_keys(), known)).sum()) for (_, found), known in pairs)

    def _vote(self, rules: Rules) -> tuple[Votes, list[str]]:
        with collecting() as notices:
            return rules.apply(self._texts.having(rules.layers)), notices

    def _voted_tokens(self, rules: Rules) -> list[Array]:
        masks = []
        for part in self.of(rules)[0].parts:
            masks.append(np.zeros(part.shard.token_count, bool))
            masks[-1][spread(part.start, part.end)[1]] = True
        return masks
