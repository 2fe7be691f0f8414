"""Choose patterns and vetoes one by one, each for what it adds to those before it."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from wslabel.corpus.arrays import Array
from wslabel.synthesis.induction.drafts import Draft
from wslabel.synthesis.induction.gold import Cast, Gold, Marking, Spans, TermList, touches
from wslabel.synthesis.induction.search import PatternSearch, Worth, cost

# A found span earns 1, and any marked span costs this. F1 is highest near half its own value;
# a little more keeps out rules that are mostly wrong.
PRICE = 0.35
NEAR_MISS, AGAIN = 0.2, 0.05  # the worth of a part of a span, and of one that is found already
LIST_COST = 1  # in spans; a list is judged on held-out examples, so it needs little margin
ROUNDS = 8
REFINEMENTS, TRIED, TAKEN = 2, 6, 2  # per round and label: steps of the search, and its drafts


class Choice(NamedTuple):
    draft: Draft | TermList
    label: int
    veto: bool


class Covering:
    """Learns from the tokens for which `visible` is true, on top of the `given` votes."""

    def __init__(
        self,
        gold: Gold,
        search: PatternSearch,
        visible: Array,
        given: Sequence[Cast],
        offers: Sequence[TermList],
    ) -> None:
        self._gold, self._search, self._visible = gold, search, visible
        self._given = [cast._replace(spans=cast.spans.among(visible)) for cast in given]
        self._offers = offers
        self._chosen: list[Choice] = []
        self._drafts: dict[tuple[int, bool], list[Draft]] = {}

    def learn(self) -> list[Choice]:
        goals = [(n, veto) for veto in (False, True) for n in range(len(self._gold.label_names))]
        for _ in range(ROUNDS):
            before = set(self._chosen)
            for label, veto in goals:
                self._extend(label, veto)
            self._prune()
            if set(self._chosen) == before:
                break
        return self._chosen

    def cast(self, choice: Choice, tokens: Array) -> Cast:
        way = choice.draft
        spans = way.held_out.spans if isinstance(way, TermList) else self._search.matches[way]
        return Cast(choice.label, spans.among(tokens), choice.veto)

    def outcome(self, choices: Sequence[Choice]) -> Marking:
        casts = [self.cast(choice, self._visible) for choice in choices]
        return self._gold.outcome([*self._given, *casts])

    def _profit(self, choices: Sequence[Choice], marked: Marking | None = None) -> float:
        return profit(self._gold, marked or self.outcome(choices)) - sum(
            cost(c.draft) if isinstance(c.draft, Draft) else LIST_COST for c in choices
        )

    def _extend(self, label: int, veto: bool) -> None:
        marked = self.outcome(self._chosen)
        drafts = self._drafts.setdefault((label, veto), [])
        worth: Worth
        if veto:
            wrong = (marked.labels == label) & ~self._gold.has(marked.labels, marked.spans)
            targets = Spans(*(edge[wrong] for edge in marked.spans))
            worth = hope = self._veto_worth(marked, label)
        else:
            targets = Spans(*(edge[self._gold.labels == label] for edge in self._gold.spans))
            worth = partial(self._vote_worth, marked, label, -PRICE)
            hope = partial(self._vote_worth, marked, label, NEAR_MISS)
        drafts[:] = dict.fromkeys([*drafts, *self._search.seeds(targets.among(self._visible))])
        for step in range(REFINEMENTS if drafts else 0):
            drafts += self._search.children(drafts, worth if step == REFINEMENTS - 1 else hope)
        worths = self._search.worths(drafts, worth) if drafts else np.empty(0)
        ranked = np.argsort(-worths, kind="stable")[:TRIED]
        tried = [Choice(drafts[number], label, veto) for number in ranked if worths[number] > -1]
        tried += [
            Choice(o, label, veto) for o in self._offers if o.held_out.label == label and not veto
        ]
        best = self._profit(self._chosen, marked)
        for _ in range(TAKEN):
            if any(isinstance(c.draft, TermList) and c.label == label for c in self._chosen):
                tried = [c for c in tried if isinstance(c.draft, Draft)]
            profits = [self._profit([*self._chosen, choice]) for choice in tried]
            if not tried or max(profits) <= best:
                break
            best = max(profits)
            self._chosen.append(tried.pop(int(np.argmax(profits))))

    def _prune(self) -> None:
        """Later rules can make an earlier one needless."""
        best = self._profit(self._chosen)
        for choice in [*self._chosen]:
            others = [other for other in self._chosen if other != choice]
            if (without := self._profit(others)) >= best:
                self._chosen, best = others, without

    def _vote_worth(self, marked: Marking, label: int, of_a_part: float, spans: Spans) -> Array:
        gold = self._gold
        right, held = gold.has(label, spans), marked.holds(label, spans)
        found = (gold.start_at == marked.start_at) & (gold.end_at == marked.end_at)
        found &= (gold.label_at == marked.label_at) & (gold.label_at >= 0)
        cases = [held & right, held, right, gold.holds(label, spans), touches(found, spans)]
        worths = np.select(cases, [AGAIN, 0, 1 - PRICE, of_a_part, PRICE - 1], -PRICE)
        return worths * self._visible[spans.starts]

    def _veto_worth(self, marked: Marking, label: int) -> Worth:
        """A veto gains the price of each marked span that it touches, and loses those found."""
        gains = (PRICE - self._gold.has(marked.labels, marked.spans)) * (marked.labels == label)
        before = np.concatenate([[0], np.cumsum(gains)])
        starts, ends = marked.spans
        return lambda spans: (
            before[starts.searchsorted(spans.ends)]
            - before[ends.searchsorted(spans.starts, "right")]
        )


def profit(gold: Gold, marked: Marking) -> float:
    return float(gold.has(marked.labels, marked.spans).sum() - PRICE * len(marked.labels))
