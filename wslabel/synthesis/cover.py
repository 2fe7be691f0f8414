"""Share the examples out among a few simple rules, where one rule would be contorted."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from math import log

from wslabel.synthesis.bodies import headed_bodies, kinds_of
from wslabel.synthesis.conflicts import conflict
from wslabel.synthesis.elements import SHAPE
from wslabel.synthesis.examples import Sentence
from wslabel.synthesis.pool import Search, fitting_sketches
from wslabel.synthesis.ranking import Ranking
from wslabel.synthesis.sketch import Sketch
from wslabel.synthesis.specification import Highlight, Specification
from wslabel.synthesis.survey import Survey
from wslabel.synthesis.windows import PARTS, entity_highlights

_LAYERS = ("norm", "lemma", "tag", SHAPE)
_WORTH_OF_EXAMPLES = 1.5  # times the logarithm of how many a rule covers
_MOST_TRIED = 40  # rules that are run on the corpus
_STEPS_FOR_ONE_RULE = 30  # a rule for several examples that takes longer is contorted


@dataclass(frozen=True)
class Group:
    """Some highlights, and the rules that each find all of them."""

    highlights: Sequence[Highlight]
    scores: dict[Sketch, float]


def specify(sentences: Sequence[Sentence], label: str, with_entities: bool) -> Specification:
    """Negatives, and what has another label, must not be extracted. Other sentences may be."""
    highlights = [
        highlight
        for sentence in sentences
        for highlight, span in zip(entity_highlights(sentence), sentence.spans)
        if span[2] == label
    ]
    marked = {highlight.sentence for highlight in highlights}
    negatives = [own for own in sentences if own not in marked and (own.spans or own.in_negative)]
    return Specification(highlights, PARTS, negatives, _LAYERS + ("entity",) * with_entities)


def groups(survey: Survey, specification: Specification, search: Search) -> Iterator[Group]:
    """Greedily: the best rule for the first highlight that is left takes all that it finds."""
    left = specification.highlights
    while left:
        first = replace(specification, highlights=left[:1], tolerated=specification.highlights)
        together = replace(first, highlights=left)
        kinds, named = kinds_of(first), headed_bodies(first, survey)
        bodies = [*kinds, *named, *(kinds_of(together) if len(left) > 1 else ())]
        if not (pool := fitting_sketches(first, search, bodies)):
            raise conflict(first, search)
        if len(left) > 1:
            limits = replace(search.limits, steps=min(search.limits.steps, _STEPS_FOR_ONE_RULE))
            pool += fitting_sketches(together, search._replace(limits=limits), bodies)
        ranking = Ranking(survey, first, kinds, named)
        covered = {sketch: _covered(sketch, left, specification) for sketch in pool}
        promises = {
            sketch: ranking.promise(sketch) + _WORTH_OF_EXAMPLES * log(len(own))
            for sketch, own in covered.items()
        }
        tried = sorted(promises, key=promises.__getitem__, reverse=True)[:_MOST_TRIED]
        scores = {sketch: promises[sketch] + ranking.evidence(sketch) for sketch in tried}
        taken = covered[max(scores, key=scores.__getitem__)]
        scores = {own: scores[own] for own in scores if set(taken) <= set(covered[own])}
        yield Group(taken, scores)
        left = [highlight for highlight in left if highlight not in taken]


def _covered(
    sketch: Sketch, highlights: Sequence[Highlight], specification: Specification
) -> Sequence[Highlight]:
    if len(highlights) == 1:
        return highlights
    found = specification.extractions(sketch.pattern)
    return [highlight for highlight in highlights if specification.spans_of(highlight) <= found]
