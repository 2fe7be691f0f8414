"""The weak-supervision benchmarks: their labeling functions as votes, and no training gold."""

from dataclasses import replace
from statistics import mean

import wslabel
from experiments.data import WEAK_SETS, load
from experiments.results import by_seed, resumable_parser
from wslabel.aggregate import Aggregator
from wslabel.corpus import Reading
from wslabel.extractor.comparison import compare_sides
from wslabel.extractor.dev_tuning import dev_policy
from wslabel.extractor.gold import read_gold
from wslabel.table import format_table

RECORDS = dict(zip(WEAK_SETS, (86.63, 76.55, 85.02, 66.87)))


def measure(data_set: str, seed: int, model: str | None) -> dict[str, float]:
    texts = [replace(document, spans=None) for document in load(data_set, "train", votes=True)]
    dev, test = (wslabel.read(load(data_set, split, votes=True)) for split in ("dev", "test"))
    extractor = wslabel.train(texts, seed=seed, model=model)
    scores = {side: own.exact.f1 for side, own in compare_sides(extractor, test).items()}

    # This is all that --dev changes, so one model serves both figures.
    judged = read_gold(dev, "dev", Reading(), lambda s: Aggregator()(extractor.rules.vote(s)))
    extractor.policy = dev_policy(judged, extractor.tagger, extractor.policy)
    scores["union, --dev"] = wslabel.evaluate(test, extractor.predict(test)).exact.f1
    return {name: 100 * score for name, score in scores.items()}


def main() -> None:
    parser = resumable_parser(__doc__, WEAK_SETS)
    parser.add_argument("--seeds", type=int, default=3)
    options = parser.parse_args()

    rows = []
    for name in options.sets:
        sides = by_seed(options, measure, name)
        means = [f"{mean(scores):.2f}" for scores in sides.values()]
        each = " ".join(f"{score:.2f}" for score in sides["union, --dev"])
        rows.append([name, *means, each, f"{RECORDS[name]}"])
    print(f"Exact F1 on test, the mean of {options.seeds} seeds")
    print(format_table([["data set", *sides, "by seed", "record"], *rows], left=1))


if __name__ == "__main__":
    main()
