"""Search, examples, candidates and marks."""

from typing import Literal

from fastapi import APIRouter
from pydantic import Field

from wslabel.workbench.api.bodies import Bench, Body, Count, Labelled, Placed
from wslabel.workbench.marks import FIRST_PAGE
from wslabel.workbench.notices import collecting
from wslabel.workbench.search import PAGE, Kind
from wslabel.workbench.store import Json
from wslabel.workbench.texts import Place

_LONGEST_QUERY = 10_000

router = APIRouter()


class Query(Body):
    query: str = Field(max_length=_LONGEST_QUERY)
    kind: Kind | None = None
    page: Count = 0
    counted: bool = False


class Places(Body):
    places: list[Place] = Field(max_length=PAGE)


class Revival(Labelled):
    examples: list[str]
    patterns: list[str] = Field(max_length=100)


class NewExample(Placed):
    negative: bool = False


class ExampleChange(Labelled):
    id: str
    start: Count
    end: Count
    kind: Literal["entity", "context", "nothing"]


class Suggestion(Labelled):
    others: bool = False


class Card(Labelled):
    id: str | None = None
    pattern: str | None = None


class Candidate(Labelled):
    pattern: str
    samples: Count = FIRST_PAGE


class Mark(Placed):
    right: bool | None
    signature: str = ""
    teach: bool = False  # a wrong mark becomes a negative example


@router.get("/state")
def state(bench: Bench) -> Json:
    return bench.state()


@router.post("/search")
def search(bench: Bench, body: Query) -> Json:
    return bench.search.page(body.query, body.kind, body.page, body.counted)


@router.post("/search/ruled")
def ruled(bench: Bench, body: Places) -> list[list[Json]]:
    """Apart from the search, which should not wait for the rules to run."""
    return [*map(bench.voting.found_in, body.places)]


@router.post("/draft")
def draft(bench: Bench, body: Labelled) -> Json:
    return bench.drafts.view(body.label)


@router.post("/draft/example")
def add_example(bench: Bench, body: NewExample) -> Json:
    add = bench.examples.add_negative if body.negative else bench.examples.add
    with bench.locked():
        add(body.place, body.label)
    return bench.drafts.view(body.label)


@router.post("/draft/change-example")
def change_example(bench: Bench, body: ExampleChange) -> Json:
    with bench.locked():
        bench.examples.mark(body.id, (body.start, body.end), body.kind)
    return bench.drafts.view(body.label)


@router.post("/draft/suggest")
def suggest(bench: Bench, body: Suggestion) -> Json:
    return bench.drafts.suggest(body.label, body.others)


@router.post("/draft/card")
def write_card(bench: Bench, body: Card) -> Json:
    with bench.locked():
        bench.drafts.write_card(body.label, body.id, body.pattern)
    return bench.drafts.view(body.label)


@router.post("/draft/inspect")
def inspect(bench: Bench, body: Candidate) -> Json:
    rule = bench.drafts.rule(body.label, body.pattern)
    return bench.inspector.inspect(rule, bench.book.rules(), body.samples)


@router.post("/draft/count-new")
def count_new(bench: Bench, body: Candidate) -> int:
    rule = bench.drafts.rule(body.label, body.pattern)
    with collecting():
        matches = bench.inspector.extracting.matches(rule, bench.book.rules())
    return bench.voting.count_new(matches, body.label)


@router.post("/draft/accept")
def accept(bench: Bench, body: Candidate) -> Json:
    with bench.locked():
        return bench.drafts.accept(body.label, body.pattern)


@router.post("/draft/discard")
def discard(bench: Bench, body: Labelled) -> None:
    with bench.locked():
        bench.drafts.discard(body.label)


@router.post("/draft/revive")
def revive(bench: Bench, body: Revival) -> None:
    with bench.locked():
        bench.drafts.revive(body.label, body.examples, body.patterns)


@router.post("/mark")
def mark(bench: Bench, body: Mark) -> None:
    with bench.locked():
        bench.marks.set(body.place, body.label, body.right, body.signature)
        if body.right is not False:
            bench.examples.drop_negative(body.place, body.label)
        elif body.teach:
            bench.examples.add_negative(body.place, body.label)
