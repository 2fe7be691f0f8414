"""The workbench's parts, without a server: files edited elsewhere, and gold kept apart."""

import random
import re
import threading
from dataclasses import replace

import pytest
from support import needs_pipeline, read_jsonl, run, write_jsonl
from tiny_model import save_tiny_model
from workbench_support import CITIES, RULES, annotate, open_bench, place_of

import wslabel
from wslabel.corpus.excerpts import without_texts
from wslabel.document import Span
from wslabel.errors import WslabelError
from wslabel.patterns import Corpus
from wslabel.workbench import job, search
from wslabel.workbench.settings import default_folder
from wslabel.workbench.texts import Place, origin_of


@pytest.fixture
def bench(tmp_path):
    (tmp_path / "mine.yml").write_text(RULES)
    return open_bench(tmp_path)


def test_a_common_pattern_is_shown_before_it_is_counted(bench, monkeypatch):
    monkeypatch.setattr(search, "_HEAD", 2 * search.PAGE)
    first, later = (bench.search.page("[]", None, number) for number in (0, 2))
    assert (first["total"], first["at_least"]) == (2 * search.PAGE, True)
    assert (later["total"], later["at_least"]) == (bench.texts.corpus.token_count, False)
    assert bench.search.page("[]", None, 0, counted=True)["results"] == first["results"]


def test_words_are_found_while_being_typed_and_a_sentence_is_shown_once(tmp_path):
    texts = [{"text": "An oak by an oak."}, {"text": "An oaken door."}, {"text": "Café."}]
    bench = open_bench(tmp_path, write_jsonl(tmp_path / "few.jsonl", texts))
    totals = {"oak": 2, "an oa": 3, "CAF": 1, "oa.": 0, "oaks": 0}
    assert {query: bench.search.page(query, None, 0)["total"] for query in totals} == totals
    [sentence] = bench.search.page("oak", None, 0)["results"]
    assert [own["start"] for own in sentence["highlights"]] == [3, 13]


def test_a_search_does_not_hang_on_the_tagger(bench, monkeypatch):
    released = threading.Event()
    monkeypatch.setattr(Corpus, "require", lambda *_: released.wait(30))
    assert bench.search.page("[tag=NN]", None, 0) == {"waiting": True}
    monkeypatch.undo()
    assert bench.state()["preparing"] and bench.search.page("Casterbridge", None, 0)["total"] == 1
    released.set()


@needs_pipeline
def test_texts_are_tagged_once_and_again_when_they_change(tmp_path):
    def reopen(text):
        return open_bench(tmp_path, write_jsonl(tmp_path / "one.jsonl", [{"text": text}])).texts

    reopen("We saw an oak.").having({"tag"})
    assert "tag" in reopen("We saw an oak.").corpus.shards[0].columns.layers
    [copy] = (tmp_path / "work/tagged").glob("*/*.arrow")
    copy.write_bytes(b"")
    assert len(reopen("We saw an oak.").having({"tag"}).search("[tag=NN]")) == 1
    assert reopen("We saw an ash.").text_of("0") == "We saw an ash."
    assert not any((tmp_path / "work/tagged").iterdir())


def test_a_candidate_is_compared_with_what_the_rules_find(bench):
    def new(label, pattern):
        matches = bench.inspector.extracting.matches(bench.drafts.rule(label, pattern), ())
        return bench.voting.count_new(matches, label)

    oaks = len(bench.texts.corpus.search("oak"))
    assert oaks and new("TREE", "oak | Casterbridge") == 1
    assert new("TREE", "old oak") == new("PLANT", "oak") == oaks


def pretend_a_model_found(bench, regex):
    findings = []
    for stretch in bench.annotation.passages():
        document = stretch.document()
        found = re.finditer(regex, document.text)
        spans = [Span(*own.span(), "CITY", confidence=0.6) for own in found]
        findings.append(replace(document, spans=spans))
    bench.run.findings.put(*findings)


@needs_pipeline
@pytest.mark.parametrize("found", [["Casterbridge"], ["Casterbridge", *CITIES]])
def test_one_click_goes_only_as_far_as_the_model_agrees(bench, found):
    pretend_a_model_found(bench, "|".join(found))
    place = place_of(bench, "idiom", "Casterbridge")
    rule = bench.drafts.accept_best(place, "CITY", bench.review.trust("CITY"))
    texts = {text for text, _ in rule["common"]}
    assert "Casterbridge" in texts and (len(texts) > 1) == (len(found) > 1)


def test_review_has_a_row_per_text_that_no_rule_finds(bench):
    pretend_a_model_found(bench, "oak|Oslo|Casterbridge")
    oslo, casterbridge = bench.review.findings(9)["findings"]
    assert (oslo["times"], casterbridge["times"]) == (len(bench.texts.corpus.search("Oslo")), 1)
    bench.marks.set(Place(**oslo["place"]), "CITY", False)
    assert bench.review.findings(9)["findings"] == [casterbridge]


def test_undo_keeps_edits_by_hand_and_outlives_the_server(bench, tmp_path):
    file = bench.settings.rules
    bench.book.remove(bench.book.rules()[0])
    file.write_text("# Above.\n" + file.read_text() + "# Below.\n")
    open_bench(tmp_path).drafts.undo("Delete trees")
    assert file.read_text() == "# Above.\n" + RULES + "# Below.\n"


@pytest.mark.parametrize(("old", "new"), [("elm", "fir"), ("elm\n", "elm\n    veto: true\n")])
def test_undo_spares_a_rule_that_was_changed_by_hand(bench, old, new):
    added = bench.drafts.accept("TREE", "elm")
    file = bench.settings.rules
    file.write_text(edited := file.read_text().replace(f"pattern: {old}", f"pattern: {new}"))
    with pytest.raises(WslabelError, match="edited by hand"):
        bench.drafts.undo(added["undo"])
    assert file.read_text() == edited


def test_a_stale_tab_cannot_overwrite_a_rule(bench):
    trees, roads = bench.book.by_key()
    bench.settings.rules.write_text(RULES.replace("ash", "fir"))
    assert bench.book.find(roads).name == "roads"
    with pytest.raises(WslabelError, match="has changed"):
        bench.book.find(trees)


def test_a_broken_rule_file_is_named_and_left_alone(bench):
    bench.settings.rules.write_text(broken := RULES + "  - {name: [\n")
    assert "mine.yml, line" in bench.state()["problems"][0]
    with pytest.raises(WslabelError, match="not YAML"):
        bench.drafts.accept("TREE", "elm")
    assert bench.settings.rules.read_text() == broken
    bench.settings.rules.write_text(RULES)
    assert bench.state()["rules"] == 1


def test_a_folder_of_rules_with_imports_term_files_and_python(tmp_path):
    (folder := tmp_path / "rules").mkdir()
    (folder / "trees.txt").write_text("oak\n")
    (folder / "b.yml").write_text("- {name: trees, label: TREE, terms: trees.txt}\n")
    (folder / "a.yml").write_text(
        "- import: b.yml\n- {name: old, label: OLD, pattern: old @TREE}\n"
    )
    (folder / "c.py").write_text(
        "import wslabel\n@wslabel.labeling_function(label='A')\ndef first(doc): yield doc.tokens[0]"
    )
    bench = open_bench(tmp_path, rules="rules")
    trees, _, first = rules = bench.book.rules()
    counts = [bench.inspector.inspect(rule, rules)["count"] for rule in rules]
    assert counts == [row["matches"] for row in bench.overview.table()["rules"]] and all(counts)
    assert "terms" not in bench.overview.definition(trees)
    with pytest.raises(WslabelError, match="not written in YAML"):
        bench.book.remove(first)
    bench.book.update(trees, {"enabled": False})
    assert "terms: trees.txt, enabled: false" in (folder / "b.yml").read_text()
    bench.drafts.accept("CITY", "Oslo")
    assert len(wslabel.load_rules(folder / "workbench.yml")) == 1


@needs_pipeline
def test_the_command_line_reads_the_examples(bench, tmp_path):
    bench.examples.add(place_of(bench, "accented", "ão Paul"), "CITY")
    bench.examples.add_negative(place_of(bench, "idiom", "Casterbridge"), "CITY")
    examples, output = bench.examples.file.path, tmp_path / "made.yml"
    assert run("synthesize", bench.settings.corpus, "--examples", examples, "-o", output) == 0
    [labelled] = wslabel.label([bench.texts.text_of("accented")], output)
    assert [labelled.text[span.start : span.end] for span in labelled.spans] == ["São Paulo"]


def test_spacy_patterns_are_shown_and_never_written_to(tmp_path):
    theirs = write_jsonl(tmp_path / "theirs.jsonl", [{"label": "TREE", "pattern": "oak"}])
    before, bench = theirs.read_text(), open_bench(tmp_path, rules="theirs.jsonl")
    bench.drafts.accept("CITY", "Oslo")
    assert [row["editable"] for row in bench.overview.table()["rules"]] == [False, True]
    with pytest.raises(WslabelError, match="not written in YAML"):
        bench.book.update(bench.book.rules()[0], {"enabled": False})
    assert theirs.read_text() == before


def test_marks_from_another_rule_do_not_flatter_this_one(bench):
    narrow, wide = (bench.drafts.rule("A", p) for p in ("Oslo", "Oslo | road | is | day | the"))
    found = bench.inspector.inspect(narrow, bench.book.rules(), samples=30)
    for sample in found["samples"]:
        bench.marks.set(Place(**sample["place"]), "A", True, found["signature"])
    own, other = (bench.inspector.inspect(r, bench.book.rules()) for r in (narrow, wide))
    assert own["precision"]["checked"] == 30
    assert other["precision"]["checked"] == sum(bool(s["right"]) for s in other["samples"])


def test_a_long_document_is_annotated_in_passages(tmp_path):
    text = " ".join(f"Oak number {number} is here." for number in range(100))
    bench = open_bench(tmp_path, write_jsonl(tmp_path / "one.jsonl", [{"text": text}]))
    skipped = bench.annotation.view(None)["passage"]["id"]
    bench.annotation.save(skipped, [], "skipped")
    gold = annotate(bench, 5)
    assert bench.annotation.view(None)["passage"] is None
    assert skipped not in [document.id for document in gold]
    for record in read_jsonl(bench.settings.gold):
        assert record["text"] == text[record["origin"]["start"] : record["origin"]["end"]]


def test_a_stale_tab_keeps_the_gold_of_another(bench):
    id_ = bench.annotation.view(None)["passage"]["id"]
    first, second, longer = Span(0, 2, "A"), Span(7, 9, "B"), Span(0, 5, "B")
    for spans, known, state, expected in [
        ([first], [], "done", [first]),
        ([], [], "done", [first]),
        ([second], [], "open", [first, second]),
        ([longer], [], "skipped", [longer, second]),
        ([], [second], "open", [longer]),
    ]:
        bench.annotation.save(id_, spans, state, known)
        assert bench.gold.documents()[0].spans == expected


def test_gold_that_went_into_a_rule_is_not_scored(bench):
    first, second, third = annotate(bench, 3)
    bench.gold.file.put(replace(first, id="a copy", extra={}))
    bench.examples.add(place_of(bench, first.id, "day"), "TREE")
    bench.drafts.discard("TREE")
    bench.marks.set(place_of(bench, second.id, "day"), "TREE", False)
    assert bench.gold.unused() == [third]
    assert bench.scores.table()["gold"] == {"scored": 1, "rules": 3, "taught": 0, "later": 0}


@pytest.mark.parametrize("learn_from_gold", [False, True])
def test_training_never_sees_what_is_scored(tmp_path, monkeypatch, learn_from_gold):
    (tmp_path / "mine.yml").write_text(RULES)
    bench = open_bench(tmp_path, model=str(save_tiny_model(tmp_path / "tiny")), epochs=1)
    annotate(bench, 10)
    seen = []

    def train(corpus, rules, gold, **options):
        seen.extend(document.text for document in [*corpus, *(gold or ())])
        return wslabel.train(corpus, rules, gold=gold, **options)

    monkeypatch.setattr(job, "train", train)
    job.train_and_predict(bench, learn_from_gold, lambda **_: None)
    annotate(bench, 1)
    scored = bench.run.predictions["union"].read()
    assert not any(document.text in text for document in scored for text in seen)
    counts = {"scored": 5, "taught": 5} if learn_from_gold else {"scored": 10, "taught": 0}
    assert bench.scores.table()["gold"] == {"rules": 0, "later": 1, **counts}


def test_marks_reach_the_model_unless_only_their_edges_may_be_wrong(bench, monkeypatch):
    bench.drafts.accept("CITY", "mayor of (?<arg> São Paulo | Casterbridge)")
    for id_, words, right in [
        ("idiom", "Casterbridge", False),
        ("accented", "Paulo", False),
        ("accented", "Zoë", True),
        ("accented", "for Zoë", False),
    ]:
        bench.marks.set(place_of(bench, id_, words), "CITY", right)

    def train(corpus, rules, **_):
        labelled = wslabel.label(corpus, rules)
        cities = [d.text[s.start : s.end] for d in labelled for s in d.spans if s.label == "CITY"]
        raise WslabelError(", ".join(cities))

    monkeypatch.setattr(job, "train", train)
    for gold in (0, 3):
        annotate(bench, gold)
        with pytest.raises(WslabelError, match=r"^Zoë, São Paulo$"):
            job.train_and_predict(bench, False, lambda **_: None)


@needs_pipeline
def test_a_rule_is_named_by_the_words_of_its_example(bench):
    bench.texts.for_synthesis()
    bench.examples.add(place_of(bench, "accented", "the mayor"), "OFFICE")
    assert bench.drafts.accept("OFFICE", "[lemma=thank] (?<arg> [] [])")["name"] == "thanked-office"


def test_used_gold_is_found_as_by_comparing_every_pair(tmp_path):
    choose = random.Random(0)
    text = " ".join(f"{' '.join(choose.choices('ab', k=choose.randint(1, 9)))}!" for _ in range(60))
    bench = open_bench(tmp_path, write_jsonl(tmp_path / "ab.jsonl", [{"text": text}]))
    for start in choose.sample([at for at, letter in enumerate(text) if letter == "a"], 4):
        bench.marks.set(Place("0", start, start + 1), "A", True)
    starts = choose.choices(range(len(text) - 3), k=300)
    gold = [wslabel.Document("", text[at : at + choose.randint(2, 60)]) for at in starts]
    expected = [
        document
        for document in gold
        if not any(
            text.startswith(own := document.text.strip(), at) and at < end and start < at + len(own)
            for _, start, end in map(origin_of, bench.marks.file.read())
            for at in range(end)
        )
    ]
    assert bench.gold.apart_from_rules(gold) == expected and 50 < len(expected) < 250


def test_what_is_left_of_a_corpus_keeps_its_votes():
    vote = {"start": 21, "end": 24, "label": "TREE", "source": "theirs"}
    corpus = wslabel.read([{"text": "An ash. An elm. Then oak.", "votes": [vote]}, "An elm."])
    first, last = without_texts(corpus, ["n elm"])
    assert (first.id, first.text, last.text) == ("0#0-7", "An ash.", "Then oak.")
    assert [(vote.start, vote.end) for vote in last.votes] == [(5, 8)]


def test_the_work_folder_is_never_inside_the_corpus(tmp_path, monkeypatch):
    (letters := tmp_path / "letters").mkdir()
    monkeypatch.chdir(letters)
    assert default_folder(letters) == tmp_path / "letters-workbench"
