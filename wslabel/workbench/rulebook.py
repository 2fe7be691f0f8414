"""The user's rule files: read again when they change, and edited in place."""

import threading
from collections import Counter
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path

import orjson

from wslabel.errors import WslabelError
from wslabel.rules import Rule, Rules, load_rules
from wslabel.rules.entries import entry_of, rule_from_entry
from wslabel.rules.loading import NoRules, rule_files
from wslabel.rules.saving import YAML_SUFFIXES
from wslabel.workbench.extractions import digest
from wslabel.workbench.history import History, read_exactly
from wslabel.workbench.rule_text import RuleText
from wslabel.workbench.store import Json, Stamp, stamp

_FILE_IN_FOLDER = "workbench.yml"
_CHANGED = "This rule has changed in its file. Look at it again, and retry."


class RuleBook:
    """New rules go to `source` if it is YAML, into it if it is a folder, or else to `spare`."""

    def __init__(self, source: Path, spare: Path, history: History) -> None:
        self.history = history
        self._sources = [source]
        if source.is_dir():
            self.target = source / _FILE_IN_FOLDER
        elif source.suffix.lower() in YAML_SUFFIXES:
            self.target = source
        else:
            load_rules(source)  # only a YAML file may be missing
            self.target, self._sources = spare, [source, spare]
        self._loaded = Rules()
        self._stamps: dict[Path, Stamp] = {}
        self._loading = threading.Lock()

    def rules(self) -> Rules:
        """The same object for as long as no file changes."""
        with self._loading:
            if (stamps := self._current_stamps()) != self._stamps:
                self._loaded = sum(map(_load, self._sources), Rules())
                self._stamps = self._current_stamps() | stamps
                self._stamps = {path: self._stamps[path] for path in self._current_stamps()}
            return self._loaded

    def by_key(self) -> dict[str, Rule]:
        """A key follows from what the rule says, so it outlives changes to other rules only."""
        return _by_key(self.rules())

    def fingerprint(self) -> str:
        """Of the rules that run."""
        return digest(" ".join(key for key, rule in self.by_key().items() if rule.enabled).encode())

    def find(self, key: str) -> Rule:
        if (rule := self.by_key().get(key)) is None:
            raise WslabelError(_CHANGED)
        return rule

    def add(self, rule: Rule, extra: Json | None = None) -> None:
        def append(text: str) -> str:
            self._check_name(rule.name)
            return RuleText(text, str(self.target)).append(entry_of(rule))

        self.history.change(self.target, append, f"Add {rule.name}", extra)

    def changed(self, rule: Rule, changes: Json) -> Rule:
        """The rule as `update` would leave it. `changes` holds no paths."""
        if not changes:
            return rule
        _file_of(rule)
        if "terms" in changes and self.terms_are_in_a_file(rule):
            raise WslabelError(f"{rule.title} takes its terms from a file. Edit that file.")
        return rule_from_entry(entry_of(rule) | changes)

    def update(self, rule: Rule, changes: Json) -> None:
        self.changed(rule, changes)
        if changes.get("name", rule.name) != rule.name:
            self._check_name(changes["name"])
        verb = "Edit"
        if changes.keys() == {"enabled"}:
            verb = "Enable" if changes["enabled"] else "Disable"
        self._edit(rule, verb, lambda text, number: text.update(number, changes))

    def remove(self, rule: Rule) -> None:
        self._edit(rule, "Delete", RuleText.remove)

    def terms_are_in_a_file(self, rule: Rule) -> bool:
        if "terms" not in entry_of(rule):
            return False
        path, line = _file_of(rule)
        text = RuleText(read_exactly(path), str(path))
        return not text.is_list(text.number_of(line, rule.name), "terms")

    def _edit(self, rule: Rule, verb: str, change: Callable[[RuleText, int], str]) -> None:
        path, line = _file_of(rule)

        def edit(source: str) -> str:
            # Since the rule was read, another may have moved to its line.
            places = (
                _file_of(own)
                for own in self.rules()
                if own.name == rule.name and is_editable(own) and entry_of(own) == entry_of(rule)
            )
            if not (lines := [number for file, number in places if file == path]):
                raise WslabelError(_CHANGED)
            text = RuleText(source, str(path))
            return change(text, text.number_of(line if line in lines else lines[0], rule.name))

        self.history.change(path, edit, f"{verb} {rule.name}")

    def _check_name(self, name: str) -> None:
        if any(rule.name == name for rule in self.rules()):
            raise WslabelError(f"Another rule is named {name!r}. Choose a new name.")

    def _current_stamps(self) -> dict[Path, Stamp]:
        listed = [
            file for source in self._sources if source.is_dir() for file in rule_files(source)
        ]
        return {path: stamp(path) for path in [*self._sources, *listed, *self._loaded.files]}


def _load(source: Path) -> Rules:
    try:
        return load_rules(source) if source.exists() else Rules()
    except NoRules:
        return Rules()


@lru_cache(maxsize=1)
def _by_key(rules: Rules) -> dict[str, Rule]:
    seen: Counter[str] = Counter()
    keyed = {}
    for rule in rules:
        seen[own := digest(orjson.dumps(entry_of(rule)))] += 1
        keyed[f"{own}-{seen[own]}"] = rule
    return keyed


def is_editable(rule: Rule) -> bool:
    """Only YAML is: not Python, and not spaCy's pattern files."""
    return Path(rule.place.rpartition(", line ")[0]).suffix.lower() in YAML_SUFFIXES


def _file_of(rule: Rule) -> tuple[Path, int]:
    if not is_editable(rule):
        raise WslabelError(f"{rule.title} is not written in YAML. Edit it in its file.")
    path, _, line = rule.place.rpartition(", line ")
    return Path(path), int(line)
