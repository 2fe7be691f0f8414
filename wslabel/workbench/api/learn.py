"""Gold, training, scores, and the review of what the model found."""

from typing import Literal

from fastapi import APIRouter
from pydantic import Field

from wslabel.document import Span
from wslabel.scoring.mistakes import Kind
from wslabel.workbench.api.bodies import Bench, Body, Count, Labelled, Placed
from wslabel.workbench.store import Json

router = APIRouter()


class Numbered(Body):
    number: Count | None = None


class GoldSpan(Labelled):
    start: Count
    end: Count


class Annotated(Body):
    id: str
    spans: list[GoldSpan]
    known: list[GoldSpan] = Field(default_factory=list)  # as the page last had them
    state: Literal["open", "done", "skipped"]


class Start(Body):
    learn_from_gold: bool = False


class Listing(Body):
    count: int = Field(20, ge=0, le=10_000)


class Mistakes(Listing):
    side: str
    kind: Kind | None = None
    label: str | None = None


@router.post("/gold")
def gold(bench: Bench, body: Numbered) -> Json:
    return bench.annotation.view(body.number)


@router.post("/gold/save")
def save_gold(bench: Bench, body: Annotated) -> None:
    spans, known = (
        [Span(s.start, s.end, s.label) for s in own] for own in (body.spans, body.known)
    )
    with bench.locked():
        bench.annotation.save(body.id, spans, body.state, known)


@router.post("/training/start")
def start_training(bench: Bench, body: Start) -> None:
    bench.training.start(body.learn_from_gold)


@router.post("/training/cancel")
def cancel_training(bench: Bench) -> None:
    bench.training.cancel()


@router.get("/scores")
def scores(bench: Bench) -> Json:
    return bench.scores.table()


@router.post("/scores/mistakes")
def mistakes(bench: Bench, body: Mistakes) -> Json:
    return bench.scores.mistakes(body.side, body.kind, body.count, body.label)


@router.post("/review")
def review(bench: Bench, body: Listing) -> Json:
    return bench.review.findings(body.count)


@router.post("/review/rule")
def make_rule(bench: Bench, body: Placed) -> Json:
    return bench.drafts.accept_best(body.place, body.label, bench.review.trust(body.label))
