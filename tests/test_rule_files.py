"""Rule files as people save and type them, past their limits, and scrambled."""

import json
import random
import unicodedata

import pytest
from support import annotated

import wslabel
from wslabel import WslabelError

RULES = """\
rules:
  - name: terms
    label: CITY
    terms: [São Paulo, no]
  - name: regex
    label: CITY
    regex: 'near Besançon'
  - name: pattern
    label: CITY
    pattern: '[word=/Zür.*/] | [word=Genève]'
"""
ROUNDS = 300
LAYERS = ["tag", "lemma", "pos", "entity"]
TEXT = "São Paulo, no, near Besançon, Zürich, Genève"


def apart(text):
    return unicodedata.normalize("NFD", text)


def voted(rules, text=TEXT):
    return [text[vote.start : vote.end] for vote in wslabel.load_rules(rules).apply([text])]


@pytest.mark.parametrize(
    "saved",
    [
        RULES.encode("utf-8-sig"),
        RULES.encode("utf-16"),
        RULES.replace("\n", "\r\n").encode("cp1252"),
        RULES.replace("\n", " \r").encode(),
        RULES.replace(": ", ":\t").encode(),
        RULES.replace("name:", "Name:").replace("rules:", "RULES:").encode(),
        apart(RULES).encode(),
    ],
    ids=["bom", "utf-16", "windows", "cr", "tabs", "case", "decomposed"],
)
def test_a_file_as_saved_gives_the_clean_result(saved, tmp_path):
    (tmp_path / "rules.yml").write_bytes(saved)
    for text in (TEXT, apart(TEXT)):
        assert voted(tmp_path, text) == text.split(", ")


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("rules:\n\t- name: a", "not tabs"),
        ("- {name: a, label: X, pattern: ‘of [tag=NN]’}", "not curly"),
        ("- name: a\n  label: X\n  pattern: ‘sea salt’", "curly quote"),
        ('- {name: a, label: X, regex: "\\boak\\b"}', "backspace"),
        ("```yaml\nrules: []\n```", "lines of ```"),
        ("rule:\n- {name: a, label: X, pattern: b}", "no `rules:`"),
        ("name: a\nlabel: X\npattern: b", "no `rules:`"),
        ("- {name: a, label: X, terms: " + "x" * 5000 + "}", "no file"),
    ],
    ids=lambda value: value[:30],
)
def test_a_slip_is_named_even_beside_a_good_file(typed, cause, tmp_path):
    (tmp_path / "good.yml").write_text(RULES, "utf-8")
    (tmp_path / "typed.yml").write_text(typed, "utf-8")
    with pytest.raises(WslabelError, match=f"typed.yml, line .*{cause}"):
        wslabel.load_rules(tmp_path)


@pytest.mark.parametrize("way", ["regex: “[^”]+”", "terms: [elm, “oak”]"])
def test_curly_quotes_that_may_be_meant_are_kept_and_named_until_quoted(way, caplog):
    rules = wslabel.parse_rules(f"- name: a\n  label: X\n  {way}")
    assert "line 3: curly quotes" in caplog.text
    caplog.clear()
    assert voted(wslabel.parse_rules(rules.to_yaml()), "oak “oak”") == ["“oak”"]
    assert not caplog.text


def test_stray_files_in_a_folder_are_passed_over(tmp_path):
    (tmp_path / "Rules.YML").write_text(RULES, "utf-8")
    (tmp_path / "environment.yml").write_text("name: mine\ndependencies: [python]")
    (tmp_path / "old").mkdir()
    for name in ["._Rules.YML", "~$Rules.yml", "Rules.YML~", "Thumbs.db", "old/rules.yml"]:
        (tmp_path / name).write_bytes(b"\0\5\x16\7")
    assert len(wslabel.load_rules(tmp_path)) == 3


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        (
            "import os, wslabel\nwslabel.load_rules(os.path.dirname(__file__))",
            "of which it is a part",
        ),
        ("raise SystemExit(2)", "line 1: SystemExit.*move it away"),
    ],
)
def test_a_stray_script_in_a_folder_is_named(script, cause, tmp_path):
    (tmp_path / "train.py").write_text(script)
    with pytest.raises(WslabelError, match=f"train.py.*{cause}"):
        wslabel.load_rules(tmp_path)


def test_the_importing_file_is_blamed_for_its_own_fault(tmp_path):
    (tmp_path / "a_part.yml").write_text("- {name: a, label: X, pattern: '${word}'}")
    (tmp_path / "main.yml").write_text("[{import: a_part.yml, vars: {word: oak}}, {name: b}]")
    with pytest.raises(WslabelError, match=r"main\.yml, line 1: rule 'b'"):
        wslabel.load_rules(tmp_path)


def test_rules_share_keys_through_anchors():
    rules = wslabel.parse_rules("""
        tree: &tree {Label: TREE, <<: {veto: true}}
        off: &off {enabled: false, label: OTHER}
        rules: [&self {<<: [*tree, *off, *self], name: a, pattern: oak}]
    """)
    assert [(rule.label, rule.veto, rule.enabled) for rule in rules] == [("TREE", True, False)]


LONG = "oak|" * 25_000 + "oak"
RULE = "- {name: a, label: X, %s}\n"
PAST_A_LIMIT = {
    "aliases": (f"long: &a '{LONG}'\nrules:\n" + RULE % "pattern: *a" * 200, "10 times as long"),
    "variables": (f"vars: {{a: {LONG}}}\nrules:\n" + RULE % "regex: '${a}'" * 200, "10 times"),
    "term files": (RULE % "terms: long.txt" * 200, "10 times as long"),
    "imports": ("- import: empty.yml\n" * 1001, "1,000 imports"),
    "steps": (RULE % "pattern: '(a{400}){100}'" * 50, "3,000,000 steps"),
    "regex": (RULE % f"regex: {'a' * 1_000_001}", "longer than 1,000,000"),
    "number ranges": (RULE % f"pattern: /{'<0-9999>' * 30}/", "longer than 1,000,000"),
    "regex repeats": (RULE % "regex: '(a{1000}){2}'", "repetition size"),
    "token regex": (RULE % r"pattern: '/\w{1000}/'", "too large"),
}


@pytest.mark.parametrize("name", PAST_A_LIMIT)
def test_past_a_limit_a_file_is_refused(name, tmp_path):
    text, limit = PAST_A_LIMIT[name]
    for file, content in {"rules.yml": text, "long.txt": LONG, "empty.yml": ""}.items():
        (tmp_path / file).write_text(content)
    with pytest.raises(WslabelError, match=limit):
        wslabel.load_rules(tmp_path / "rules.yml")


EVERY_KEY = r"""vars: {w: [a, b], n: '${m:-2}'}
rules:
  - &r {name: p, label: X, pattern: '(${w}) (?<arg> [tag=/B|\w/]+)', priority: '${n}+'}
  - <<: *r
    name: e
    type: event
    pattern: |
      trigger = a
      who: ^Y? = >x
  - {name: t, label: Y, terms: [a b, "é"], case_sensitive: yes, priority: [1, 3], example: [a]}
  - name: r
    label: Y
    regex: \b(?P<arg>[^\W\d]é?) [\W_]{,2}
    veto: no
"""
SCRAPS = [*"-:,[]{}()'\"&*!|>#%@`\\\t\n ~?=$“\0\ud800\u0301", "<<", "*r", "${", "---\n", "!!int "]
SCRAPS += ["import: x", "terms: ", "vars: ", "\n  - ", "\\Q", "\\p", "\\x", '"\\0"', "\\u", "null"]


def runs(load):
    """Whether rules load, vote and save. Anything but a refusal fails the test."""
    corpus = [annotated("a b é ж", [(0, 1, "x")], **dict.fromkeys(LAYERS, "A B C D"))]
    try:
        rules = load()
        votes = set(rules.apply(corpus))
    except WslabelError:
        return False
    assert set(wslabel.parse_rules(rules.to_yaml()).apply(corpus)) == votes
    return True


def test_a_scrambled_file_runs_or_is_refused():
    rng, ran = random.Random(0), 0
    for _ in range(ROUNDS):
        text = EVERY_KEY
        for _ in range(rng.randint(1, 2)):
            at = rng.randrange(len(text))
            text = text[:at] + rng.choice(["", *SCRAPS]) + text[at + rng.choice([0, 0, 1, 9]) :]
        ran += runs(lambda text=text: wslabel.parse_rules(text))
    assert 0.05 < ran / ROUNDS < 0.95


ATTRIBUTES = "ORTH lower LEMMA TAG DEP ENT_TYPE SHAPE LENGTH IS_TITLE LIKE_NUM OP _".split()  # noqa: SIM905
CONDITIONS = ["IN", "NOT_IN", "REGEX", "==", "!=", ">=", "<", ">", "FUZZY"]
VALUES = [*'a+*?!/\\("', "", " ", "a b", "{2,1}", "Xxxxx", "\0", 0, -1, 3, 10**30, 1.5, True, None]


def any_value(rng, depth=0):
    kind = rng.random() + depth / 3
    if kind < 0.3:
        return {rng.choice(CONDITIONS): any_value(rng, depth + 1) for _ in range(rng.randint(0, 2))}
    if kind < 0.45:
        return [any_value(rng, depth + 1) for _ in range(rng.randint(0, 2))]
    return rng.choice(VALUES)


def test_any_spacy_pattern_runs_or_is_refused(tmp_path):
    rng, ran, path = random.Random(0), 0, tmp_path / "patterns.jsonl"
    for _ in range(ROUNDS):
        tokens = [
            {rng.choice(ATTRIBUTES): any_value(rng) for _ in range(rng.randint(0, 2))}
            for _ in range(rng.randint(1, 2))
        ]
        shapes = [{"label": "X", "pattern": tokens}] * 8 + [{"X": [tokens]}, any_value(rng)]
        path.write_text(json.dumps(rng.choice([*shapes, {"label": "", "pattern": any_value(rng)}])))
        ran += runs(lambda: wslabel.load_rules(path))
    assert 0.05 < ran / ROUNDS < 0.95
