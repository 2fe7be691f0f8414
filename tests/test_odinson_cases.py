"""Odinson's own test cases, through the public interface."""

import json
from collections import Counter
from pathlib import Path

import pytest

import wslabel
from wslabel.patterns import Pattern

FILE = Path(__file__).parents[2] / "shared" / "odinson" / "cases.jsonl"
CASES = [json.loads(line) for line in FILE.read_bytes().splitlines()] if FILE.exists() else []
LAYERS = {
    "words": "word",
    "lemmas": "lemma",
    "tags": "tag",
    "entities": "entity",
    "chunks": "chunk",
}
pytestmark = pytest.mark.skipif(not CASES, reason="../shared/odinson/cases.jsonl is absent")


def odinson_document(number, sentence):
    layers = {name: sentence[key] for key, name in LAYERS.items() if key in sentence}
    layers |= {"raw": sentence.get("raw", sentence["words"]), **sentence.get("fields", {})}
    fields = [
        {"$type": "ai.lum.odinson.TokensField", "name": name, "tokens": tokens}
        for name, tokens in layers.items()
    ]
    if "edges" in sentence:
        graph = {"name": "dependencies", "edges": sentence["edges"], "roots": []}
        fields.append({"$type": "ai.lum.odinson.GraphField", **graph})
    sentences = [{"numTokens": len(sentence["words"]), "fields": fields}]
    return {"id": str(number), "metadata": [], "sentences": sentences}


def read(sentences, folder):
    for number, sentence in enumerate(sentences):
        (folder / f"{number:03}.json").write_text(json.dumps(odinson_document(number, sentence)))
    return wslabel.read(folder)


def run_grammar(case, corpus, folder):
    if "files" not in case:
        rules = wslabel.parse_rules(case["grammar"], variables=case.get("vars"))
    else:
        for name, text in case["files"].items():
            (path := folder / name.lstrip("/")).parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)
        rules = wslabel.load_rules(folder / case["main"].lstrip("/"), variables=case.get("vars"))
    return rules.mentions(corpus, use_state=case.get("use_state", True))


def run(case, corpus, folder):
    if "pattern" not in case:
        return run_grammar(case, corpus, folder)
    if "state" in case:
        entries = [{"name": "stored", **entry} for entry in case["state"]]
        entries.append({"name": "case", "label": "CASE", "pattern": case["pattern"]})
        return [m for m in wslabel.load_rules(entries).mentions(corpus) if m.label == "CASE"]
    return list(corpus.search(Pattern(case["pattern"], case.get("drop_trigger_overlaps", False))))


def describe(result, corpus):
    """A result with token offsets, under every key that a case can assert."""
    tokens = corpus[int(result.id)].tokens

    def place(span):
        return sum(end <= span.start for end in tokens.ends), sum(
            s < span.end for s in tokens.starts
        )

    texts = {}
    for capture in result.captures:
        texts.setdefault(capture.name, []).append(capture.text)
    return {
        "sentence": int(result.id),
        **dict(zip(("start", "end"), place(result))),
        "text": result.text,
        "label": getattr(result, "label", None),
        "found_by": getattr(result, "source", None),
        "captures": sorted((capture.name, *place(capture)) for capture in result.captures),
        "argument_texts": texts,
        "argument_counts": dict(Counter(capture.name for capture in result.captures)),
    }


def assert_facts(facts, result):
    facts = dict(facts)
    if "captures" in facts:
        facts["captures"] = sorted((c["name"], c["start"], c["end"]) for c in facts["captures"])
    assert {key: result[key] for key in facts} == facts


def test_no_case_is_missing():
    assert len(CASES) == 182


@pytest.mark.parametrize("case", [c for c in CASES if "strings" in c], ids=lambda case: case["id"])
def test_normalisation(case, tmp_path):
    text, query = case["strings"]
    corpus = read([{"words": [text]}], tmp_path)
    for layer, key in (("word", "equal_plain"), ("norm", "equal_folded")):
        assert len(corpus.search(f"[{layer}={json.dumps(query)}]")) == case[key]


@pytest.mark.parametrize("case", [c for c in CASES if "strings" not in c], ids=lambda c: c["id"])
def test_case(case, tmp_path):
    (texts := tmp_path / "texts").mkdir()
    corpus = read(case["sentences"] or [{"words": ["a"], "edges": []}], texts)
    if case.get("error"):
        with pytest.raises(wslabel.WslabelError):
            run(case, corpus, tmp_path)
        return
    results = [describe(result, corpus) for result in run(case, corpus, tmp_path)]
    summary = {
        "texts": [result["text"] for result in results],
        "count": len(results),
        "hits": len({result["sentence"] for result in results}),
    }
    assert_facts({key: case[key] for key in summary if key in case}, summary)
    if "matches" in case:
        for facts, result in zip(case["matches"], results, strict=True):
            assert_facts(facts, result)
    if "first" in case:
        assert_facts(case["first"], results[0])
    for name, expected in case.get("capture_texts", {}).items():
        assert [text for result in results for text in result["argument_texts"][name]] == expected
    for span in case.get("capture_spans", []):
        assert span in [[start, end] for r in results for _, start, end in r["captures"]]
    for check in case.get("mentions", []):
        selected = [r for r in results if check["where"].items() <= r.items()]
        assert len(selected) == check["count"]
        if facts := {key: check[key] for key in check.keys() - {"where", "count"}}:
            assert_facts(facts, selected[0])
