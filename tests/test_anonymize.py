"""Placeholders, and that no original is left.

One test has the real model. The others have a network without layers that knows a few capitalized
names, so that all else is the anonymizer's doing.
"""

import json
import random
import re
import string

import pytest
import torch
from manual import shell_examples
from support import annotated, read_jsonl, run, write_jsonl
from tiny_model import save_tiny_model
from transformers import BertConfig, BertForTokenClassification, BertTokenizer

import wslabel
from wslabel import WslabelError
from wslabel.anonymizer.documents import anonymized
from wslabel.anonymizer.finder import Finder
from wslabel.formats import read_documents, to_record
from wslabel.model.recognizer import Recognizer

TAGS = ["O", "B-PER", "I-PER", "I-ORG", "I-LOC"]
KNOWN = {
    "B-PER": "Maria Juan Per Zoë",
    "I-PER": "Lopez",
    "I-ORG": "Quillhaven University GPA",
    "I-LOC": "Tucson",
}
EVERYDAY = "The the a an young per university chemist met in and bill thanks"


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("names")
    tag_of = {name: TAGS.index(tag) for tag, names in KNOWN.items() for name in names.split()}
    letters = [prefix + c for c in string.ascii_letters + string.digits for prefix in ("", "##")]
    special = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]
    pieces = [*dict.fromkeys([*special, *tag_of, *EVERYDAY.split(), *letters])]
    vocabulary = {piece: number for number, piece in enumerate(pieces)}
    BertTokenizer(vocab=vocabulary, do_lower_case=False).save_pretrained(folder)
    shape = {"hidden_size": len(TAGS), "num_hidden_layers": 0, "num_attention_heads": 1}
    shape |= {"vocab_size": len(pieces), "max_position_embeddings": 42}
    network = BertForTokenClassification(BertConfig(**shape, id2label=dict(enumerate(TAGS))))
    tags = torch.eye(len(TAGS))
    network.bert.embeddings.word_embeddings.weight.data = tags[[tag_of.get(p, 0) for p in pieces]]
    network.classifier.weight.data = 5 * tags
    network.save_pretrained(folder)
    return folder


@pytest.fixture(scope="module")
def clean(model):
    finder = Finder(model)

    def one(record, keep=()):
        [document] = anonymized(read_documents([record]), finder, keep)
        [checked] = read_documents([document])
        return checked

    return one


def quoted(document, items):
    return [document.text[item.start : item.end] for item in items]


def test_the_default_model_on_a_letter():
    letter, shouted, everyday, whispered = wslabel.anonymize(
        [
            "Chidinma Okonkwo left Google for Tucson. A young chemist, Chidinma impressed "
            "J. O'Brien, Ph.D., and Anna Young, who will write.",
            "I RECOMMEND TOMASZ WRONA.",
            "PLEASE SEND THE FORM TO BILL YOUNG AT IBM. DR. LI HAS IT.",
            "did priya call you from denver?",
        ]
    )
    assert letter.text == (
        "[PERSON_1] left [ORG_1] for [PLACE_1]. A young chemist, [PERSON_1] impressed "
        "[PERSON_2], Ph.D., and [PERSON_3], who will write."
    )
    assert shouted.text == "I RECOMMEND [PERSON_1]."
    assert everyday.text == "PLEASE SEND THE FORM TO [PERSON_1] AT [ORG_1]. DR. [PERSON_2] HAS IT."
    assert whispered.text == "did [PERSON_1] call you from [PLACE_1]?"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Maria Lopez met Juan; Lopez's, Maria",
            "[PERSON_1] met [PERSON_2]; [PERSON_1]'s, [PERSON_1]",
        ),
        ("Maria Lopez, Juan Lopez, Lopez, Juan", "[PERSON_1], [PERSON_2], [PERSON_3], [PERSON_2]"),
        ("Quillhaven University, a university", "[ORG_1], a university"),
        ("Dr. Young, a young chemist. Young", "Dr. [PERSON_1], a young chemist. [PERSON_1]"),
        ("Dr. Ana, an a", "Dr. [PERSON_1], an a"),
        (f"Mr Bill{' a' * 200} thanks bill", f"Mr [PERSON_1]{' a' * 200} thanks [PERSON_1]"),
        ("[PLACE_2] in Tucson, a Place 2", "[PLACE_1] in [PLACE_2], a Place 2"),
        ("Juan (李伟, Иван Петров), α", "[PERSON_1] ([UNREAD_1], [UNREAD_2]), α"),
        ("(520) 555-0123 or 5205550123", "[PHONE_1] or [PHONE_1]"),
        ("", ""),
    ],
)
def test_placeholders_are_consistent(clean, text, expected):
    assert clean(text).text == expected


@pytest.mark.parametrize(
    "spelling",
    [
        *("OKONKWO", "okonkwo", "Okónkwo", "Oko\u0301nkwo", "Oko\u00adnkwo", "Ｏｋｏｎｋｗｏ"),
        *("Oko-\r\nnkwo", "Okonkwos", "cokonkwo", "okonkwoj", "mariaokonkwo"),
    ],
)
@pytest.mark.parametrize("frame", ["{}", "{}’s", "cv_{}.pdf", "#{}2019", "anti-{}"])
def test_a_name_that_is_found_once_goes_everywhere(clean, frame, spelling):
    text = clean(f"See {frame.format(spelling)}; Maria, Dr. Okonkwo").text
    assert re.sub(r"\[PERSON_\d\]", "*", text) == f"See {frame.format('*')}; *, Dr. *"


SHAPES = {
    "EMAIL": [
        *("x.o'neil+cv@mail.example.edu", "josé@uni-köln.example", "X@EXAMPLE.ORG"),
        *("xy [at] example [dot] org", "xy at example dot org"),
    ],
    "URL": [
        *("https://example.org/a_(b)?c=1,2#d", "www.example.test", "example.com/~xy"),
        *("example.co.uk", "HTTP://EXAMPLE.ORG:80/", "example.ly/3xYz", "example.se"),
    ],
    "PHONE": [
        *("555-0123", "520.555.0123", "+1 (520) 555–0123 ext. 4", "(520)\n555-0123"),
        *(
            "+44 (0)20 7946 0958",
            "01 99 00 12 34",
            "01.99.00.12.34",
            "06.12.24.16.18",
            "12-24-56-78",
            "030/2312 5000",
            "612 345 678",
            "+15205550123",
        ),
    ],
    "PLACE": ["12 N. Elm St", "P.O. Box 210", "SW1A 1AA"],
}


@pytest.mark.parametrize(("kind", "text"), [(k, t) for k, texts in SHAPES.items() for t in texts])
@pytest.mark.parametrize("frame", ["{}", "see {}.", "a ({}), b", "a:{}\n2 b", "<{}>"])
def test_contact_details_go_whole(clean, frame, kind, text):
    assert clean(frame.format(text)).text == frame.format(f"[{kind}_1]")


def test_dates_and_amounts_stay(clean):
    text = (
        "on 2019-03-04, 03/04/2019 and 4.3.2019 10:30, in 2015-2019 (2020), 1999 2001 2003 2005, "
        "$1500000, 1,500,000, 1 500 000, 3.1415926, pages 12-15,"
        " 2019-03-04 - 2019-05-06, 3.95/4.00 3.125-4.250, e.g. cv.pdf and/or a.m./p.m."
    )
    assert clean(text).text == text


def test_a_name_is_found_anywhere_in_a_long_sentence(clean):
    for length in range(100):
        text = clean(f"{'a ' * length}Juan Lopez{' a' * (100 - length)}").text
        assert text.replace("a", "").strip() == "[PERSON_1]"


@pytest.mark.parametrize("unit", ["a.", "1 ", "a@", "(1", "Juan ", "www.", "é", "A "])
def test_a_long_repeat_ends(clean, unit):
    assert "Juan" not in clean(unit * 1000).text


def test_spans_keep_their_words(clean):
    choose = random.Random(0)
    for _ in range(50):
        words = choose.choices(["Maria", "Tucson", "x@example.org", "😀", "oak", "e\u0301"], k=12)
        text = ", ".join(words)
        places = [match.span() for match in re.finditer(r"[^ ,]+", text)]
        pairs = sorted({tuple(sorted(choose.choices(range(12), k=2))) for _ in range(5)})
        result = clean(
            {"text": text, "spans": [[places[a][0], places[b][1], "X"] for a, b in pairs]}
        )
        new = result.text.split(", ")
        assert [w for w in new if w[0] != "["] == [w for w in words if w[0] not in "MTx"]
        assert quoted(result, result.spans) == [", ".join(new[a : b + 1]) for a, b in pairs]


def test_spans_on_the_parts_of_one_name_become_one(clean):
    spans = [[0, 5, "A"], [6, 11, "A"], [6, 11, "B"], [12, 15, "A"], [12, 15, "A"]]
    result = clean({"text": "Maria Lopez met", "spans": spans})
    assert quoted(result, result.spans) == ["[PERSON_1]", "[PERSON_1]", "met", "met"]


def test_everything_that_points_at_the_text_moves_and_nothing_leaks(clean):
    record = annotated(
        "Maria Lopez met Per",
        edges=[(1, 0, "compound"), (2, 1, "nsubj"), (2, 3, "dobj")],
        lemma="maria lopez meet per",
        tag="NNP NNP VBD NNP",
        coref="- - - Brown",
    )
    place = {"start": 6, "end": 15}
    record |= {
        "id": "brown_2019.txt",
        "sentences": [[0, 5], [6, 19]],
        "spans": [
            {**place, "label": "PER", "text": "Lopez met", "note": "Brown", "sources": ["brown"]},
            {"start": 12, "end": 19, "label": "by Lopez", "part_of": "T7", "token_end": 3},
        ],
        "votes": [{**place, "label": "A", "source": "brown"}],
        "relations": [
            {"label": "R", "arguments": [{**place, "name": "lopez"}], "sources": "brown"}
        ],
        "context": [place],
        **{"author": "Brown", "meta": {"by": ["Brown"]}, "Lopez": 1, "zip": 85721, "year": 2019},
    }
    result = clean(record)
    assert not re.search("(?i)maria|lopez|brown|85721", json.dumps(to_record(result)))
    assert result.text == "[PERSON_1] met [PERSON_2]"
    moved = [result.spans[0], *result.votes, *result.relations[0].arguments]
    assert quoted(result, moved) == ["[PERSON_1] met"] * 3
    assert (result.context, result.sentences) == ([(0, 14)], [(0, 25)])
    assert [span.label for span in result.spans] == ["PER", "PERSON_1"]
    assert result.spans[1].extra == {"part_of": "T7"}
    assert result.votes[0].source == result.spans[0].sources[0] == "source-1"
    assert result.tokens.layers == {
        "lemma": ["[PERSON_1]", "meet", "[PERSON_2]"],
        "tag": ["NNP", "VBD", "NNP"],
    }
    assert result.tokens.edges == [(1, 0, "nsubj"), (1, 2, "dobj")]
    assert (result.id, result.extra) == ("anonymous-0", {"PERSON_1": 1, "year": 2019})


def test_a_label_that_was_taken_for_an_organization_stays(clean):
    result = clean({"text": "a GPA of 4", "spans": [[9, 10, "GPA"]], "gpa": 4})
    assert (result.spans[0].label, result.extra) == ("GPA", {"gpa": 4})


@pytest.mark.parametrize("id_", ["a", "17", "train-17", "letters/letter_003.txt", "d12"])
def test_an_id_that_names_nobody_stays(clean, id_):
    assert clean({"id": id_, "text": "Maria"}).id == id_


@pytest.mark.parametrize("id_", ["jb", "j.b.", "5550123", "notestrain", "brown/1.txt", "Иван"])
def test_any_other_id_is_replaced(clean, id_):
    assert clean({"id": id_, "text": "Maria"}).id == "anonymous-0"


def test_kept_fields_share_the_placeholders_of_the_text(clean):
    meta = {"by": ["Dr. Okonkwo", 5205550123, 0.5, None], "lopez": "in Tucson"}
    record = {"id": "3f9a", "text": "Maria Lopez and okonkwo", "meta": meta}
    result = clean(record, keep=["meta", "id"])
    assert (result.id, result.text) == ("3f9a", "[PERSON_1] and [PERSON_2]")
    assert result.extra["meta"] == {
        "by": ["Dr. [PERSON_2]", "[PHONE_1]", 0.5, None],
        "[PERSON_1]": "in [PLACE_1]",
    }
    assert clean({**record, "id": "lopez-3f9a"}, keep=["id"]).id == "anonymous-0"


@pytest.mark.parametrize("output", ["out.jsonl", "out.conll", "out.csv"])
def test_the_command_hides_the_names_of_files(model, tmp_path, capsys, output):
    (letters := tmp_path / "letters").mkdir()
    (letters / "brown.txt").write_text("Maria Lopez met Juan.")
    (letters / "lopez.txt").write_text("Juan in Tucson.")
    assert run("anonymize", letters, "-o", tmp_path / output, "--model", model) == 0
    everything = (tmp_path / output).read_text("utf-8") + capsys.readouterr().err
    assert not re.search("(?i)maria|lopez|brown|juan|tucson", everything)
    texts = [document.text.replace(" ", "") for document in read_documents(tmp_path / output)]
    assert texts == ["[PERSON_1]met[PERSON_2].", "[PERSON_1]in[PLACE_1]."]


def test_the_command_says_what_it_left_out(model, tmp_path, capsys):
    texts = write_jsonl(tmp_path / "in.jsonl", [{"text": "a", "author": "Juan", "sex": "female"}])
    command = "anonymize", texts, "--model", model, "-o"
    assert run(*command, tmp_path / "out.jsonl", "--keep", "sex", "--keep", "typo") == 0
    assert read_jsonl(tmp_path / "out.jsonl") == [{"id": "0", "text": "a", "sex": "female"}]
    messages = capsys.readouterr().err
    assert "author (1)" in messages
    assert "No document has a field 'typo'" in messages
    assert run(*command, texts) == 1


def test_the_examples_of_the_page(model, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "letters").mkdir()
    (tmp_path / "letters" / "1.txt").write_text("Juan")
    (tmp_path / "letters.csv").write_text("text,decision\nJuan,admit\n")
    assert [run(*line, "--model", model) for line in shell_examples("anonymize.md")] == [0, 0]
    [row] = read_documents("anonymous.csv")
    assert (row.text, row.extra) == ("[PERSON_1]", {"decision": "admit"})


def test_a_model_that_finds_no_names_is_refused(tmp_path):
    with pytest.raises(WslabelError, match="not trained to find entities"):
        wslabel.anonymize(["Maria"], model=save_tiny_model(tmp_path))


def test_a_recognizer_gives_spans_of_characters(model):
    [shard] = wslabel.read(["😀 Maria Lopez Juan met. In \u200b Tucson", ""]).shards
    found, none = Recognizer(model).spans([shard.tokenized(0), shard.tokenized(1)])
    assert [(s.start, s.end, s.label) for s in found] == [
        (2, 13, "PER"),
        (14, 18, "PER"),
        (29, 35, "LOC"),
    ]
    assert none == []
