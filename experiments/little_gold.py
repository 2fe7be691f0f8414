"""200 annotated sentences and unlabelled text: `synthesize`, then `train --gold`."""

from dataclasses import replace
from random import Random
from statistics import mean

import wslabel
from experiments.data import load
from experiments.results import by_seed, resumable_parser
from wslabel.corpus.annotated import annotated_sentences
from wslabel.extractor.comparison import compare_sides
from wslabel.table import format_table

DATA_SETS = "wikigold-weak", "laptopreview-weak", "wikiwars", "ncbi-disease-weak"
_SENTENCES = 200
_ALONE = "rules", "gold", "gold --only model"


def measure(data_set: str, seed: int, model: str | None) -> dict[str, float]:
    train, test = load(data_set, "train"), wslabel.read(load(data_set, "test"))
    gold = Random(seed).sample([*annotated_sentences(train)], _SENTENCES)
    texts = wslabel.read([replace(document, spans=None) for document in train])
    rules = wslabel.synthesize(texts, gold)
    both = compare_sides(wslabel.train(texts, rules, gold=gold, seed=seed, model=model), test)
    alone = compare_sides(wslabel.train(texts, gold=gold, seed=seed, model=model), test)
    reports = dict(zip(_ALONE, (both["rules"], alone["union"], alone["model"])), both=both["union"])
    return {
        f"{name}, {match}": 100 * getattr(report, match).f1
        for match in ("relaxed", "exact")
        for name, report in reports.items()
    }


def main() -> None:
    parser = resumable_parser(__doc__, DATA_SETS)
    parser.add_argument("--seeds", type=int, default=3)
    options = parser.parse_args()

    rows = []
    for name in options.sets:
        run = {figure: mean(own) for figure, own in by_seed(options, measure, name).items()}
        gain = run["both, relaxed"] - max(run[f"{side}, relaxed"] for side in _ALONE)
        rows.append([name, *(f"{score:.1f}" for score in run.values()), f"{gain:+.1f}"])
    print(f"F1 on test, the mean of {options.seeds} draws")
    print(format_table([["data set", *run, "relaxed gain"], *rows], left=1))


if __name__ == "__main__":
    main()
