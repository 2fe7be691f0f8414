"""How a rule can tell that a token may be an argument: by its entity, or else as a noun."""

from collections.abc import Iterable
from typing import NamedTuple

from wslabel.patterns.parser import quote
from wslabel.synthesis.elements import Element, Test
from wslabel.synthesis.examples import Sentence
from wslabel.synthesis.relations.pairs import Judged, usual_values

NO_ENTITY = ("", "O")
_NEARLY_ALL = 0.85


class TokenClass(NamedTuple):
    """The tokens that have one of some values on a layer."""

    layer: str
    values: tuple[str, ...]

    def __str__(self) -> str:
        return str(Element(tuple(Test(self.layer, value) for value in self.values)))

    @property
    def others(self) -> str:
        """A pattern for any other token."""
        return f"[{' & '.join(f'{self.layer}!={quote(value)}' for value in self.values)}]"

    def has(self, sentence: Sentence, token: int) -> bool:
        return token < len(sentence) and sentence.layers[self.layer][token] in self.values


NOUNS = TokenClass("pos", ("NOUN", "PROPN"))


def argument_class(judged: Judged) -> TokenClass:
    related = judged.truth.any(axis=1)
    entities = [value for role in (0, 1) for value in judged.head_values("entity", role)[related]]
    usual = usual_entities(entities)
    return (
        usual if sum(e in usual.values for e in entities) >= _NEARLY_ALL * len(entities) else NOUNS
    )


def usual_entities(seen: Iterable[str]) -> TokenClass:
    return TokenClass("entity", tuple(v for v in usual_values([*seen]) if v not in NO_ENTITY))
