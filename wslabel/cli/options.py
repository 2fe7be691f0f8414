"""Arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

_ANY_TEXTS = "A file, a folder or an indexed corpus."

Texts = Annotated[Path, Argument(metavar="TEXTS", help=_ANY_TEXTS, readable=False)]
CorpusPath = Annotated[Path, Argument(metavar="CORPUS", help=_ANY_TEXTS, readable=False)]
RulesPath = Annotated[
    Path | None,
    Option(
        "--rules",
        metavar="RULES",
        help="A YAML file, a Python file, a folder of them, or a pack, such as letters.",
    ),
]
OutputFile = Annotated[
    str | None,
    Option(
        "-o",
        "--output",
        metavar="FILE",
        help="A file, in the format that its name tells (.jsonl, .conll, .csv, .xlsx, ...). "
        "Default: stdout.",
    ),
]
FromFormat = Annotated[
    str | None,
    Option("--from", metavar="FORMAT", help="The input's format, where its name does not tell."),
]
ToFormat = Annotated[
    str | None,
    Option(
        "--to",
        metavar="FORMAT",
        help="The output's format: jsonl, csv, xlsx, parquet, conll (or iob1, iob2, bilou), "
        "conllu, brat, pubtator, labelstudio, doccano, prodigy or docbin.",
    ),
]
TextColumn = Annotated[
    str | None, Option(metavar="NAME", help="The column or key with the text. Default: text.")
]
Pipeline = Annotated[
    str | None,
    Option(
        "--pipeline",
        "--lang",
        metavar="NAME",
        help="The texts' language, such as de, or a spaCy pipeline, which also gives tags, lemmas, "
        "entities and edges. Default: en_core_web_sm.",
    ),
]
AggregatorName = Annotated[
    str | None,
    Option(
        "--aggregator",
        metavar="NAME",
        help="How votes become weak labels: consensus (the default), majority, hmm or snorkel.",
    ),
]
SchedulerAddress = Annotated[
    str | None,
    Option(
        "--scheduler",
        metavar="ADDRESS",
        help="Send the texts to this Dask cluster to be worked on, such as tcp://host:8786.",
    ),
]
AsJson = Annotated[bool, Option("--json", help="Print JSON.")]
