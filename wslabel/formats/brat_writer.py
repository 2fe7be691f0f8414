"""Write a folder that brat can open: a .txt and an .ann file a document, and annotation.conf."""

import hashlib
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import count, groupby
from pathlib import Path

import orjson

from wslabel.document import Document, Offsets, Relation
from wslabel.errors import WslabelError
from wslabel.formats.brat import ARGUMENT_ONLY, INDEX, PART_OF
from wslabel.formats.names import is_document_name
from wslabel.formats.tagging import unspellable
from wslabel.output import PathLike, replace_folder

_LINE = re.compile("[^\n\r\v\f\x1c-\x1e\x85\u2028\u2029]+")
_LONGEST_NAME = 200  # bytes
_RESERVED = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)  # on Windows


@dataclass
class Encoded:
    id: str
    text: str
    annotated: bool
    lines: list[str] = field(default_factory=list)
    types: set[tuple[str, str, str]] = field(default_factory=set)  # section, label, role


def encode(documents: Iterable[Document], changes: Counter[str]) -> list[Encoded]:
    return [_Encoder(document, changes).encoded for document in documents]


@contextmanager
def assemble(output: PathLike) -> Iterator[Callable[[list[Encoded]], None]]:
    texts: list[tuple[str, str, bool]] = []
    types: set[tuple[str, str, str]] = set()
    taken: set[str] = set()

    def add(batch: list[Encoded]) -> None:
        for encoded in batch:
            name = _file_name(encoded.id, taken)
            path = folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(encoded.text.encode())
            path.with_suffix(".ann").write_bytes("".join(encoded.lines).encode())
            texts.append((name, encoded.id, encoded.annotated))
            types.update(encoded.types)

    with replace_folder(output, INDEX) as folder:
        _refuse_if_changed(Path(output))
        yield add
        (folder / "annotation.conf").write_bytes(_configuration(types).encode())
        (folder / INDEX).write_bytes(orjson.dumps({"digest": _digest(folder), "texts": texts}))
        _refuse_if_changed(Path(output))


def _refuse_if_changed(folder: Path) -> None:
    """brat saves annotators' work into this very folder."""
    if (folder / INDEX).is_file() and _digest(folder).encode() not in (folder / INDEX).read_bytes():
        raise WslabelError(
            f"{folder} has changed since it was written, and may hold annotations, so it is not "
            "replaced. Name a new folder."
        )


def _digest(folder: Path) -> str:
    digest = hashlib.sha256()
    for path in sorted(folder.rglob("[!.]*")):
        if path.is_file():
            digest.update(path.read_bytes() + b"\0")
    return digest.hexdigest()


class _Encoder:
    def __init__(self, document: Document, changes: Counter[str]) -> None:
        self.document, self.changes = document, changes
        self.encoded = Encoded(document.id, document.text, document.spans is not None)
        self.ids: dict[tuple[str | None, tuple[Offsets, ...]], str] = {}  # by label and parts
        self.numbers = count(1)
        groups = defaultdict(list)
        for number, span in enumerate(document.spans or ()):
            groups[span.label, str(span.extra.get(PART_OF, number))].append((span.start, span.end))
        for (label, _), parts in groups.items():
            self._add_text_bound(label, parts)
        for relation in document.relations:
            self._add_relation(relation)

    def _add_text_bound(self, label: str, parts: list[Offsets]) -> str | None:
        text = self.document.text
        # An annotation is one line, so brat breaks a span at line ends.
        lines = [line for part in sorted(parts) for line in _LINE.finditer(text, *part)]
        if not lines:
            self.changes["spans left out because they hold only line breaks"] += 1
            return None
        if (lines[0].start(), lines[-1].end()) != (min(parts)[0], max(parts)[1]):
            self.changes["spans trimmed of the line breaks at their ends"] += 1
        id = f"T{next(self.numbers)}"
        offsets = ";".join(f"{line.start()} {line.end()}" for line in lines)
        stored = " ".join(line[0] for line in lines)
        self.encoded.lines.append(f"{id}\t{self._name(label)} {offsets}\t{stored}\n")
        self.encoded.types.add(("entities", label, ""))
        for known in (label, None):
            self.ids.setdefault((known, tuple(sorted(parts))), id)
        return id

    def _roles(self, relation: Relation) -> Iterator[tuple[str, str]]:
        """Each argument's name and annotation. The parts of a discontinuous span come to one."""
        for (name, label), run in groupby(relation.arguments, lambda part: (part.name, part.label)):
            parts = tuple((part.start, part.end) for part in run)
            for own in [parts] if (label, parts) in self.ids else [(part,) for part in parts]:
                id = self.ids.get((label, own))
                kind = label or (relation.label if name == "trigger" else "Argument")
                if id is None and (id := self._add_text_bound(kind, [*own])):
                    self.encoded.lines.append(f"A{next(self.numbers)}\t{ARGUMENT_ONLY} {id}\n")
                    self.encoded.types.add(("attributes", ARGUMENT_ONLY, "Arg"))
                if id:
                    yield self._name(name), id

    def _add_relation(self, relation: Relation) -> None:
        label, lines = self._name(relation.label), self.encoded.lines
        roles = list(self._roles(relation))
        trigger = next((id for name, id in roles if name == "trigger"), None)
        others = [(name, id) for name, id in roles if (name, id) != ("trigger", trigger)]
        listed = "".join(f" {name}:{id}" for name, id in others)
        if trigger:
            lines.append(f"E{next(self.numbers)}\t{label}:{trigger}{listed}\n")
            self.encoded.types.add(("events", label, ""))
            self.encoded.types.update(("events", label, f"{name}*") for name, _ in others)
        elif len(others) == 2 and others[0][0] != others[1][0]:
            lines.append(f"R{next(self.numbers)}\t{label}{listed}\n")
            self.encoded.types.update(("relations", label, name) for name, _ in others)
        else:
            self.changes["relations left out for lack of a trigger or of just two roles"] += 1

    def _name(self, name: str) -> str:
        if name.split() != [name]:
            raise unspellable(self.document, f"the label {name!r}", "brat", "white space")
        return name


def _file_name(id: str, taken: set[str]) -> str:
    """The id where it is a safe path, and distinct also on systems that ignore letter case."""
    *folders, stem = id.removesuffix(".txt").split("/")
    is_path = all(re.fullmatch(r"\w[\w -]*", part) and _is_usable(part) for part in folders)
    if not is_path or len(id.encode()) > _LONGEST_NAME:
        folders, stem = [], id
    stem = re.sub(r"[^\w .,()+-]", "_", stem).encode()[:_LONGEST_NAME].decode(errors="ignore")
    if not (stem and _is_usable(f"{stem}.txt")):
        stem = f"_{stem}"
    name = "/".join([*folders, stem])
    while (key := unicodedata.normalize("NFC", name).casefold()) in taken:
        name += f"-{len(taken)}"
    taken.add(key)
    return f"{name}.txt"


def _is_usable(name: str) -> bool:
    return is_document_name(name) and not _RESERVED.fullmatch(name)


def _configuration(types: set[tuple[str, str, str]]) -> str:
    sections: dict[str, dict[str, list[str]]] = {
        section: {} for section in ("entities", "relations", "events", "attributes")
    }
    for section, label, role in sorted(types):
        sections[section].setdefault(label, []).extend([f"{role}:<ANY>"] if role else [])
    for label in sections["events"]:
        sections["entities"].pop(label, None)
    sections["relations"]["<OVERLAP>"] = ["Arg1:<ANY>", "Arg2:<ANY>", "<OVL-TYPE>:<ANY>"]
    return "\n".join(
        f"[{section}]\n"
        + "".join(f"{label}\t{', '.join(roles)}".rstrip() + "\n" for label, roles in labels.items())
        for section, labels in sections.items()
    )
