"""Run the rules of each kind together, so that thousands cost little more than a few.

In what a finder returns, a row's owner is the number of its rule.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial

import numpy as np

from wslabel.corpus import Shard
from wslabel.corpus.arrays import Array, containing, paired
from wslabel.corpus.pipeline import MissingPipeline
from wslabel.errors import WslabelError
from wslabel.patterns import PatternError
from wslabel.patterns import syntax as s
from wslabel.patterns.automaton import Automaton, TooManyMatches
from wslabel.patterns.found import OWNER, Found
from wslabel.patterns.screen import Screen
from wslabel.patterns.terms import TermLists
from wslabel.patterns.text_regexes import RegexMatcher
from wslabel.rules.functions import call, call_batch, document_for_rules
from wslabel.rules.rule import BatchRule, FunctionRule, PatternRule, RegexRule, Rule, TermRule
from wslabel.rules.vote_arrays import changes

_Finder = Callable[[Shard], Found]


def finders(rules: Sequence[Rule]) -> list[_Finder]:
    """For all but the patterns with hops or mentions, which `Screened` runs one by one."""
    kinds: dict[Callable[..., _Finder], dict[int, Rule]] = {}
    for number, rule in enumerate(rules):
        if (make := _maker(rule)) is not None:
            kinds.setdefault(make, {})[number] = rule
    return [make(own) for make, own in kinds.items()]


class Screened:
    """Patterns by their numbers."""

    def __init__(self, rules: Mapping[int, PatternRule]) -> None:
        self._rules = [*rules.items()]
        self._screen = Screen([rule.pattern.tree for rule in rules.values()]) if rules else None

    def possible(self, shard: Shard) -> dict[int, PatternRule]:
        """Those whose words the shard has."""
        chosen = np.flatnonzero(self._screen.possible(shard)).tolist() if self._screen else []
        return dict(self._rules[index] for index in chosen)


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


def _maker(rule: Rule) -> Callable[..., _Finder] | None:
    match rule:
        case PatternRule(pattern=pattern):
            return _plain_patterns if pattern.is_plain else None
        case TermRule(case_sensitive=case_sensitive):
            return _cased_terms if case_sensitive else _terms
        case RegexRule():
            return _regexes
        case BatchRule():
            return _batches
    return _functions


def _plain_patterns(rules: Mapping[int, PatternRule]) -> _Finder:
    trees = (rule.pattern.tree for rule in rules.values())
    automaton = Automaton([tree.source for tree in trees if isinstance(tree, s.Traversal)])
    numbers = np.array([*rules])

    def find(shard: Shard) -> Found:
        with explained(None):
            found = automaton.run(shard)
        found.rows[:, OWNER] = numbers[found.rows[:, OWNER]]
        return found

    return find


def _terms(rules: Mapping[int, TermRule], case_sensitive: bool = False) -> _Finder:
    lists = TermLists([rule.terms for rule in rules.values()], case_sensitive)
    numbers = np.array([*rules])

    def find(shard: Shard) -> Found:
        indices, starts, ends = lists.find(shard).T
        return _spans(shard, numbers[indices], starts, ends)

    return find


_cased_terms = partial(_terms, case_sensitive=True)


def _regexes(rules: Mapping[int, RegexRule]) -> _Finder:
    matcher, numbers = RegexMatcher([rule.regex for rule in rules.values()]), [*rules]
    return lambda shard: _on_tokens(
        shard,
        (
            (numbers[index], document, start, end)
            for document, text in enumerate(shard.texts)
            for index, start, end in matcher.find(text)
        ),
    )


def _functions(rules: Mapping[int, FunctionRule]) -> _Finder:
    def spans(shard: Shard) -> Iterator[tuple[int, int, int, int]]:
        for at in range(len(shard)):
            document = document_for_rules(shard, at)
            for number, rule in rules.items():
                yield from ((number, at, *span) for span in call(rule, document))

    return lambda shard: _on_tokens(shard, spans(shard))


def _batches(rules: Mapping[int, BatchRule]) -> _Finder:
    def spans(shard: Shard) -> Iterator[tuple[int, int, int, int]]:
        found = {}
        for number, rule in rules.items():
            if rule.function not in found:
                found[rule.function] = call_batch(rule, shard)
            yield from ((number, *span) for span in found[rule.function].get(rule.key, ()))

    return lambda shard: _on_tokens(shard, spans(shard))


def _on_tokens(shard: Shard, spans: Iterable[tuple[int, int, int, int]]) -> Found:
    """Each is a rule, a document, and characters, which grow to the tokens that they touch."""
    rows = np.fromiter(spans, (np.int64, 4))
    if not len(rows):
        return Found()
    starts, ends = shard.token_spans(*rows[:, 1:].T)
    kept = np.flatnonzero((rows[:, 2] < rows[:, 3]) & (starts < ends))
    owners, places = rows[kept, 0], paired(starts[kept], ends[kept])
    order = np.lexsort([places, owners])
    kept = kept[order[changes(owners[order], places[order])]]
    return _spans(shard, rows[kept, 0], starts[kept], ends[kept])


def _spans(shard: Shard, owners: Array, starts: Array, ends: Array) -> Found:
    return Found.of_spans(containing(shard.sentence_starts, starts), starts, ends).owned_by(owners)
