"""brat's standoff format: a .txt file, and beside it an .ann file with offsets into it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path

from wslabel.document import Argument, Document, Offsets, Relation, Span
from wslabel.errors import WslabelError
from wslabel.formats.files import InputFile, Placed
from wslabel.formats.json_records import parse
from wslabel.formats.offsets import Counting, by_widths, settle_fragmented, usual_countings

# In a folder that we wrote: each text's name, with its id and whether it was annotated.
INDEX = ".wslabel-brat.json"
PART_OF = "part_of"  # the field that the spans of one discontinuous annotation share
ARGUMENT_ONLY = "ArgumentOnly"  # the attribute of a relation's argument that is no span

_PAIR = r"\d{1,12} +\d{1,12}"
_TEXT_BOUND = re.compile(rf"(T\S*)\s+(\S+)\s+({_PAIR}(?: *; *{_PAIR})*)(?:\s(.*))?")


@dataclass
class _Annotations:
    bound: dict[str, tuple[str, list[Offsets], str | None]] = field(default_factory=dict)
    links: dict[str, tuple[int, str, list[str]]] = field(default_factory=dict)  # line, label, roles
    argument_only: set[str] = field(default_factory=set)


def companion(path: Path) -> Path | None:
    """A text's annotation file, or an annotation file's text."""
    suffix = {".txt": ".ann", ".ann": ".txt"}.get(path.suffix.lower())
    others = (path.with_suffix(other) for other in (suffix, suffix.upper())) if suffix else ()
    return next(filter(Path.is_file, others), None)


def read_index(folder: Path) -> dict[str, tuple[str, bool]]:
    path = folder / INDEX
    return _parsed_index(path, path.stat().st_mtime_ns) if path.is_file() else {}


def read(file: InputFile) -> Iterator[Placed]:
    other = companion(file.path)
    if file.suffix == ".ann" and other is None:
        raise WslabelError(f"{file.path} has no text. Put {file.path.stem}.txt beside it.")
    text_path, ann_path = (
        (other, file.path) if other and file.suffix == ".ann" else (file.path, other)
    )
    name = file.name_in_folder or text_path.name
    index = read_index(text_path.parents[name.count("/")])
    id, annotated = index.get(name, (name, True))
    saved = InputFile(text_path).read(keep_line_ends=True)
    # We write a text as it is. In other files, line ends are those of the system that saved them.
    text = saved if name in index else re.sub(r"\r\n?", "\n", saved)
    document = Document(id, text)
    if ann_path:
        ann = replace(file, path=ann_path)
        found = _annotations(ann)
        if found.bound or annotated:
            _annotate(document, found, saved, ann)
        else:
            file.notes["texts that still have no annotation, read as not annotated"] += 1
    yield str(text_path), document


@lru_cache(maxsize=1)
def _parsed_index(path: Path, changed: int) -> dict[str, tuple[str, bool]]:
    file = InputFile(path)
    try:
        return {name: (str(id), bool(done)) for name, id, done in parse(file.read(), file)["texts"]}
    except (KeyError, TypeError, ValueError):
        raise WslabelError(f"{path} is damaged. Delete it, and file names become ids.") from None


def _annotations(file: InputFile) -> _Annotations:
    found = _Annotations()
    for number, line in enumerate(file.lines(), 1):
        line = line.lstrip("\ufeff ")
        id, *cells = line.split() or [""]
        if (bound := _TEXT_BOUND.fullmatch(line)) and id not in found.bound:
            numbers = [*map(int, re.findall(r"\d+", bound[3]))]
            stored = bound[4] if bound[4] and bound[4].strip() else None
            found.bound[id] = bound[2], [*zip(numbers[::2], numbers[1::2])], stored
        elif id.startswith("E") and cells and ":" in cells[0]:
            label, _, trigger = cells[0].rpartition(":")
            found.links[id] = number, label, [f"trigger:{trigger}", *cells[1:]]
        elif id.startswith("R") and len(cells) > 2:
            found.links[id] = number, cells[0], cells[1:3]
        elif id == "*" and cells:
            found.links[f"*{number}"] = number, cells[0], [f"member:{c}" for c in cells[1:]]
        elif cells[:1] == [ARGUMENT_ONLY]:
            found.argument_only.update(cells[1:])
        elif re.match(r"[AMN]\d|#", id):
            file.notes["attributes, normalizations and notes left out"] += 1
        elif id:
            raise WslabelError(
                f"{file.at(number)}: not a brat annotation, or one whose id is already used. "
                "Write a span as T1, a tab, LABEL START END, a tab and its text."
            )
    return found


def _countings(text: str, saved: str) -> Iterator[Counting]:
    """brat counts the file as it is saved, with its carriage returns and byte-order mark."""
    widths = [1] * len(text)
    if text != saved:
        widths = [*map(len, re.findall(r"\r\n|.", saved, re.DOTALL))]
        yield by_widths(text, widths)
    yield from usual_countings(text)
    unmarked = by_widths(text, widths)
    yield Counting(text, lambda offset: unmarked.place(max(offset - 1, 0)))
    yield by_widths(text, (1 + (character == "\n") for character in text))  # it had CRLF then


def _annotate(document: Document, found: _Annotations, saved: str, file: InputFile) -> None:
    text = document.text
    marks = [(fragments, stored) for _, fragments, stored in found.bound.values()]
    place = settle_fragmented(marks, _countings(text, saved), str(file.path)).place
    parts: dict[str, list[Span]] = {}
    for id, (label, fragments, _) in found.bound.items():
        joined = _joined(sorted((place(start), place(end)) for start, end in fragments), text)
        extra = {PART_OF: id} if len(joined) > 1 else {}
        parts[id] = [Span(start, end, label, extra=extra) for start, end in joined]
        if extra:
            file.notes["discontinuous spans, read as a span for each part"] += 1
    document.spans = [s for id, own in parts.items() if id not in found.argument_only for s in own]
    for line, label, roles in found.links.values():
        arguments = []
        for name, _, id in (role.rpartition(":") for role in roles):
            if id.startswith("E") and id in found.links:  # an event stands for its trigger
                id = found.links[id][2][0].removeprefix("trigger:")
            if not name or id not in parts:
                raise WslabelError(
                    f"{file.at(line)}: an argument is not a role and a span of this file, as in "
                    "Arg1:T1. Mend or remove the line."
                )
            arguments += [Argument(name, s.start, s.end, s.label) for s in parts[id]]
        document.relations.append(Relation(label, tuple(arguments)))


def _joined(fragments: list[Offsets], text: str) -> list[Offsets]:
    """brat breaks a span at each line end. Fragments with only white space between are one."""
    joined = fragments[:1]
    for start, end in fragments[1:]:
        if text[joined[-1][1] : start].strip():
            joined.append((start, end))
        else:
            joined[-1] = joined[-1][0], max(end, joined[-1][1])
    return joined
