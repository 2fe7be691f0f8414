"""Arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

_ANY_TEXTS = "A file, a folder or an indexed corpus."

Texts = Annotated[Path, Argument(metavar="TEXTS", help=_ANY_TEXTS, readable=False)]
CorpusPath = Annotated[Path, Argument(metavar="CORPUS", help=_ANY_TEXTS, readable=False)]
RulesPath = Annotated[
    Path | None,
    Option("--rules", metavar="RULES", help="A YAML file, a Python file or a folder of them."),
]
OutputFile = Annotated[
    str | None,
    Option("-o", "--output", metavar="FILE", help="A .jsonl or .conll file. Default: stdout."),
]
FromFormat = Annotated[
    str | None,
    Option("--from", metavar="FORMAT", help="The input's format, where its name does not tell."),
]
ToFormat = Annotated[
    str | None, Option("--to", metavar="FORMAT", help="The output's format: jsonl or conll.")
]
TextColumn = Annotated[
    str | None, Option(metavar="NAME", help="The column or key with the text. Default: text.")
]
Pipeline = Annotated[
    str | None,
    Option(
        metavar="NAME",
        help="The spaCy pipeline for tags, lemmas, entities and edges. Default: en_core_web_sm.",
    ),
]
AggregatorName = Annotated[
    str | None,
    Option(
        "--aggregator",
        metavar="NAME",
        help="How votes become weak labels: majority (the default), hmm or snorkel.",
    ),
]
AsJson = Annotated[bool, Option("--json", help="Print JSON.")]
