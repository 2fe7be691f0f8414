"""`wslabel serve`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, get_app_dir

from wslabel.cli.demo import demo_letters
from wslabel.cli.options import FromFormat, Pipeline, RulesPath, TextColumn
from wslabel.cli.train import Epochs, ModelName

_DEMO_HINT = (
    "These are model-written recommendation letters. Search for “recommend”, and mark a phrase "
    "like “I strongly recommend him” as EVAL."
)


def serve(
    corpus: Annotated[
        Path | None,
        Argument(
            metavar="[CORPUS]",
            help="A file, a folder or an indexed corpus. Default: the demo letters.",
            readable=False,
        ),
    ] = None,
    rules: RulesPath = None,
    gold: Annotated[
        Path | None, Option(metavar="FILE", help="Annotated documents to score on and add to.")
    ] = None,
    folder: Annotated[
        Path | None,
        Option(metavar="PATH", help="Where the work is saved. Default: ./CORPUS-workbench."),
    ] = None,
    model: ModelName = None,
    epochs: Epochs = None,
    port: Annotated[
        int | None, Option(min=0, max=65535, metavar="N", help="Default: 8750, or any free one.")
    ] = None,
    host: Annotated[
        str, Option(metavar="ADDRESS", help="Any but a loopback address is guarded by a token.")
    ] = "127.0.0.1",
    token: Annotated[
        str | None,
        Option(metavar="SECRET", envvar="WSLABEL_TOKEN", help="Default: a new one, where needed."),
    ] = None,
    browser: Annotated[bool, Option(help="Open the page in a browser.")] = True,
    pipeline: Pipeline = None,
    from_format: FromFormat = None,
    text_column: TextColumn = None,
) -> None:
    """Open the workbench: make rules from examples, annotate gold, train and review."""
    from wslabel.rules import load_rules
    from wslabel.rules.packs import rule_path
    from wslabel.workbench import server
    from wslabel.workbench.gold import copy_gold
    from wslabel.workbench.settings import Settings, can_add_to, default_folder

    # The demo's work stays out of the working folder, which may be a checkout.
    folder = folder or (default_folder(corpus) if corpus else Path(get_app_dir("wslabel"), "demo"))
    pack = found if rules and (found := rule_path(rules)) != rules else None
    settings = Settings(
        corpus=corpus or demo_letters("train"),
        folder=folder,
        rules=folder / pack.name if pack else rules or folder / "rules.yml",
        gold=gold if gold and can_add_to(gold) else folder / "gold.jsonl",
        model=model,
        epochs=epochs,
        pipeline=pipeline,
        format=from_format,
        text_column=text_column,
        title="" if corpus else "Demo letters",
        hint="" if corpus else _DEMO_HINT,
    )
    if pack and not settings.rules.exists():  # the installed pack is never edited
        settings.make_folder()
        load_rules(pack).save(settings.rules)
    if not (corpus or gold or settings.gold.exists()):
        gold = demo_letters("test")
    if gold and gold != settings.gold:
        settings.make_folder()
        copy_gold(gold, settings.gold)
    server.serve(settings, host, port, token, browser)
