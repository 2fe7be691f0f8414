"""Languages other than English."""

import json
import random

import pytest
import spacy

import wslabel
from tests.support import read_jsonl, run, write_jsonl
from tests.tiny_model import save_tiny_model

TEXTS = {
    "de": "Dr. Müller wohnt z.B. seit dem 3. Mai in Köln. Sie sagt: „Geht’s gut?“ Ja.",
    "it": "L'amica dell'avv. Rossi è all'università. Dov'è? Qui.",
    "ru": "Анна живёт в Москве, т.е. дома. Да. Нет.",
    "zh": "安娜住在北京。她是老师。好。",
}


@pytest.mark.parametrize("language", TEXTS)
def test_tokens_are_spacys_own_for_the_language(language):
    [shard] = wslabel.read([TEXTS[language]], pipeline=language).shards
    assert shard.words() == [token.text for token in spacy.blank(language)(TEXTS[language])]
    assert len(shard.tokenized(0).sentences) == 3


def test_a_pipelines_name_or_folder_gives_the_language(tmp_path):
    spacy.blank("it").to_disk(tmp_path / "mine")
    for pipeline in ["IT", "it-CH", "blank:it", "it_core_news_sm", str(tmp_path / "mine")]:
        assert wslabel.read(["l'amica"], pipeline=pipeline).shards[0].words() == ["l'", "amica"]


def test_an_unknown_language_and_a_missing_tagger_are_named():
    with pytest.raises(wslabel.WslabelError, match=r"german is neither.* de "):
        wslabel.read(["Hallo"], pipeline="german")
    with pytest.raises(wslabel.WslabelError, match=r"layer tag.*language de alone"):
        wslabel.read(["Hallo"], pipeline="de").search("[tag=NN]")


def test_a_corpus_keeps_its_language_and_scores_count_its_tokens(tmp_path, capsys):
    text = "安娜住在北京大学。"
    gold = write_jsonl(tmp_path / "gold.jsonl", [{"text": text, "spans": [[4, 8, "ORG"]]}])
    rules, corpus, weak = tmp_path / "rules.yml", tmp_path / "corpus", tmp_path / "weak.jsonl"
    rules.write_text("- {name: a, label: ORG, terms: [在北]}", "utf-8")
    assert run("index", gold, "--lang", "zh", "-o", corpus) == 0
    assert run("label", corpus, "--rules", rules, "-o", weak) == 0
    assert [(s["start"], s["end"]) for s in read_jsonl(weak)[0]["spans"]] == [(3, 5)]
    capsys.readouterr()
    assert run("evaluate", gold, weak, "--lang", "zh", "--json") == 0
    assert json.loads(capsys.readouterr().out)["relaxed"]["f1"] == 0  # one shared token of four


def test_german_from_rules_to_an_extractor(tmp_path):
    choose, words = random.Random(0), ["wir", "z.B.", "am 3. Mai", "im", "Haus", "für"]
    sentences = [choose.choices(words, k=choose.randint(2, 5)) for _ in range(200)]
    for sentence in sentences:
        sentence.insert(choose.randint(0, len(sentence)), "Köln")
    texts = write_jsonl(tmp_path / "texte.jsonl", [{"text": " ".join(s)} for s in sentences])
    new = write_jsonl(tmp_path / "neu.jsonl", [{"text": "wir am 3. Mai im Köln für KÖLN"}])
    rules, extractor, found = tmp_path / "regeln.yml", tmp_path / "ex", tmp_path / "found.conll"
    rules.write_text("- {name: städte, label: STADT, pattern: '[word=Köln]'}", "utf-8")
    model = ["--model", save_tiny_model(tmp_path / "tiny")]
    assert run("train", texts, "--lang", "de", "--rules", rules, *model, "-o", extractor) == 0
    assert run("predict", extractor, new, "-o", found) == 0  # the extractor knows its language
    [document] = wslabel.read(found)
    assert [token.text for token in document.tokens][2] == "3."
    assert [document.text[span.start : span.end] for span in document.spans] == ["Köln", "KÖLN"]
