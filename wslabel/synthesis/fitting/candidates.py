"""A few examples in; several rules out, ranked with the corpus."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from wslabel.corpus import ShardedCorpus
from wslabel.document import Document
from wslabel.errors import WslabelError
from wslabel.patterns import Corpus, Matches, Pattern
from wslabel.rules.rule import PatternRule
from wslabel.synthesis.examples import prepare_examples, usable_layers
from wslabel.synthesis.fitting.cover import Group, groups, specify
from wslabel.synthesis.fitting.pool import Search
from wslabel.synthesis.fitting.ranking import differing
from wslabel.synthesis.fitting.survey import Survey
from wslabel.synthesis.naming import named_rule
from wslabel.synthesis.specification import Specification

_MOST_SPANS = 100  # per label; the time grows with their square


@dataclass(frozen=True)
class Candidate:
    rule: PatternRule
    matches: Matches  # in the corpus


def candidates(
    corpus: Corpus,
    examples: Sequence[Document],
    *,
    count: int = 5,
    exclude: Collection[str] = (),
    search: Search | None = None,
) -> list[Candidate]:
    """Rules that each fit all examples and differ in what they extract, the best first.

    The examples have `spans` of one label, and a document without any is a negative. `exclude`
    holds patterns that were offered already; once all have been, the list is empty.
    """
    by_label = specifications(corpus, examples)
    if len(by_label) > 1:
        raise WslabelError(
            f"the examples have the labels {', '.join(by_label)}. Ask for one label at a time."
        )
    [(label, specification)] = by_label.items()
    survey = Survey(corpus)
    found = [*groups(survey, specification, search or Search())]
    if len(found) == 1:
        patterns = (sketch.pattern for sketch in differing(survey, found[0].scores))
    else:
        patterns = (own for own in _alternations(survey, found) if specification.is_solved_by(own))
    offered: list[Candidate] = []
    example = specification.highlights[0].sentence
    for pattern in islice((own for own in patterns if own.text not in exclude), count):
        taken = [own.rule.name for own in offered]
        rule = named_rule(pattern.text, label, example.text, taken, example.words_by_lemma)
        offered.append(Candidate(rule, survey.matches(pattern)))
    if not offered and count and not exclude:
        ids = " and ".join(dict.fromkeys(group.highlights[0].sentence.id for group in found))
        raise WslabelError(f"the examples {ids} conflict. Ask for a rule for each of them alone.")
    return offered


def specifications(corpus: ShardedCorpus, examples: Sequence[Document]) -> dict[str, Specification]:
    """One for each label of the examples, on the layers that the corpus can be searched by."""
    counts = Counter(span.label for example in examples for span in example.spans or ())
    for label, count in counts.items():
        if count > _MOST_SPANS:
            raise WslabelError(
                f"the examples have {count:,} spans of {label}, and rules are fitted to at most "
                f"{_MOST_SPANS}. Give fewer, or synthesize a rule set from them without `context`."
            )
    if counts:
        layers = usable_layers(corpus)
        sentences = prepare_examples(examples, corpus.pipeline, layers).sentences
        labels = dict.fromkeys(label for own in sentences for _, _, label in own.spans)
        if labels:
            return {label: specify(sentences, label, "entity" in layers) for label in labels}
    raise WslabelError(
        "the examples have no `spans` within a sentence. Mark what a rule should find."
    )


def _alternations(survey: Survey, found: Sequence[Group]) -> Iterator[Pattern]:
    """Each group's best rule as one pattern, then each one's second best, and so on."""
    # A dependency path cannot be a branch of an alternation.
    plain = [{s: score for s, score in g.scores.items() if s.pattern.is_plain} for g in found]
    rankings = [[*differing(survey, scores)] for scores in plain]
    for rank in range(max(map(len, rankings)) if all(rankings) else 0):
        yield Pattern(" | ".join(own[min(rank, len(own) - 1)].text for own in rankings))
