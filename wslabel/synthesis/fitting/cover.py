"""Share the examples out among a few simple rules, where one rule would be contorted."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from math import log

from wslabel.synthesis.elements import SHAPE
from wslabel.synthesis.examples import Sentence
from wslabel.synthesis.fitting.analogy import with_similar_cues, word_list
from wslabel.synthesis.fitting.bodies import headed_bodies, kinds_of, spelled_out
from wslabel.synthesis.fitting.conflicts import conflict
from wslabel.synthesis.fitting.pool import Search, fitting_sketches
from wslabel.synthesis.fitting.ranking import Ranking
from wslabel.synthesis.fitting.sketch import Sketch
from wslabel.synthesis.fitting.survey import Survey
from wslabel.synthesis.fitting.windows import PARTS, entity_highlights
from wslabel.synthesis.specification import Highlight, Specification

_LAYERS = ("norm", "lemma", "tag", SHAPE)
_WORTH_OF_EXAMPLES = 1.5  # times the logarithm of how many a rule covers
_MOST_JOINED = 6  # highlights that one search tries to satisfy
_MOST_TRIED = 40  # rules that are run on the corpus
_STEPS_FOR_ONE_RULE, _MOST_OPTIONS = 30, 2  # beyond which a rule for several examples is contorted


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
        remaining = replace(specification, highlights=left, tolerated=specification.highlights)
        yield (group := _first_group(survey, remaining, search))
        left = [highlight for highlight in left if highlight not in group.highlights]


def _first_group(survey: Survey, remaining: Specification, search: Search) -> Group:
    first = replace(remaining, highlights=remaining.highlights[:1])
    kinds, headed = kinds_of(first), headed_bodies(first, survey)
    if not (highlight := first.highlights[0]).marked:
        headed.append(spelled_out(highlight.sentence, *highlight.cuts[1:3]))
    if not (pool := fitting_sketches(first, search, [*kinds, *headed])):
        raise conflict(first, search)
    if len(remaining.highlights) > 1:
        pool += _joint_sketches(remaining, search, headed)
    ranking = Ranking(survey, first, kinds, headed)

    @cache
    def covered(sketch: Sketch) -> set[Highlight]:
        """A highlight keeps a rule of its own if this one ignores cues that only it has."""
        found = remaining.extractions(sketch.pattern)
        further = [
            own
            for own in remaining.highlights
            if any(sketch.keeps_cues(own)) or own.cues <= first.highlights[0].cues
        ]
        return {*first.highlights, *(own for own in further if remaining.spans_of(own) <= found)}

    def promise(sketch: Sketch) -> float:
        return ranking.promise(sketch) + _WORTH_OF_EXAMPLES * log(len(covered(sketch)))

    def scored(sketches: Iterable[Sketch]) -> dict[Sketch, float]:
        return {sketch: promise(sketch) + ranking.evidence(sketch) for sketch in sketches}

    scores = scored(sorted(dict.fromkeys(pool), key=promise, reverse=True)[:_MOST_TRIED])
    leaders = dict.fromkeys([max(scores, key=scores.__getitem__), max(scores, key=promise)])
    further = [wider for sketch in leaders for wider in with_similar_cues(sketch, first, survey)]
    further += word_list(first, survey, kinds[0], [*leaders, *further]) if kinds else []
    scores |= scored(sketch for sketch in further if first.is_solved_by(sketch.pattern))
    taken = covered(max(scores, key=scores.__getitem__))
    return Group(
        [highlight for highlight in remaining.highlights if highlight in taken],
        {sketch: score for sketch, score in scores.items() if taken <= covered(sketch)},
    )


def _joint_sketches(
    specification: Specification, search: Search, headed: list[str]
) -> list[Sketch]:
    """Rules for the first few highlights at once, as far as they are simple."""
    specification = replace(specification, highlights=specification.highlights[:_MOST_JOINED])
    limits = replace(search.limits, steps=min(search.limits.steps, _STEPS_FOR_ONE_RULE))
    bodies = [*kinds_of(specification), *headed]
    found = fitting_sketches(specification, search._replace(limits=limits), bodies)
    # Alternatives in the context would also match mixtures that no example shows.
    plain = [sketch for sketch in found if " | " not in sketch.before + sketch.after]
    return [sketch for sketch in plain if sketch.options <= _MOST_OPTIONS]
