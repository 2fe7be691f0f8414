"""A pattern for an entity, in pieces that can be exchanged."""

from dataclasses import dataclass
from functools import cached_property

from wslabel.patterns import Pattern
from wslabel.patterns import syntax as s
from wslabel.rules.rule import ARG
from wslabel.synthesis.elements import LEXICAL_LAYERS
from wslabel.synthesis.specification import Highlight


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

    @cached_property
    def words(self) -> set[str]:
        tests = self.pattern.tests
        return {value for test in tests if test.layer in LEXICAL_LAYERS for value in test.values}

    @property
    def is_list(self) -> bool:
        """Whether it is nothing but some words to choose from."""
        return len(self.pattern.tests) == 1 and len(self.words) > 1

    @property
    def context_tests(self) -> list[s.Test]:
        return [node for node in self._context if isinstance(node, s.Test)]

    @property
    def context_options(self) -> int:
        return sum(map(_options, self._context))

    @property
    def options(self) -> int:
        """How many further alternatives and optional tokens it has."""
        return sum(map(_options, s.walk(self.pattern.tree)))

    @cached_property
    def _context(self) -> list[object]:
        return [*s.walk(self.pattern.tree, stop_at=(s.Capture, s.Step))]

    def keeps_cues(self, highlight: Highlight) -> list[bool]:
        """For each telling word that is marked as the highlight's context, whether it is tested."""
        sentence = highlight.sentence
        cues = filter(sentence.tells, highlight.marked)
        return [not self.words.isdisjoint(sentence.spellings(token)) for token in cues]


def _options(node: object) -> int:
    match node:
        case s.Test(values=choices) | s.Or(choices):
            return len(choices) - 1
        case s.Repeat(s.Token(), least=0):
            return 1
    return 0
