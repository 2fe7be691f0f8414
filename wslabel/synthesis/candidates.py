"""A few examples in; several rules out, ranked with the corpus."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import islice

from wslabel.document import Document
from wslabel.errors import WslabelError
from wslabel.patterns import Corpus, Matches
from wslabel.rules.rule import PatternRule
from wslabel.synthesis.elements import SHAPE
from wslabel.synthesis.examples import prepare_examples, usable_layers
from wslabel.synthesis.naming import named_rule
from wslabel.synthesis.searcher import solutions
from wslabel.synthesis.specification import Specification
from wslabel.synthesis.windows import PARTS, entity_highlights, windows


@dataclass(frozen=True)
class Candidate:
    rule: PatternRule
    matches: Matches  # in the corpus


def candidates(
    corpus: Corpus, examples: Sequence[Document], *, count: int = 5, exclude: Collection[str] = ()
) -> list[Candidate]:
    """Rules that fit the examples, the best first. `exclude` holds patterns not to offer again."""
    layers = usable_layers(corpus)
    sentences = prepare_examples(examples, corpus.pipeline, layers).sentences
    highlights = [highlight for sentence in sentences for highlight in entity_highlights(sentence)]
    if not highlights:
        raise WslabelError("the examples have no `spans`. Mark what a rule should find.")
    negatives = [sentence for sentence in sentences if sentence.in_negative]
    tested = ["norm", "lemma", "tag", SHAPE, *layers & {"entity"}]
    specification = Specification(highlights, PARTS, negatives, tested)
    found = (s.pattern for window in windows(specification) for s in islice(solutions(window), 2))
    first = highlights[0].sentence
    offered: list[Candidate] = []
    for pattern in islice((pattern for pattern in found if pattern.text not in exclude), count):
        taken = [candidate.rule.name for candidate in offered]
        rule = named_rule(pattern.text, first.spans[0][2], first.text, taken)
        offered.append(Candidate(rule, corpus.search(pattern)))
    if not offered and not exclude:
        ids = ", ".join(dict.fromkeys(sentence.id for sentence in specification.sentences))
        raise WslabelError(f"no one rule fits the examples {ids}. Leave one of them out.")
    return offered
