"""The eight rows of the poster's Table 2 on a public set, and the default recipe below them.

The poster's letters are private, so the data differs. As there, the gold is 692 sentences.
"""

import argparse
from dataclasses import replace
from random import Random

import wslabel
from experiments.data import load
from wslabel.corpus.annotated import annotated_sentences
from wslabel.extractor.comparison import compare_sides, format_comparison
from wslabel.scoring import Report

_GOLD_SENTENCES = 692
_TASKS = {  # the rule pack, and how the language model is told what to find
    "wikiwars": ("time", {"TIMEX2": "dates, times and durations"}),
    "substanreview": ("reviews", {"EVAL": "claims that praise or criticize the paper"}),
    "laptopreview-weak": ("laptop", {"TERM": "parts and aspects of a laptop"}),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data_set", choices=_TASKS)
    parser.add_argument("--llm", required=True, help="the language model of row 5")
    parser.add_argument("--model", help="the encoder")
    options = parser.parse_args()
    pack, descriptions = _TASKS[options.data_set]
    rules, train = wslabel.load_rules(pack), load(options.data_set, "train")
    test = wslabel.read(load(options.data_set, "test"))
    gold = Random(0).sample([*annotated_sentences(train)], _GOLD_SENTENCES)
    texts = wslabel.read([replace(document, spans=None) for document in train])

    def sides(weak: bool, with_gold: bool, recipe: str) -> dict[str, Report]:
        extractor = wslabel.train(
            texts,
            rules if weak else None,
            gold=gold if with_gold else None,
            recipe=recipe,
            model=options.model,
        )
        extractor.rules = rules  # the model of gold alone is united with them too
        reports = compare_sides(extractor, test)
        print(f"{recipe}, weak labels {weak}, gold {with_gold}\n{format_comparison(reports)}\n")
        return reports

    ways = {"gold": (False, True), "weak labels": (True, False), "both": (True, True)}
    poster = {name: sides(*way, "poster") for name, way in ways.items()}
    prompted = wslabel.plugins.llm.few_shot(options.llm, gold, descriptions)
    rows = {"(1) rules": poster["gold"]["rules"]}
    rows |= {f"({n}) model, {name}": poster[name]["model"] for n, name in enumerate(ways, 2)}
    rows[f"(5) {options.llm}"] = wslabel.evaluate(test, wslabel.label(test, prompted))
    rows |= {f"({n}) union, {name}": poster[name]["union"] for n, name in enumerate(ways, 6)}
    for name in ("weak labels", "both"):
        rows[f"default union, {name}"] = sides(*ways[name], "default")["union"]
    print(format_comparison(rows))


if __name__ == "__main__":
    main()
