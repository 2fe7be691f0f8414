"""Write CoNLL: a marker line for each document, then a token and its tag a line."""

from collections import Counter
from collections.abc import Iterable
from urllib.parse import urlencode

from wslabel.document import Document
from wslabel.errors import WslabelError
from wslabel.formats.conll import MARKER
from wslabel.formats.pieces import piece_offsets, tokens_of, word_pieces
from wslabel.formats.tagging import Scheme, facts_of, sentence_breaks, tags, token_spans


def encode(documents: Iterable[Document], changes: Counter[str], scheme: Scheme) -> bytes:
    return "".join(_lines(document, scheme, changes) for document in documents).encode()


def _lines(document: Document, scheme: Scheme, changes: Counter[str]) -> str:
    tokens = tokens_of(document)
    starts, ends = tokens.starts, tokens.ends
    words = [document.text[start:end] for start, end in zip(starts, ends)]
    if "".join(words) != "".join(document.text.split()):  # tokens hold spaces, or leave text out
        starts, ends = piece_offsets(word_pieces(document))
        words = [document.text[start:end] for start, end in zip(starts, ends)]
    if MARKER in document.text and any(word.lstrip("\ufeff").startswith(MARKER) for word in words):
        raise WslabelError(
            f"Document {document.id!r} has CoNLL's own marker {MARKER} as a token. "
            "Write JSON Lines."
        )
    facts = {"id": document.id, **facts_of(document)}
    spans = token_spans(document, starts, ends, changes)
    breaks = sentence_breaks(document, starts, ends, spans)
    lines = [f"{MARKER}\t{urlencode(facts, safe='/#:')}\tO\n"]
    for index, (word, tag) in enumerate(zip(words, tags(spans, len(words), scheme, changes))):
        lines.append(f"\n{word}\t{tag}\n" if index in breaks else f"{word}\t{tag}\n")
    return "".join(lines) + "\n"
