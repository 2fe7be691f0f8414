"""A small corpus, a workbench on it, and a client of a server that the test has started."""

import http.client
import json
import random
from urllib.parse import urlsplit

from support import write_jsonl

from wslabel.document import Span
from wslabel.workbench.bench import Workbench
from wslabel.workbench.settings import Settings
from wslabel.workbench.texts import Place

CITIES = ["Lyon", "Quillhaven", "Tucson", "Oslo"]
FRAMES = [
    "We met the mayor of {} today.",
    "The mayor of {} spoke.",
    "We left {} today.",
    "They drew a map of {}.",
    "The road near {} is old.",
    "We saw an old oak near the road.",
]
MARKUP = '<img src=x onerror="document.title=1"> <b>bold</b> &amp;'
ACCENTED = "👩‍👩‍👧 🌳 A cafe\u0301 for Zoë: they thanked the mayor of São Paulo today."
RULES = """\
# My own rules.
rules:
  - name: trees  # common ones
    label: TREE
    terms: [oak, ash]

  # Not ready yet.
  - {name: roads, label: ROAD, pattern: the road, enabled: false}
"""


def write_corpus(path):
    choose = random.Random(0)

    def text(number):
        frames = choose.choices(FRAMES, k=2)
        return " ".join(
            [*(f.format(choose.choice(CITIES)) for f in frames), f"It is day {number}."]
        )

    records = [{"id": f"d{number}", "text": text(number)} for number in range(150)]
    records += [
        {"id": "accented", "text": ACCENTED},
        {"id": MARKUP, "text": f"They wrote {MARKUP} on a wall."},
        {"id": "idiom", "text": "He played the mayor of Casterbridge today."},
    ]
    return write_jsonl(path, records)


def open_bench(home, corpus=None, rules="mine.yml", folder="work", **more):
    corpus = corpus or write_corpus(home / "texts.jsonl")
    return Workbench(Settings(corpus, home / folder, home / rules, home / "gold.jsonl", **more))


def place_of(bench, id_, words):
    start = bench.texts.text_of(id_).index(words)
    return Place(id_, start, start + len(words))


def annotate(bench, count):
    for _ in range(count):
        passage = bench.annotation.view(None)["passage"]
        oaks = [Span(a, b, "TREE") for a, b, word, _ in passage["tokens"] if word == "oak"]
        bench.annotation.save(passage["id"], oaks, "done")
    return bench.gold.documents()


def request(url, path, body=None, **headers):
    """The status, the headers and the body. Underscores in a header's name stand for dashes."""
    sent = {"Content-Type": "application/json"}
    sent |= {name.replace("_", "-"): value for name, value in headers.items()}
    connection = http.client.HTTPConnection(urlsplit(url).netloc, timeout=60)
    try:
        payload = None if body is None else json.dumps(body)
        connection.request("GET" if body is None else "POST", path, payload, sent)
        response = connection.getresponse()
        return response.status, response.headers, response.read().decode()
    finally:
        connection.close()
