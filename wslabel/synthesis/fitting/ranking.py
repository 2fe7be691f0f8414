"""How good a first offer a rule is, judged by what it does in the corpus."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from math import log, log2

import numpy as np

from wslabel.synthesis.fitting.bodies import spelled_out
from wslabel.synthesis.fitting.sketch import Sketch
from wslabel.synthesis.fitting.survey import Survey, cut_ends
from wslabel.synthesis.specification import Specification

_COST_OF_A_TEST, _COST_OF_AN_OPTION = 0.15, 0.3
_COST_OF_AN_IDLE_TEST = 0.3  # in the context, for neither a telling word nor a marked one
_COST_OF_A_MARKED_WORD_LEFT_OUT, _COST_OF_NO_TELLING_WORD = 1.5, 1.0
ENOUGH_TEXTS = 30  # different extractions, beyond which a rule is no more useful
_TRUST_IN_SECOND_KIND = 0.4  # tags say less than an entity type, but that may be wrong
_TRUST_IN_A_BODY, _TRUST_IN_A_TELLING_BODY = 0.015, 0.5  # with no context to lean on
_TRUST_IN_COMMON_NOUNS = 0.2  # any noun fits after `the`, and its likes may share another sense
_WORTH_OF_NOTHING = 0.2  # texts, for a rule that finds only its example
_TOKENS_OF_A_COPY = 5  # on either side of the entity
_SAME, _COST_OF_OVERLAP = 0.85, 2.0  # rules that overlap this much count as one


class Ranking:
    """For rules that find a specification's first highlight.

    `kinds` are its bodies without words, the surest first, and `headed` those around one.
    """

    def __init__(
        self,
        survey: Survey,
        specification: Specification,
        kinds: Sequence[str],
        headed: Sequence[str],
    ) -> None:
        self._survey, self._kinds, self._headed = survey, kinds, headed
        self._highlight = highlight = specification.highlights[0]
        sentence, (_, start, end, _) = highlight.sentence, highlight.cuts
        around = [*range(start), *range(end, len(sentence))]
        cues = [*filter(sentence.tells, highlight.marked)] or filter(sentence.tells, around)
        self._telling = set().union(*map(sentence.spellings, cues))
        self._wanted = self._telling.union(*map(sentence.spellings, highlight.marked))
        # An example that was taken from the corpus is no evidence for the rules made from it.
        cuts = start - _TOKENS_OF_A_COPY, start, end, end + _TOKENS_OF_A_COPY
        copy = Sketch(*(spelled_out(sentence, *own) for own in pairwise(cuts)))
        self._copies = survey.count(copy)
        is_common_noun = sentence.layers["tag"][end - 1] in ("NN", "NNS", "NOUN")
        is_vague = is_common_noun and not any("entity=" in kind for kind in kinds)
        self._trust_in_kind = _TRUST_IN_COMMON_NOUNS if is_vague else 1.0
        # An end at which the example cuts a name, as after `President`, may be cut elsewhere too.
        span = np.array([*specification.spans_of(highlight)])
        [self._may_be_cut] = cut_ends(specification.shard, span)

    def promise(self, sketch: Sketch) -> float:
        """The part of the score that can be read off the pattern."""
        idle = [test for test in sketch.context_tests if self._wanted.isdisjoint(test.values)]
        options = sketch.context_options if self._is_worded(sketch) else sketch.options
        tells = self._body_tells(sketch) or sketch.words & self._telling
        return -(
            _COST_OF_A_TEST * len(sketch.pattern.tests)
            + _COST_OF_AN_IDLE_TEST * len(idle)
            + _COST_OF_AN_OPTION * options
            + _COST_OF_A_MARKED_WORD_LEFT_OUT * sketch.keeps_cues(self._highlight).count(False)
            + _COST_OF_NO_TELLING_WORD * (not tells)
        )

    def evidence(self, sketch: Sketch) -> float:
        """The part of the score that the corpus gives."""
        survey, sample = self._survey, self._survey.sample(sketch)
        kinds = [replace(sketch, body=kind) for kind in self._kinds] or [sketch]
        grounds = self._trust_in_body(sketch)
        needs_context = self._highlight.marked or not self._is_worded(sketch)
        if (sketch.before or sketch.after) and needs_context:
            fits = [survey.fit(kind, self._copies) for kind in (kinds[0], kinds[-1])]
            grounds += max(fits[0], _TRUST_IN_SECOND_KIND * fits[1]) * self._trust_in_kind
        texts = sample.variety - bool(self._copies)
        repeats = log2(1 + max(len(sample) - self._copies - texts, 0))
        variety = min(max(texts, 0) + repeats, ENOUGH_TEXTS) + _WORTH_OF_NOTHING
        of_the_kind = min((survey.count(kinds[0]) + 1) / (survey.count(sketch) + 1), 1)
        whole = 1 - (sample.cut_ends & ~self._may_be_cut).any(axis=1).sum() / (len(sample) + 1)
        return log(variety * grounds * ((1 + of_the_kind) / 2) ** 2 * whole**3)

    def _trust_in_body(self, sketch: Sketch) -> float:
        if sketch.is_list:
            return _TRUST_IN_A_TELLING_BODY * self._trust_in_kind
        return _TRUST_IN_A_TELLING_BODY if self._body_tells(sketch) else _TRUST_IN_A_BODY

    def _body_tells(self, sketch: Sketch) -> bool:
        return self._is_worded(sketch) or "word=/" in sketch.body

    def _is_worded(self, sketch: Sketch) -> bool:
        return sketch.body in self._headed or sketch.is_list


def differing(survey: Survey, scores: dict[Sketch, float]) -> Iterator[Sketch]:
    """The best rules, but each the less welcome the more it repeats those that came before."""
    left = dict(scores)
    while left:
        yield (best := max(left, key=left.__getitem__))
        overlaps = {sketch: survey.overlap(sketch, best) for sketch in left}
        left = {
            sketch: left[sketch] - _COST_OF_OVERLAP * sum(shares) / 2
            for sketch, shares in overlaps.items()
            if min(shares) < _SAME
        }
