"""Read a YAML rule file, with its variables and imports."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import yaml

from wslabel.formats import read_text
from wslabel.rules.entries import rule_from_entry
from wslabel.rules.rule import Rule
from wslabel.rules.variables import substitute
from wslabel.rules.yaml_nodes import Yaml

MOST_IMPORTS = 1000
DEEPEST_IMPORTS = 20
MOST_RULES = 100_000
WITH_VARIABLES = ("name", "label", "type", "priority", "pattern", "regex")


class GrammarReader:
    """Reads one file, and remembers in `used` the others that it drew on."""

    def __init__(self, variables: Mapping[str, str]) -> None:
        self._callers = dict(variables)
        self.used: list[Path] = []
        self._entries = 0

    def read_file(self, path: Path) -> list[Rule]:
        return [*self._rules(Yaml(read_text(path), str(path)), (path,), {})]

    def read_string(self, text: str) -> list[Rule]:
        return [*self._rules(Yaml(text, "the rules"), (), {})]

    def _rules(
        self, file: Yaml, chain: tuple[Path, ...], outer: Mapping[str, str]
    ) -> Iterator[Rule]:
        if file.root is None:
            return
        is_list = isinstance(file.root, yaml.SequenceNode)
        top = {"rules": file.root} if is_list else file.mapping(file.root, "a rule file")
        _refuse_filters(file, top)
        variables = self._variables(file, top.get("vars"), chain) | dict(outer) | self._callers
        if (listed := top.get("rules")) is None or listed.value == "":
            return
        if not isinstance(listed, yaml.SequenceNode):
            raise file.error(listed, "`rules` must be a list. Begin each rule with `-`.")
        for node in listed.value:
            self._entries += 1
            if self._entries > MOST_RULES:
                raise file.error(node, f"more than {MOST_RULES:,} rules. Use `terms` for lists.")
            nodes = file.mapping(node, "a rule")
            _refuse_filters(file, nodes)
            if "import" not in nodes:
                yield self._rule(file, node, nodes, variables, chain)
                continue
            path = self._locate(file, nodes["import"], variables, chain)
            if len(chain) >= DEEPEST_IMPORTS or path.resolve() in map(Path.resolve, chain):
                raise file.error(
                    node, f"imports go in a circle or {DEEPEST_IMPORTS} deep. Cut one."
                )
            # The caller's variables are the strongest, then the import's, then this file's.
            given = variables | self._variables(file, nodes.get("vars"), chain)
            yield from self._rules(Yaml(read_text(path), str(path)), (*chain, path), given)

    def _rule(
        self,
        file: Yaml,
        node: Any,
        nodes: dict[str, Any],
        variables: dict[str, str],
        chain: tuple[Path, ...],
    ) -> Rule:
        entry: dict[str, Any] = {}
        for key, value in nodes.items():
            read = file.text if key in WITH_VARIABLES and key != "priority" else file.texts
            entry[key] = read(value, f"`{key}`")
            if key == "priority" and isinstance(entry[key], list):
                entry[key] = f"[{','.join(entry[key])}]"
            if key in WITH_VARIABLES:
                entry[key] = substitute(entry[key], variables, file.place(value))
        folder = chain[-1].parent if chain else Path()
        if isinstance(entry.get("terms"), str):
            self.used.append(folder / entry["terms"])
        return rule_from_entry(entry, file.place(node), folder)

    def _variables(self, file: Yaml, node: Any, chain: tuple[Path, ...]) -> dict[str, str]:
        if node is None or node.value == "":
            return {}
        if isinstance(node, yaml.ScalarNode):
            path = self._locate(file, node, {}, chain)
            file = Yaml(read_text(path), str(path))
            if (node := file.root) is None:
                return {}
        nodes = file.mapping(node, "`vars`", fold_case=False)
        values = {name: file.texts(value, f"`{name}`") for name, value in nodes.items()}
        return {name: v if isinstance(v, str) else "|".join(v) for name, v in values.items()}

    def _locate(
        self, file: Yaml, node: Any, variables: Mapping[str, str], chain: tuple[Path, ...]
    ) -> Path:
        if not chain:
            raise file.error(node, "rules given as a string cannot import. Load them from a file.")
        if len(self.used) >= MOST_IMPORTS:
            raise file.error(node, f"more than {MOST_IMPORTS:,} imports. Join some of the files.")
        written = Path(substitute(file.text(node, "a path"), variables, file.place(node)))
        places = [chain[-1].parent / written]
        if written.root:  # in Odinson, it may start at the root of a project's resources
            places += [root.joinpath(*written.parts[1:]) for root in chain[-1].absolute().parents]
        if (path := next(filter(Path.is_file, places), None)) is None:
            raise file.error(node, f"there is no file {places[0]}. Mend the path.")
        self.used.append(path)
        return path


def _refuse_filters(file: Yaml, nodes: dict[str, Any]) -> None:
    if (node := nodes.get("metadatafilters")) is not None:
        raise file.error(
            node, "`metadataFilters` is not supported. Remove it, and read only those documents."
        )
