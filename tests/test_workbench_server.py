"""`wslabel serve` as a process: where it writes, whom it answers, and what a page may ask."""

import json
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from support import run
from workbench_support import RULES, request, write_corpus

import wslabel
from experiments.browsing import serving
from wslabel.errors import WslabelError
from wslabel.workbench import server
from wslabel.workbench.server import token_for

TOKEN = "a-token-for-the-tests"


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("server")
    (folder / "mine.yml").write_text(RULES)
    (folder / "private.txt").write_text("hush\n")
    return folder


@pytest.fixture(scope="module")
def url(home):
    with serving(write_corpus(home / "texts.jsonl"), "--rules", "mine.yml", cwd=home) as served:
        yield served.url


def call(url, path, body=None):
    status, _, text = request(url, f"/api/{path}", body)
    return status, json.loads(text)


def test_it_listens_on_loopback_and_forbids_foreign_content(url):
    status, headers, _ = request(url, "/")
    assert (status, urlsplit(url).hostname) == (200, "127.0.0.1")
    assert "default-src 'self'" in headers["Content-Security-Policy"]
    assert request(url, "/api/state", Host=f"localhost:{urlsplit(url).port}")[0] == 200


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "other.test"},
        {"Host": "localhost.other.test:80"},
        {"Origin": "http://other.test"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec_Fetch_Site": "cross-site"},
    ],
    ids=str,
)
def test_foreign_requests_are_refused(url, headers):
    assert request(url, "/api/state", **headers)[0] == 403
    assert request(url, "/api/search", {"query": "oak"}, **headers)[0] == 403


def test_a_form_cannot_post(url):
    assert request(url, "/api/training/cancel", {}, Content_Type="text/plain")[0] == 415


def test_a_huge_request_is_refused(url):
    status, answer = call(url, "rules/edit", {"changes": {"terms": ["oak"] * 600_000}})
    assert status == 413 and "4 MB" in answer["error"]


@pytest.mark.parametrize("path", ["/../app.py", "/%2e%2e/app.py", "/mine.yml", "/docs"])
def test_only_the_page_is_served(url, path):
    assert request(url, path)[0] == 404


@pytest.mark.parametrize("key", ["terms", "import", "vars"])
def test_a_rule_cannot_name_a_file(url, home, key):
    rule = call(url, "rules")[1]["rules"][0]["key"]
    for path in ("rules/inspect", "rules/edit"):
        status, answer = call(url, path, {"key": rule, "changes": {key: "private.txt"}})
        assert status == 422 and key in answer["error"]
    assert (home / "mine.yml").read_text() == RULES


def test_training_takes_no_model_from_the_page(url):
    assert call(url, "training/start", {"model": "elsewhere"})[0] == 422


def test_a_pattern_cannot_break_out_of_its_rule(url, home):
    pattern = '"${oak}" | "\n- import: private.txt" | oak'
    status, added = call(url, "draft/accept", {"label": "../A: b", "pattern": pattern})
    *_, rule = wslabel.load_rules(home / "mine.yml")
    assert (status, rule.label, rule.pattern.text) == (200, "../A: b", pattern)
    call(url, "rules/undo", {"action": added["undo"]})
    assert (home / "mine.yml").read_text() == RULES


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("search", {"query": "\ud800"}),
        ("search", {"query": "oak", "page": -1}),
        ("search", {"query": "oak " * 2501}),
        ("rules/edit", {"changes": {}}),
        ("rules/edit", {"changes": {"name": "trees", "label": "A", "terms": ["elm"]}}),
        ("rules/edit", {"changes": {"name": "none", "label": "A", "terms": []}}),
        ("draft/example", {"label": " ", "place": {"id": "d0", "start": 0, "end": 2}}),
        ("draft/example", {"label": "A", "place": {"id": "d0", "start": 0, "end": 10**30}}),
        ("mark", {"label": "A", "right": True, "place": {"id": "gone", "start": 0, "end": 2}}),
        ("draft/accept", {"label": "A", "pattern": ""}),
        ("gold/save", {"id": "gone", "spans": [], "state": "done"}),
        ("rules/delete", {"key": "gone"}),
        ("rules/undo", {"action": "nothing"}),
    ],
)
def test_bad_requests_are_explained(url, path, body):
    status, answer = call(url, path, body)
    assert status in (400, 422) and answer["error"]


@pytest.mark.parametrize("query", ["<s>", "</s>", "[]*", "(?<arg> oak?)", '"', "\\", "(", "\0"])
@pytest.mark.parametrize("kind", ["words", "pattern"])
def test_odd_queries_are_answered(url, query, kind):
    assert call(url, "search", {"query": query, "kind": kind})[0] in (200, 400)


def test_the_demo_keeps_to_its_own_folder_and_its_token(tmp_path, monkeypatch):
    for name in ("XDG_CONFIG_HOME", "HOME", "APPDATA"):
        monkeypatch.setenv(name, str(tmp_path / "user"))
    (working := tmp_path / "working").mkdir()
    shipped = [*Path("data").rglob("*"), *Path("labelfns").glob("*.yml")]
    stamps = [path.stat().st_mtime_ns for path in shipped]
    with serving("--token", TOKEN, "--rules", "letters", cwd=working) as served:
        assert served.url.endswith(f"?token={TOKEN}")
        for path in ("/", "/?token=wrong", "/api/state", f"/api/state?token={TOKEN}"):
            assert request(served.url, path)[0] == 401
        cookie = request(served.url, f"/?token={TOKEN}")[1]["Set-Cookie"].partition(";")[0]
        state = json.loads(request(served.url, "/api/state", Cookie=cookie)[2])
        assert (state["documents"], state["gold"]) == (110, 40)
        body = {"label": "EVAL", "pattern": "I recommend []"}
        assert request(served.url, "/api/draft/accept", body, Cookie=cookie)[0] == 200
    assert served.process.returncode == 0
    [copy] = (tmp_path / "user").rglob("letters.yml")
    assert len(wslabel.load_rules(copy)) == len(wslabel.load_rules("letters")) + 1
    assert copy.parent.stat().st_mode & 0o077 == 0
    assert not any(working.iterdir())
    assert stamps == [path.stat().st_mtime_ns for path in shipped]


def test_any_other_address_gets_a_token():
    assert token_for("127.0.0.1", None) is None
    assert len(token_for("0.0.0.0", None)) >= 32
    with pytest.raises(WslabelError, match="too weak"):
        token_for("0.0.0.0", "secret")


def test_bad_starts_name_the_fix(url, home, capsys):
    corpus = home / "texts.jsonl"
    for arguments, fix in [
        ([corpus, "--port", urlsplit(url).port], "another --port"),
        ([home, "--folder", home / "inside", "--port", 0], "outside it with --folder"),
        ([corpus, "--gold", corpus, "--port", 0], "also an input"),
    ]:
        assert run("serve", "--no-browser", *arguments) == 1
        assert fix in capsys.readouterr().err


@pytest.mark.parametrize(
    ("name", "format"), [("a.jsonl", "doccano"), ("a.jsonl", "prodigy"), ("a.csv", "csv")]
)
def test_gold_in_another_format_is_copied_once(name, format, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(server, "serve", lambda *_: None)
    texts, gold = write_corpus(tmp_path / "texts.jsonl"), tmp_path / name
    command = "serve", texts, "--gold", gold, "--folder", tmp_path / "work"
    for trees, label in [(["oak"], "TREE"), (["oak", "ash"], "PLANT")]:
        records = [{"text": f"an {tree}", "spans": [[3, 6, label]]} for tree in trees]
        wslabel.write(records[::-1], gold, format=format)
        hers = gold.read_bytes()
        assert run(*command) == 0 and gold.read_bytes() == hers
    copies = wslabel.read(tmp_path / "work" / "gold.jsonl")
    assert [(own.text, own.spans[0].label) for own in copies] == [
        ("an oak", "TREE"),
        ("an ash", "PLANT"),
    ]
    assert "other spans" in capsys.readouterr().err
