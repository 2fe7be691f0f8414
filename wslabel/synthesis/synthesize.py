"""Examples of any kind in, a set of rules out."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from wslabel.corpus import ShardedCorpus, Source, as_corpus
from wslabel.document import Document
from wslabel.errors import WslabelError
from wslabel.rules import Rule, Rules
from wslabel.synthesis.candidates import specifications
from wslabel.synthesis.cover import groups
from wslabel.synthesis.naming import named_rule
from wslabel.synthesis.pool import Search
from wslabel.synthesis.ranking import differing
from wslabel.synthesis.searcher import Limits, scorer_named
from wslabel.synthesis.survey import Survey

_FEW_SPANS = 10  # per label


def synthesize(
    corpus: Source,
    examples: Source,
    *,
    count: int = 5,
    scorer: str = "static",
    steps: int = Limits().steps,
    seconds: float = Limits().seconds,
) -> Rules:
    """Rules that find in the corpus what the examples mark, each with a name and an example.

    A few examples, or up to 100 with `context`, give the rules that fit them exactly. Each is
    followed by up to `count - 1` other candidates, which are not enabled; `scorer`, `steps` and
    `seconds` steer that search. A larger annotated file gives a compact set for all its labels,
    and examples with `relations` give rules with two arguments.
    """
    if count < 1 or steps < 1 or not seconds > 0:
        raise WslabelError("`count`, `steps` and `seconds` must be above zero. Raise them.")
    search = Search(scorer_named(scorer), Limits(steps, seconds))
    documents, texts = list(as_corpus(examples)), as_corpus(corpus)
    if any(document.relations for document in documents):
        from wslabel.synthesis.relations import learn_relation_rules

        return learn_relation_rules(texts, documents)
    if _are_annotated_texts(documents):
        from wslabel.synthesis.induction import learn_rule_set

        return learn_rule_set(texts, documents)
    return _fitting_rules(texts, documents, count, search)


def _are_annotated_texts(documents: Sequence[Document]) -> bool:
    """Whether the spans are too many, and too bare, to have been picked as examples."""
    bare = [span.label for own in documents if not own.context for span in own.spans or ()]
    return any(bare.count(label) > _FEW_SPANS for label in set(bare))


def _fitting_rules(
    corpus: ShardedCorpus, examples: Sequence[Document], count: int, search: Search
) -> Rules:
    by_label, survey = specifications(corpus, examples), Survey(corpus)
    rules: dict[tuple[str, str], Rule] = {}
    for label, specification in by_label.items():
        for group in groups(survey, specification, search):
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
