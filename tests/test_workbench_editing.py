"""Edits of a rule file's text keep everything that they do not concern."""

from pathlib import Path

import pytest

from wslabel.errors import WslabelError
from wslabel.rules import parse_rules
from wslabel.rules.entries import entry_of
from wslabel.workbench.rule_text import RuleText

NEW = {"name": "néw: #1", "label": "no", "pattern": '"${" \'it\\\'s\' "🌳"'}
OAK = "{name: oaks, label: TREE, pattern: oak}"
FILES = {
    "empty": "",
    "only a comment": "# mine",
    "only a header": "---\n# mine\nrules:\n",
    "no list yet": "rules:  # mine\nvars: {a: b}\n",
    "only variables": "vars:\n  a: b  # mine\n",
    "empty list": "rules: []  # mine\n",
    "bare list": f"# mine 🌳\n- {OAK}\n",
    "flow list": f"rules: [{OAK}]  # mine\n",
    "json": '{"rules": [{"name": "oaks", "label": "TREE", "pattern": "oak"}]}',
    "keys after": f"rules:\n- {OAK}\n# mine\nvars: {{a: b}}\n",
    "windows": f"\ufeff# mine\r\nrules:\r\n    -   {OAK}\r\n",
    "block": "RULES:\n  - Name: oaks\n    label: TREE\n    pattern: |  # mine\n      oak\n",
    "end marker": f"rules:\n  - {OAK}  # mine\n...\n",
    "letters": Path("labelfns/letters.yml").read_text("utf-8"),
}


def entries(text):
    return [entry_of(rule) for rule in parse_rules(text)]


def comments(text):
    return [line.rpartition("# ")[2] for line in text.splitlines() if "# " in line]


@pytest.mark.parametrize("text", FILES.values(), ids=FILES)
def test_append_then_remove(text):
    before, added = entries(text), RuleText(text).append(NEW)
    assert entries(added) == [*before, NEW]
    removed = RuleText(added).remove(len(before))
    assert entries(removed) == before
    assert comments(added) == comments(removed) == comments(text)
    assert added.count("\r\n") == added.count("\n") * ("\r" in text)


@pytest.mark.parametrize("text", [text for text in FILES.values() if entries(text)])
@pytest.mark.parametrize("pattern", ["ash", "[tag=NN] # a noun\n  elm\n", " a\n\nb"])
def test_update(text, pattern):
    changes = {"pattern": pattern, "name": "a, b", "enabled": False}
    edited = RuleText(text).update(0, changes)
    assert entries(edited) == [entries(text)[0] | changes, *entries(text)[1:]]
    assert set(comments(text)) <= set(comments(edited))


def test_removing_what_was_added_restores_the_file():
    text = FILES["letters"]
    assert RuleText(RuleText(text).append(NEW)).remove(len(entries(text))) == text


@pytest.mark.parametrize(
    "listed", [" [oak,  # mine\n    ash, elm]", "\n  - oak  # mine\n  - ash\n  - elm"]
)
@pytest.mark.parametrize("terms", [["oak"], ["oak", "no"], ["oak", "elm", "a, b"]])
def test_terms_keep_their_comments(listed, terms):
    edited = RuleText(f"- name: a\n  label: B\n  terms:{listed}\n").update(0, {"terms": terms})
    assert entries(edited)[0]["terms"] == terms
    assert comments(edited) == ["mine"]


def test_an_edit_that_would_reach_other_rules_is_refused():
    text = RuleText(f"- &oak {OAK}\n- {{<<: *oak, name: more}}\n", "mine.yml")
    for edit in (lambda: text.remove(0), lambda: text.update(0, {"label": "BUSH"})):
        with pytest.raises(WslabelError, match=r"mine\.yml: .* by hand"):
            edit()
    assert [entry["label"] for entry in entries(text.update(1, {"label": "B"}))] == ["TREE", "B"]
