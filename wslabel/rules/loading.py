"""Rules from files, folders, functions and dictionaries."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from wslabel.errors import WslabelError
from wslabel.rules.entries import rule_from_entry
from wslabel.rules.functions import load_python_rules
from wslabel.rules.packs import rule_path
from wslabel.rules.rule import Rule
from wslabel.rules.rule_file import RuleFileReader
from wslabel.rules.ruleset import Rules
from wslabel.rules.saving import YAML_SUFFIXES
from wslabel.rules.spacy_patterns import PATTERN_SUFFIXES, read_spacy_patterns

RuleSource = Rules | Rule | str | os.PathLike[str] | Mapping[str, Any] | Iterable[Any]


class NoRules(WslabelError):
    """A rule file or folder that holds no rule."""


def load_rules(source: RuleSource, *, variables: Mapping[str, str] | None = None) -> Rules:
    """Rules from a YAML file, a Python file, a folder of them, or spaCy's pattern file.

    A list may hold any of these, labeling functions, and dictionaries with a rule's keys.
    `variables` override the `vars` of the YAML files. A Python file is run.
    """
    if isinstance(source, Rules):
        return source
    if isinstance(source, Rule):
        return Rules([source])
    if isinstance(source, Mapping):
        return Rules([rule_from_entry(source)])
    if isinstance(source, str | os.PathLike):
        return _load_path(rule_path(source), variables or {})
    if not isinstance(source, Iterable):
        raise WslabelError(
            f"a {type(source).__name__} is not a rule. Give a path, or put "
            "@wslabel.labeling_function(label=...) above a function."
        )
    parts = [load_rules(part, variables=variables) for part in source]
    return Rules(
        [rule for part in parts for rule in part], [f for part in parts for f in part.files]
    )


def parse_rules(text: str, *, variables: Mapping[str, str] | None = None) -> Rules:
    """Rules from the text of a YAML file, which cannot import others."""
    return Rules(RuleFileReader(variables or {}).read_string(text))


def rule_files(folder: Path) -> list[Path]:
    """The files of a folder that `load_rules` reads; hidden ones and subfolders are left out."""
    suffixes = (*YAML_SUFFIXES, ".py")
    paths = (path for path in folder.iterdir() if path.is_file() and path.name[0] not in ".~")
    return sorted(path for path in paths if path.suffix.lower() in suffixes)


def is_python(file: Path) -> bool:
    return file.suffix.lower() == ".py"


def _load_path(path: Path, variables: Mapping[str, str]) -> Rules:
    if not path.exists():
        raise WslabelError(f"{path}: there is no such rule file or folder. Check the path.")
    if path.is_file() and path.suffix.lower() in PATTERN_SUFFIXES:
        return Rules(read_spacy_patterns(path), [path])
    # A file that another one imports runs through that one only, and may need its variables.
    found: dict[Path, Rules] = {}
    errors: dict[Path, WslabelError] = {}
    used: dict[Path, set[Path]] = {}
    for file in rule_files(path) if path.is_dir() else [path]:
        reader = RuleFileReader(variables)
        try:
            found[file] = Rules(
                load_python_rules(file) if is_python(file) else reader.read_file(file)
            )
        except WslabelError as error:
            errors[file] = error
        used[file] = {other.resolve() for other in reader.used}
    parts = set().union(*map(used.__getitem__, found))
    if failed := [file for file in errors if file.resolve() not in parts]:
        wanted = set().union(*used.values())
        raise errors[min(failed, key=lambda file: file.resolve() in wanted)]
    rules = [rule for file, own in found.items() if file.resolve() not in parts for rule in own]
    if not rules:
        raise NoRules(
            f"{path}: no rules here. List them under `rules:` in a YAML file, or put "
            "@wslabel.labeling_function(label=...) above a function in a Python file."
        )
    return Rules(rules, [*used, *parts])
