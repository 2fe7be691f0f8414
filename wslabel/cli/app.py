"""The commands. Each imports what it needs when it runs, so help is instant."""

from typing import Annotated

import typer

import wslabel
from wslabel.cli.anonymize import anonymize
from wslabel.cli.convert import convert
from wslabel.cli.demo import demo
from wslabel.cli.evaluate import agree, evaluate
from wslabel.cli.index import index
from wslabel.cli.label import label
from wslabel.cli.predict import predict
from wslabel.cli.search import search
from wslabel.cli.serve import serve
from wslabel.cli.split import split
from wslabel.cli.synthesize import synthesize
from wslabel.cli.train import train
from wslabel.lean_imports import claim_process

# Typer's own tracebacks would print local variables, and with them the user's text.
app = typer.Typer(no_args_is_help=True, rich_markup_mode=None, pretty_exceptions_enable=False)
_MAIN_JOB = demo, index, split, search, synthesize, label, train, predict, evaluate
for command in (*_MAIN_JOB, agree, convert, anonymize, serve):
    # A summary that is given is wrapped, and one that is not is cut short.
    app.command(short_help=(command.__doc__ or "").partition("\n")[0])(command)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"wslabel {wslabel.__version__}")
        raise typer.Exit


@app.callback()
def _common(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """Find spans in your texts without labels: rules, weak labels, a tagger, and their union."""
    claim_process()
