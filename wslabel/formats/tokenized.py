"""Build tokens and documents from words, for the formats that give no offsets."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate
from operator import add
from typing import Any

from wslabel.document import Document, Edge, Span, Tokens
from wslabel.spans import TokenSpan, touched_tokens


def tokenized_document(
    id: str,
    sentences: Iterable[Sequence[str]],
    *,
    spans: Iterable[TokenSpan] | None = None,
    layers: Mapping[str, Sequence[Any]] | None = None,
    edges: Sequence[Edge] | None = None,
    gaps: Sequence[str] | None = None,
    margins: tuple[str, str] = ("", ""),
) -> Document:
    """Join sentences of words into a document. Spans and edges count all of its words.

    `gaps` is the text after each word, one space by default, and `margins` that around them all.

    >>> document = tokenized_document("a", [["an", "oak"]], spans=[(1, 2, "TREE")])
    >>> document.text, document.spans[0].start
    ('an oak', 3)
    """
    words: list[str] = []
    bounds = []
    for sentence in filter(None, sentences):
        bounds.append((len(words), len(words) + len(sentence)))
        words += sentence
    pieces = [*map(add, words, gaps or [" "] * len(words))]
    starts = [*accumulate(map(len, pieces), initial=len(margins[0]))][:-1]
    ends = [*map(add, starts, map(len, words))]
    text = "".join([margins[0], *pieces[:-1], *words[-1:], margins[1]])
    tokens = Tokens(text, starts, ends, layers or {}, edges)
    if not all(map(str.strip, words)):
        tokens = without_blanks(tokens)
        bounds = [
            touched_tokens(tokens.starts, tokens.ends, starts[i], ends[j - 1]) for i, j in bounds
        ]
    document = Document(id, text, tokens=tokens)
    document.sentences = [(tokens.starts[i], tokens.ends[j - 1]) for i, j in bounds if i < j]
    if spans is not None:
        document.spans = [Span(starts[first], ends[end - 1], label) for first, end, label in spans]
    return document


def without_blanks(tokens: Tokens) -> Tokens:
    """Drop the tokens that are only white space, with their edges."""
    text, starts, ends = tokens.text, tokens.starts, tokens.ends
    kept = [index for index, start in enumerate(starts) if text[start : ends[index]].strip()]
    if len(kept) == len(tokens):
        return tokens
    edges = tokens.edges
    if edges is not None:
        moved = {old: new for new, old in enumerate(kept)}
        edges = [
            (moved[head], moved[dependent], label)
            for head, dependent, label in edges
            if head in moved and dependent in moved
        ]
    layers = {name: [values[index] for index in kept] for name, values in tokens.layers.items()}
    return Tokens(text, [starts[i] for i in kept], [ends[i] for i in kept], layers, edges)


def find_words(text: str, words: Iterable[str]) -> list[int] | None:
    """Where each word starts, or None unless the words spell the text, white space aside."""
    starts = []
    position = 0
    for word in words:
        start = text.find(word, position)
        if start < 0 or text[position:start].strip():
            return None
        starts.append(start)
        position = start + len(word)
    return None if text[position:].strip() else starts
