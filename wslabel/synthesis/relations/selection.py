"""Choose rules so that, for each pair, the right relation gets the most votes.

A count of votes has no slope to follow. So each vote is read as the same fixed rise in the odds
of its relation, and the next rule is the one that makes the examples likeliest. Only the rules
are kept: nothing of this reading is needed to run them.
"""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from wslabel.corpus.arrays import Array
from wslabel.synthesis.relations.fillers import Filler
from wslabel.synthesis.relations.link_table import LinkTable
from wslabel.synthesis.relations.links import Link
from wslabel.synthesis.relations.pairs import MANY_EXAMPLES

VOTE, SILENCE = 2.0, -1.5  # in log odds against there being no relation
# In log likelihood. A rule costs more than one example gives, unless its kind has but few.
RULE_COST, RARE_RULE_COST, WORD_COST, LIST_COST = 2.0, 0.5, 0.75, 0.25
LEAST_PRECISION = 0.6  # of a rule on its own, so that none relies on being outvoted
_SHORTLIST = 400  # rules whose gain is followed between two looks at all of them


class Slots(NamedTuple):
    """A kind of relation, with a filler for each of its roles."""

    kind: int
    first: Filler
    second: Filler

    @property
    def fits(self) -> Array:
        return self.first.fits & self.second.fits


class Choice(NamedTuple):
    link: Link
    slots: Slots


def all_slots(fillers: Sequence[Sequence[Sequence[Filler]]]) -> list[Slots]:
    return [Slots(kind, *two) for kind, roles in enumerate(fillers) for two in product(*roles)]


def select(
    table: LinkTable, slots: Sequence[Slots], truth: Array, visible: Array, most: int
) -> list[Choice]:
    """At most `most` rules, learned from the `visible` rows."""
    kinds = np.array([own.kind for own in slots])
    fits = np.column_stack([own.fits & visible for own in slots])
    is_rare = truth[visible].sum(axis=0) < MANY_EXAMPLES
    lists = [bool(own.first.word_list) + bool(own.second.word_list) for own in slots]
    costs = np.add.outer(
        WORD_COST * np.array([len(link.lemmas[1:]) for link in table.links]),
        np.where(is_rare[kinds], RARE_RULE_COST, RULE_COST) + LIST_COST * np.array(lists),
    )
    costs[table.fits @ (fits & truth[:, kinds]) <= LEAST_PRECISION * (table.fits @ fits)] = np.inf
    odds = _Odds(truth)
    chosen: list[Choice] = []
    while len(chosen) < most:
        gains = (table.fits @ (odds.gains[:, kinds] * fits) - costs).ravel()
        gainful = np.flatnonzero(gains > 0)
        # Rounded, so that of equal rules the first wins, whatever the order of the sums.
        shortlist = gainful[np.argsort(-gains[gainful].round(3), kind="stable")[:_SHORTLIST]]
        if not len(shortlist):
            break
        links, columns = np.divmod(shortlist, len(slots))
        owners, rows = table.fits[links].nonzero()
        fitting = fits[rows, columns[owners]]
        owners, rows = owners[fitting], rows[fitting]
        floor = gains[shortlist[-1]] * 0.9 * (len(gainful) > _SHORTLIST)
        count = len(chosen)
        while len(chosen) < most:
            now = np.bincount(owners, odds.gains[rows, kinds[columns[owners]]], len(shortlist))
            now -= costs[links, columns]
            if now[best := now.round(3).argmax()] <= floor:
                break
            odds.vote(rows[owners == best], kinds[columns[best]])
            costs[links[best], columns[best]] = np.inf
            chosen.append(Choice(table.links[links[best]], slots[columns[best]]))
        if len(chosen) == count:
            break
    return chosen


class _Odds:
    """`gains[row, kind]` is what one more vote there would add to the log likelihood."""

    def __init__(self, truth: Array) -> None:
        # A pair's two rows compete: (pairs, 2, kinds).
        self._truth = truth.reshape(-1, 2, truth.shape[1])
        self._logits = np.full(self._truth.shape, SILENCE)
        self._gains = np.empty(self._truth.shape, np.float32)
        self.gains = self._gains.reshape(truth.shape)
        self._update(np.arange(len(self._truth)))

    def vote(self, rows: Array, kind: int) -> None:
        self._logits[rows // 2, rows % 2, kind] += VOTE
        self._update(rows // 2)

    def _update(self, pairs: Array) -> None:
        odds, truth = np.exp(self._logits[pairs]), self._truth[pairs]
        chances = odds / (1 + odds.sum(axis=(1, 2), keepdims=True))
        shares = truth / truth.sum(axis=(1, 2), keepdims=True).clip(1)
        self._gains[pairs] = VOTE * shares - np.log1p(chances * np.expm1(VOTE))
