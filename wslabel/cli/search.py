"""`wslabel search`."""

import sys
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

import wslabel
from wslabel.cli.options import CorpusPath, FromFormat, Pipeline, TextColumn
from wslabel.table import format_table, one_line

if TYPE_CHECKING:
    from wslabel.patterns import Match

_LINES, _COMMON_TEXTS, _CONTEXT, _ID_WIDTH = 20, 10, 36, 20


def search(
    corpus: CorpusPath,
    pattern: Annotated[str, Argument(metavar="PATTERN", help="Such as 'mayor of (?<arg> [])'.")],
    as_json: Annotated[bool, Option("--json", help="Print each match as a line of JSON.")] = False,
    limit: Annotated[
        int | None,
        Option(
            min=0, metavar="N", help=f"Show the first N matches. Default: {_LINES}; all as JSON."
        ),
    ] = None,
    pipeline: Pipeline = None,
    from_format: FromFormat = None,
    text_column: TextColumn = None,
) -> None:
    """Show a pattern's matches in context, and count what it captures."""
    import orjson

    from wslabel.patterns import Pattern

    query = Pattern(pattern)
    texts = wslabel.read(corpus, pipeline=pipeline, format=from_format, text_column=text_column)
    if as_json:
        records = (match.to_record() for match in texts.search(query, limit))
        sys.stdout.buffer.writelines(orjson.dumps(record) + b"\n" for record in records)
        return
    matches = texts.search(query)
    shown = matches[: _LINES if limit is None else limit]
    id_width = min(max((len(match.id) for match in shown), default=0), _ID_WIDTH)
    for match in shown:
        print(f"{one_line(match.id)[-id_width:]:{id_width}}  {_in_context(match)}")
    more = f", {len(shown):,} shown" if len(shown) < len(matches) else ""
    print("\n" * bool(shown) + f"{len(matches):,} match{'es' * (len(matches) != 1)}{more}")
    names: list[str | None] = [*dict.fromkeys(query.capture_names)]
    for name in [None, *names] if query.is_event or not names else names:
        if common := matches.most_common(_COMMON_TEXTS, name):
            heading = name or ("trigger" if query.is_event else "match")
            rows = [[text[:70], f"{count:,}"] for text, count in common]
            print("\n" + format_table([[heading, "count"], *rows], left=1))


def _in_context(match: "Match") -> str:
    text, (low, high) = match.document_text, match.sentence
    before = one_line(text[max(low, match.start - _CONTEXT) : match.start])
    after = one_line(text[match.end : min(high, match.end + _CONTEXT)])
    # A traversal's or an event's captures lie outside the match, perhaps out of sight.
    outside = [c for c in match.captures if c.start < match.start or c.end > match.end]
    captures = "".join(f"  {capture.name}={one_line(capture.text)}" for capture in outside)
    return f"{before:>{_CONTEXT}}[{one_line(match.text)}]{after}{captures}"
