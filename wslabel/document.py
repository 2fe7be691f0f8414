"""A text with its annotations. Offsets count code points, and ends are exclusive."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

MODEL_SOURCE = "model"  # among a span's sources, beside the names of rules
TRAINED_ON = "trained_on"  # a result's field: true if the extractor had this text as gold or dev

Offsets = tuple[int, int]
Edge = tuple[int, int, str]  # head, dependent, label; both count the document's tokens


@dataclass(frozen=True, slots=True)
class Span:
    """Gold in an input, a result in an output. Only results have `sources`."""

    start: int
    end: int
    label: str
    sources: tuple[str, ...] = ()
    confidence: float | None = None
    extra: Mapping[str, Any] = field(default_factory=dict, compare=False, repr=False)


@dataclass(frozen=True, slots=True)
class Vote:
    """What one labeling function says of a span. `id` is its document's."""

    start: int
    end: int
    label: str
    source: str
    veto: bool = False
    id: str = ""


@dataclass(frozen=True, slots=True)
class Argument:
    """A named part of a relation or a match."""

    name: str
    start: int
    end: int
    label: str | None = None


@dataclass(frozen=True, slots=True)
class Relation:
    """A label over named spans. An event's trigger is the argument named `trigger`."""

    label: str
    arguments: tuple[Argument, ...]
    sources: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Token:
    """One token of a document. Its layers are attributes: `token.lemma`, `token.tag`."""

    start: int
    end: int
    text: str
    index: int
    _layers: Mapping[str, Sequence[Any]] = field(repr=False, compare=False)

    def __getattr__(self, layer: str) -> Any:
        if layer.startswith("_"):
            raise AttributeError(layer)
        try:
            return self._layers[layer][self.index]
        except KeyError:
            raise AttributeError(f"the tokens have no layer {layer!r}") from None


@dataclass(slots=True)
class Tokens:
    """A document's tokens as columns, in text order and without overlaps.

    `layers` maps a name (`lemma`, `tag`, `pos`, `entity`, `chunk`, or any other) to one
    value per token, None where a token has none. `word` is there only if it differs from
    the text. `edges` is None for a document that was never parsed.
    """

    text: str = field(repr=False)
    starts: Sequence[int]
    ends: Sequence[int]
    layers: Mapping[str, Sequence[Any]] = field(default_factory=dict)
    edges: Sequence[Edge] | None = None

    def __len__(self) -> int:
        return len(self.starts)

    def __iter__(self) -> Iterator[Token]:
        return map(self._token, range(len(self)))

    def __getitem__(self, index: int | slice) -> Any:
        chosen = range(len(self))[index]
        return self._token(chosen) if isinstance(chosen, int) else [*map(self._token, chosen)]

    def _token(self, index: int) -> Token:
        start, end = self.starts[index], self.ends[index]
        return Token(start, end, self.text[start:end], index, self.layers)


@dataclass(slots=True)
class Document:
    """One text. `spans` is None when it was never annotated, and empty when nothing is there."""

    id: str
    text: str
    spans: list[Span] | None = None
    tokens: Tokens | None = None
    sentences: list[Offsets] | None = None
    votes: list[Vote] = field(default_factory=list)
    relations: list[Relation] = field(default_factory=list)
    context: list[Offsets] = field(default_factory=list)
    extra: dict[str, Any] = field(default_factory=dict)  # unknown keys, passed through


def is_trained_on(document: Document) -> bool:
    """A table gives the mark back as a string."""
    return TRAINED_ON in document.extra and str(document.extra[TRAINED_ON]).lower() == "true"
