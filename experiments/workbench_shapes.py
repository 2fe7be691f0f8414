"""The workbench's CPU time per action, on made-up texts in shapes that strain it.

python -m experiments.workbench_shapes
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from time import process_time

import wslabel
from wslabel.table import format_table
from wslabel.workbench.bench import Workbench
from wslabel.workbench.settings import Settings

SENTENCES, LABELS, ANNOTATED = 40_000, 50, 1_000
SHAPES = {"short texts": (False, 50), "one text": (True, 50), "5,000 rules": (False, 5_000)}

_random = Random(0)
WORDS = ["".join(_random.choices("abcdefghijklmnop", k=6)) for _ in range(8_000)]


def prepared(home: Path, is_one_text: bool, rules: int) -> Workbench:
    """With as many marks as gold passages."""
    random = Random(0)
    texts = [" ".join(random.choices(WORDS, k=12)).capitalize() + "." for _ in range(SENTENCES)]
    wslabel.write([" ".join(texts)] if is_one_text else texts, home / "texts.jsonl")
    entries = (f"- {{name: r{n}, label: L{n % LABELS}, pattern: {WORDS[n]}}}" for n in range(rules))
    (home / "rules.yml").write_text("\n".join(entries))
    bench = Workbench(Settings(*(home / n for n in ("texts.jsonl", "w", "rules.yml", "g.jsonl"))))
    passages = [*islice(bench.annotation.passages(), 2 * ANNOTATED)]
    bench.gold.file.put(*(replace(own.for_saving(), spans=[]) for own in passages[:ANNOTATED]))
    mark = {"mark": {"start": 0, "end": 6, "label": "L0", "right": False}}
    marked = (replace(own, end=own.first + 1).in_sentence() for own in passages[ANNOTATED:])
    bench.marks.file.put(*(replace(d := s.for_saving(), extra=d.extra | mark) for s in marked))
    bench.search.page(WORDS[0], None, 0)
    bench.annotation.view(None)
    bench.overview.table()
    return bench


def actions(bench: Workbench) -> Iterator[tuple[str, Callable[[], object]]]:
    def confirm() -> None:
        bench.annotation.save(passage["id"], [], "done")
        bench.annotation.view(None)

    def accept() -> None:
        bench.drafts.accept("L0", WORDS[-1])
        bench.state()

    def disable() -> None:
        bench.book.update(bench.book.rules()[-1], {"enabled": False})
        bench.overview.table()

    place, passage = next(bench.annotation.passages()).place, bench.annotation.view(None)["passage"]
    yield "search", lambda: bench.search.page(WORDS[1], None, 0)
    yield "mark a sample", lambda: bench.marks.set(place, "L0", True)
    yield "confirm gold, and show the next", confirm
    yield "table of rules", bench.overview.table
    yield "scores", bench.scores.table
    yield "accept a rule", accept
    yield "disable a rule, and show the table", disable


def main() -> None:
    rows: dict[str, list[str]] = {}
    for shape in SHAPES.values():
        with TemporaryDirectory() as home:
            for name, action in actions(prepared(Path(home), *shape)):
                start = process_time()
                action()
                rows.setdefault(name, [name]).append(f"{1000 * (process_time() - start):,.0f}")
    print(format_table([["ms", *SHAPES], *rows.values()], left=1))


if __name__ == "__main__":
    main()
