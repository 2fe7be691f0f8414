"""The eight rows of the poster's Table 2 on public sets, and the default recipe below them.

The poster's letters are private, so the data differs. As there, the gold is 692 sentences.
"""

from dataclasses import replace
from random import Random

import wslabel
from experiments.data import load
from experiments.results import remembered, resumable_parser
from wslabel.corpus.annotated import annotated_sentences
from wslabel.document import Document
from wslabel.extractor.comparison import compare_sides
from wslabel.scoring import Report
from wslabel.table import format_table

_GOLD_SENTENCES = 692
_TASKS = {  # the rule pack, and how the language model is told what to find
    "wikiwars": ("time", {"TIMEX2": "dates, times and durations"}),
    "substanreview": ("reviews", {"EVAL": "claims that praise or criticize the paper"}),
    "laptopreview-weak": ("laptop", {"TERM": "parts and aspects of a laptop"}),
}
_ROWS = [  # a title, the recipe, what it learns, and the side that is scored
    ("(1) rules", "poster", "gold", "rules"),
    ("(2) model, gold", "poster", "gold", "model"),
    ("(3) model, weak labels", "poster", "weak labels", "model"),
    ("(4) model, both", "poster", "both", "model"),
    ("(5) prompted", None, None, "prompted"),
    ("(6) union, gold", "poster", "gold", "union"),
    ("(7) union, weak labels", "poster", "weak labels", "union"),
    ("(8) union, both", "poster", "both", "union"),
    ("default, weak labels", "default", "weak labels", "union"),
    ("default, both", "default", "both", "union"),
]


def trained(data_set: str, recipe: str, learned: str, model: str | None) -> dict[str, list[float]]:
    rules = wslabel.load_rules(_TASKS[data_set][0])
    extractor = wslabel.train(
        [replace(document, spans=None) for document in load(data_set, "train")],
        None if learned == "gold" else rules,
        gold=None if learned == "weak labels" else _gold(data_set),
        recipe=recipe,
        model=model,
    )
    extractor.rules = rules  # the model of gold alone is united with them too
    reports = compare_sides(extractor, load(data_set, "test"))
    return {side: _figures(report) for side, report in reports.items()}


def prompted(data_set: str, llm: str) -> dict[str, list[float]]:
    test = wslabel.read(load(data_set, "test"))
    rules = wslabel.plugins.llm.few_shot(llm, _gold(data_set), _TASKS[data_set][1])
    return {"prompted": _figures(wslabel.evaluate(test, wslabel.label(test, rules)))}


def _gold(data_set: str) -> list[Document]:
    return Random(0).sample([*annotated_sentences(load(data_set, "train"))], _GOLD_SENTENCES)


def _figures(report: Report) -> list[float]:
    relaxed = report.relaxed
    return [100 * n for n in (relaxed.precision, relaxed.recall, relaxed.f1, report.exact.f1)]


def main() -> None:
    parser = resumable_parser(__doc__, [*_TASKS])
    parser.add_argument("--llm", default="HuggingFaceTB/SmolLM2-360M-Instruct", help="of row 5")
    options = parser.parse_args()

    for name in options.sets:
        rows = [[name, "relaxed P", "R", "F1", "exact F1"]]
        for title, recipe, learned, side in _ROWS:
            if recipe:
                run = remembered(options.results, trained, name, recipe, learned, options.model)
            else:
                run = remembered(options.results, prompted, name, options.llm)
            rows.append([title, *(f"{figure:.1f}" for figure in run[side])])
        print(format_table(rows, left=1), end="\n\n")


if __name__ == "__main__":
    main()
