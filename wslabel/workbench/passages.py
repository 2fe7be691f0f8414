"""Text as the page gets it: cut into tokens, so that JavaScript never counts characters."""

from collections.abc import Iterable, Sequence

from wslabel.corpus.tokenizer import tokenize
from wslabel.document import Document, Offsets, Span
from wslabel.errors import WslabelError
from wslabel.spans import touched_tokens
from wslabel.workbench.store import Json
from wslabel.workbench.texts import SENTENCE_REACH, Place, Stretch, Texts


def highlight(start: int, end: int, kind: str, label: str = "") -> Json:
    return {"start": start, "end": end, "kind": kind, "label": label}


def highlights(spans: Iterable[Span | None], kind: str) -> list[Json]:
    return [highlight(span.start, span.end, kind, span.label) for span in spans if span]


def corpus_passage(stretch: Stretch, marked: Sequence[Json] = ()) -> Json:
    """Its offsets count through the corpus's document."""
    shard, shift = stretch.shard, stretch.shard.text_starts[stretch.number]
    starts, ends = (a[stretch.first : stretch.end] - shift for a in (shard.starts, shard.ends))
    tokens = _tokens(shard.texts[stretch.number], starts.tolist(), ends.tolist())
    wider = stretch.in_sentence(1)
    cut = [wider.first < stretch.first, wider.end > stretch.end]
    return {"id": shard.ids[stretch.number], "tokens": tokens, "highlights": marked, "cut": cut}


def span_passage(texts: Texts, place: Place, label: str, reach: int = SENTENCE_REACH) -> Json:
    marked = [highlight(place.start, place.end, "entity", label)]
    passage = corpus_passage(texts.stretch(place).in_sentence(reach), marked)
    return passage | {"place": place._asdict()}


def document_passage(
    document: Document, marked: Sequence[Json], around: Offsets | None = None, reach: int = 0
) -> Json:
    """All of a document of its own, or `reach` tokens on each side of some characters."""
    starts, ends = _token_offsets(document)
    first, end = touched_tokens(starts, ends, *around) if around else (0, len(starts))
    first, end = max(first - reach, 0), end + reach
    tokens = _tokens(document.text, starts[first:end], ends[first:end])
    cut = [first > 0, end < len(starts)]
    return {"id": document.id, "tokens": tokens, "highlights": marked, "cut": cut}


def checked_offsets(document: Document, start: int, end: int) -> Offsets:
    if not 0 <= start < end <= len(document.text):
        raise WslabelError(
            f"Document {document.id!r} has no characters {start} to {end}. Reload the page."
        )
    return start, end


def _token_offsets(document: Document) -> tuple[Sequence[int], Sequence[int]]:
    if document.tokens is not None:
        return document.tokens.starts, document.tokens.ends
    words = tokenize(document.text)
    return words.starts.tolist(), words.ends.tolist()


def _tokens(text: str, starts: Sequence[int], ends: Sequence[int]) -> list[list[int | str]]:
    """Each is a start, an end, its text, and whatever stands between it and the next."""
    followers = [*starts[1:], *ends[-1:]]
    return [[a, b, text[a:b], text[b:next_]] for a, b, next_ in zip(starts, ends, followers)]
