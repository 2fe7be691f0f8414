"""The evaluation page, and agreement between annotators."""

import json
import re
from xml.etree import ElementTree

import pytest
from support import run, write_jsonl

import wslabel

TEXT = "Far away. An old oak, <b>an</b> ash, an elm and a fir by a pond. Far off."


def span(words, *sources, **more):
    start = TEXT.index(words)
    return {"start": start, "end": start + len(words), "label": "<T>", "sources": sources, **more}


def page(tmp_path, *options):
    gold = [{"id": "<i>", "text": TEXT, "spans": [*map(span, ["old oak", "ash", "elm", "fir"])]}]
    found = [
        span("An old oak", "model", confidence=0.9),
        span("ash", "trees"),
        span("elm", "model", confidence=0.8),
        span("pond", "model", confidence=0.6),
    ]
    files = [
        write_jsonl(tmp_path / name, records)
        for name, records in (("g.jsonl", gold), ("p.jsonl", [{**gold[0], "spans": found}]))
    ]
    assert run("evaluate", *files, "--html", tmp_path / "page.html", *options) == 0
    return (tmp_path / "page.html").read_text("utf-8")


def recall_rows(html):
    table = ElementTree.fromstring(re.findall("<table>.*?</table>", html)[1])
    return [[cell.text for cell in row][1:] for row in table][1:]


def test_the_page_shows_each_mistake_in_its_sentence_as_text(tmp_path):
    html = page(tmp_path)
    items = [ElementTree.fromstring(item) for item in re.findall("<li>.*?</li>", html)]
    assert [[(m.get("class"), m.text) for m in item.iter("mark")] for item in items] == [
        [("gold", "fir")],
        [("predicted", "pond")],
        [("predicted", "An "), ("gold predicted", "old oak")],
    ]
    assert "".join(items[0].itertext()) == TEXT[10:-8] + "<T> · document <i>"
    assert not re.search("<b>|<i>|<T>|<script|http:|https:", html)


def test_the_curve_adds_the_models_spans_by_confidence(tmp_path):
    [points] = re.findall('polyline class="relaxed" points="(.*?)"', page(tmp_path))
    assert points == "75,0 150,0 225,0 225,75"  # recall and 1 - precision, times 300


def test_recall_is_split_by_what_the_rules_hit(tmp_path):
    assert recall_rows(page(tmp_path)) == [["1", "1.000", "1.000"], ["3", "0.667", "0.333"]]
    (rules := tmp_path / "r.yml").write_text("- {name: t, label: <T>, terms: [old oak, ash]}")
    rows = recall_rows(page(tmp_path, "--rules", rules))
    assert rows == [["2", "1.000", "0.500"], ["2", "0.500", "0.500"]]


def test_the_page_replaces_no_term_list_of_its_rules(tmp_path):
    gold = write_jsonl(tmp_path / "g.jsonl", [{"text": "oak", "spans": []}])
    (terms := tmp_path / "trees.txt").write_text("oak")
    (rules := tmp_path / "r.yml").write_text("- {name: t, label: T, terms: trees.txt}")
    assert run("evaluate", gold, gold, "--rules", rules, "--html", terms) == 1
    assert terms.read_text() == "oak"


def test_a_page_of_nothing(tmp_path):
    documents = [{"text": "", "spans": []}]
    assert wslabel.html_report(documents, documents, tmp_path / "page.html").exact.gold == 0
    assert "<li>" not in (tmp_path / "page.html").read_text("utf-8")


def test_agreement_is_pairwise_and_symmetric(tmp_path, capsys):
    marked = [["old oak", "ash"], ["oak", "ash"], ["ash", "elm", "fir"]]
    files = [
        write_jsonl(
            tmp_path / f"{number}.jsonl",
            [
                {"text": TEXT, "spans": [*map(span, words)]},
                {"id": f"own{number}", "text": "a", "spans": [[0, 1, "A"]]},
            ],
        )
        for number, words in enumerate(marked)
    ]
    assert run("agree", *files, "--json") == 0
    result = json.loads(capsys.readouterr().out)
    pairs = [(pair["documents"], pair["relaxed"], pair["exact"]) for pair in result["pairs"]]
    assert pairs == [(1, 3 / 4, 2 / 4), (1, 2 / 5, 2 / 5), (1, 2 / 5, 2 / 5)]
    assert result["exact"] == pytest.approx(1.3 / 3)
    assert wslabel.agree(files[1], files[0]).relaxed == 3 / 4


def test_annotators_without_a_shared_document_are_refused():
    with pytest.raises(wslabel.WslabelError, match="annotator 1 and annotator 2"):
        wslabel.agree(*([{"id": id_, "text": "a", "spans": [[0, 1, "A"]]}] for id_ in "xy"))


def test_documents_that_one_annotator_left_out_are_named(caplog):
    documents = [{"id": id_, "text": "a", "spans": [[0, 1, "A"]]} for id_ in "xy"]
    assert wslabel.agree(documents, documents[:1]).pairs[0].documents == 1
    assert "are left out (id 'y')" in caplog.text


def test_a_wrong_label_is_one_mistake(tmp_path):
    gold, found = ([{"text": "an oak", "spans": [[3, 6, label]]}] for label in ("TREE", "CITY"))
    wslabel.html_report(gold, found, tmp_path / "page.html")
    [item] = re.findall("<li>.*?</li>", (tmp_path / "page.html").read_text("utf-8"))
    assert "TREE, predicted as CITY" in item


def test_a_rule_is_judged_if_any_gold_has_its_label():
    """The two documents are far enough apart to lie in different shards."""
    texts = [
        {"text": "oak elm " + "la " * 40_000, "spans": []},
        {"text": "oak", "spans": [[0, 3, "A"]]},
    ]
    rules = [
        {"name": word, "label": label, "terms": [word]}
        for word, label in [("oak", "A"), ("elm", "B")]
    ]
    assert [(r.judged, r.precision) for r in wslabel.analyze(texts, rules)] == [(2, 0.5), (0, None)]
