"""Reach beyond an example with words like its own, as far as the corpus bears them out."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from wslabel.corpus.normalize import fold
from wslabel.patterns.parser import quote
from wslabel.rules.rule import ARG
from wslabel.synthesis.elements import Element, Test
from wslabel.synthesis.fitting.ranking import ENOUGH_TEXTS
from wslabel.synthesis.fitting.sketch import Sketch
from wslabel.synthesis.fitting.survey import Survey
from wslabel.synthesis.specification import Specification
from wslabel.synthesis.words.similar import similar_words

_LISTED = ("NN", "JJ", "NOUN", "PROPN", "ADJ")  # tags of words that name a thing or a quality
_LONGEST_LIST, _SHORTEST_LIST = 30, 6
_LEAST_SHARE_OF_KIND = 0.4  # of a listed word's uses
_MOST_RELATIVE_USES = 4
_CUES_TRIED, _MOST_CUES_ADDED = 8, 4
_LEAST_RELATIVE_FIT = 0.6  # a further cue's, beside the example's own


def word_list(
    specification: Specification, survey: Survey, kind: str, rules: Iterable[Sketch]
) -> list[Sketch]:
    """For an entity of one word, a list of it and its likes, first those that the rules find."""
    highlight = specification.highlights[0]
    _, start, end, _ = highlight.cuts
    if end - start > 1 or not (highlight.sentence.layers["tag"][start] or "").startswith(_LISTED):
        return []
    word = highlight.sentence.layers["norm"][start] or ""
    marked = {h.sentence.layers["norm"][h.cuts[1]] for h in specification.tolerated}
    unmarked = {own for s in specification.sentences for own in s.layers["norm"]} - marked
    found = {text for sketch in rules for text in _uses(sketch, survey)}
    likes = [own for own in similar_words(word, 2 * _LONGEST_LIST, found) if own not in unmarked]
    listed = " | ".join(map(quote, [word, *likes]))
    uses, of_kind = (_uses(Sketch(look, listed), survey) for look in ("", f"(?={kind})"))
    kept = [own for own in likes if of_kind[own] > _LEAST_SHARE_OF_KIND * uses[own]]
    # A far commoner word is likely of a broader kind, as `Spain` is beside `Madrid`.
    most_uses = _MOST_RELATIVE_USES * max(uses[word], _MOST_RELATIVE_USES)
    words = [word, *(own for own in kept if uses[own] <= most_uses or own in found)]
    body = " | ".join(map(quote, words[:_LONGEST_LIST]))
    return [Sketch("", body)] if len(words) >= _SHORTEST_LIST else []


def with_similar_cues(sketch: Sketch, specification: Specification, survey: Survey) -> list[Sketch]:
    """For a rule that finds little, the same with more words in the place of its nearest cue."""
    if survey.sample(sketch).variety >= ENOUGH_TEXTS:
        return []
    highlight, written = specification.highlights[0], sketch.before.split(" ")
    layers = highlight.sentence.layers
    cues = (
        (token, Test(layer, layers[layer][token] or ""))
        for token in reversed(range(highlight.cuts[1]))
        for layer in ("lemma", "norm")
        if highlight.sentence.tells(token)
    )
    found = next(((token, cue) for token, cue in cues if str(Element((cue,))) in written), None)
    if not found:
        return []
    token, cue = found

    def with_tests(*tests: Test) -> Sketch:
        swaps = {str(Element((cue,))): str(Element(tests))}
        return replace(sketch, before=" ".join(swaps.get(own, own) for own in written))

    tests, least_fit = [cue], _LEAST_RELATIVE_FIT * survey.fit(sketch)
    for word in similar_words(layers["norm"][token] or "", _CUES_TRIED):
        alone, so_far = with_tests(test := Test("norm", word)), with_tests(*tests)
        if len(tests) > _MOST_CUES_ADDED or survey.sample(so_far).variety >= ENOUGH_TEXTS:
            break
        if survey.fit(alone) >= least_fit and survey.count(alone) > 1:
            is_new = survey.count(with_tests(*tests, test)) > survey.count(so_far)
            tests += [test] * is_new
    return [with_tests(*tests)] if len(tests) > 1 else []


def _uses(sketch: Sketch, survey: Survey) -> Counter[str]:
    counts: Counter[str] = Counter()
    for text, count in survey.matches(sketch.pattern).most_common(10 * _LONGEST_LIST, ARG):
        counts[fold(text)] += count
    return counts
