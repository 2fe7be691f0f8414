"""Match events: a trigger, and the arguments that hops lead to from it."""

from math import comb

import numpy as np

from wslabel.corpus import Shard
from wslabel.corpus.arrays import Array, bounds, paired, spread, unpaired
from wslabel.patterns import syntax as s
from wslabel.patterns.anchors import argument_anchors
from wslabel.patterns.automaton import MOST_CANDIDATES, TooManyMatches
from wslabel.patterns.found import END, MATCH, OWNER, START, Found
from wslabel.patterns.opcodes import FAR
from wslabel.patterns.selection import select, winners
from wslabel.patterns.traversal import HopMatcher, Mentions, SurfaceMatcher

MOST_EVENTS_PER_TRIGGER = 10_000


class EventMatcher:
    """An event's span is its trigger's, and its captures are its arguments."""

    def __init__(self, tree: s.Event, drop_trigger_overlaps: bool) -> None:
        self._trigger = SurfaceMatcher(tree.trigger, argument_anchors(tree))
        self._arguments = [(argument, HopMatcher(argument.hops)) for argument in tree.arguments]
        self._drop_trigger_overlaps = drop_trigger_overlaps

    def matches(self, shard: Shard, mentions: Mentions) -> Found:
        # The captures that a mention carries belong to another rule's arguments.
        mentions = {label: Found(stored.rows) for label, stored in mentions.items()}
        triggers = self._trigger.candidates(shard, mentions)
        sources = Found(triggers.rows).owned_by(np.arange(len(triggers)))
        alive = np.ones(len(triggers), bool)
        reached = []
        for argument, hops in self._arguments:
            reached.append(hops.follow(sources.where(alive), shard, mentions))
            if argument.least:
                alive &= _per_trigger(reached[-1], len(triggers)) > 0
        chosen = np.flatnonzero(alive)[winners(triggers.rows[alive])]

        fillers = [self._fillers(found, triggers) for found in reached]
        counts = [_per_trigger(found, len(triggers)) for found in fillers]
        ways = [_ways(k[chosen], argument) for k, (argument, _) in zip(counts, self._arguments)]
        totals = np.prod(ways, axis=0, dtype=float)
        if totals.max(initial=0) > MOST_EVENTS_PER_TRIGGER or totals.sum() > MOST_CANDIDATES:
            raise TooManyMatches(
                f"more than {MOST_EVENTS_PER_TRIGGER:,} events for one trigger. Narrow the "
                "arguments, or give them + to gather their fillers in one event."
            )
        owners, numbers = spread(np.zeros(len(chosen), np.int64), totals.astype(np.int64))
        parts = []
        for (argument, _), found, count, way in [*zip(self._arguments, fillers, counts, ways)][
            ::-1
        ]:
            numbers, choices = np.divmod(numbers, way[owners])
            sizes = count[chosen][owners]
            events, places = _subsets(sizes, np.minimum(sizes, _most(argument)), choices)
            taken = found.take(bounds(count)[chosen][owners][events] + places)
            taken = taken.captured_as((str(argument.name), argument.label))
            taken.captures[:, MATCH] = events[taken.captures[:, MATCH]]
            parts.append(taken)
        return triggers.take(chosen[owners]).with_captures(*parts[::-1])

    def _fillers(self, candidates: Found, triggers: Found) -> Found:
        found = select(candidates)
        if not self._drop_trigger_overlaps:
            return found
        rows, trigger = found.rows, triggers.rows[found.rows[:, OWNER]]
        return found.where(
            (rows[:, END] <= trigger[:, START]) | (rows[:, START] >= trigger[:, END])
        )


def _most(argument: s.EventArgument) -> int:
    return FAR if argument.most is None else argument.most


def _per_trigger(found: Found, triggers: int) -> Array:
    return np.bincount(found.rows[:, OWNER], minlength=triggers)


def _binomials(totals: Array, picks: Array) -> Array:
    """Cut off just above the limit, so that they fit in an array."""
    pairs, inverse = np.unique(paired(totals, picks), return_inverse=True)
    limit = MOST_EVENTS_PER_TRIGGER + 1
    values = [min(comb(total, pick), limit) for total, pick in zip(*unpaired(pairs))]
    return np.array(values, np.int64)[inverse]


def _ways(counts: Array, argument: s.EventArgument) -> Array:
    """With more fillers than an argument takes, each subset that it can take is an event."""
    return _binomials(counts, np.minimum(counts, _most(argument))) * (counts >= argument.least)


def _subsets(sizes: Array, picks: Array, choices: Array) -> tuple[Array, Array]:
    """For each event, subset number `choice` of `pick` among `size` places: (event, place)."""
    whole, single = picks == sizes, (picks == 1) & (sizes > 1)
    parts = [spread(np.where(single, choices, 0), np.where(single, choices + 1, sizes * whole))]
    events = np.flatnonzero(~whole & (picks > 1))
    sizes, picks, choices = sizes[events], picks[events], choices[events]
    place = 0
    while len(events):
        with_place = _binomials(sizes - place - 1, picks - 1)
        takes = choices < with_place
        parts.append((events[takes], np.full(takes.sum(), place)))
        picks, choices = picks - takes, choices - with_place * ~takes
        events, sizes, picks, choices = (a[picks > 0] for a in (events, sizes, picks, choices))
        place += 1
    events, places = map(np.concatenate, zip(*parts))
    order = events.argsort(kind="stable")
    return events[order], places[order]
