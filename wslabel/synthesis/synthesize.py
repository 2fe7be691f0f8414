"""Examples of any kind in, a set of rules out."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import islice

from wslabel.corpus import ShardedCorpus, Source, as_corpus
from wslabel.document import Document
from wslabel.errors import WslabelError, logger
from wslabel.rules import Rule, Rules
from wslabel.synthesis.fitting.candidates import specifications
from wslabel.synthesis.fitting.cover import groups
from wslabel.synthesis.fitting.pool import Search
from wslabel.synthesis.fitting.ranking import differing
from wslabel.synthesis.fitting.survey import Survey
from wslabel.synthesis.naming import named_rule
from wslabel.synthesis.searcher import Limits, scorer_named

_FEW_SPANS = 10  # per label


def synthesize(
    corpus: Source,
    examples: Source,
    *,
    labels: Collection[str] | None = None,
    count: int = 5,
    scorer: str = "static",
    steps: int = Limits().steps,
    seconds: float = Limits().seconds,
) -> Rules:
    """Rules that find in the corpus what the examples mark, each with a name and an example.

    A few examples, or up to 100 with `context`, give the rules that fit them exactly. Each is
    followed by up to `count - 1` other candidates, which are not enabled; `scorer`, `steps` and
    `seconds` steer that search. A larger annotated file gives a compact set for all its labels,
    and examples with `relations` give rules with two arguments. With `labels`, only the spans that
    have one of them are learned, and no relations.
    """
    if count < 1 or steps < 1 or not seconds > 0:
        raise WslabelError("`count`, `steps` and `seconds` must be above zero. Raise them.")
    search = Search(scorer_named(scorer), Limits(steps, seconds))
    documents, texts = list(as_corpus(examples)), as_corpus(corpus)
    known = sorted({span.label for document in documents for span in document.spans or ()})
    wanted = {labels} if isinstance(labels, str) else set(labels or known)
    if unknown := wanted.difference(known):
        raise WslabelError(
            f"the examples have no span labelled {min(unknown)!r}. "
            f"Their labels are: {', '.join(known) or 'none'}."
        )
    if not labels and any(document.relations for document in documents):
        from wslabel.synthesis.relations import learn_relation_rules

        _warn_of_unrelated_spans(documents)
        return learn_relation_rules(texts, documents)
    if _are_annotated_texts(documents):
        from wslabel.synthesis.induction import learn_rule_set

        for_labels = [
            replace(own, spans=[span for span in own.spans or () if span.label in wanted])
            for own in documents
        ]
        return learn_rule_set(texts, for_labels)
    return _fitting_rules(texts, documents, wanted, count, search)


def _warn_of_unrelated_spans(documents: Sequence[Document]) -> None:
    """A label that is never an argument, such as a brat event's trigger, was marked for itself."""
    labels, of_arguments = set(), set()
    for document in documents:
        arguments = (own for relation in document.relations for own in relation.arguments)
        places = {(own.start, own.end) for own in arguments if own.name != "trigger"}
        labels |= {span.label for span in document.spans or ()}
        of_arguments |= {s.label for s in document.spans or () if (s.start, s.end) in places}
    if others := sorted(labels - of_arguments):
        logger.warning(
            "The examples have relations, so the rules are for those. To find their other spans "
            f"instead, give --labels {','.join(others)}."
        )


def _are_annotated_texts(documents: Sequence[Document]) -> bool:
    """Whether the spans are too many, and too bare, to have been picked as examples."""
    bare = Counter(span.label for own in documents if not own.context for span in own.spans or ())
    return max(bare.values(), default=0) > _FEW_SPANS


def _fitting_rules(
    corpus: ShardedCorpus,
    examples: Sequence[Document],
    labels: set[str],
    count: int,
    search: Search,
) -> Rules:
    by_label, survey = specifications(corpus, examples), Survey(corpus)
    rules: dict[tuple[str, str], Rule] = {}
    for label in filter(labels.__contains__, by_label):
        for group in groups(survey, by_label[label], search):
            example = group.highlights[0].sentence
            text, words = example.text, example.words_by_lemma
            for rank, sketch in enumerate(islice(differing(survey, group.scores), count)):
                # Several examples may lead to one pattern, which is written once.
                rule = rules.get((label, sketch.text))
                if not rule:
                    taken = {other.name for other in rules.values()}
                    rule = named_rule(sketch.text, label, text, taken, words, enabled=False)
                rules[label, sketch.text] = rule if rank else replace(rule, enabled=True)
    return Rules(rules.values())
