"""The kinds of fault that users of similar tools report, each with the cases next to it."""

import json
import random
import time

import pytest
from support import needs_pipeline, run, write_jsonl

import wslabel
from wslabel import WslabelError
from wslabel.formats import read_documents

AGGREGATORS = ["consensus", "majority", "hmm"]  # and snorkel, which is slow and needs three rules
TAG_FORMATS = ["conll", "iob2", "bilou", "iobes", "conllu"]
OFFSET_FORMATS = ["jsonl", "csv", "brat", "pubtator", "labelstudio", "doccano", "prodigy", "docbin"]


def rule(label, name=None, **how):
    return {"name": name or label.lower(), "label": label, **how}


def places(document):
    return [(span.start, span.end, span.label) for span in document.spans]


def marked(document):
    return [(document.text[span.start : span.end], span.label) for span in document.spans]


def labelled(text, *rules, **options):
    [document] = wslabel.label([text], rules, **options)
    return places(document)


def there_and_back(record, format, folder):
    wslabel.write([record], folder / "out", format=format)
    [document] = read_documents(folder / "out", format=format)
    return document


def read(folder, name, content):
    (folder / name).write_bytes(content.encode())
    return list(read_documents(folder / name))


# Votes


@pytest.mark.parametrize("aggregator", [*AGGREGATORS, "snorkel"])
def test_silence_outvotes_no_lone_rule(aggregator):
    rules = rule("DOSE", terms=["5 mg"]), rule("DRUG", terms=["iron"]), rule("PER", terms=["Bo"])
    assert labelled("Ana took 5 mg of zinc", *rules, aggregator=aggregator) == [(9, 13, "DOSE")]


@pytest.mark.parametrize("aggregator", [*AGGREGATORS, "snorkel"])
def test_no_label_wins_that_nobody_voted_for(aggregator):
    voting = [rule("CITY", f"city{n}", terms=["Lyon"]) for n in range(2)]
    silent = [rule(f"L{n}", terms=["Bo"]) for n in range(5)]
    texts = ["Lyon", *["Bo was here"] * 20]
    first, *_ = wslabel.label(texts, silent + voting, aggregator=aggregator)
    assert places(first) == labelled("Lyon", *voting, *silent) == [(0, 4, "CITY")]


@pytest.mark.parametrize("count", [1, 2])
def test_one_rule_is_enough_or_the_minimum_is_named(count):
    rules = [rule("TREE", f"tree{n}", terms=["oak"]) for n in range(count)]
    for aggregator in AGGREGATORS:
        assert labelled("an oak", *rules, aggregator=aggregator) == [(3, 6, "TREE")]
    with pytest.raises(WslabelError, match=r"at least (3|three)"):
        labelled("an oak", *rules, aggregator="snorkel")


@pytest.mark.parametrize("term", ["oak", "fir"])
@pytest.mark.parametrize("name", ["out.jsonl", "out.conll", "out.csv", "out.brat"])
def test_documents_without_a_match_come_out_in_order(tmp_path, term, name):
    texts = ["an oak", "nothing here", ""]
    source = write_jsonl(tmp_path / "in.jsonl", [{"text": text} for text in texts])
    (rules := tmp_path / "rules.yml").write_text(json.dumps([rule("TREE", terms=[term])]))
    assert run("label", source, "--rules", rules, "-o", tmp_path / name) == 0
    found = [(document.text, len(document.spans)) for document in read_documents(tmp_path / name)]
    assert found == [("an oak", term == "oak"), ("nothing here", 0), ("", 0)]


@pytest.mark.parametrize("aggregator", AGGREGATORS)
def test_a_veto_beats_any_number_of_votes_for_its_label(aggregator):
    birds = [rule("BIRD", f"bird{n}", terms=["turkey"]) for n in range(3)]
    veto = rule("BIRD", "idiom", terms=["cold turkey"], veto=True)
    documents = wslabel.label(
        ["quit cold turkey", "a turkey"], [*birds, veto], aggregator=aggregator
    )
    assert [*map(places, documents)] == [[], [(2, 8, "BIRD")]]


@pytest.mark.parametrize("aggregator", AGGREGATORS)
def test_gold_does_not_leak_into_weak_labels(aggregator):
    rules = [
        rule("TREE", terms=["oak"]),
        rule("CITY", terms=["elm"]),
        rule("X", pattern="@TREE []"),
    ]
    gold = [{"text": "elm ash and oak", "spans": [[0, 3, "TREE"], [13, 14, "CITY"]]}]
    with_gold, without = (
        wslabel.label(texts, rules, aggregator=aggregator) for texts in (gold, [gold[0]["text"]])
    )
    assert with_gold == without and places(without[0]) == [(0, 3, "CITY"), (12, 15, "TREE")]


def test_touching_spans_of_two_labels_are_read_and_voted_apart(tmp_path):
    expected = [(0, 3, "COLOUR"), (4, 10, "ITEM")]
    assert places(*read(tmp_path, "a.conll", "red I-COLOUR\nkettle I-ITEM\n")) == expected
    rules = rule("COLOUR", terms=["red"]), rule("ITEM", terms=["kettle"]), rule("X", terms=["x"])
    for aggregator in AGGREGATORS:
        assert labelled("red kettle", *rules, aggregator=aggregator) == expected


@pytest.mark.parametrize("format", TAG_FORMATS)
def test_touching_spans_of_one_label_are_written_apart(tmp_path, format):
    spans = [(0, 3, "TREE"), (4, 7, "TREE")]
    assert places(there_and_back({"text": "elm ash", "spans": spans}, format, tmp_path)) == spans


# Rules


@pytest.mark.parametrize("gap", ["\n", " \t", "\xa0", "\r\n", "\u2009", "\u3000", "\f"])
@pytest.mark.parametrize(
    "how",
    [
        {"terms": ["sea salt"]},
        {"terms": ["sea\xa0 salt"]},
        {"pattern": "sea salt"},
        {"regex": "sea salt"},
    ],
    ids=["term", "spaced term", "pattern", "regex"],
)
def test_white_space_defeats_no_rule(gap, how):
    [document] = wslabel.label([f" \tsea{gap}salt"], [rule("FOOD", **how)])
    assert (document.text, places(document)) == (f" \tsea{gap}salt", [(2, 9 + len(gap), "FOOD")])


@pytest.mark.parametrize(
    ("pattern", "text"),
    [("[norm=Maple]", "MAPLE"), ("[norm=café]", "Cafe\u0301"), ("[word=cafe\u0301]", "café")],
)
def test_a_test_that_is_spelled_otherwise_than_its_layer_fires(pattern, text):
    assert labelled(text, rule("TREE", pattern=pattern)) == [(0, len(text), "TREE")]


@needs_pipeline
@pytest.mark.parametrize(
    ("pattern", "cause"),
    [
        ("[tag=nnp]", "NNP"),
        ("[entity=City]", "City"),
        ("[colour=red]", "colour"),
        ("@TOWN", "TOWN"),
    ],
)
def test_a_rule_that_can_never_fire_is_named(pattern, cause, caplog):
    try:
        assert labelled("We saw Lyon", rule("CITY", "never", pattern=pattern)) == []
        message = caplog.text
    except WslabelError as error:
        message = str(error)
    assert "'never'" in message and cause in message


@needs_pipeline
def test_a_layer_that_the_corpus_lacks_is_computed():
    assert labelled("We saw Lyon", rule("CITY", pattern="[tag=NNP]")) == [(7, 11, "CITY")]


@pytest.mark.parametrize("how", [{"terms": ["ogg"]}, {"pattern": "ogg"}], ids=["term", "pattern"])
@pytest.mark.parametrize(
    "text",
    [
        "wav/ogg",
        "mp3/ogg",
        "mp3-ogg",
        "mp3,ogg",
        "mp3+ogg",
        "wav(ogg)",
        "mp3—ogg",
        "wav ogg/mp3",
        "wav ogg-1",
    ],
)
def test_the_tokenizer_hides_no_term(text, how):
    assert labelled(text, rule("FORMAT", **how)) == [(4, 7, "FORMAT")]


@pytest.mark.parametrize(
    ("text", "how"),
    [
        ("x" * 50, {"regex": "(x+)+y"}),
        ("q." * 20_000, {"terms": ["y"]}),
        ("x" * 50, {"pattern": "[word=/(x+)+y/]"}),
        ("x " * 2_000, {"pattern": "(x+)+ y"}),
        ("(" * 20_000 + "'s" * 20_000, {"terms": ["y"]}),
    ],
    ids=["regex", "tokenizer", "regex on a token", "tokens", "affixes"],
)
def test_matching_does_not_blow_up(text, how):
    assert labelled(text[:4], rule("X", **how)) == []  # loads the kernels
    began = time.process_time()
    assert labelled(text, rule("X", **how)) == []
    assert time.process_time() - began < 5


def test_a_huge_document():
    ways = {"terms": ["oak"]}, {"pattern": "la (?<arg> oak)"}, {"regex": "oak"}
    rules = [rule("TREE", *how, **how) for how in ways]
    [document] = wslabel.label(["la " * 400_000 + "oak"], rules)
    assert places(document) == [(1_200_000, 1_200_003, "TREE")]
    assert len(document.spans[0].sources) == 3


# The model


@pytest.fixture(scope="module")
def extractor(model):
    """Its gold has trees only past the end of a first window."""
    from tiny_model import FILLERS, MAX_POSITIONS

    names = {"oak ash elm": "TREE", "Lyon": "CITY", "Quillhaven": "CITY", "cafe": "PLACE"}
    generator, gold = random.Random(0), []
    for name, label in [*names.items()] * 60:
        before, after = (
            generator.choices([*FILLERS, "coop"], k=generator.randint(0, 5)) for _ in "ab"
        )
        opening = "".join(
            f"{word} " for word in ["la"] * MAX_POSITIONS * (label == "TREE") + before
        )
        spans = [[len(opening), len(opening + name), label]]
        gold.append({"text": " ".join([opening + name, *after]), "spans": spans})
    return wslabel.train([record["text"] for record in gold], gold=gold, model=model)


def test_a_span_past_the_first_window_or_across_an_edge_is_found_once_and_whole(extractor):
    fillers = [900, *range(90)]
    found = extractor.predict(["la " * count + "oak ash elm" + " la" * 60 for count in fillers])
    assert [*map(places, found)] == [[(3 * count, 3 * count + 11, "TREE")] for count in fillers]


def test_a_word_in_three_pieces_gets_one_decision(extractor):
    texts = ["la " * count + "Quillhaven today" for count in range(90)]
    assert [*map(marked, extractor.predict(texts))] == [[("Quillhaven", "CITY")]] * len(texts)


def test_characters_without_a_subword_shift_no_span(extractor):
    texts = [
        "\u200b co\u00adop cafe\u0301 Lyon",
        "\ufeff\u200d \ufe0f\x00 we saw Lyon \u200b",
        "\u200b",
    ]
    expected = [[(8, 13, "PLACE"), (14, 18, "CITY")], [(13, 17, "CITY")], []]
    assert [*map(places, extractor.predict(texts))] == expected


# Scores


@pytest.mark.parametrize("text", ["elm ash", "teapots", "elm-ash"])
@pytest.mark.parametrize("sides", [[(0, 3), (3, 7)], [(3, 7), (0, 3)]])
def test_touching_is_not_overlapping(text, sides):
    report = wslabel.evaluate(*([{"text": text, "spans": [[*span, "T"]]}] for span in sides))
    assert (report.relaxed.correct, report.exact.correct) == (0, 0)


@pytest.mark.parametrize("documents", [1, 2])
@pytest.mark.parametrize("counts", [(0, 1), (1, 0), (0, 0)])
def test_empty_gold_or_predictions_give_counts_and_zeros(tmp_path, counts, documents, capsys):
    files = [
        write_jsonl(tmp_path / name, [{"text": "oak", "spans": [[0, 3, "T"]] * count}] * documents)
        for name, count in zip(["gold.jsonl", "found.jsonl"], counts)
    ]
    assert run("evaluate", *files, "--json", "--html", tmp_path / "page.html") == 0
    report = json.loads(capsys.readouterr().out, parse_constant=pytest.fail)
    for score in (report["relaxed"], report["exact"]):
        assert [score["gold"], score["predicted"]] == [count * documents for count in counts]
        assert score["precision"] == score["recall"] == score["f1"] == 0
    assert "nan" not in (tmp_path / "page.html").read_text("utf-8")


# Formats


@pytest.mark.parametrize("format", TAG_FORMATS)
@pytest.mark.parametrize("span", [(0, 8), (2, 9), (4, 7)])
def test_a_span_inside_tokens_covers_them_and_is_counted(tmp_path, span, format, caplog):
    document = there_and_back({"text": "Birch Co.", "spans": [[*span, "ORG"]]}, format, tmp_path)
    assert places(document) == [(0, 9, "ORG")]
    assert "widened to the tokens they touch: 1" in caplog.text


@pytest.mark.parametrize("tags", ["I I B", "B I B", "B L U", "B E S", "I E I", "b i b"])
def test_iob1_and_the_other_schemes(tmp_path, tags):
    lines = [f"{word} {tag}-TREE\n" for word, tag in zip(["elm", "ash", "fir"], tags.split())]
    assert places(*read(tmp_path, "a.conll", "".join(lines))) == [(0, 7, "TREE"), (8, 11, "TREE")]


@pytest.mark.parametrize("name", ["a.conll", "a.txt"])
@pytest.mark.parametrize(
    "content",
    [
        "hi O\n\noak B-TREE",
        "hi\tO\r\n\r\noak\tB-TREE\r\n",
        "\n\nhi O\n \t\n\noak B-TREE ",
        "-DOCSTART- O\nhi O\n\noak B-TREE",
    ],
)
def test_conll_needs_no_closing_blank_line(tmp_path, name, content):
    documents = read(tmp_path, name, content)
    assert sum(len(document.sentences) for document in documents) == 2
    assert [span for document in documents for span in marked(document)] == [("oak", "TREE")]


@pytest.mark.parametrize("format", TAG_FORMATS + OFFSET_FORMATS)
@pytest.mark.parametrize("before", ["(pale)  ", "\n 😀\u200b e\u0301\xa0# don't\t"])
def test_tags_do_not_move_on_export(tmp_path, before, format):
    record = {"text": f"{before}oak bench", "spans": [[len(before), len(before) + 3, "TREE"]]}
    assert marked(there_and_back(record, format, tmp_path)) == [("oak", "TREE")]


@pytest.mark.parametrize("gap", ["\n ", "\r\n", "\n\n", "\u2028 "])
@pytest.mark.parametrize("format", ["brat", "conllu", "csv", "pubtator", "labelstudio"])
def test_a_span_across_a_line_break_stays_one(tmp_path, gap, format):
    record = {"text": f"sea{gap}salt", "spans": [[0, 9, "FOOD"]]}
    assert places(there_and_back(record, format, tmp_path)) == [(0, 9, "FOOD")]


@pytest.mark.parametrize("format", TAG_FORMATS + OFFSET_FORMATS)
def test_a_label_survives_or_is_refused_by_name(tmp_path, format):
    for number, label in enumerate(
        ["TREE NAME", "A\tB", "A\nB", "A|B", "O", "B-X", "É;1:2", "=1", "_"]
    ):
        (folder := tmp_path / str(number)).mkdir()
        try:
            document = there_and_back({"text": "an oak", "spans": [[3, 6, label]]}, format, folder)
        except WslabelError as error:
            assert f"cannot spell the label {label!r}" in str(error) and not any(folder.iterdir())
        else:
            assert marked(document) == [("oak", label)]


def export(tool, text, start, end):
    span = {"start": start, "end": end, "text": "oak"}
    result = [{"value": {**span, "labels": ["T"]}}]
    return {
        "labelstudio": {"a.json": [{"data": {"text": text}, "annotations": [{"result": result}]}]},
        "prodigy": {
            "a.json": [{"text": text, "answer": "accept", "spans": [{**span, "label": "T"}]}]
        },
        "brat": {"a.txt": text, "a.ann": f"T1\tT {start} {end}\toak\n"},
        "pubtator": {"a.pubtator": f"1|t|{text}\n1\t{start}\t{end}\toak\tT\n"},
        "wslabel": {"a.json": [{"text": text, "spans": [{**span, "label": "T"}]}]},
    }[tool]


@pytest.mark.parametrize("tool", ["labelstudio", "prodigy", "brat", "pubtator", "wslabel"])
def test_offsets_that_were_counted_otherwise_never_shift_a_span(tmp_path, tool):
    text, outcomes = "😀 é oak, and more", {}
    for start in range(12):
        for name, content in export(tool, text, start, start + 3).items():
            (tmp_path / name).write_text(
                content if isinstance(content, str) else json.dumps(content), "utf-8"
            )
        try:
            outcomes[start] = places(*read_documents(tmp_path / name))
        except WslabelError as error:
            assert "text" in str(error) and name in str(error)
    # Code points give 4, UTF-16 units 5, and bytes 8.
    explained = [4] if tool == "wslabel" else [4, 5, 8]
    assert outcomes == {start: [(4, 7, "T")] for start in explained}
