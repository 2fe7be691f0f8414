"""Read a YAML rule file, with its variables and imports."""

from collections import ChainMap
from collections.abc import Iterator, Mapping
from os.path import isfile  # unlike Path.is_file, it takes any name
from pathlib import Path
from typing import Any

import yaml

from wslabel.formats import read_text
from wslabel.rules.allowance import Allowance
from wslabel.rules.entries import NOTES, WAYS, rule_from_entry
from wslabel.rules.rule import Rule
from wslabel.rules.variables import substitute
from wslabel.rules.yaml_nodes import Yaml

MOST_IMPORTS = 1000
DEEPEST_IMPORTS = 20
MOST_RULES = 100_000
WITH_VARIABLES = ("name", "label", "type", "priority", "pattern", "regex")

_Chain = tuple[Path, ...]  # a file, after those that import it
_Entry = tuple[dict[str, Any], str, Path]  # a rule's keys and values, its place, and its folder


class RuleFileReader:
    """Reads one file, and remembers in `used` the others that it drew on."""

    def __init__(self, variables: Mapping[str, str]) -> None:
        self._callers = dict(variables)
        self.used: list[Path] = []
        self._allowance = Allowance()
        self._entry_count = self._import_count = 0

    def read_file(self, path: Path) -> Iterator[Rule]:
        return self._rules(self._open(path), (path,))

    def read_string(self, text: str) -> Iterator[Rule]:
        return self._rules(Yaml(text, "the rules", self._allowance), ())

    def _open(self, path: Path) -> Yaml:
        return Yaml(read_text(path), str(path), self._allowance)

    def _rules(self, file: Yaml, chain: _Chain) -> Iterator[Rule]:
        entries = [*self._entries(file, chain, [])]  # past a limit, no time goes into patterns
        return (rule_from_entry(*entry) for entry in entries)

    def _entries(self, file: Yaml, chain: _Chain, outer: list[dict[str, str]]) -> Iterator[_Entry]:
        """The caller's variables are the strongest, then the `outer` ones, then this file's."""
        if file.root is None:
            return
        is_list = isinstance(file.root, yaml.SequenceNode)
        top = {"rules": file.root} if is_list else file.mapping(file.root, "a rule file")
        _refuse_filters(file, top)
        _refuse_stray_rules(file, top)
        scopes = [*outer, self._variables(file, top.get("vars"), chain)]
        variables = ChainMap(self._callers, *scopes)
        if (listed := top.get("rules")) is None or listed.value == "":
            return
        if not isinstance(listed, yaml.SequenceNode):
            raise file.error(listed, "`rules` must be a list. Begin each rule with `-`.")
        for node in listed.value:
            self._entry_count += 1
            if self._entry_count > MOST_RULES:
                raise file.error(node, f"more than {MOST_RULES:,} rules. Use `terms` for lists.")
            nodes = file.mapping(node, "a rule")
            _refuse_filters(file, nodes)
            if "import" not in nodes:
                yield self._entry(
                    file, node, nodes, variables, chain[-1].parent if chain else Path()
                )
                continue
            path = self._locate(file, nodes["import"], variables, chain)
            if len(chain) >= DEEPEST_IMPORTS or any(map(path.samefile, chain)):
                raise file.error(
                    node, f"imports go in a circle or {DEEPEST_IMPORTS} deep. Cut one."
                )
            given = self._variables(file, nodes.get("vars"), chain)
            yield from self._entries(self._open(path), (*chain, path), [given, *scopes])

    def _entry(
        self,
        file: Yaml,
        node: Any,
        nodes: dict[str, Any],
        variables: Mapping[str, str],
        folder: Path,
    ) -> _Entry:
        entry: dict[str, Any] = {}
        for key, value in nodes.items():
            read = file.text if key in WITH_VARIABLES and key != "priority" else file.texts
            entry[key] = read(value, f"`{key}`")
            if key not in ("pattern", *NOTES):
                file.warn_of_curly_quotes(value)
            if key == "priority" and isinstance(entry[key], list):
                entry[key] = f"[{','.join(entry[key])}]"
            if key in WITH_VARIABLES and "${" in entry[key]:
                entry[key] = substitute(entry[key], variables, file.place(value), self._allowance)
        if isinstance(terms := entry.get("terms"), str) and isfile(path := folder / terms):  # noqa: PTH113
            self.used.append(path)
            self._allowance.read(path.resolve(), path.stat().st_size, file.place(node))
        return entry, file.place(node), folder

    def _variables(self, file: Yaml, node: Any, chain: _Chain) -> dict[str, str]:
        if node is None or node.value == "":
            return {}
        if isinstance(node, yaml.ScalarNode):
            file = self._open(self._locate(file, node, {}, chain))
            if (node := file.root) is None:
                return {}
        nodes = file.mapping(node, "`vars`", fold_case=False)
        values = {name: file.texts(value, f"`{name}`") for name, value in nodes.items()}
        return {name: v if isinstance(v, str) else "|".join(v) for name, v in values.items()}

    def _locate(self, file: Yaml, node: Any, variables: Mapping[str, str], chain: _Chain) -> Path:
        if not chain:
            raise file.error(node, "rules given as a string cannot import. Load them from a file.")
        self._import_count += 1
        if self._import_count > MOST_IMPORTS:
            raise file.error(node, f"more than {MOST_IMPORTS:,} imports. Join some of the files.")
        text = file.text(node, "a path")
        written = Path(substitute(text, variables, file.place(node), self._allowance))
        places = [chain[-1].parent / written]
        if written.root:  # in Odinson, it may start at the root of a project's resources
            places += [root.joinpath(*written.parts[1:]) for root in chain[-1].absolute().parents]
        if (path := next(filter(isfile, places), None)) is None:
            raise file.error(node, f"there is no file {places[0]}. Mend the path.")
        self.used.append(path)
        return path


def _refuse_filters(file: Yaml, nodes: dict[str, Any]) -> None:
    if (node := nodes.get("metadatafilters")) is not None:
        raise file.error(
            node, "`metadataFilters` is not supported. Remove it, and read only those documents."
        )


def _refuse_stray_rules(file: Yaml, top: dict[str, Any]) -> None:
    """In a folder, a file without `rules` is passed over, which would hide these slips."""
    if "rules" not in top and ("rule" in top or ("name" in top and top.keys() & WAYS)):
        raise file.error(file.root, "no `rules:` here. Write it above, and `-` before each rule.")
