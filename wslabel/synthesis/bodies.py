"""Ways to say what kind of thing an entity is, whatever stands around it."""

from dataclasses import replace
from itertools import islice

from wslabel.synthesis.elements import LEXICAL_LAYERS, Element, Test, inflects, is_content
from wslabel.synthesis.searcher import Limits, solutions
from wslabel.synthesis.sketch import Sketch
from wslabel.synthesis.specification import Highlight, Specification
from wslabel.synthesis.survey import Survey

_LIMITS = Limits(steps=100)
_PREPOSITIONS = ("IN", "ADP")
_LOWER_CASE_SHARE = 0.1  # `university` is an everyday word, `john` is not


def kinds_of(specification: Specification) -> list[str]:
    """Bodies without words: by entity type or shape if they have one, and then by tags alone."""
    highlights = [*map(_cut_out, specification.highlights)]
    kinds = [layer for layer in specification.layers if layer not in LEXICAL_LAYERS]
    found = [
        " ".join(map(str, solution.elements))
        for layers in (kinds, ["tag"])
        for alone in [Specification(highlights, specification.parts, layers=layers)]
        for solution in islice(solutions(alone, limits=_LIMITS), 1)
    ]
    return [*dict.fromkeys(found)]


def headed_bodies(specification: Specification, survey: Survey) -> list[str]:
    """A body around the first entity's head, if that is an everyday word: `Yale University`."""
    layers = _cut_out(specification.highlights[0]).sentence.layers
    tags = layers["tag"]
    head = next((at - 1 for at, tag in enumerate(tags) if at and tag in _PREPOSITIONS), -1)
    word, tag = layers["word"][head], tags[head]
    if len(tags) < 2 or not (word and tag and is_content(tag)):
        return []
    if not inflects(tag) and not _is_everyday(word, survey):
        return []
    types = set(layers.get("entity", ["O"])) if "entity" in specification.layers else {"O"}
    kind = Test("entity", str(*types)) if len(types) == 1 and types != {"O"} else Test("tag", tag)
    others, headword = Element((kind,), "*"), Element((Test("word", word),))
    return [f"{others} {headword} {others}"]


def _is_everyday(word: str, survey: Survey) -> bool:
    as_written, in_lower_case = (
        survey.count(Sketch("", str(Element((Test("word", own),))))) for own in (word, word.lower())
    )
    return in_lower_case > _LOWER_CASE_SHARE * as_written


def _cut_out(highlight: Highlight) -> Highlight:
    sentence, (_, start, end, _) = highlight.sentence, highlight.cuts
    layers = {layer: values[start:end] for layer, values in sentence.layers.items()}
    return Highlight(replace(sentence, layers=layers, edges=()), (0, 0, end - start, end - start))
