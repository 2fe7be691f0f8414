"""Run a set of rules on a shard, in rounds where some build on the mentions of others."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

import numpy as np

from wslabel.corpus import Shard
from wslabel.corpus.pipeline import MissingPipeline, add_layers
from wslabel.patterns import syntax as s
from wslabel.patterns.found import CAPTURE_END, CAPTURE_START, END, MATCH, OWNER, START, Found
from wslabel.rules.finders import Screened, explained, finders
from wslabel.rules.rule import ARG, PatternRule, Rule


class Runner:
    """In what it returns, a row's owner is the number of its rule."""

    def __init__(self, rules: Sequence[Rule], layers: frozenset[str]) -> None:
        self._rules, self._layers = rules, layers
        self._patterns = {n: rule for n, rule in enumerate(rules) if isinstance(rule, PatternRule)}
        self._finders = finders(rules)
        self._screened = Screened(
            {n: r for n, r in self._patterns.items() if not r.pattern.is_plain}
        )
        self._first_rounds = np.array([rule.priority.first_round for rule in rules], np.int64)
        self._labels = np.array([rule.label for rule in rules])
        self._is_veto = np.array([rule.veto for rule in rules], bool)
        self._labels_arg, self._is_event, self.relates = np.zeros((3, len(rules)), bool)
        for number, rule in self._patterns.items():
            self._labels_arg[number] = ARG in rule.pattern.capture_names
            self._is_event[number] = rule.pattern.is_event
            self.relates[number] = rule.is_relation and not rule.veto
        self.events = frozenset(np.flatnonzero(self._is_event).tolist())

    def run(self, shard: Shard, use_state: bool = True) -> Found:
        """Without `use_state`, each rule runs once and sees no mentions."""
        self._prepare(shard)
        parts = [find(shard) for find in self._finders]
        builders = {}
        for number, rule in self._screened.possible(shard).items():
            if use_state and rule.pattern.mentioned:
                builders[number] = rule
                continue
            with explained(rule):
                parts.append(rule.pattern.find(shard).owned_by(number))
        found = Found.concatenate(parts)
        return self._run_rounds(shard, found, builders) if builders else found

    def labelled(self, found: Found, events_whole: bool = False) -> Found:
        """The spans that the rules label: each `arg`, or else the whole match. None is empty."""
        labels_arg = self._labels_arg & ~self._is_event if events_whole else self._labels_arg
        by_arg = labels_arg[found.rows[:, OWNER]]
        args = found.captures[found.named(ARG) & by_arg[found.captures[:, MATCH]]]
        chosen = np.concatenate([np.flatnonzero(~by_arg), args[:, MATCH]])
        spans = (found if events_whole else Found(found.rows)).take(chosen)
        spans.rows[len(chosen) - len(args) :, START : END + 1] = args[:, CAPTURE_START:]
        return spans.where(spans.rows[:, START] < spans.rows[:, END])

    def promoted(self, found: Found) -> Iterator[tuple[str | None, Found]]:
        """The fillers that events make into mentions, after their label."""
        events = found.where(self._is_event[found.rows[:, OWNER]]).sorted_by(OWNER)
        owners = events.rows[events.captures[:, MATCH], OWNER]
        numbers, firsts = np.unique(owners, return_index=True)
        for number, captures in zip(numbers.tolist(), np.split(events.captures, firsts[1:])):
            event, own = (
                self._patterns[number].pattern.tree,
                Found(events.rows, captures, events.names),
            )
            for argument in event.arguments if isinstance(event, s.Event) else ():
                if argument.promoted:
                    fillers = captures[own.named(argument.name)]
                    rows = events.rows[fillers[:, MATCH]]
                    rows[:, [START, END]] = fillers[:, [CAPTURE_START, CAPTURE_END]]
                    yield argument.label, Found(rows)

    def _prepare(self, shard: Shard) -> None:
        with suppress(MissingPipeline):  # all at once, so that the pipeline runs once
            if self._layers <= add_layers(shard, self._layers).columns.rows.keys():
                return
        for rule in self._patterns.values():  # names the first whose layer is missing
            with explained(rule):
                rule.pattern.prepare(shard)

    def _run_rounds(self, shard: Shard, found: Found, builders: dict[int, PatternRule]) -> Found:
        """A rule runs again only in a round that has mentions it has not seen."""
        rounds = self._first_rounds[found.rows[:, OWNER]]  # in which each row was found
        wanted = set().union(*(rule.pattern.mentioned for rule in builders.values()))
        last_runs = dict.fromkeys(builders, 0)
        known = dict.fromkeys(builders, Found().span_keys())
        while True:
            due, fruitful = {}, np.unique(rounds).tolist()
            for number, last_run in last_runs.items():
                unseen = [round_ for round_ in fruitful if round_ >= last_run] if last_run else [0]
                due[number] = builders[number].priority.next_round(unseen[0]) if unseen else None
            if (current := min(filter(None, due.values()), default=None)) is None:
                return found
            mentions = self._mentions(found.where(rounds < current), wanted)
            parts = [found]
            for number in (number for number, round_ in due.items() if round_ == current):
                with explained(rule := builders[number]):
                    new = rule.pattern.find(shard, mentions).owned_by(number)
                parts.append(new.where(~np.isin(new.span_keys(), known[number])))
                known[number] = np.append(known[number], parts[-1].span_keys())
                last_runs[number] = current
            found = Found.concatenate(parts)
            rounds = np.append(rounds, np.full(len(found) - len(rounds), current))

    def _mentions(self, found: Found, wanted: set[str]) -> dict[str, Found]:
        found = found.where(~self._is_veto[found.rows[:, OWNER]])
        spans = self.labelled(found, events_whole=True)
        spans.captures = spans.captures[~spans.named(ARG)]  # it would pass for the next rule's
        fillers = [*self.promoted(found)]
        return {
            label: Found.concatenate(
                [
                    spans.where((self._labels == label)[spans.rows[:, OWNER]]),
                    *(part for own, part in fillers if own == label),
                ]
            )
            for label in wanted
        }
