"""A pattern for an entity, in pieces that can be exchanged."""

from dataclasses import dataclass
from functools import cached_property

from wslabel.patterns import Pattern
from wslabel.rules.rule import ARG


@dataclass(frozen=True)
class Sketch:
    """`before` is a token pattern or a dependency path, and leads to the captured `body`."""

    before: str
    body: str
    after: str = ""

    @property
    def text(self) -> str:
        return f"{self.before} (?<{ARG}> {self.body}) {self.after}".strip()

    @cached_property
    def pattern(self) -> Pattern:
        return Pattern(self.text)
