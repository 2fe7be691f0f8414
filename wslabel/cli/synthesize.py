"""`wslabel synthesize`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

import wslabel
from wslabel.cli.options import CorpusPath, FromFormat, Pipeline, TextColumn
from wslabel.errors import WslabelError, logger
from wslabel.table import format_table

if TYPE_CHECKING:
    from wslabel.patterns import Corpus
    from wslabel.rules import Rules

_MOST_RULES_SHOWN, _COMMON_TEXTS, _WIDTH = 20, 4, 60


def synthesize(
    corpus: CorpusPath,
    examples: Annotated[
        Path,
        Option(
            "--examples",
            metavar="FILE",
            help="Documents with `spans`, and `context` if you like. One without is a negative.",
        ),
    ],
    output: Annotated[
        str | None, Option("-o", "--output", metavar="RULES.yml", help="Default: stdout.")
    ] = None,
    labels: Annotated[
        str | None,
        Option(metavar="A,B", help="Learn only the spans with these labels, and no relations."),
    ] = None,
    count: Annotated[
        int, Option(min=1, metavar="N", help="Candidates per rule. Only the best is enabled.")
    ] = 5,
    scorer: Annotated[
        str, Option(metavar="NAME", help="What guides the search: static or contextual.")
    ] = "static",
    steps: Annotated[int, Option(min=1, metavar="N", help="The most steps per search.")] = 1000,
    seconds: Annotated[float, Option(metavar="S", help="The most time per search.")] = 10,
    pipeline: Pipeline = None,
    from_format: FromFormat = None,
    text_column: TextColumn = None,
) -> None:
    """Write readable rules that find what some examples mark."""
    from wslabel.output import protect_inputs, replace_file
    from wslabel.rules.saving import YAML_SUFFIXES

    protect_inputs(output, corpus, examples)
    if output and Path(output).suffix.lower() not in ("", *YAML_SUFFIXES):
        raise WslabelError(f"{output}: rules are written as YAML. End the name with .yml.")
    chosen = [label.strip() for label in labels.split(",")] if labels else None
    with replace_file(output) as file:
        texts = wslabel.read(corpus, pipeline=pipeline, format=from_format, text_column=text_column)
        rules = wslabel.synthesize(
            texts, examples, labels=chosen, count=count, scorer=scorer, steps=steps, seconds=seconds
        )
        file.write(rules.to_yaml().encode())
    # The table quotes the corpus, so it never goes to stderr, which is often logged.
    if output not in (None, "-") and len(rules) <= _MOST_RULES_SHOWN:
        print(_table(rules, texts))
    enabled = sum(rule.enabled for rule in rules)
    logger.info(f"{enabled:,} of {len(rules):,} rules enabled. Try them with `wslabel label`.")


def _table(rules: "Rules", corpus: "Corpus") -> str:
    from collections import Counter
    from dataclasses import replace

    import numpy as np

    from wslabel.patterns.spelling import span_texts
    from wslabel.rules import Rules

    everything = Rules(replace(rule, enabled=True) for rule in rules)
    found: list[Counter[str]] = [Counter() for _ in rules]
    for votes in map(everything.vote, corpus.shards):
        for number, texts in enumerate(found):
            own = np.flatnonzero(votes.voter == number)
            texts.update(span_texts(votes.shard, votes.start[own], votes.end[own]))
    rows = [["rule", "enabled", "finds most often", "matches"]]
    for rule, texts in zip(rules, found):
        common = ", ".join(text for text, _ in texts.most_common(_COMMON_TEXTS))
        rows.append([rule.name, "yes" * rule.enabled, common[:_WIDTH], f"{texts.total():,}"])
    return format_table(rows, left=3)
