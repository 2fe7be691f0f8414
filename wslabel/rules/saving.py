"""Write rules as files that `load_rules` reads."""

import shutil
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import orjson
import yaml

from wslabel.errors import WslabelError
from wslabel.output import replace_file, replace_folder
from wslabel.patterns.parser import CURLY_QUOTES
from wslabel.rules.entries import entry_of
from wslabel.rules.freezing import CannotFreeze, freeze
from wslabel.rules.functions import load_python_rules
from wslabel.rules.rule import FunctionRule, Rule
from wslabel.rules.rule_file import WITH_VARIABLES

YAML_SUFFIXES = (".yml", ".yaml")
_FOLDER_FILE = "wslabel-rules.yml"


def to_yaml(rules: Iterable[Rule]) -> str:
    for rule in rules:
        if isinstance(rule, FunctionRule):
            raise WslabelError(f"{rule.title} is Python, which YAML cannot hold. Save to a folder.")
    return _dump([entry_of(rule) for rule in rules])


def save_rules(rules: Sequence[Rule], path: Path) -> None:
    if path.suffix.lower() in YAML_SUFFIXES:
        with replace_file(path) as file:
            file.write(to_yaml(rules).encode())
        return
    with replace_folder(path, _FOLDER_FILE) as folder:
        entries = [entry_of(rule) for rule in rules if not isinstance(rule, FunctionRule)]
        for number, entry in enumerate(entries):
            if "terms" in entry:
                (folder / f"terms-{number}.json").write_bytes(orjson.dumps(entry["terms"]))
                entry["terms"] = f"terms-{number}.json"
        (folder / _FOLDER_FILE).write_text(_dump(entries), "utf-8")
        _save_functions([r for r in rules if isinstance(r, FunctionRule) and r.enabled], folder)


def escape_variables(entry: Mapping[str, Any]) -> dict[str, Any]:
    """The entry as a file must spell it, so that no `${` in it is taken for a variable."""
    return {
        key: value.replace("${", "$${") if key in WITH_VARIABLES else value
        for key, value in entry.items()
    }


def dump_yaml(data: Any, flow: bool = False) -> str:
    """With `flow`, on one line."""
    return yaml.dump(
        data,
        None,
        _Dumper,
        default_flow_style=flow,
        sort_keys=False,
        allow_unicode=True,
        width=1 << 20,
    )


def _dump(entries: list[dict[str, Any]]) -> str:
    return dump_yaml({"rules": [*map(escape_variables, entries)]})


class _Dumper(yaml.SafeDumper):
    """Writes as a person would: lists indented, and a pattern of several lines as a block."""

    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, False)

    def represent_scalar(self, tag: str, value: Any, style: str | None = None) -> Any:
        style = "'" if value[:1] in CURLY_QUOTES else style
        return super().represent_scalar(tag, value, "|" if "\n" in value else style)


def _save_functions(rules: list[FunctionRule], folder: Path) -> None:
    """Each function with just what it uses; failing that, the whole file that it came from."""
    sources: dict[FunctionRule, str] = {}
    copies: dict[Path, Path] = {}
    for rule in rules:
        try:
            sources[rule] = freeze(rule)
        except CannotFreeze as obstacle:
            if rule.file is None:
                raise WslabelError(
                    f"{rule.title} cannot be saved: {obstacle}. "
                    "Put it in a Python file of its own, and load that with load_rules."
                ) from None
            copies.setdefault(rule.file, folder / f"file_{len(copies)}.py")
    for number, (rule, source) in enumerate(sources.items()):
        if rule.file not in copies:
            (folder / f"function_{number:04}.py").write_text(source, "utf-8")
    for original, copy in copies.items():
        shutil.copyfile(original, copy)
        try:
            load_python_rules(copy)
        except WslabelError as error:
            raise WslabelError(
                f"{original} cannot be saved, as a copy of it does not run alone. "
                f"Let it find its data by absolute paths. The copy says: {error}"
            ) from None
