"""Annotated documents in, term lists, patterns and vetoes out."""

from collections.abc import Sequence

import numpy as np

from wslabel.corpus import ShardedCorpus
from wslabel.corpus.arrays import containing
from wslabel.document import Document
from wslabel.errors import WslabelError, logger
from wslabel.rules import Rule, Rules
from wslabel.rules.entries import rule_from_entry
from wslabel.synthesis.examples import NEEDED_LAYERS, prepare_examples
from wslabel.synthesis.held_out import held_out_precisions, smoothed
from wslabel.synthesis.induction.covering import Choice, Covering, profit
from wslabel.synthesis.induction.drafts import Draft
from wslabel.synthesis.induction.gold import Cast, Gold, Marking, TermList
from wslabel.synthesis.induction.search import PatternSearch
from wslabel.synthesis.induction.similar_terms import similar_terms
from wslabel.synthesis.induction.term_lists import (
    annotated_terms,
    find_terms,
    mistaken_terms,
)
from wslabel.synthesis.induction.token_tests import TokenTests
from wslabel.synthesis.naming import unique_name

_LITTLE_RECALL = 0.1


def learn_rule_set(corpus: ShardedCorpus, examples: Sequence[Document]) -> Rules:
    """Rules that together mark the examples' spans, and spans like them in other text.

    Whatever an example leaves unmarked counts as no span. Of the corpus only the words are read.
    """
    gold = Gold(prepare_examples(examples, corpus.pipeline, NEEDED_LAYERS | {"entity"}))
    if not gold.label_names:
        raise WslabelError("the examples have no `spans`. Mark what the rules should find.")
    labels = range(len(gold.label_names))
    lists = [annotated_terms(gold, label) for label in labels]
    offers = similar_terms(gold, corpus)

    search = PatternSearch(gold.shard, TokenTests(gold.sentences))
    given = [terms.held_out for terms in lists]
    everywhere = np.ones(gold.shard.token_count, bool)
    covering = Covering(gold, search, everywhere, given, offers)
    choices = covering.learn()
    precisions = held_out_precisions(
        choices,
        lambda fold: Covering(gold, search, gold.fold_at != fold, given, offers).learn(),
        lambda choice, fold: gold.tally(covering.cast(choice, gold.fold_at == fold)),
    )

    casts = [*given, *(covering.cast(choice, everywhere) for choice in choices)]
    marked = gold.outcome(casts)
    _warn_of_unlearned(gold, marked)
    lists += [c.draft for c in choices if isinstance(c.draft, TermList)]
    choices = [c for c in choices if not isinstance(c.draft, TermList)]
    for vetoes in (mistaken_terms(gold, label, marked) for label in labels):
        if profit(gold, gold.outcome([*casts, vetoes.held_out])) > profit(gold, marked):
            lists.append(vetoes)

    rules: list[Rule] = []
    for terms in lists:
        if terms.terms():
            rules.append(_term_rule(gold, terms, rules))
    for choice in choices:
        cast = covering.cast(choice, everywhere)
        rules.append(_pattern_rule(gold, choice, cast, precisions[choice], rules))
    return Rules(sorted(rules, key=lambda rule: (rule.label, rule.veto)))


def _warn_of_unlearned(gold: Gold, marked: Marking) -> None:
    """`marked` has no span from a list that was made of it, so it shows what carries over."""
    found = marked.has(gold.labels, gold.spans)
    for label, name in enumerate(gold.label_names):
        if (own := found[gold.labels == label]).mean() < _LITTLE_RECALL:
            logger.warning(
                f"The rules for {name} will find little beyond the examples' own phrases: short "
                f"patterns and shared words explain only {own.sum()} of its {len(own)} spans. "
                "Annotate more. A model learns long and varied spans better: give the examples "
                "to `wslabel train --gold`."
            )


def _term_rule(gold: Gold, terms: TermList, others: Sequence[Rule]) -> Rule:
    label = gold.label_names[terms.held_out.label]
    spans = find_terms(gold.shard, terms.terms(), terms.case_sensitive)
    return rule_from_entry(
        {
            "name": unique_name([label, terms.kind, "terms"], [rule.name for rule in others]),
            "label": label,
            "terms": terms.terms(),
            "case_sensitive": terms.case_sensitive,
            "veto": terms.held_out.veto,
            "example": _example(gold, terms.held_out._replace(spans=spans)) or terms.terms()[0],
            "precision": f"{smoothed(gold.tally(terms.held_out)):.2f}",
        }
    )


def _pattern_rule(
    gold: Gold, choice: Choice, cast: Cast, precision: float, others: Sequence[Rule]
) -> Rule:
    assert isinstance(choice.draft, Draft)
    label = gold.label_names[choice.label]
    words = choice.draft.words(f"no {label}" if choice.veto else label)
    return rule_from_entry(
        {
            "name": unique_name(words, [rule.name for rule in others]),
            "label": label,
            "pattern": str(choice.draft),
            "veto": choice.veto,
            "example": _example(gold, cast),
            "precision": f"{precision:.2f}",
        }
    )


def _example(gold: Gold, cast: Cast) -> str:
    """The shortest sentence in which the rule is right."""
    numbers = containing(gold.shard.sentence_starts, cast.spans.starts[gold.rightly(cast)])
    return min((gold.sentences[number].text for number in numbers), key=len, default="")
