"""A labeling function: a name, a label, and one of several ways to find spans."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from wslabel.corpus import Shard
from wslabel.document import Document
from wslabel.patterns import Pattern
from wslabel.patterns.text_regexes import TextRegex
from wslabel.rules.priority import Priority

ARG = "arg"  # the capture that a rule labels

Finding = tuple[int, int, int, Hashable]  # a document's number, its characters, and a rule's key
Finder = Callable[[Shard], Iterable[Finding]]


@dataclass(frozen=True, kw_only=True, eq=False)
class Rule:
    name: str
    label: str
    veto: bool = False
    enabled: bool = True
    priority: Priority = field(default_factory=Priority, repr=False)
    notes: Mapping[str, str] = field(default_factory=dict, repr=False)  # for people only
    place: str = field(default="", repr=False)  # its file and line

    @property
    def title(self) -> str:
        """How a message names the rule."""
        return f"{self.place}: rule {self.name!r}" if self.place else f"rule {self.name!r}"


@dataclass(frozen=True, kw_only=True, eq=False)
class PatternRule(Rule):
    pattern: Pattern

    @property
    def is_relation(self) -> bool:
        return self.pattern.is_event or len(set(self.pattern.capture_names)) > 1


@dataclass(frozen=True, kw_only=True, eq=False)
class RegexRule(Rule):
    regex: TextRegex = field(repr=False)


@dataclass(frozen=True, kw_only=True, eq=False)
class TermRule(Rule):
    terms: Sequence[str] = field(repr=False)
    case_sensitive: bool = False


@dataclass(frozen=True, kw_only=True, eq=False)
class FunctionRule(Rule):
    function: Callable[[Any], Any] = field(repr=False)
    file: Path | None = field(default=None, repr=False)  # the rule file that defines it

    def __call__(self, document: Document) -> Any:
        return self.function(document)


@dataclass(frozen=True, kw_only=True, eq=False)
class BatchRule(FunctionRule):
    """One label of an outside model. Rules with equal finders share one call per shard."""

    function: Finder = field(repr=False)
    key: Hashable = field(repr=False)
    recipe: str | None = field(default=None, repr=False)  # Python that makes the rule again


def labeling_function(
    *, label: str, name: str | None = None, veto: bool = False
) -> Callable[[Callable[[Document], Any]], FunctionRule]:
    """Make a rule of a function that takes a document and yields or returns its spans.

    A span is a pair of character offsets, a token of `doc.tokens`, a list of such tokens, or
    an `re` match. The document has no gold.
    """

    def decorate(function: Callable[[Document], Any]) -> FunctionRule:
        code = getattr(function, "__code__", None)
        return FunctionRule(
            name=name or getattr(function, "__name__", type(function).__name__),
            label=label,
            veto=veto,
            function=function,
            place=f"{code.co_filename}, line {code.co_firstlineno}" if code else "",
        )

    return decorate
