"""YAML as text with line numbers. No value is converted: `no` and `1.10` are terms too."""

from typing import Any

import yaml

from wslabel.errors import WslabelError

DEEPEST_NESTING = 20
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


class Yaml:
    """One file. Values are `yaml.Node`s, which the methods read or refuse."""

    def __init__(self, text: str, name: str) -> None:
        self.name = name
        text = text.replace("\xa0", " ")  # text copied from a web page is indented with these
        try:
            depth = 0
            for event in yaml.parse(text, _LOADER):
                depth += isinstance(event, yaml.CollectionStartEvent)
                depth -= isinstance(event, yaml.CollectionEndEvent)
                if depth > DEEPEST_NESTING:
                    raise self.error(event, f"nested more than {DEEPEST_NESTING} deep. Flatten it.")
            self.root: Any = yaml.compose(text, _LOADER)
        except yaml.YAMLError as error:
            mark = getattr(error, "problem_mark", None)
            place = f", line {mark.line + 1}, column {mark.column + 1}" if mark else ""
            cause = getattr(error, "problem", "a control character")
            raise WslabelError(
                f"{name}{place}: this is not YAML ({cause}). "
                "Indent with spaces, and put each pattern and regex in 'single quotes'."
            ) from None

    def place(self, node: Any) -> str:
        return f"{self.name}, line {node.start_mark.line + 1}"

    def error(self, node: Any, message: str) -> WslabelError:
        return WslabelError(f"{self.place(node)}: {message}")

    def mapping(self, node: Any, what: str, fold_case: bool = True) -> dict[str, Any]:
        if not isinstance(node, yaml.MappingNode):
            raise self.error(node, f"{what} must be written as `key: value` pairs.")
        inherited: dict[str, Any] = {}
        own: dict[str, Any] = {}
        for key_node, value in node.value:
            key = self.text(key_node, "a key")
            if key == "<<" and isinstance(value, yaml.MappingNode):
                inherited = {self.text(k, "a key"): v for k, v in value.value}
            elif (key := key.lower() if fold_case else key) in own:
                raise self.error(key_node, f"`{key}` stands twice. Remove one, or add a `-`.")
            else:
                own[key] = value
        return inherited | own

    def text(self, node: Any, what: str) -> str:
        if not isinstance(node, yaml.ScalarNode):
            raise self.error(node, f"{what} must be one text. Put it in 'single quotes'.")
        return str(node.value)

    def texts(self, node: Any, what: str) -> str | list[str]:
        if isinstance(node, yaml.SequenceNode):
            return [self.text(item, f"each item of {what}") for item in node.value]
        return self.text(node, what)
