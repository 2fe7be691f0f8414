"""`wslabel demo`."""

from pathlib import Path

import wslabel
from wslabel.cli.train import ModelName
from wslabel.document import MODEL_SOURCE
from wslabel.model import DEFAULT_MODEL
from wslabel.table import one_line

_EXAMPLES = 6


def demo(model: ModelName = DEFAULT_MODEL) -> None:
    """Run the whole job on recommendation letters: rules, training, union and scores."""
    from wslabel.extractor.comparison import format_comparison
    from wslabel.rules.packs import packs

    letters, test = (wslabel.read(demo_letters(split)) for split in ("train", "test"))
    rules = wslabel.load_rules(packs()["letters"])
    print(
        "Finding evaluative expressions in recommendation letters. The letters are\n"
        "model-written and model-labelled: they show the flow, and are no benchmark.\n"
    )
    print(f"1. {len(rules)} rules vote on {len(letters)} letters that have no labels.\n")
    print(wslabel.analyze(letters, rules))
    print(f"\n2. {model} learns from their votes.\n", flush=True)
    extractor = wslabel.train(letters, rules, model=model)

    sides = extractor.predict_sides(test)
    added = [
        f"   {span.confidence:.2f}  {one_line(letter.text[span.start : span.end])}"
        for letter in sides["union"]
        for span in letter.spans
        if span.sources == (MODEL_SOURCE,)
    ]
    print(f"\n3. In {len(test)} new letters the model adds {len(added)} spans. The surest:\n")
    print(*sorted(added, reverse=True)[:_EXAMPLES], sep="\n")
    print("\n4. Scores against those letters' labels.\n")
    print(format_comparison({side: wslabel.evaluate(test, own) for side, own in sides.items()}))


def demo_letters(split: str) -> Path:
    from wslabel.rules.packs import SHIPPED

    return SHIPPED / "data" / "letters" / f"{split}.jsonl"
