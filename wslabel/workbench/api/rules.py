"""The rule file: its table, edits and undo."""

from fastapi import APIRouter

from wslabel.patterns import Pattern
from wslabel.rules.entries import rule_from_entry
from wslabel.workbench.api.bodies import Bench, Body, Count, Name
from wslabel.workbench.marks import FIRST_PAGE
from wslabel.workbench.store import Json

router = APIRouter(prefix="/rules")


class Changes(Body):
    """All that the page may write into a rule. `terms` as a string would name a file to read."""

    name: Name | None = None
    label: Name | None = None
    pattern: str | None = None
    regex: str | None = None
    terms: list[str] | None = None
    veto: bool | None = None
    enabled: bool | None = None

    def given(self) -> Json:
        if self.pattern is not None:
            Pattern(self.pattern)  # its errors have an offset here, and not in a rule
        return self.model_dump(exclude_none=True)


class Keyed(Body):
    key: str


class Edit(Body):
    key: str | None = None  # without one, the changes are all of a new rule
    changes: Changes = Changes()
    samples: Count = FIRST_PAGE


class Undo(Body):
    action: str


@router.get("")
def table(bench: Bench) -> Json:
    return bench.overview.table()


@router.post("/definition")
def definition(bench: Bench, body: Keyed) -> Json:
    return bench.overview.definition(bench.book.find(body.key))


@router.post("/inspect")
def inspect(bench: Bench, body: Edit) -> Json:
    changes = body.changes.given()
    book = bench.book
    rule = book.changed(book.find(body.key), changes) if body.key else rule_from_entry(changes)
    return bench.inspector.inspect(rule, book.rules(), body.samples)


@router.post("/edit")
def edit(bench: Bench, body: Edit) -> Json:
    changes = body.changes.given()
    if changes.keys() != {"enabled"}:
        inspect(bench, body)  # a rule that cannot run is not saved
    with bench.locked():
        if body.key:
            bench.book.update(bench.book.find(body.key), changes)
        else:
            bench.book.add(rule_from_entry(changes))
        return {"undo": bench.book.history.last()}


@router.post("/delete")
def delete(bench: Bench, body: Keyed) -> Json:
    with bench.locked():
        bench.book.remove(bench.book.find(body.key))
        return {"undo": bench.book.history.last()}


@router.post("/undo")
def undo(bench: Bench, body: Undo) -> Json:
    with bench.locked():
        return {"label": bench.drafts.undo(body.action)}
