"""Rules of the four kinds, and the files that hold them."""

import re
from textwrap import dedent

import pytest
from support import annotated, needs_pipeline

import wslabel
from wslabel import WslabelError

ATE = annotated("Ana ate figs", [(1, 0, "nsubj"), (1, 2, "dobj")], tag="NNP VBD NNS")


def places(text, **entry):
    rules = wslabel.load_rules({"name": "rule", "label": "X", **entry})
    return [(vote.start, vote.end) for vote in rules.apply([text])]


def found(text, **entry):
    return [text[start:end] for start, end in places(text, **entry)]


def load(folder, text, name="rules.yml"):
    (folder / name).write_text(dedent(text), "utf-8")
    return wslabel.load_rules(folder / name)


@pytest.mark.parametrize(
    "text",
    ["wav/ogg", "mp3/ogg", "mp3-ogg", "wav;ogg", "mp3,ogg", "wav+ogg", "wav(ogg)", "wav—ogg",
     "the ogg/3gp", "the ogg-2", "the ogg[1]", "the ogg.[1]", "the ogg's", "the ogg\u200b"],
)  # fmt: skip
def test_the_tokenizer_hides_no_term(text):
    assert places(text, terms=["ogg"]) == places(text, pattern="ogg") == [(4, 7)]


def test_terms_are_whole_words_and_the_longest_wins():
    terms = [
        "new york",
        "New York City",
        "york",
        "therapist",
        "Yahoo! Inc",
        ".NET",
        "café",
        "don't",
    ]
    text = "NEW YORK CITY, Yorkshire, the rapist, Yahoo! Inc ended. Net of cafe\u0301, I don’t"
    assert found(text, terms=terms) == ["NEW YORK CITY", "Yahoo! Inc", "cafe\u0301", "don’t"]
    assert found("us US", terms=["US"], case_sensitive=True) == ["US"]


def test_terms_match_however_the_input_was_tokenized():
    for text in ("anti-viral drug", "anti - viral drug"):
        assert places(annotated(text), terms=["anti-viral drug"]) == [(0, len(text))]


def test_a_term_stays_in_its_document_and_paragraph():
    rules = wslabel.load_rules({"name": "salt", "label": "X", "terms": ["sea salt"]})
    assert len(rules.apply(["the sea", "salt", "sea\n\nsalt"])) == 0


def test_a_long_list_of_terms(tmp_path):
    (tmp_path / "terms.txt").write_text("\n".join(f"item {n}" for n in range(500_000)))
    rules = load(tmp_path, "rules: [{name: items, label: X, terms: terms.txt}]")
    assert [(v.start, v.end) for v in rules.apply(["item 499999, item 500000"])] == [(0, 11)]


@pytest.mark.parametrize(
    ("regex", "text", "expected"),
    [
        (r"(?P<arg>[A-Z]\w+), [A-Z]{2} \d{5}", "😀 Zürich, AZ 85701", ["Zürich"]),
        (r"\bJosé\b", "José, Josés and José", ["José", "José"]),
        (r"\b\w{3}\b", "Zoë élan oak", ["Zoë", "oak"]),
        (r"\bé.{3}\b[^a]", "élan, béton", ["élan,"]),
        (r"[^\W\d_]+", "été 12", ["été"]),
        (r"(?i)OAK|\u00e9lm", "oak élm", ["oak", "élm"]),
        ("ak", "oak", ["oak"]),
        ("x*", "oak", []),
        ("(x+)+y", "x" * 5000, []),
    ],
    ids=lambda value: str(value)[:20],
)
def test_regexes(regex, text, expected):
    assert found(text, regex=regex) == expected


def test_a_python_rule_gives_offsets_tokens_or_matches():
    @wslabel.labeling_function(label="TREE")
    def trees(doc):
        assert doc.spans is None
        yield 0, 3
        yield doc.tokens[1]
        yield doc.tokens[2:4]
        yield re.search("(?P<arg>fir)", doc.text)

    votes = wslabel.load_rules([trees]).apply([{"text": "oak elm red ash fir", "spans": []}])
    assert [(v.id, v.start, v.end, v.label, v.source) for v in votes] == [
        ("0", *place, "TREE", "trees") for place in [(0, 3), (4, 7), (8, 15), (16, 19)]
    ]


@needs_pipeline
def test_a_python_rule_gets_the_layers_that_it_reads():
    @wslabel.labeling_function(label="X")
    def superlatives_and_subjects(doc):
        yield from (token for token in doc.tokens if token.tag == "JJS")
        yield from (doc.tokens[to] for _, to, label in doc.tokens.edges if label == "nsubj")

    votes = wslabel.load_rules(superlatives_and_subjects).apply(["She is the best student."])
    assert [(vote.start, vote.end) for vote in votes] == [(0, 3), (11, 15)]


@pytest.mark.parametrize(
    ("body", "message"),
    [
        (
            "return {}[doc.text]",
            r"rules.py, line 2: rule 'f' raised KeyError at line 4 on document '0'",
        ),
        ("yield doc.text", "something other than a span"),
        ("yield 0, 99", r"span \(0, 99\).*6 characters"),
    ],
)
def test_a_faulty_python_rule_is_named_and_no_text_is_quoted(body, message, tmp_path):
    source = f"import wslabel\n@wslabel.labeling_function(label='X')\ndef f(doc):\n    {body}"
    with pytest.raises(WslabelError, match=message) as error:
        load(tmp_path, source, "rules.py").apply(["secret"])
    assert "secret" not in str(error.value)


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ("{name: a, label: X, patern: b}", "line 2: rule 'a': unknown key `patern`. Use pattern"),
        ("{name: a, pattern: b}", "no `label`"),
        ("{label: X, pattern: b}", "no `name`"),
        ("{name: a, label: X}", "exactly one of"),
        ("{name: a, label: X, pattern: b, regex: c}", "exactly one of"),
        ("{name: a, label: X, pattern: 'b [c'}", "rule 'a', column 5 of the pattern"),
        ("{name: a, label: X, pattern: [tag=NN]}", "single quotes"),
        ("{name: a, label: X, pattern: [tag=NN] of}", "line 2, column 43: this is not YAML"),
        ("{name: a, label: X, regex: '(?<=b)c'}", "no lookarounds"),
        ("{name: a, label: X, terms: none.txt}", "no file"),
        ("{name: a, label: X, terms: []}", "empty"),
        ("{name: a, label: X, pattern: b, veto: maybe}", "true or false"),
        ("{name: a, label: X, pattern: b, pattern: c}", "stands twice"),
        ("{name: a, type: event, pattern: b}", "should be basic"),
        ("{name: a, label: X, pattern: b, priority: 0}", "priority"),
        ("{name: a, label: X, pattern: '${b}'}", "no variable `b`"),
        ("{import: rules.yml}", "circle"),
        ("{import: other.yml, metadataFilters: x}", "`metadataFilters` is not supported"),
        ("[" * 50 + "]" * 50, "nested more than"),
    ],
    ids=lambda value: value[:45],
)
def test_a_faulty_rule_file_names_the_place_and_cause(rule, message, tmp_path):
    with pytest.raises(WslabelError, match=re.escape(message)) as error:
        load(tmp_path, f"rules:\n  - {rule}")
    assert "rules.yml, line 2" in str(error.value)


@pytest.mark.parametrize("variables", ["{a: '${a}'}", "{a: '" + "${a}" * 99 + "'}"])
def test_variables_that_never_end_are_refused(variables):
    with pytest.raises(WslabelError, match="variables"):
        wslabel.parse_rules(f"vars: {variables}\nrules: [{{name: r, label: X, pattern: '${{a}}'}}]")


def test_yaml_turns_no_term_into_something_else():
    rules = wslabel.parse_rules("Rules: [{Name: 1, Label: no, Terms: [NO, 1.10, null, 010]}]")
    assert [(v.end, v.label) for v in rules.apply(["no 1.10 null 010"])] == [
        (end, "no") for end in (2, 7, 12, 16)
    ]


def test_rules_copied_from_a_web_page_load():
    text = "rules:\n  - name: a\n    label: X\n    pattern: sea salt".replace(" ", "\xa0")
    assert len(wslabel.parse_rules(text).apply(["sea salt"])) == 1


def test_a_missing_pipeline_names_the_rule_and_the_fix():
    rules = wslabel.parse_rules(
        "- {name: a, label: X, pattern: b}\n- {name: n, label: X, pattern: '[tag=NN]'}"
    )
    with pytest.raises(
        WslabelError, match=r"line 2: rule 'n' needs.*tag.*spacy download en_absent"
    ):
        rules.apply(wslabel.read(["b"], pipeline="en_absent"))


def test_a_rule_that_can_never_fire_is_named(caplog):
    assert places(ATE, pattern="[tag=nnp] | @CITY") == []
    assert re.search("rule 'rule': .* the tag nnp; did you mean NNP", caplog.text)
    assert "no rule finds @CITY" in caplog.text


def test_a_folder_runs_an_imported_file_only_through_its_import(tmp_path):
    (tmp_path / "part.yml").write_text("rules: [{name: '${w}', label: X, pattern: '${w}'}]")
    (tmp_path / "vars.yml").write_text("w: oak")
    (tmp_path / "notes.txt").write_text("not rules")
    load(tmp_path, "vars: vars.yml\nrules: [import: part.yml]")
    assert [rule.name for rule in wslabel.load_rules(tmp_path)] == ["oak"]


def test_rules_build_on_mentions_until_nothing_is_new():
    rules = wslabel.parse_rules("""
        - {name: listed, label: CITY, pattern: '(?<=@CITY ",") []'}
        - {name: mayors, label: CITY, pattern: 'mayor of (?<arg> [])'}
        - {name: once, label: NEXT, pattern: '@CITY "," (?<arg> [])', priority: 2}
        - {name: off, label: CITY, pattern: of, enabled: false}
    """)
    text = "mayor of Lyon, Metz, Nice"
    assert [(v.source, text[v.start : v.end]) for v in rules.apply([text])] == [
        ("mayors", "Lyon"), ("listed", "Metz"), ("once", "Metz"), ("listed", "Nice"),
    ]  # fmt: skip


def test_a_mention_that_leaves_its_sentence_is_no_part_of_a_match():
    rules = wslabel.parse_rules("""
        - {name: long, label: A, regex: 'oak.*'}
        - {name: after, label: B, pattern: 'w @A []*'}
    """)
    assert [vote.source for vote in rules.apply(["w oak. " + "elm. " * 5000])] == ["long"]


def test_events_and_rules_with_several_captures_give_relations():
    rules = wslabel.parse_rules("""
        - {name: event, label: MEAL, pattern: "trigger = ate\\nwho = >nsubj\\nfood: ^FOOD = >dobj"}
        - {name: pair, label: EATS, pattern: '(?<who> []) ate (?<food> [])'}
        - {name: vetoed, label: LIKES, pattern: '(?<who> []) ate (?<food> [])'}
        - {name: veto, label: LIKES, terms: [figs], veto: true}
    """)
    relations = rules.apply([ATE]).relations["0"]
    assert [
        (r.label, r.sources, [(a.name, a.start, a.label) for a in r.arguments]) for r in relations
    ] == [
        ("EATS", ("pair",), [("who", 0, None), ("food", 8, None)]),
        ("MEAL", ("event",), [("trigger", 4, None), ("who", 0, None), ("food", 8, "FOOD")]),
    ]


TREES = frozenset({"oak"})
FIR = re.compile("FIR", re.IGNORECASE)


def is_tree(word, extra=("elm",)):
    return word in TREES or word in extra or FIR.match(word)


def test_saved_rules_vote_as_before(tmp_path):
    @wslabel.labeling_function(label="TREE", veto=True)
    def trees(doc):
        return [token for token in doc.tokens if is_tree(token.text)]

    written = wslabel.parse_rules("""
        - {name: p, label: A, pattern: "oak # $${not a variable}\\n elm", example: oak elm}
        - {name: t, label: B, terms: [Fir, 'no'], case_sensitive: true, priority: 2}
        - {name: m, label: C, pattern: '@A []'}
        - {name: r, label: D, regex: 'n\\w', enabled: false}
    """)
    for rules, name in ((written, "rules.yml"), (written + [trees], "folder")):  # noqa: RUF005
        rules.save(tmp_path / name)
        loaded = wslabel.load_rules(tmp_path / name)
        assert {rule.name for rule in loaded} == {rule.name for rule in rules}
        assert set(loaded.apply(["oak elm fir no"])) == set(rules.apply(["oak elm fir no"]))
    assert len(loaded.apply(["oak elm fir no"])) == 6
