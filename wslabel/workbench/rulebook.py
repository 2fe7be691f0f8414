"""The user's rule files: read again when they change, and edited in place."""

import threading
from collections import Counter
from pathlib import Path

import orjson

from wslabel.errors import WslabelError
from wslabel.rules import Rule, Rules, load_rules
from wslabel.rules.editing import RuleText
from wslabel.rules.entries import entry_of, rule_from_entry
from wslabel.rules.loading import NoRules, rule_files
from wslabel.rules.saving import YAML_SUFFIXES
from wslabel.workbench.extractions import digest
from wslabel.workbench.history import History, read_exactly
from wslabel.workbench.store import Json, Stamp, stamp

_FILE_IN_FOLDER = "workbench.yml"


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
        seen: Counter[str] = Counter()
        keyed = {}
        for rule in self.rules():
            seen[own := digest(orjson.dumps(entry_of(rule)))] += 1
            keyed[f"{own}-{seen[own]}"] = rule
        return keyed

    def fingerprint(self) -> str:
        """Of the rules that run."""
        return digest(" ".join(key for key, rule in self.by_key().items() if rule.enabled).encode())

    def find(self, key: str) -> Rule:
        if (rule := self.by_key().get(key)) is None:
            raise WslabelError("This rule has changed in its file. Look at it again, and retry.")
        return rule

    def add(self, rule: Rule, extra: Json | None = None) -> None:
        self._check_name(rule.name)
        text = _text(self.target).append(entry_of(rule))
        self.history.write(self.target, text, f"Add {rule.name}", extra)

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
        path, text, number = _locate(rule)
        self.history.write(path, text.update(number, changes), f"{verb} {rule.name}")

    def remove(self, rule: Rule) -> None:
        path, text, number = _locate(rule)
        self.history.write(path, text.remove(number), f"Delete {rule.name}")

    def terms_are_in_a_file(self, rule: Rule) -> bool:
        if "terms" not in entry_of(rule):
            return False
        _, text, number = _locate(rule)
        return not text.is_list(number, "terms")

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


def _text(path: Path) -> RuleText:
    return RuleText(read_exactly(path), str(path))


def is_editable(rule: Rule) -> bool:
    """Only YAML is: not Python, and not spaCy's pattern files."""
    return Path(rule.place.rpartition(", line ")[0]).suffix.lower() in YAML_SUFFIXES


def _file_of(rule: Rule) -> tuple[Path, int]:
    if not is_editable(rule):
        raise WslabelError(f"{rule.title} is not written in YAML. Edit it in its file.")
    path, _, line = rule.place.rpartition(", line ")
    return Path(path), int(line)


def _locate(rule: Rule) -> tuple[Path, RuleText, int]:
    path, line = _file_of(rule)
    text = _text(path)
    return path, text, text.number_of(line, rule.name)
