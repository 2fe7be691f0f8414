"""Time the workbench on all of wikipedia-en, in Chromium: from the key or click to the paint.

python -m experiments.workbench_speed
"""

from statistics import median
from tempfile import TemporaryDirectory

from playwright.sync_api import Page

from experiments.browsing import LAPTOP, chromium, drag, serving
from experiments.data import wikipedia_corpus
from wslabel.table import format_table

WORDS = [
    "the",
    "mayor of",
    "was born in",
    "New York",
    "university",
    "U.S.",
    "1984",
    "universi",
    "qzxv",
]
PATTERNS = [
    "[lemma=mayor] of (?<arg> [tag=NNP]+)",
    "[tag=JJ] [tag=NN] of",
    "/.+ology/",
    "[entity=PERSON]+ [lemma=say]",
    "[lemma=found] >dobj [tag=/NN.*/]",
]
MILLIONS = ["[]", "(?<arg> [tag=/NN.*/])"]
# What to search for, and the first and last token of the entity in its first result.
EXAMPLES = [
    ("mayor of Rome", "Rome", "Rome"),
    ("born in Paris", "Paris", "Paris"),
    ("University of Chicago", "University", "Chicago"),
    ("capital of France", "France", "France"),
    ("in March 1945", "March", "1945"),
    ("President Abraham Lincoln", "Abraham", "Lincoln"),
]

# Starts at the next event of a type. Stops after the frame in which `changed` has new children,
# `shown` is there and `waiting` is not.
_STOPWATCH = """([type, changed, shown, waiting]) => {
  const find = (selector) => document.querySelector(selector);
  const old = find(changed)?.firstChild;
  window.timing = new Promise((resolve) => addEventListener(type, ({ timeStamp }) => {
    window.started = timeStamp;
    const check = () => {
      const isDone = find(changed)?.firstChild !== old && find(shown) && !find(waiting);
      if (isDone) setTimeout(() => resolve(performance.now() - timeStamp));
      else requestAnimationFrame(check);
    };
    requestAnimationFrame(check);
  }, { once: true, capture: true }));
}"""
_RESULTS = [".results", ".total", ".search[aria-busy]"]
_CANDIDATES = [".candidates", ".candidate .samples", ".workspace[aria-busy], .skeleton"]


def search(page: Page, query: str) -> float:
    page.evaluate(_STOPWATCH, ["input", *_RESULTS])
    page.get_by_label("Search").fill(query)
    return page.evaluate("timing")


def turn_to(page: Page, number: int) -> float:
    page.get_by_label("Page").fill(str(number))
    page.evaluate(_STOPWATCH, ["keydown", *_RESULTS])
    page.keyboard.press("Enter")
    return page.evaluate("timing")


def candidates(page: Page, query: str, first: str, last: str) -> float:
    search(page, query)
    drag(page.locator(".results .passage", has_text=query).first, first, last)
    page.get_by_label("New label").fill("ENTITY")
    page.evaluate(_STOPWATCH, ["keydown", *_CANDIDATES])
    page.keyboard.press("Enter")
    milliseconds = page.evaluate("timing")
    page.get_by_role("button", name="Start over").click()
    page.locator(".welcome").wait_for()
    return milliseconds


def main() -> None:
    with (
        TemporaryDirectory() as folder,
        serving(wikipedia_corpus(), "--folder", folder) as server,
        chromium() as browser,
    ):
        page = browser.new_page(viewport=LAPTOP)
        page.goto(server.url)
        page.locator(".total").wait_for()
        print(page.locator(".corpus").inner_text())
        # The server may still be loading the matcher and the synthesizer.
        times = {"first candidates after the start": [candidates(page, "in Rome", "Rome", "Rome")]}
        times["search for words"] = [search(page, query) for query in WORDS]
        times["search for a pattern"] = [search(page, query) for query in PATTERNS]
        for pattern in MILLIONS:
            first_page = search(page, pattern)
            name = f"{pattern}, {page.locator('.total', has_not_text='Over').inner_text()}"
            times[f"{name}: first page"] = [first_page]
            times[f"{name}: counted"] = [page.evaluate("performance.now() - started")]
            times[f"{name}: other pages"] = [turn_to(page, n) for n in (2, 3, 25_000, 10**9)]
        times["candidates, with their samples"] = [candidates(page, *own) for own in EXAMPLES]
    rows = [[k, str(len(v)), f"{median(v):.0f}", f"{max(v):.0f}"] for k, v in times.items()]
    print(format_table([["", "runs", "median ms", "slowest ms"], *rows], left=1))


if __name__ == "__main__":
    main()
