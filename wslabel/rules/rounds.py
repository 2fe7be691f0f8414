"""Run a set of rules on a shard, in rounds where some build on the mentions of others."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

import numpy as np

from wslabel.corpus import Shard
from wslabel.corpus.arrays import Array, containing
from wslabel.corpus.pipeline import MissingPipeline, add_layers
from wslabel.errors import WslabelError
from wslabel.patterns import PatternError
from wslabel.patterns import syntax as s
from wslabel.patterns.automaton import Automaton, TooManyMatches
from wslabel.patterns.found import CAPTURE_END, CAPTURE_START, END, MATCH, OWNER, START, Found
from wslabel.patterns.regexes import SearchedText
from wslabel.rules.functions import call, call_batch, document_for_rules
from wslabel.rules.rule import ARG, BatchRule, FunctionRule, PatternRule, RegexRule, Rule, TermRule


class Runner:
    """In what it returns, a row's owner is the number of its rule."""

    def __init__(self, rules: Sequence[Rule]) -> None:
        self.rules = rules
        self.patterns = {n: rule for n, rule in enumerate(rules) if isinstance(rule, PatternRule)}
        self.layers = frozenset().union(*(rule.pattern.layers for rule in self.patterns.values()))
        self._builders = {n: rule for n, rule in self.patterns.items() if rule.pattern.mentioned}
        plain = {n: r.pattern.tree for n, r in self.patterns.items() if r.pattern.is_plain}
        self._plain_numbers = np.array([*plain], np.int64)
        self._plain = Automaton([t.source for t in plain.values() if isinstance(t, s.Traversal)])
        self._others = {n: rule for n, rule in self.patterns.items() if n not in plain}
        self._terms = {n: rule for n, rule in enumerate(rules) if isinstance(rule, TermRule)}
        self._regexes = {n: rule for n, rule in enumerate(rules) if isinstance(rule, RegexRule)}
        self._functions = {n: r for n, r in enumerate(rules) if type(r) is FunctionRule}
        self._batched = {n: rule for n, rule in enumerate(rules) if isinstance(rule, BatchRule)}
        self._labels_arg, self._is_event = np.zeros((2, len(rules)), bool)
        for number, rule in self.patterns.items():
            self._labels_arg[number] = ARG in rule.pattern.capture_names
            self._is_event[number] = rule.pattern.is_event

    def run(self, shard: Shard, use_state: bool = True) -> Found:
        """Without `use_state`, each rule runs once and sees no mentions."""
        self._prepare(shard)
        parts = [*self._run_by_document(shard), *self._run_batches(shard)]
        if len(self._plain_numbers):
            with explained(None):
                found = self._plain.run(shard)
            found.rows[:, OWNER] = self._plain_numbers[found.rows[:, OWNER]]
            parts.append(found)
        for number, terms in self._terms.items():
            parts.append(_spans(shard, *terms.matcher.find(shard).T).owned_by(number))
        for number, rule in self._others.items():
            if not (use_state and number in self._builders):
                with explained(rule):
                    parts.append(rule.pattern.find(shard).owned_by(number))
        found = Found.concatenate(parts)
        return self._run_rounds(shard, found) if use_state and self._builders else found

    def labelled(self, found: Found, events_whole: bool = False) -> Found:
        """The spans that the rules label: each `arg`, or else the whole match. None is empty."""
        labels_arg = self._labels_arg & ~(self._is_event & events_whole)
        by_arg = labels_arg[found.rows[:, OWNER]]
        args = found.captures[found.named(ARG) & by_arg[found.captures[:, MATCH]]]
        chosen = np.concatenate([np.flatnonzero(~by_arg), args[:, MATCH]])
        spans = (found if events_whole else Found(found.rows)).take(chosen)
        spans.rows[len(chosen) - len(args) :, [START, END]] = args[:, CAPTURE_START:]
        return spans.where(spans.rows[:, START] < spans.rows[:, END])

    def promoted(self, found: Found) -> Iterator[tuple[int, str | None, Found]]:
        """The fillers that events make into mentions, with their rule's number and their label."""
        owners = found.rows[found.captures[:, MATCH], OWNER]
        for number in np.flatnonzero(self._is_event).tolist():
            event = self.patterns[number].pattern.tree
            for argument in event.arguments if isinstance(event, s.Event) else ():
                if argument.promoted:
                    fillers = found.captures[found.named(argument.name) & (owners == number)]
                    rows = found.rows[fillers[:, MATCH]]
                    rows[:, [START, END]] = fillers[:, [CAPTURE_START, CAPTURE_END]]
                    yield number, argument.label, Found(rows)

    def _prepare(self, shard: Shard) -> None:
        if self.layers <= shard.columns.rows.keys() and not shard.columns.unfinished:
            return
        with suppress(MissingPipeline):  # the first rule that needs it is named below
            add_layers(shard, self.layers)  # all at once, so that the pipeline runs once
        for rule in self.patterns.values():
            with explained(rule):
                rule.pattern.prepare(shard)

    def _run_by_document(self, shard: Shard) -> Iterator[Found]:
        """Regexes and functions, which share the work of preparing each document."""
        spans: dict[int, list[tuple[int, int, int]]] = {
            n: [] for n in self._regexes | self._functions
        }
        for at, text in enumerate(shard.texts if self._regexes else ()):
            searched = SearchedText(text)
            for number, rule in self._regexes.items():
                spans[number] += [(at, *span) for span in rule.regex.find(searched)]
        for at in range(len(shard) if self._functions else 0):
            document = document_for_rules(shard, at)
            for number, function in self._functions.items():
                spans[number] += [(at, *span) for span in call(function, document)]
        return (_on_tokens(shard, found).owned_by(number) for number, found in spans.items())

    def _run_batches(self, shard: Shard) -> Iterator[Found]:
        found = {}
        for number, rule in self._batched.items():
            if rule.function not in found:
                found[rule.function] = call_batch(rule, shard)
            yield _on_tokens(shard, found[rule.function].get(rule.key, [])).owned_by(number)

    def _run_rounds(self, shard: Shard, found: Found) -> Found:
        """A rule runs again only in a round that has mentions it has not seen."""
        first_rounds = [rule.priority.first_round for rule in self.rules]
        rounds = np.array(first_rounds)[found.rows[:, OWNER]]  # in which each row was found
        last_runs = dict.fromkeys(self._builders, 0)
        while True:
            due = {}
            for number, last_run in last_runs.items():
                unseen = rounds[rounds >= last_run]
                if not last_run or len(unseen):
                    after = int(unseen.min()) if last_run else 0
                    due[number] = self.rules[number].priority.next_round(after)
            if (current := min(filter(None, due.values()), default=None)) is None:
                return found
            mentions = self._mentions(found.where(rounds < current))
            parts = [found]
            for number in (number for number, round_ in due.items() if round_ == current):
                with explained(rule := self._builders[number]):
                    new = rule.pattern.find(shard, mentions).owned_by(number)
                known = found.span_keys()[found.rows[:, OWNER] == number]
                parts.append(new.where(~np.isin(new.span_keys(), known)))
                last_runs[number] = current
            found = Found.concatenate(parts)
            rounds = np.append(rounds, np.full(len(found) - len(rounds), current))

    def _mentions(self, found: Found) -> dict[str, Found]:
        vetoes = np.array([rule.veto for rule in self.rules])
        found = found.where(~vetoes[found.rows[:, OWNER]])
        spans = self.labelled(found, events_whole=True)
        spans.captures = spans.captures[~spans.named(ARG)]  # it would pass for the next rule's
        fillers = [*self.promoted(found)]
        labels = np.array([rule.label for rule in self.rules])[spans.rows[:, OWNER]]
        wanted = set().union(*(rule.pattern.mentioned for rule in self._builders.values()))
        return {
            label: Found.concatenate(
                [spans.where(labels == label), *(part for _, own, part in fillers if own == label)]
            )
            for label in wanted
        }


@contextmanager
def explained(rule: PatternRule | None) -> Iterator[None]:
    """Say which rule an error of its pattern belongs to."""
    title = rule.title if rule else "the rules"
    try:
        yield
    except MissingPipeline as error:
        raise error.needed_by(title, rule.pattern.layers if rule else ()) from None
    except PatternError as error:
        raise WslabelError(f"{title}, {error}") from None
    except TooManyMatches as error:
        raise WslabelError(f"{title}: {error}") from None


def _on_tokens(shard: Shard, spans: list[tuple[int, int, int]]) -> Found:
    """Spans of characters, each after its document's number, grow to the tokens they touch."""
    rows = np.array(spans, np.int64).reshape(-1, 3)
    starts, ends = shard.token_spans(*rows[rows[:, 1] < rows[:, 2]].T)
    found = _spans(shard, starts[starts < ends], ends[starts < ends])
    return found.take(np.unique(found.span_keys(), return_index=True)[1])


def _spans(shard: Shard, starts: Array, ends: Array) -> Found:
    return Found.of_spans(containing(shard.sentence_starts, starts), starts, ends)
