"""Write CoNLL-U. The last column keeps the text's spacing, and spans as BILOU tags."""

from collections import Counter
from collections.abc import Iterable
from itertools import pairwise

from wslabel.document import Document
from wslabel.formats.conllu import ESCAPES, FACT
from wslabel.formats.pieces import piece_heads, piece_offsets, tokens_of, word_pieces
from wslabel.formats.tagging import facts_of, sentence_breaks, tags, token_spans, unspellable

_LAYERS = ("lemma", "pos", "tag", "morph")


def encode(documents: Iterable[Document], changes: Counter[str]) -> bytes:
    return "".join(_lines(document, changes) for document in documents).encode()


def _lines(document: Document, changes: Counter[str]) -> str:
    text, tokens, pieces = document.text, tokens_of(document), word_pieces(document)
    if document.id.strip().splitlines() != [document.id]:
        raise unspellable(document, "this id", "CoNLL-U", "white space")
    if not pieces:
        changes["documents left out because they have no words"] += 1
        return ""
    starts, ends = piece_offsets(pieces)
    spans = token_spans(document, starts, ends, changes)
    if barred := next((label for _, _, label in spans if "|" in label), None):
        raise unspellable(document, f"the label {barred!r}", "CoNLL-U", "bar")
    notes = _spacing(text, starts, ends)
    if document.spans is not None:
        for note, tag in zip(notes, tags(spans, len(pieces), "bilou", changes)):
            note.insert(0, f"NE={tag}")
    heads = piece_heads(tokens, pieces)
    layers = [tokens.layers.get(name) for name in _LAYERS]
    lines = [f"# newdoc id = {document.id}"]
    if document.spans is not None:
        lines += [f"# {FACT}{name} = {value}" for name, value in facts_of(document).items()]
    breaks = sorted(sentence_breaks(document, starts, ends, spans) | {len(pieces)})
    for number, (first, end) in enumerate(pairwise(breaks), 1):
        lines.append(f"# sent_id = {'_'.join(document.id.split())}-{number}")
        lines.append(f"# text = {' '.join(text[starts[first] : ends[end - 1]].split())}")
        for index in range(first, end):
            token, head = pieces[index].token, heads[index]
            values = [layer[token] if layer and token is not None else None for layer in layers]
            if tokens.edges is None:
                edge = ["_", "_"]
            elif head and first <= head[0] < end:
                edge = [str(head[0] - first + 1), head[1]]
            else:
                edge = ["0", "root"]
            cells = [index - first + 1, text[starts[index] : ends[index]], *values, *edge]
            lines.append("\t".join(map(_cell, [*cells, None, "|".join(notes[index])])))
        lines.append("")
    return "\n".join(lines) + "\n"


def _spacing(text: str, starts: list[int], ends: list[int]) -> list[list[str]]:
    gaps = [text[end:start] for end, start in zip(ends, [*starts[1:], len(text)])]
    notes = [[f"SpacesAfter={_escaped(gap)}" if gap else "SpaceAfter=No"] for gap in gaps]
    for note, gap in zip(notes, gaps[:-1]):
        if gap == " ":
            note.clear()
    if not gaps[-1]:
        notes[-1].clear()
    if starts[0]:
        notes[0].append(f"SpacesBefore={_escaped(text[: starts[0]])}")
    return notes


def _escaped(gap: str) -> str:
    letters = {space: letter for letter, space in ESCAPES.items()}
    return "".join("\\" + letters.get(space, f"u{ord(space):04X}") for space in gap)


def _cell(value: object) -> str:
    return "_" if value is None else " ".join(str(value).split()) or "_"
