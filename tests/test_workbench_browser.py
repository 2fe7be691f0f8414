"""The whole loop in Chromium. Each test takes up the work where the one before left it."""

import re
from contextlib import ExitStack
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect
from support import needs_pipeline, read_jsonl
from tiny_model import save_tiny_model
from workbench_support import ACCENTED, CITIES, MARKUP, RULES, write_corpus

import wslabel
from experiments.browsing import CHROMIUM, LAPTOP, chromium, drag, serving

pytestmark = [
    needs_pipeline,
    pytest.mark.skipif(not CHROMIUM, reason="install Chromium, or name it in WSLABEL_CHROMIUM"),
]
expect.set_options(timeout=60_000)  # the first run compiles the matcher


@pytest.fixture(scope="module")
def bench(tmp_path_factory):
    home = tmp_path_factory.mktemp("workbench")
    rules, folder = home / "mine.yml", home / "texts-workbench"
    rules.write_text(RULES)
    arguments = [write_corpus(home / "texts.jsonl"), "--rules", rules, "--epochs", 40]
    arguments += ["--model", save_tiny_model(home / "tiny")]
    faults = []
    with ExitStack() as stack:
        server = stack.enter_context(serving(*arguments, cwd=home))
        context = stack.enter_context(chromium()).new_context(viewport=LAPTOP)
        context.set_default_timeout(60_000)
        context.on("weberror", lambda error: faults.append(error.error))
        context.on("request", lambda r: r.url.startswith(server.url) or faults.append(r.url))
        page = context.new_page()
        page.goto(server.url)

        def kill_and_restart():
            server.process.kill()
            server.process.wait()
            stack.enter_context(serving(*arguments, "--port", urlsplit(server.url).port, cwd=home))

        yield SimpleNamespace(page=page, rules=rules, folder=folder, restart=kill_and_restart)
    assert not faults


@pytest.fixture
def page(bench):
    return bench.page


def go(page, name):
    page.locator("nav").get_by_role("link", name=name).click()
    expect(page).to_have_title(f"{name} · wslabel")


def press(scope, name):
    scope.get_by_role("button", name=name, exact=True).first.click()


def search(page, query, total):
    page.get_by_label("Search").fill(query)
    expect(page.locator(".search")).not_to_have_attribute("aria-busy", "true")
    expect(page.locator(".total")).to_have_text(total)
    return page.locator(".results .passage")


def settled(page):
    """The candidates, once they answer the examples."""
    expect(page.locator(".workspace")).not_to_have_attribute("aria-busy", "true")
    expect(page.get_by_role("button", name="Other rules")).to_be_visible()
    expect(page.locator(".candidate .skeleton")).to_have_count(0)
    return page.locator(".candidate")


def patterns(page):
    return [box.input_value() for box in settled(page).get_by_label("Pattern").all()]


def marked(record, key="spans"):
    return [record["text"][own["start"] : own["end"]] for own in record[key]]


def test_the_first_screen_says_what_to_do(page):
    expect(page.locator(".welcome")).to_contain_text("Search")
    expect(page.locator(".results li")).to_have_count(20)


def test_search_by_words_and_by_pattern(page):
    search(page, "It is day", "150 matches")
    page.get_by_label("Page").fill("8")
    page.keyboard.press("Enter")
    expect(page.locator(".results li")).to_have_count(10)
    expect(page.locator(".results li").last).to_contain_text("It is day 149.")
    search(page, "played the [] of (?<arg> [])", "1 match")
    expect(page.locator(".results .capture")).to_have_text("Casterbridge")
    page.get_by_label("Search").fill('"🌳" [tag=NN oak]')
    expect(page.locator(".search .error mark")).to_have_text("o")


def test_markup_is_shown_as_text(page):
    passage = search(page, "wall", "1 match")
    expect(passage).to_have_text(f"They wrote {MARKUP} on a wall.")
    drag(passage, "wall")
    page.get_by_label("New label").fill("<i>X</i>")
    page.keyboard.press("Enter")
    expect(page.locator(".workspace .chip")).to_have_text("<i>X</i>")
    settled(page)
    expect(page.locator("main img, main i, .passage b")).to_have_count(0)
    press(page, "Start over")
    expect(page.locator(".welcome")).to_be_visible()


def test_a_selection_after_emoji_and_accents_snaps_to_tokens(page, bench):
    drag(search(page, "zoe", "1 match"), "São", "Paulo")
    page.get_by_label("New label").fill("CITY")
    page.keyboard.press("Enter")
    settled(page)
    [example] = read_jsonl(bench.folder / "examples.jsonl")
    assert (example["text"], marked(example)) == (ACCENTED, ["São Paulo"])


def test_candidates_stand_side_by_side_and_give_way_to_others(page):
    first = patterns(page)
    cards = settled(page)
    assert len({card.bounding_box()["y"] for card in cards.all()}) == 1 < len(first)
    for part in (".reading", ".count", ".common", ".samples"):
        expect(cards.first.locator(part)).not_to_be_empty()
    press(page, "Other rules")
    expect(cards.first.get_by_label("Pattern")).not_to_have_value(first[0])
    assert not set(first) & set(patterns(page))


def test_marked_context_steers_the_candidates(page, bench):
    drag(page.locator(".examples .passage"), "mayor", "of")
    expect(page.locator(".examples .token.context")).to_have_text(["mayor", "of"])
    [example] = read_jsonl(bench.folder / "examples.jsonl")
    assert marked(example, "context") == ["mayor of"]
    assert "mayor" in patterns(page)[0]


def test_a_pattern_is_edited_live_and_marks_estimate_its_precision(page, bench):
    card = settled(page).first
    card.get_by_label("Pattern").fill("mayor of (?<arg> [tagg=NNP])")
    expect(card.get_by_role("alert")).to_contain_text("no layer `tagg`; use tag")
    expect(card.get_by_role("button", name="Accept")).to_be_disabled()
    card.get_by_label("Pattern").fill("(played | thanked) the mayor of (?<arg> [tag=NNP]+)")
    expect(card.locator(".count")).to_have_text("2 matches2 new")

    press(card.locator(".samples li", has_text="Paulo"), "Right")
    expect(card.locator(".precision")).to_have_text("100% right (1/1)21–100%")
    press(card.locator(".samples li", has_text="Casterbridge"), "Wrong")
    expect(card.locator(".precision")).to_have_text("50% right (1/2)9–91%")
    negative = read_jsonl(bench.folder / "examples.jsonl")[-1]
    assert "Casterbridge" in negative["text"] and negative["spans"] == []

    press(page, "Update the candidates")
    for other in settled(page).all()[1:]:
        expect(other).not_to_contain_text("Casterbridge")


def test_starting_over_can_be_undone(page):
    own = patterns(page)[0]
    press(page, "Start over")
    expect(page.locator(".welcome")).to_be_visible()
    press(page.locator(".toast"), "Undo")
    assert patterns(page)[0] == own
    expect(page.locator(".negatives summary")).to_have_text("1 negative example")


def test_a_killed_server_and_a_second_tab_lose_nothing(page, bench):
    before = patterns(page)
    bench.restart()
    page.reload()
    assert patterns(page) == before
    with page.context.new_page() as second:
        second.goto(page.url)
        assert patterns(second) == before
        expect(second.locator(".negatives summary")).to_have_text("1 negative example")


def test_an_accepted_rule_joins_the_file_and_can_be_undone(page, bench):
    card = settled(page).first
    card.get_by_label("Pattern").fill("mayor of (?<arg> [tag=NNP]+)")
    expect(card.locator(".common")).to_contain_text("Oslo")
    press(card, "Accept")
    expect(page.locator(".welcome")).to_be_visible()
    press(page.locator(".toast"), "Undo")
    card = settled(page).first
    assert bench.rules.read_text() == RULES

    bench.rules.write_text("# Written meanwhile.\n" + RULES)
    press(card, "Accept")
    expect(page.locator(".welcome")).to_be_visible()
    assert bench.rules.read_text().startswith("# Written meanwhile.\n" + RULES)
    assert [rule.name for rule in wslabel.load_rules(bench.rules)][-1] == "mayor-of-city"
    expect(page.locator(".results .token.ruled")).to_have_text(["São", "Paulo"])


def test_rules_are_measured_edited_disabled_and_deleted(page, bench):
    go(page, "Rules")
    before, rows = bench.rules.read_text(), page.locator("tr.rule")
    _, expected = wslabel.analyze(bench.rules.with_name("texts.jsonl"), bench.rules)
    expect(rows.last.locator("td").nth(2)).to_have_text(str(expected.matches))

    press(rows.first, "Edit")
    page.get_by_label("Name", exact=True).fill(MARKUP)
    page.get_by_label("Words or phrases").fill("oak\nwall")
    expect(page.locator(".rule-editor .common")).to_contain_text("wall")
    press(page, "Save")
    expect(rows.first.locator(".what b")).to_have_text(MARKUP)
    assert "# common ones" in bench.rules.read_text()
    rows.last.get_by_role("switch").click()
    expect(page.locator("tr.disabled")).to_have_count(2)
    press(rows.first, "Delete")
    expect(rows).to_have_count(2)
    for action in ("Delete", "Disable", "Edit"):
        page.get_by_role("button", name=f"Undo: {action}").click()
    expect(rows.first.locator(".what b")).to_have_text("trees")
    assert bench.rules.read_text() == before


def test_many_rules_and_labels_fit_the_page(page, bench):
    before, rows = bench.rules.read_text(), page.locator("tr.rule")
    more = "".join(f"  - {{name: r{n}, label: L{n}, pattern: word{n}}}\n" for n in range(150))
    bench.rules.write_text(before + more)
    page.reload()
    expect(rows).to_have_count(100)
    page.get_by_label("Find a rule").press_sequentially("D149")
    expect(rows.locator(".what b")).to_have_text(["r149"])
    go(page, "Build")
    drag(search(page, "Casterbridge", "1 match").first, "played")
    expect(page.get_by_role("dialog", name="Label")).to_be_in_viewport(ratio=1)
    go(page, "Rules")
    bench.rules.write_text(before)
    page.reload()
    expect(rows).to_have_count(3)


def test_a_word_list_rules_out_an_exception(page, bench):
    press(page, "Add a word list")
    page.get_by_label("Words or phrases").fill("Casterbridge")
    page.get_by_label("Label", exact=True).fill("CITY")
    page.get_by_label("Rule these out").check()
    expect(page.locator(".new-list .reading")).to_have_text("Rules out “Casterbridge”.")
    press(page, "Save")
    expect(page.locator("tr.rule .chip").last).to_have_text("not CITY")
    assert wslabel.label(["He played the mayor of Casterbridge."], bench.rules)[0].spans == []


def test_gold_is_annotated_by_keyboard(page, bench):
    go(page, "Gold")
    expect(page.locator(".sheet")).to_be_visible()
    key = page.locator("button.label", has_text="CITY").locator("kbd").inner_text()
    for number in range(1, 7):
        expect(page.locator(".sheet .about")).to_contain_text(f"Passage {number}")
        for word in page.locator(".sheet .token").all_text_contents():
            if word in CITIES:
                page.keyboard.press(key)
            page.keyboard.press("ArrowRight")
        page.keyboard.press("Enter")
    expect(page.locator(".tally")).to_contain_text("6 passages")

    with page.expect_response("**/gold/save"):
        for pressed in ("Shift+ArrowRight", key):
            page.keyboard.press(pressed)
    page.reload()
    expect(page.locator(".sheet .token.entity")).to_have_count(2)
    gold = read_jsonl(bench.folder / "gold.jsonl")
    assert len(gold) == 6 and any(record["spans"] for record in gold)
    for record in gold:
        assert marked(record) == re.findall("|".join(CITIES), record["text"])


def test_training_can_be_cancelled_and_leaves_the_page_usable(page, bench):
    go(page, "Train")
    expect(page.locator(".scores tbody th")).to_have_text(["Rules"])
    press(page, "Train")
    press(page, "Cancel")
    expect(page.locator(".trainer")).to_contain_text("cancelled")
    assert not (bench.folder / "trained").exists()

    press(page, "Train")
    expect(page.locator("progress")).to_be_visible()
    go(page, "Build")
    search(page, "Casterbridge", "1 match")
    go(page, "Train")
    expect(page.locator("progress")).to_be_visible()
    expect(page.locator(".scores tbody th")).to_have_text(
        ["Rules", "Model", "Union"], timeout=240e3
    )


def test_scores_are_those_of_the_saved_extractor(page, bench):
    gold = bench.folder / "gold.jsonl"
    report = wslabel.evaluate(gold, wslabel.load(bench.folder / "trained/extractor").predict(gold))
    expect(page.get_by_role("heading", name="Scores on 6 gold passages")).to_be_visible()
    shown = page.locator(".scores tbody tr").last.locator("b").first.inner_text()
    assert int(shown.removesuffix("%")) == pytest.approx(100 * report.exact.f1, abs=0.5)
    press(page, "Rules")
    expect(page.locator(".mistakes li", has_text="Missed").first).to_contain_text("CITY")


def test_a_finding_becomes_a_rule_with_one_click(page, bench):
    go(page, "Review")
    tally = page.locator(".tally")
    before, rules = tally.inner_text(), len(wslabel.load_rules(bench.rules))
    press(page.locator(".findings li").first, "Make a rule")
    expect(page.locator(".toast")).to_contain_text("Saved")
    expect(page.get_by_text(before, exact=True)).to_have_count(0)
    assert len(wslabel.load_rules(bench.rules)) == rules + 1
    go(page, "Train")
    expect(page.locator(".scores tbody th").last).to_have_text("Rules now")
