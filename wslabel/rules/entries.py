"""A rule as the keys and values that a rule file lists."""

from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from os.path import isfile
from pathlib import Path
from typing import Any

from wslabel.errors import WslabelError
from wslabel.formats import read_terms
from wslabel.patterns import Pattern, PatternError
from wslabel.patterns.regex_syntax import RegexError
from wslabel.patterns.text_regexes import TextRegex
from wslabel.rules.priority import Priority
from wslabel.rules.rule import PatternRule, RegexRule, Rule, TermRule

WAYS = ("pattern", "regex", "terms")
NOTES = ("example", "description", "precision")
_KEYS = ("name", "label", *WAYS, "veto", "enabled", "case_sensitive", "type", "priority", *NOTES)
_TRUTH = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


def rule_from_entry(entry: Mapping[str, Any], place: str = "", folder: Path = Path()) -> Rule:
    """`folder` is where the path of a term file starts."""
    name = str(entry.get("name") or "").strip()
    title = f"{place}: " * bool(place) + (f"rule {name!r}" if name else "a rule")
    try:
        return _rule(entry, name, place, folder)
    except PatternError as error:
        raise WslabelError(f"{title}, {error}") from None
    except WslabelError as error:
        raise WslabelError(f"{title}: {error}") from None


def entry_of(rule: Rule) -> dict[str, Any]:
    entry: dict[str, Any] = {"name": rule.name, "label": rule.label}
    follows_mentions = False
    match rule:
        case PatternRule(pattern=pattern):
            entry["pattern"], follows_mentions = pattern.text, bool(pattern.mentioned)
        case RegexRule(regex=regex):
            entry["regex"] = regex.source
        case TermRule(terms=terms, case_sensitive=case_sensitive):
            entry |= {"terms": list(terms)} | ({"case_sensitive": True} if case_sensitive else {})
    if rule.priority != _default_priority(follows_mentions):
        entry["priority"] = rule.priority.text
    if rule.veto:
        entry["veto"] = True
    if not rule.enabled:
        entry["enabled"] = False
    return entry | dict(rule.notes)


def _rule(entry: Mapping[str, Any], name: str, place: str, folder: Path) -> Rule:
    for key in entry.keys() - set(_KEYS):
        choices = get_close_matches(str(key), _KEYS, 1) or _KEYS
        raise WslabelError(f"unknown key `{key}`. Use {', '.join(choices)}.")
    if not name:
        raise WslabelError("it has no `name`. Add one.")
    ways = [way for way in WAYS if way in entry]
    if len(ways) != 1:
        raise WslabelError("it needs exactly one of `pattern`, `regex` and `terms`.")
    if "case_sensitive" in entry and ways != ["terms"]:
        raise WslabelError("`case_sensitive` is for terms. Use [word=...] or (?i) here.")
    # Odinson's rules always have a `type`. They need no label, and run in round 1 by default.
    from_odinson = "type" in entry
    label = str(entry.get("label") or "").strip() or name * from_odinson
    if not label:
        raise WslabelError("it has no `label`. Add the label that it votes for.")
    pattern = _pattern(entry) if "pattern" in entry else None
    common: dict[str, Any] = {
        "name": name,
        "label": label,
        "veto": _flag(entry, "veto", False),
        "enabled": _flag(entry, "enabled", True),
        "priority": _priority(entry, bool(pattern and pattern.mentioned and not from_odinson)),
        "notes": {key: str(entry[key]) for key in NOTES if key in entry},
        "place": place,
    }
    if pattern:
        return PatternRule(pattern=pattern, **common)
    if "regex" in entry:
        try:
            return RegexRule(regex=TextRegex(str(entry["regex"]).rstrip("\n")), **common)
        except RegexError as error:
            raise WslabelError(f"mend the regex: {error}") from None
    case_sensitive = _flag(entry, "case_sensitive", False)
    return TermRule(terms=_terms(entry["terms"], folder), case_sensitive=case_sensitive, **common)


def _pattern(entry: Mapping[str, Any]) -> Pattern:
    pattern = Pattern(str(entry["pattern"]), drop_trigger_overlaps=True)
    kind = "event" if pattern.is_event else "basic"
    if str(entry.get("type", kind)).lower() != kind:
        raise WslabelError(f"its `type` should be {kind}: only an event begins with `trigger =`.")
    return pattern


def _terms(value: Any, folder: Path) -> list[str]:
    if isinstance(value, str | Path):
        if not isfile(folder / value):  # noqa: PTH113 (it takes any name)
            raise WslabelError(
                f"there is no file {folder / value}. Name one, or list [the, terms]."
            )
        value = read_terms(folder / value)
    if not isinstance(value, Iterable):
        raise WslabelError("`terms` must be a list, or the path of a file.")
    if not (terms := [term for term in map(str, value) if term.strip()]):
        raise WslabelError("its list of terms is empty. Add some, or remove the rule.")
    return terms


def _flag(entry: Mapping[str, Any], key: str, default: bool) -> bool:
    if (value := _TRUTH.get(str(entry.get(key, default)).lower())) is None:
        raise WslabelError(f"`{key}` must be true or false.")
    return value


def _default_priority(follows_mentions: bool) -> Priority:
    return Priority("2+" if follows_mentions else "1")


def _priority(entry: Mapping[str, Any], follows_mentions: bool) -> Priority:
    if "priority" not in entry:
        return _default_priority(follows_mentions)
    try:
        return Priority(str(entry["priority"]))
    except ValueError as error:
        raise WslabelError(f"its `priority` is unclear; {error}.") from None
