"""A pattern: parsed at once, and compiled when it first runs."""

from difflib import get_close_matches
from functools import cached_property
from typing import Any

from wslabel.corpus import Shard
from wslabel.corpus.pipeline import PIPELINE_LAYERS, WORD_LAYERS, add_layers
from wslabel.patterns import syntax as s
from wslabel.patterns.errors import PatternError
from wslabel.patterns.events import EventMatcher
from wslabel.patterns.found import Found
from wslabel.patterns.parser import parse, steps
from wslabel.patterns.traversal import Mentions, TraversalMatcher

_KNOWN_LAYERS = PIPELINE_LAYERS | WORD_LAYERS


class Pattern:
    """With `drop_trigger_overlaps`, as in rule files, no argument may overlap its trigger."""

    def __init__(self, text: str, drop_trigger_overlaps: bool = False) -> None:
        self.text = text
        self.tree = parse(text)
        self.steps = steps(self.tree)
        self._drop_trigger_overlaps = drop_trigger_overlaps
        nodes = [*s.walk(self.tree)]
        self.tests = [node for node in nodes if isinstance(node, s.Test)]
        self.layers = frozenset(test.layer for test in self.tests)
        if any(isinstance(node, s.Step) for node in nodes):
            self.layers |= {"outgoing"}
        self.mentioned = frozenset(node.label for node in nodes if isinstance(node, s.Mention))
        self.capture_names = [
            str(node.name) for node in nodes if isinstance(node, s.Capture | s.EventArgument)
        ]
        self.is_event = isinstance(self.tree, s.Event)
        self.is_plain = not any(isinstance(n, s.Step | s.Mention | s.Expansion) for n in nodes)

    def __repr__(self) -> str:
        return f"Pattern({self.text!r})"

    def __reduce__(self) -> tuple[Any, ...]:
        return Pattern, (self.text, self._drop_trigger_overlaps)

    def prepare(self, shard: Shard) -> None:
        """Compute the layers that the shard lacks, and refuse those that nothing can compute."""
        for layer in self.layers - _KNOWN_LAYERS - shard.columns.rows.keys():
            known = sorted(_KNOWN_LAYERS.union(shard.columns.layers))
            choices = get_close_matches(layer.lower(), known, 1) or known
            offset = next(test.offset for test in self.tests if test.layer == layer)
            cause = f"the tokens have no layer `{layer}`; use {', '.join(choices)}"
            raise PatternError(cause, self.text, offset)
        add_layers(shard, self.layers)

    def find(self, shard: Shard, mentions: Mentions | None = None) -> Found:
        """The matches in a shard, in the order of the text."""
        self.prepare(shard)
        return self._matcher.matches(shard, mentions or {})

    @cached_property
    def _matcher(self) -> TraversalMatcher | EventMatcher:
        if isinstance(self.tree, s.Event):
            return EventMatcher(self.tree, self._drop_trigger_overlaps)
        return TraversalMatcher(self.tree)
