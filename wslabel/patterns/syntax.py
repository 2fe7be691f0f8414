"""A parsed pattern, as a tree."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Literal


@dataclass(frozen=True)
class Test:
    """A token's value on a layer is one of `values`, or fits the regex or fuzzy word there."""

    layer: str
    kind: Literal["equal", "regex", "fuzzy"]
    values: tuple[str, ...]  # normalised and sorted
    offset: int = field(default=0, compare=False)  # in the pattern's text, for messages


@dataclass(frozen=True)
class Not:
    body: "Constraint"


@dataclass(frozen=True)
class And:
    parts: tuple["Constraint", ...]


@dataclass(frozen=True)
class Or:
    parts: tuple["Constraint", ...]


Constraint = Test | Not | And | Or


@dataclass(frozen=True)
class Token:
    constraint: Constraint | None = None


@dataclass(frozen=True)
class Chain:
    """One part after another: tokens, or the steps of a path."""

    parts: tuple[Any, ...]


@dataclass(frozen=True)
class Choice:
    branches: tuple[Any, ...]


@dataclass(frozen=True)
class Repeat:
    body: Any
    least: int
    most: int | None
    greedy: bool = True


@dataclass(frozen=True)
class Capture:
    body: "Surface"
    name: str
    label: str | None = None


@dataclass(frozen=True)
class SentenceEdge:
    end: bool


@dataclass(frozen=True)
class Look:
    body: "Surface"
    behind: bool
    negated: bool


@dataclass(frozen=True)
class Mention:
    """A span that an earlier rule found; with `around`, only one that holds a match of that."""

    label: str
    around: "Surface | None" = None


@dataclass(frozen=True)
class Expansion:
    body: "Traversal"


Surface = Token | Chain | Choice | Repeat | Capture | SentenceEdge | Look | Mention | Expansion


@dataclass(frozen=True)
class Step:
    """Along one edge. `label` tests the layer `outgoing`; None takes any edge."""

    to_head: bool
    label: Test | None


Path = Step | Chain | Choice | Repeat


@dataclass(frozen=True)
class Hop:
    path: Path
    destination: Surface


@dataclass(frozen=True)
class HopGroup:
    hops: tuple["Hop | HopGroup", ...]
    least: int
    most: int | None


Hops = tuple[Hop | HopGroup, ...]


@dataclass(frozen=True)
class Traversal:
    """A basic pattern. Without hops it is a surface pattern."""

    source: Surface
    hops: Hops = ()


@dataclass(frozen=True)
class EventArgument:
    name: str
    label: str | None
    promoted: bool  # its fillers become mentions
    least: int
    most: int | None
    hops: Hops


@dataclass(frozen=True)
class Event:
    trigger: Surface
    arguments: tuple[EventArgument, ...]


def children(tree: Any) -> list[Any]:
    found: list[Any] = []
    for value in () if isinstance(tree, Test) else vars(tree).values():
        if isinstance(value, tuple):
            found += value
        elif value is not None and not isinstance(value, str | int):
            found.append(value)
    return found


def walk(tree: Any, stop_at: tuple[type, ...] = ()) -> Iterator[Any]:
    """The tree's nodes, parents first and left to right, but nothing below `stop_at`."""
    waiting = [tree]
    while waiting:
        yield (current := waiting.pop())
        if not isinstance(current, stop_at):
            waiting += reversed(children(current))
