"""The `wslabel` command. Each command imports what it needs when it runs, so help is instant."""

import atexit
import gc
import io
import logging
import os
import sys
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
from wslabel.cli.synthesize import synthesize
from wslabel.cli.train import train
from wslabel.errors import WslabelError, logger
from wslabel.lean_imports import claim_process

# Typer's own tracebacks would print local variables, and with them the user's text.
app = typer.Typer(no_args_is_help=True, rich_markup_mode=None, pretty_exceptions_enable=False)
_MAIN_JOB = demo, index, search, synthesize, label, train, predict, evaluate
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


class _ToStderr(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        prefix = "warning: " if record.levelno >= logging.WARNING else ""
        print(prefix + record.getMessage(), file=sys.stderr)


def main(arguments: list[str] | None = None) -> None:
    """Bad input exits with 1 and bad usage with 2. Ctrl-C and a closed pipe end quietly."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a console may lack a character
    atexit.register(gc.freeze)  # sweeping the libraries' objects at exit takes a quarter second
    handler = _ToStderr()
    logger.addHandler(handler)
    logger.setLevel(logging.INFO)
    try:
        try:
            app(arguments, prog_name="wslabel")
        finally:
            sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
    except (WslabelError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(1)
    finally:
        logger.removeHandler(handler)
