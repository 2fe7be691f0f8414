"""Rules as skweak's annotators, and its annotators as rules."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, tee
from typing import Any
from weakref import WeakKeyDictionary

from wslabel.aggregate.token_votes import only
from wslabel.corpus import Shard
from wslabel.corpus.language import language_of, only_tokenizes
from wslabel.corpus.pipeline import load_pipeline
from wslabel.errors import WslabelError
from wslabel.extras import import_extra
from wslabel.lean_imports import import_spacy
from wslabel.plugins.outside import Labels, renaming, spacy_docs
from wslabel.plugins.spacy_docs import shard_of
from wslabel.rules import Rules, RuleSource, load_rules
from wslabel.rules.rule import BatchRule, Finding
from wslabel.spans import TokenSpan, union_spans

import_spacy()
_base = import_extra("skweak.base", "skweak")
_BATCH = 256  # documents

_BySource = dict[str, list[tuple[int, int, str]]]  # spans, in characters


def annotators(rules: RuleSource, *, pipeline: str | None = None) -> list["RuleAnnotator"]:
    """A `SpanAnnotator` per rule name. Vetoes are applied, and aggregators skip their own spans.

    `pipeline` computes the layers that a rule needs and a `Doc` lacks.
    """
    loaded = load_rules(rules)
    voting = {voter.source for voter in loaded.voters if not voter.veto}
    shared = _SharedRun(loaded, pipeline, voting)
    return [RuleAnnotator(name, shared) for name in shared.names]


def from_annotators(annotators: Any, labels: Labels, *, nlp: Any = None) -> Rules:
    """Annotators, run in order, as rules. As in skweak's aggregators, only `labels` count.

    `nlp` makes the `Doc`s; by default it is the corpus's pipeline, with all its components.
    """
    listed, names = _flattened(annotators), renaming(labels)
    finder = _Annotations(tuple(listed), nlp)
    return Rules(
        BatchRule(name=annotator.name, label=ours, key=(annotator.name, theirs), function=finder)
        for annotator in listed
        for theirs, ours in names.items()
        if theirs in getattr(annotator, "tries", names)  # a gazetteer lists its labels
    )


class RuleAnnotator(_base.SpanAnnotator):  # type: ignore[name-defined]
    def __init__(self, name: str, shared: "_SharedRun") -> None:
        super().__init__(name)
        self._shared = shared

    def __call__(self, doc: Any) -> Any:
        doc = super().__call__(doc)
        if self.name not in self._shared.voting:
            doc.spans[self.name].attrs["avoid_in_aggregation"] = True
        return doc

    def find_spans(self, doc: Any) -> list[TokenSpan]:
        return self._shared.take(self.name, doc)

    def pipe(self, docs: Iterable[Any]) -> Iterator[Any]:
        stream = iter(docs)
        while batch := [*islice(stream, _BATCH)]:
            self._shared.prepare(self.name, batch)
            yield from map(self, batch)


class _SharedRun:
    """Runs all rules on a `Doc` at once, and keeps each one's spans until it takes them."""

    def __init__(self, rules: Rules, pipeline: str | None, voting: set[str]) -> None:
        self._rules, self._pipeline, self.voting = rules, pipeline, voting
        self.names = list(dict.fromkeys(voter.source for voter in rules.voters))
        self._waiting: WeakKeyDictionary[Any, _BySource] = WeakKeyDictionary()

    def __reduce__(self) -> tuple[Any, ...]:
        return _SharedRun, (self._rules, self._pipeline, self.voting)

    def prepare(self, name: str, docs: Sequence[Any]) -> None:
        if not (docs := [doc for doc in docs if name not in self._waiting.get(doc, ())]):
            return
        found: list[_BySource] = [{source: [] for source in self.names} for _ in docs]
        votes = self._rules.vote(shard_of(docs, self._rules, self._pipeline))
        for vote in only(votes, votes.standing | votes.is_veto):
            if not (vote.veto and vote.source in self.voting):
                found[int(vote.id)][vote.source].append((vote.start, vote.end, vote.label))
        self._waiting.update(zip(docs, found))

    def take(self, name: str, doc: Any) -> list[TokenSpan]:
        if name not in self._waiting.get(doc, ()):
            self.prepare(name, [doc])
        # skweak's aggregators take one label per token and source.
        kept = union_spans(self._waiting[doc].pop(name))
        spans = (
            (doc.char_span(start, end, alignment_mode="expand"), label)
            for start, end, label in kept
        )
        return [(span.start, span.end, label) for span, label in spans]


@dataclass(frozen=True, eq=False)
class _Annotations:
    annotators: tuple[Any, ...]
    nlp: Any

    def __call__(self, shard: Shard) -> Iterator[Finding]:
        made, places = tee(spacy_docs(shard, self.nlp or _default_nlp(shard.pipeline)))
        docs = (doc for doc, _ in made)
        for annotator in self.annotators:
            docs = annotator.pipe(docs)
        for doc, (_, (number, shift, _)) in zip(docs, places):
            for name in {annotator.name for annotator in self.annotators}:
                for span in doc.spans.get(name, ()):
                    yield (
                        number,
                        shift + span.start_char,
                        shift + span.end_char,
                        (name, span.label_),
                    )


def _default_nlp(pipeline: str) -> Any:
    if not only_tokenizes(pipeline):
        return load_pipeline(pipeline)
    nlp = import_spacy().blank(language_of(pipeline))
    nlp.add_pipe("sentencizer")
    return nlp


def _flattened(given: Any) -> list[Any]:
    if isinstance(given, _base.CombinedAnnotator):
        given = given.annotators
    if isinstance(given, _base.AbstractAnnotator):
        return [given]
    if not isinstance(given, list | tuple):
        raise WslabelError(
            f"A {type(given).__name__} is not an annotator. Give a list of skweak's."
        )
    return [annotator for part in given for annotator in _flattened(part)]
