"""How good a first offer a rule is, judged by what it does in the corpus."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import log

import numpy as np

from wslabel.patterns import syntax as s
from wslabel.synthesis.elements import LEXICAL_LAYERS, is_content
from wslabel.synthesis.sketch import Sketch
from wslabel.synthesis.specification import Specification
from wslabel.synthesis.survey import Survey

_COST_OF_A_TEST, _COST_OF_AN_OPTION = 0.15, 0.3
_COST_OF_A_MARKED_WORD_LEFT_OUT, _COST_OF_NO_TELLING_WORD = 1.5, 1.0
_ENOUGH_TEXTS = 30  # different extractions, beyond which a rule is no more useful
_ANYTHING = "[]{1,4}?"
_TRUST_IN_SECOND_KIND = 0.4  # tags say less than an entity type, but that may be wrong
_TRUST_IN_A_BODY, _TRUST_IN_A_TELLING_BODY = 0.03, 0.5  # with no context to lean on
_SAME, _COST_OF_OVERLAP = 0.8, 1.5  # rules that overlap this much count as one


class Ranking:
    """For rules that find a specification's first highlight. See `bodies` for the lists."""

    def __init__(
        self,
        survey: Survey,
        specification: Specification,
        kinds: Sequence[str],
        headed: Sequence[str],
    ) -> None:
        self._survey, self._kinds, self._headed = survey, kinds, headed
        highlight = specification.highlights[0]
        sentence, (first, start, end, last) = highlight.sentence, highlight.cuts
        self._marked: list[set[str | None]] = []  # each word as its norm and its lemma
        self._telling: set[str | None] = set()
        for token, tag in enumerate(sentence.layers["tag"]):
            word = {sentence.layers[layer][token] for layer in ("norm", "lemma")}
            if is_content(tag) and "be" not in word and not start <= token < end:
                self._telling |= word
                if token in sentence.context and first <= token < last:
                    self._marked.append(word)

    def promise(self, sketch: Sketch) -> float:
        """The part of the score that can be read off the pattern."""
        tests = sketch.pattern.tests
        words = {value for test in tests if test.layer in LEXICAL_LAYERS for value in test.values}
        options = sum(map(_options, s.walk(sketch.pattern.tree)))
        return -(
            _COST_OF_A_TEST * len(tests)
            + _COST_OF_AN_OPTION * (options - 2 * (sketch.body in self._headed))
            + _COST_OF_A_MARKED_WORD_LEFT_OUT * sum(not word & words for word in self._marked)
            + _COST_OF_NO_TELLING_WORD * (not (self._body_tells(sketch) or words & self._telling))
        )

    def evidence(self, sketch: Sketch) -> float:
        """The part of the score that the corpus gives."""
        survey, sample = self._survey, self._survey.sample(sketch)
        kinds = [replace(sketch, body=kind) for kind in self._kinds] or [sketch]
        grounds = _TRUST_IN_A_TELLING_BODY if self._body_tells(sketch) else _TRUST_IN_A_BODY
        if sketch.before or sketch.after:  # how often this context holds that kind of thing
            held = max(survey.count(kinds[0]), _TRUST_IN_SECOND_KIND * survey.count(kinds[-1]))
            grounds += min((held + 0.2) / (survey.count(replace(sketch, body=_ANYTHING)) + 2), 1)
        variety = min(len(np.unique(sample.texts)), _ENOUGH_TEXTS) + 0.5
        of_the_kind = min((survey.count(kinds[0]) + 1) / (survey.count(sketch) + 1), 1)
        whole = 1 - sample.cut_short / (len(sample) + 1)
        return log(variety * grounds * ((1 + of_the_kind) / 2) ** 2 * whole**3)

    def _body_tells(self, sketch: Sketch) -> bool:
        return sketch.body in self._headed or "word=/" in sketch.body


def differing(survey: Survey, scores: dict[Sketch, float]) -> Iterator[Sketch]:
    """The best rules, but each the less welcome the more it repeats one that came before."""
    overlaps = dict.fromkeys(scores, 0.0)
    while overlaps:
        best = max(overlaps, key=lambda own: scores[own] - _COST_OF_OVERLAP * overlaps[own])
        yield best
        overlaps = {own: max(old, survey.overlap(own, best)) for own, old in overlaps.items()}
        overlaps = {own: overlap for own, overlap in overlaps.items() if overlap < _SAME}


def _options(node: object) -> int:
    match node:
        case s.Test(values=choices) | s.Or(choices):
            return len(choices) - 1
        case s.Repeat(s.Token(), least=0):
            return 1
    return 0
