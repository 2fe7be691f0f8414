"""Look for patterns that are worth much, by refining those that come close."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array

from wslabel.corpus import Shard
from wslabel.corpus.arrays import Array
from wslabel.patterns.automaton import Automaton
from wslabel.patterns.found import CAPTURE_END, CAPTURE_START, MATCH, OWNER
from wslabel.synthesis.elements import Test
from wslabel.synthesis.induction.drafts import (
    Draft,
    Refinement,
    Slot,
    with_condition,
    with_neighbour,
    with_slot,
)
from wslabel.synthesis.induction.gold import Spans
from wslabel.synthesis.induction.token_tests import TokenTests

Worth = Callable[[Spans], Array]  # what it would gain to mark each span

RULE_COST, TEST_COST = 1.0, 0.75  # in spans: what a rule must gain to be more than chance
MOST_PARENTS, MOST_CHILDREN, CHILDREN_EACH = 100, 40, 3
_MOST_SEEDS, _LARGEST_DRAFT = 200, 6


def cost(draft: Draft) -> float:
    return RULE_COST + TEST_COST * draft.size


class PatternSearch:
    """It remembers what every draft matches, so learning again on fewer examples is cheap."""

    def __init__(self, shard: Shard, tests: TokenTests) -> None:
        self._shard, self._tests = shard, tests
        self._is_edge = np.zeros(shard.token_count + 1, bool)
        self._is_edge[shard.sentence_starts] = True
        self.matches: dict[Draft, Spans] = {}

    def seeds(self, spans: Spans) -> list[Draft]:
        """A draft for each test that several of the spans begin or end with."""
        edges = np.unique(np.concatenate([spans.starts, spans.ends - 1]))
        counts = self._tests.passed[edges].sum(axis=0)
        commonest = np.argsort(-counts, kind="stable")[:_MOST_SEEDS]
        tests = [self._tests.tests[number] for number in commonest if counts[number] > 1]
        return self._matched(
            Draft((Slot((test,), quantifier=quantifier),))
            for test in tests
            for quantifier in _quantifiers(test)
        )

    def worths(self, drafts: Sequence[Draft], worth: Worth) -> Array:
        """What each draft would gain, less its cost, if its matches did not affect each other."""
        owners, spans = self._pooled(drafts)
        return np.bincount(owners, worth(spans), len(drafts)) - [*map(cost, drafts)]

    def children(self, drafts: Sequence[Draft], worth: Worth) -> list[Draft]:
        """New drafts that promise most, judged by the tokens in and around their parents' spans."""
        owners, spans = self._pooled(drafts)
        costs = np.array([*map(cost, drafts)]) + TEST_COST
        promise = np.bincount(owners, worth(spans).clip(0), len(drafts)) - costs
        ranked = np.argsort(-promise, kind="stable")[:MOST_PARENTS]
        parents = [drafts[n] for n in ranked if promise[n] > 0 and drafts[n].size < _LARGEST_DRAFT]
        if not parents:
            return []
        owners, spans = self._pooled(parents)
        totals = np.bincount(owners, worth(spans), len(parents))
        options = []
        for refine, at_end, worths in self._refinements(owners, spans, worth, totals):
            best = worths.argmax(axis=1)
            for number, (test, total) in enumerate(zip(best.tolist(), worths.max(axis=1).tolist())):
                gain = total - cost(parents[number]) - TEST_COST
                if total > totals[number] + TEST_COST / 2 and gain > -TEST_COST:
                    options.append((gain, number, refine, at_end, self._tests.tests[test]))
        known, born = set(drafts), [0] * len(parents)
        children: dict[Draft, None] = {}
        for _, number, refine, at_end, test in sorted(options, key=lambda option: -option[0]):
            if born[number] < CHILDREN_EACH and len(children) < MOST_CHILDREN:
                new = [d for d in refine(parents[number], at_end, test) if d not in known]
                children |= dict.fromkeys(new)
                born[number] += bool(new)
        return self._matched(children)

    def _refinements(
        self, owners: Array, spans: Spans, worth: Worth, totals: Array
    ) -> Iterator[tuple[Refinement, bool, Array]]:
        """For each way to refine: what every parent would be worth with every test."""
        (starts, ends), now, totals = spans, worth(spans), totals[:, None]

        def tally(tokens: Array, weights: Array) -> Array:
            shape = len(totals), self._shard.token_count
            return (csr_array((weights, (owners, tokens)), shape) @ self._tests.passed).toarray()

        for at_end in (False, True):
            room = ~self._is_edge[ends if at_end else starts]
            wider = Spans(starts, ends + room) if at_end else Spans(starts - room, ends)
            outside = wider.ends - 1 if at_end else wider.starts
            within = tally(ends - 1 if at_end else starts, now)
            beside, widened = tally(outside, now * room), tally(outside, worth(wider) * room)
            yield with_slot("?", "*"), at_end, totals - beside + widened
            yield with_slot("", "+"), at_end, widened
            yield with_condition(negated=False), at_end, within
            yield with_condition(negated=True), at_end, totals - within
            yield with_neighbour(negated=False), at_end, beside
            yield with_neighbour(negated=True), at_end, totals - beside

    def _pooled(self, drafts: Sequence[Draft]) -> tuple[Array, Spans]:
        parts = [self.matches[draft] for draft in drafts]
        owners = np.arange(len(parts)).repeat([len(part.starts) for part in parts])
        return owners, Spans.joined(parts)

    def _matched(self, drafts: Iterable[Draft]) -> list[Draft]:
        listed = [*drafts]
        if new := [draft for draft in listed if draft not in self.matches]:
            found = Automaton([draft.tree() for draft in new]).run(self._shard)
            owners = found.rows[found.captures[:, MATCH], OWNER]
            order = owners.argsort(kind="stable")
            spans = found.captures[order][:, [CAPTURE_START, CAPTURE_END]].T
            cuts = owners[order].searchsorted(np.arange(len(new) + 1)).tolist()
            for draft, (first, end) in zip(new, pairwise(cuts)):
                self.matches[draft] = Spans(*spans[:, first:end])
        return listed


def _quantifiers(test: Test) -> tuple[str, ...]:
    """A single token of an entity would cut longer names short, and a word seldom repeats."""
    return {"entity": ("+",), "norm": ("",)}.get(test.layer, ("+", ""))
