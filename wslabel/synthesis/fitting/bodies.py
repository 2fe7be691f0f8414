"""Ways to say what kind of thing an entity is, whatever stands around it."""

from dataclasses import replace
from itertools import islice

from wslabel.patterns.parser import quote
from wslabel.synthesis.elements import LEXICAL_LAYERS, Element, Test, inflects
from wslabel.synthesis.examples import Sentence
from wslabel.synthesis.fitting.sketch import Sketch
from wslabel.synthesis.fitting.survey import Survey
from wslabel.synthesis.searcher import Limits, solutions
from wslabel.synthesis.specification import Highlight, Specification

_LIMITS = Limits(steps=100)
_PREPOSITIONS = ("IN", "ADP")
_MODIFIERS = ("RB", "JJ", "ADV", "ADJ")
_ADVERBS, _ADJECTIVES = "[tag=RB]*", "[tag=/JJ.?/]*"
_FAMILIES = (  # tags that can stand in each other's place within a phrase
    (("PRP", "NNP"), "[tag=PRP | tag=NNP]+"),
    (("DT", "PRP$"), '[tag=DT | tag="PRP$"]'),
    (("JJ", "JJR", "JJS"), _ADJECTIVES),
    (("VBN",), "[tag=VBN | tag=JJ]"),
    (("NN", "NNS"), "[tag=/NNS?/]"),
    (("MD",), "[tag=MD]?"),
)
_MOST_HEADS = 3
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
    """Bodies that keep one word of the first entity, and say of the others only their kind."""
    entity = _cut_out(specification.highlights[0]).sentence
    tags = entity.layers["tag"]
    types = set(entity.layers.get("entity", ["O"])) if "entity" in specification.layers else {"O"}
    if len(entity) < 2:
        return []
    if len(types) == 1 and types != {"O"}:
        return _name_around_head(entity, Test("entity", str(*types)), survey)
    if len(set(tags)) == 1:
        return _name_around_head(entity, Test("tag", str(tags[0])), survey)
    heads = [token for token in range(len(entity)) if entity.tells(token) and inflects(tags[token])]
    phrases = (_phrase_around, _loose_phrase_around)
    return [phrase(entity, head) for head in heads[:_MOST_HEADS] for phrase in phrases]


def spelled_out(sentence: Sentence, start: int, end: int) -> str:
    """A pattern for just these words."""
    words = sentence.layers["norm"][max(start, 0) : end]
    return " ".join(quote(word) if word else "[]" for word in words)


def _name_around_head(name: Sentence, kind: Test, survey: Survey) -> list[str]:
    """Only where the head is an everyday word, as in `Yale University` or `Gulf of Aden`."""
    tags = name.layers["tag"]
    head = next((at - 1 for at, tag in enumerate(tags) if at and tag in _PREPOSITIONS), -1)
    word = name.layers["word"][head] or ""
    if not name.tells(head) or not (inflects(tags[head]) or _is_everyday(word, survey)):
        return []
    others = Element((kind,), "*")
    return [f"{others} {Element((Test('word', word),))} {others}"]


def _phrase_around(phrase: Sentence, head: int) -> str:
    """`I warmly recommend her` becomes [tag=PRP] [tag=RB]* [lemma=recommend] [tag=PRP]."""
    return _joined(_tags_around(phrase, head))


def _loose_phrase_around(phrase: Sentence, head: int) -> str:
    """The same with room for further modifiers, and for a name in the place of `her`."""
    first, *others = _tags_around(phrase, head)
    written = [first]
    for token, element in enumerate(others, 1):
        before, tag = (own or "" for own in phrase.layers["tag"][token - 1 : token + 1])
        if tag.startswith("VB") and phrase.tells(token) and before != "TO":
            written.append(_ADVERBS)
        elif tag in ("NN", "NNS") and not before.startswith(("NN", "JJ", "VBN")):
            written.append(_ADJECTIVES)
        family = (wider for tags, wider in _FAMILIES if tag in tags and token != head)
        written.append(next(family, element))
    return _joined(written)


def _tags_around(phrase: Sentence, head: int) -> list[str]:
    elements = [
        Element((Test("tag", tag or ""),), "*" * (tag or "").startswith(_MODIFIERS))
        for tag in phrase.layers["tag"]
    ]
    elements[head] = Element((Test("lemma", phrase.layers["lemma"][head] or ""),))
    return [*map(str, elements)]


def _joined(elements: list[str]) -> str:
    """A repeat is written only once."""
    pairs = zip(elements, [*elements[1:], None])
    return " ".join(own for own, following in pairs if own != following or own[-1] not in "*+")


def _is_everyday(word: str, survey: Survey) -> bool:
    as_written, in_lower_case = (
        survey.count(Sketch("", str(Element((Test("word", own),))))) for own in (word, word.lower())
    )
    return in_lower_case > _LOWER_CASE_SHARE * as_written


def _cut_out(highlight: Highlight) -> Highlight:
    sentence, (_, start, end, _) = highlight.sentence, highlight.cuts
    layers = {layer: values[start:end] for layer, values in sentence.layers.items()}
    return Highlight(replace(sentence, layers=layers, edges=()), (0, 0, end - start, end - start))
