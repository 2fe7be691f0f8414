"""YAML as text with line numbers. No value is converted: `no` and `1.10` are terms too."""

from typing import Any

import yaml

from wslabel.errors import WslabelError, logger
from wslabel.patterns.parser import CURLY_QUOTES
from wslabel.rules.allowance import VALUE_CHARACTERS, Allowance

DEEPEST_NESTING = 20
LOADER = yaml.CBaseLoader if yaml.__with_libyaml__ else yaml.BaseLoader


class Yaml:
    """One file. Values are `yaml.Node`s, which the methods read or refuse."""

    def __init__(self, text: str, name: str, allowance: Allowance | None = None) -> None:
        self.name, self._allowance = name, allowance or Allowance()
        self._allowance.read(hash(text), len(text), name)
        text = text.replace("\xa0", " ")  # text copied from a web page is indented with these
        try:
            depth = 0
            for event in yaml.parse(text, LOADER):  # composing would overflow the stack
                depth += isinstance(event, yaml.CollectionStartEvent)
                depth -= isinstance(event, yaml.CollectionEndEvent)
                if depth > DEEPEST_NESTING:
                    raise self.error(event, f"nested more than {DEEPEST_NESTING} deep. Flatten it.")
            self.root: Any = yaml.compose(text, LOADER)
        except (yaml.YAMLError, UnicodeError) as error:
            raise _not_yaml(error, text, name) from None

    def place(self, node: Any) -> str:
        return f"{self.name}, line {node.start_mark.line + 1}"

    def error(self, node: Any, message: str) -> WslabelError:
        return WslabelError(f"{self.place(node)}: {message}")

    def mapping(self, node: Any, what: str, fold_case: bool = True) -> dict[str, Any]:
        """With the keys that it merges in through `<<`. Its own win, and then the earlier."""
        found: dict[str, Any] = {}
        waiting, seen = [node], set()
        while waiting:
            if (node := waiting.pop()) not in seen:
                seen.add(node)
                own = self._pairs(node, what, fold_case)
                if (merged := own.pop("<<", None)) is not None:
                    is_list = isinstance(merged, yaml.SequenceNode)
                    waiting += merged.value[::-1] if is_list else [merged]
                    self._allowance.spend(len(merged.value), self.name)
                found |= {key: value for key, value in own.items() if key not in found}
        return found

    def text(self, node: Any, what: str) -> str:
        if not isinstance(node, yaml.ScalarNode):
            raise self.error(node, f"{what} must be one text. Put it in 'single quotes'.")
        self._allowance.spend(len(node.value) + VALUE_CHARACTERS, self.name)
        return str(node.value)

    def texts(self, node: Any, what: str) -> str | list[str]:
        if isinstance(node, yaml.SequenceNode):
            return [self.text(item, f"each item of {what}") for item in node.value]
        return self.text(node, what)

    def warn_of_curly_quotes(self, node: Any) -> None:
        """A word processor makes them of straight ones, but a regex may really look for them."""
        for item in node.value if isinstance(node, yaml.SequenceNode) else [node]:
            if not item.style and {item.value[:1], item.value[-1:]} <= CURLY_QUOTES:
                logger.warning(
                    "%s: curly quotes are part of the value. Type straight ones in their place, "
                    "or around them if they are meant.",
                    self.place(item),
                )
                return

    def _pairs(self, node: Any, what: str, fold_case: bool) -> dict[str, Any]:
        if not isinstance(node, yaml.MappingNode):
            raise self.error(node, f"{what} must be written as `key: value` pairs.")
        pairs = {}
        for key_node, value in node.value:
            key = self.text(key_node, "a key")
            if (key := key.lower() if fold_case else key) in pairs:
                raise self.error(key_node, f"`{key}` stands twice. Remove one, or add a `-`.")
            pairs[key] = value
        return pairs


def _not_yaml(error: Exception, text: str, name: str) -> WslabelError:
    mark = getattr(error, "problem_mark", None)
    place = f", line {mark.line + 1}, column {mark.column + 1}" if mark else ""
    line = "".join(text.splitlines()[mark.line : mark.line + 1]) if mark else ""
    fix = "Line up each rule's keys, and put each pattern and regex in 'single quotes'"
    if line.lstrip(" -").startswith("\t"):
        fix = "Indent with spaces, not tabs"
    elif line.startswith("```"):
        fix = "Remove the lines of ``` that came with the copy"
    elif not CURLY_QUOTES.isdisjoint(line):
        fix = "Type straight quotes, not curly ones"
    cause = getattr(error, "problem", "a control character")
    return WslabelError(f"{name}{place}: this is not YAML ({cause}). {fix}.")
