"""Change one rule in the text of a YAML file, and leave every other character as it is."""

from bisect import bisect
from collections.abc import Iterator, Mapping
from itertools import accumulate
from typing import Any

import yaml

from wslabel.errors import WslabelError
from wslabel.rules.saving import dump_yaml, escape_variables
from wslabel.rules.yaml_nodes import LOADER, Yaml
from wslabel.workbench.yaml_layout import Layout, Part, Splice

_BYTE_ORDER_MARK = "\ufeff"


class RuleText:
    """Each edit returns the new text, having checked that it changed nothing else.

    Rules are numbered from 0 as the file lists them, imports included.

    >>> text = RuleText("# Trees\\n- {name: oaks, label: TREE, pattern: oak}  # common\\n")
    >>> print(text.update(0, {"enabled": False}), end="")
    # Trees
    - {name: oaks, label: TREE, pattern: oak, enabled: false}  # common
    """

    def __init__(self, text: str, name: str = "the rules") -> None:
        self._name = name
        self._mark = _BYTE_ORDER_MARK * text.startswith(_BYTE_ORDER_MARK)
        self._newline = "\r\n" if text.count("\r\n") == text.count("\n") > 0 else "\n"
        text = text.removeprefix(self._mark).replace(self._newline, "\n")
        Yaml(text, name)  # says where it is not YAML
        self._layout = Layout(text if text.endswith("\n") else text + "\n")
        root = self._layout.root
        self._list = root if root.is_list else root.get("rules")
        self._items = self._list.children if self._list else []

    def number_of(self, line: int, name: str) -> int:
        """The rule that begins on a line, from 1. Its name decides where several do."""
        starts = [0, *accumulate(len(own) + 1 for own in self._layout.text.split("\n"))]
        here = [n for n, item in enumerate(self._items) if bisect(starts, item.start) == line]
        named = [n for n in here if (own := self._items[n].get("name")) and own.value == name]
        if len(chosen := named or here) != 1:
            raise self._refusal()
        return chosen[0]

    def is_list(self, number: int, key: str) -> bool:
        return bool((value := self._items[number].get(key)) and value.is_list)

    def append(self, entry: Mapping[str, Any]) -> str:
        entry = escape_variables(entry)
        layout, listed, block = self._layout, self._list, dump_yaml([entry]).split("\n")[:-1]
        if listed is None:
            section = ["rules:", *(f"  {line}" for line in block)]
            if layout.root.children:
                splice = layout.extension(layout.root, f"rules: [{_flow(entry)}]", section)
            else:
                start = len(layout.text.rstrip("\n"))
                splice = start, len(layout.text), "\n" * bool(start) + "\n".join([*section, ""])
        elif listed.is_list and listed.children:
            is_spaced = "\n\n" in layout.text[listed.start : listed.end]
            splice = layout.extension(listed, _flow(entry), [""] * is_spaced + block)
        elif listed is layout.root or layout.root.is_flow:
            splice = listed.start, listed.end, f"[{_flow(entry)}]"
        else:
            indent = layout.column(layout.root.children[0].start) + 2
            emptied = len(layout.text[: listed.start].rstrip(" ")), listed.end, ""
            splices = [emptied, layout.lines_after(listed, block, indent)]
            return self._checked(splices, [_as_read(entry)])
        return self._checked([splice], [*_entries(layout.text), _as_read(entry)])

    def update(self, number: int, changes: Mapping[str, Any]) -> str:
        """Set some keys of a rule. Terms that stay keep their places, and new ones follow."""
        entries, splices = _entries(self._layout.text), list[Splice]()
        item, entry = self._items[number], entries[number]
        if not item.children:  # an alias
            raise self._refusal()
        for key, value in escape_variables(changes).items():
            old = item.get(key)
            if old and old.children and isinstance(value, list):
                splices += self._relisted(old, value)
                value = [*filter(set(value).__contains__, entry[key]), *_new_terms(old, value)]
            else:
                splices.append(self._assignment(item, old, key, value))
            entry[key] = _as_read(value)
        return self._checked(splices, entries)

    def remove(self, number: int) -> str:
        assert self._list is not None
        entries = _entries(self._layout.text)
        del entries[number]
        return self._checked([self._layout.removal(self._list, number)], entries)

    def _assignment(self, item: Part, old: Part | None, key: str, value: Any) -> Splice:
        layout = self._layout
        if old is None:
            return layout.extension(item, f"{key}: {_flow(value)}", [f"{key}: {_flow(value)}"])
        header = layout.text[old.start : layout.line_end(old.start)]
        if header[0] not in "|>":
            return old.start, old.end, " " * (old.start == old.end) + _flow(value)
        # A block stays a block if it can, and keeps the comment on its first line.
        comment = header.lstrip("|>+-0123456789").rstrip()
        if not isinstance(value, str) or value.strip() != value.removesuffix("\n"):
            return old.start, old.end, _flow(value) + comment
        indent = " " * (layout.column(item.children[0].start) + 2)
        lines = [indent * bool(line) + line for line in value.splitlines()]
        opening = "|" + "-" * (not value.endswith("\n")) + comment
        return old.start, old.end, "\n".join([opening, *lines])

    def _relisted(self, old: Part, terms: list[str]) -> Iterator[Splice]:
        wanted, added = set(terms), [*map(_flow, _new_terms(old, terms))]
        gone = [n for n, term in enumerate(old.children) if term.value not in wanted]
        if old.is_flow and len(old.children) - 1 in gone:
            # New terms take the last one's place, where they need no comma.
            last = old.children[gone.pop()]
            if added:
                yield last.start, last.end, ", ".join(added)
            else:
                yield self._layout.removal(old, len(old.children) - 1)
        elif added:
            yield self._layout.extension(old, ", ".join(added), [f"- {term}" for term in added])
        yield from (self._layout.removal(old, number) for number in gone)

    def _checked(self, splices: list[Splice], expected: list[Any]) -> str:
        text = self._layout.spliced(splices)
        try:
            is_right = _entries(text) == expected
        except yaml.YAMLError:
            is_right = False
        if not is_right:
            raise self._refusal()
        return self._mark + text.replace("\n", self._newline)

    def _refusal(self) -> WslabelError:
        return WslabelError(
            f"{self._name}: this change would alter other rules too, perhaps through a YAML "
            "anchor. Make it in the file by hand."
        )


def _entries(text: str) -> list[Any]:
    """What the file lists, with each entry's keys in lower case."""
    data = yaml.load(text, LOADER)
    listed = _folded(data).get("rules") if isinstance(data, dict) else data
    return [_folded(entry) if isinstance(entry, dict) else entry for entry in listed or ()]


def _folded(mapping: dict[str, Any]) -> dict[str, Any]:
    return {key.lower(): value for key, value in mapping.items()}


def _new_terms(old: Part, terms: list[str]) -> list[str]:
    known = {term.value for term in old.children}
    return [term for term in dict.fromkeys(terms) if term not in known]


def _as_read(value: Any) -> Any:
    return yaml.load(_flow(value), LOADER)


def _flow(value: Any) -> str:
    """On one line, and valid wherever a value may stand."""
    return dump_yaml([value], flow=True).strip()[1:-1]
