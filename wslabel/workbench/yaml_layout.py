"""Where each part of a YAML text stands, and the splices that change one part and no other."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import yaml

from wslabel.rules.yaml_nodes import LOADER

Splice = tuple[int, int, str]  # characters [start, end), and what takes their place
_AFTER_A_FLOW_ITEM = re.compile(r"\s*,? *")


@dataclass
class Part:
    """Unlike a `yaml.Node`, it ends with its last visible character, and an alias has a place."""

    start: int
    end: int
    value: str = ""
    is_list: bool = False
    is_flow: bool = False
    children: list["Part"] = field(default_factory=list)  # of a mapping: key, value, key, ...

    def get(self, key: str) -> "Part | None":
        pairs = zip(self.children[::2], self.children[1::2])
        return next((value for name, value in pairs if name.value.lower() == key), None)


class Layout:
    """`text` must be valid YAML that ends with a line break."""

    def __init__(self, text: str) -> None:
        self.text = text
        opened = [Part(0, 0)]
        events: Iterable[Any] = yaml.parse(text, LOADER)
        for event in events:
            start, end = event.start_mark.index, event.end_mark.index
            if isinstance(event, yaml.CollectionEndEvent):
                part = opened.pop()
                part.end = end if part.is_flow else part.children[-1].end
            elif isinstance(event, yaml.NodeEvent):
                part = Part(start, start + len(text[start:end].rstrip()))
                opened[-1].children.append(part)
                if isinstance(event, yaml.CollectionStartEvent):
                    part.is_list = isinstance(event, yaml.SequenceStartEvent)
                    part.is_flow = bool(event.flow_style)
                    opened.append(part)
                elif isinstance(event, yaml.ScalarEvent):
                    part.value = event.value
        self.root = next(iter(opened[0].children), Part(len(text) - 1, len(text) - 1))

    def spliced(self, splices: Iterable[Splice]) -> str:
        pieces, done = [], 0
        for start, end, new in sorted(splices, key=lambda splice: splice[:2]):
            pieces += [self.text[done:start], new]
            done = end
        return "".join([*pieces, self.text[done:]])

    def column(self, index: int) -> int:
        return index - self.text.rfind("\n", 0, index) - 1

    def line_end(self, index: int) -> int:
        return self.text.index("\n", index) + 1

    def lines_after(self, part: Part, lines: Sequence[str], indent: int) -> Splice:
        end = self.line_end(part.end)
        return end, end, "".join(f"{' ' * indent * bool(line)}{line}\n" for line in lines)

    def extension(self, collection: Part, flow: str, block: Sequence[str]) -> Splice:
        """Add to a list or a mapping, in whichever style it is written."""
        if not collection.is_flow:
            first = collection.children[0]
            opener = self._dash(first) if collection.is_list else first.start
            return self.lines_after(collection, block, self.column(opener))
        if not collection.children:
            return collection.end - 1, collection.end - 1, flow
        return collection.children[-1].end, collection.children[-1].end, f", {flow}"

    def removal(self, listed: Part, number: int) -> Splice:
        """Take an item out of a list. The comments above it stay."""
        item = listed.children[number]
        if listed.is_flow:
            gap = _AFTER_A_FLOW_ITEM.match(self.text, item.end)
            assert gap is not None
            return item.start, gap.end(), ""
        start, end = self._dash(item) - self.column(self._dash(item)), self.line_end(item.end)
        leaves_two_gaps = self.text.endswith("\n\n", 0, start) and self.text[end : end + 1] in "\n"
        return start - leaves_two_gaps, end, ""

    def _dash(self, item: Part) -> int:
        return self.text.rindex("-", 0, item.start)
