"""Tokens that spell a document's whole text, for formats that keep the text only in its tokens."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from wslabel.document import Document, Tokens
from wslabel.errors import WslabelError


class Piece(NamedTuple):
    start: int
    end: int
    token: int | None  # the document's token that it is, or is a part of
    spaced: bool = False  # followed by one space that is no piece


def tokens_of(document: Document) -> Tokens:
    if document.tokens is None:
        raise WslabelError(
            f"Document {document.id!r} has no tokens, and this format needs them. "
            "Write with wslabel.write, which tokenizes."
        )
    return document.tokens


def word_pieces(document: Document, cuts: Iterable[int] = ()) -> list[Piece]:
    """All that is not white space, cut at the edges of tokens and at `cuts`."""
    tokens = tokens_of(document)
    edges = sorted({0, len(document.text), *tokens.starts, *tokens.ends, *cuts})
    find_words = re.compile(r"\S+").finditer
    pieces = []
    for low, high in pairwise(edges):
        index = bisect_right(tokens.starts, low) - 1
        token = index if index >= 0 and low < tokens.ends[index] else None
        pieces += [Piece(*word.span(), token) for word in find_words(document.text, low, high)]
    return pieces


def spacy_pieces(document: Document) -> list[Piece]:
    """As spaCy has them: white space beyond one space is a piece. Spans lie on their edges."""
    text = document.text
    starts = {span.start for span in document.spans or ()}
    ends = {span.end for span in document.spans or ()}
    cuts = starts | ends
    pieces: list[Piece] = []
    position = 0
    for word in [*word_pieces(document, cuts), Piece(len(text), len(text), None)]:
        at_an_edge = position in starts or position + 1 in ends
        if pieces and text.startswith(" ", position) and not at_an_edge:
            pieces[-1] = pieces[-1]._replace(spaced=True)
            position += 1
        if position < word.start:
            inner = [at for at in range(position + 1, word.start) if at in cuts]
            pieces += [Piece(a, b, None) for a, b in pairwise([position, *inner, word.start])]
        pieces.append(word)
        position = word.end
    return pieces[:-1]


def piece_offsets(pieces: list[Piece]) -> tuple[list[int], list[int]]:
    return [piece.start for piece in pieces], [piece.end for piece in pieces]


def piece_heads(tokens: Tokens, pieces: list[Piece]) -> list[tuple[int, str] | None]:
    """Each piece's head and its label, None for a root. A token keeps its first incoming edge."""
    firsts: dict[int | None, int] = {}
    heads: list[tuple[int, str] | None] = []
    for number, piece in enumerate(pieces):
        if piece.token is None:
            heads.append((number - 1, "dep") if number else None)
        else:
            first = firsts.setdefault(piece.token, number)
            heads.append(None if first == number else (first, "dep"))
    for head, dependent, label in reversed(tokens.edges or ()):
        heads[firsts[dependent]] = firsts[head], label
    return heads
