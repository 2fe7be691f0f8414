"""Check that a document's offsets lie in its text, whichever format it came from."""

from collections.abc import Iterable, Sequence
from operator import le, lt
from typing import Any
from unicodedata import normalize

from wslabel.document import Document, Tokens
from wslabel.errors import WslabelError

COUNTING = "Offsets count characters (code points) from 0, and the end is exclusive."


def check_document(document: Document, where: str) -> None:
    text = document.text
    if not text.isascii():
        try:
            text.encode()
        except UnicodeEncodeError as error:
            raise WslabelError(
                f"{where}: character {error.start} is half of a surrogate pair. Remove it."
            ) from None
    check_spans(document, where)
    if document.votes:
        _check_inside(document.votes, "vote", len(text), where)
    for number, relation in enumerate(document.relations, 1):
        _check_inside(relation.arguments, f"relation {number}, argument", len(text), where)
    for number, (start, end) in enumerate(document.context, 1):
        _check_offsets(start, end, len(text), f"{where}: context {number}")
    if document.sentences:
        starts, ends = zip(*document.sentences)
        _check_in_order(starts, ends, "sentence", len(text), where)
    if document.tokens is not None:
        check_tokens(document.tokens, where)


def check_spans(document: Document, where: str) -> None:
    text = document.text
    for number, span in enumerate(document.spans or (), 1):
        if span.extra or not 0 <= span.start < span.end <= len(text):
            what = f"{where}: span {number}"
            _check_offsets(span.start, span.end, len(text), what)
            check_stored_text(span.extra.get("text"), text[span.start : span.end], what)


def check_tokens(tokens: Tokens, where: str) -> None:
    count = len(tokens)
    for name, column in [("ends", tokens.ends), *tokens.layers.items()]:
        if len(column) != count:
            raise WslabelError(
                f"{where}: {name!r} has {len(column)} values for {count} tokens. Give one a token."
            )
    _check_in_order(tokens.starts, tokens.ends, "token", len(tokens.text), where)
    for head, dependent, _ in tokens.edges or ():
        if not (0 <= head < count and 0 <= dependent < count):
            raise WslabelError(
                f"{where}: an edge joins tokens {head} and {dependent}, but there are {count}. "
                "Count the document's tokens from 0, and give a root no edge."
            )


def check_stored_text(stored: Any, actual: str, what: str) -> None:
    """A copy of the text beside the offsets gives away a tool that counts them differently."""
    if isinstance(stored, str) and stored != actual and _words(stored) != _words(actual):
        raise WslabelError(
            f'{what} has a "text" that is not the text at its offsets. They may count bytes or '
            f"UTF-16 units, or the text was edited. {COUNTING}"
        )


def _words(text: str) -> list[str]:
    return normalize("NFC", text).split()


def _check_inside(items: Iterable[Any], kind: str, length: int, where: str) -> None:
    for number, item in enumerate(items, 1):
        if not 0 <= item.start < item.end <= length:
            _check_offsets(item.start, item.end, length, f"{where}: {kind} {number}")


def _check_offsets(start: int, end: int, length: int, what: str) -> None:
    if start >= end:
        raise WslabelError(f"{what} ({start}, {end}) does not end after its start. {COUNTING}")
    if start < 0 or end > length:
        raise WslabelError(
            f"{what} ({start}, {end}) lies outside the text, of {length} characters. {COUNTING}"
        )


def _check_in_order(
    starts: Sequence[int], ends: Sequence[int], kind: str, length: int, where: str
) -> None:
    if len(starts) == 0 or (
        starts[0] >= 0
        and ends[-1] <= length
        and all(map(lt, starts, ends))
        and all(map(le, ends, starts[1:]))
    ):
        return
    previous_end = 0
    for number, (start, end) in enumerate(zip(starts, ends), 1):
        _check_offsets(start, end, length, f"{where}: {kind} {number}")
        if start < previous_end:
            raise WslabelError(
                f"{where}: {kind} {number} ({start}, {end}) starts before the previous one ends. "
                f"List the {kind}s in text order, without overlaps."
            )
        previous_end = end
