"""Choose the files of a folder that hold documents."""

import os
from collections.abc import Iterator
from pathlib import Path

from wslabel.errors import WslabelError, logger
from wslabel.formats import brat
from wslabel.formats.files import InputFile, cannot_open
from wslabel.formats.names import LITTER, is_document_name
from wslabel.formats.registry import BRAT, BY_SUFFIX, TEXT, Format, format_of

Chosen = list[tuple[InputFile, Format]]

_BRAT_SETTINGS = {"annotation.conf", "visual.conf", "tools.conf", "kb_shortcuts.conf"}
_OUR_FOLDERS = {"wslabel-corpus.json", "wslabel-extractor.json"}  # by the file that marks them


def choose_files(folder: Path, format: Format | None, text_column: str | None) -> Chosen:
    """The files to read, by name. Those left out are reported."""
    files = [InputFile(path, _name(path, folder), text_column) for path in _walk(folder)]
    files = [file for file in files if not _belongs_to_a_text(file)]
    if order := {name: number for number, name in enumerate(brat.read_index(folder))}:
        files.sort(key=lambda file: order.get(file.name, len(order)))
    usable = [file for file in files if is_document_name(file.path.name)]
    found = [(file, kind) for file in usable if (kind := _format_if_known(file))]
    if format is None:
        chosen = _main_kind(found, folder)
    else:
        chosen = [(file, its) for file, kind in found if (its := _read_as(kind, format))]
        chosen = chosen or [(file, format) for file in usable]
    if not chosen:
        suffixes = ", ".join(sorted({file.suffix for file in usable} - {""})[:8])
        raise WslabelError(
            f"{folder} holds no file of a known format{f', only {suffixes}' if suffixes else ''}. "
            "Give a folder of .txt, .docx, .pdf or .jsonl files, or name the format with --from."
        )
    read = {file.path for file, _ in chosen}
    if skipped := [str(file.name_in_folder) for file in files if file.path not in read]:
        names = ", ".join(skipped[:3]) + (", ..." if len(skipped) > 3 else "")
        logger.warning("%s: skipped %d of %d files (%s).", folder, len(skipped), len(files), names)
    return chosen


def _belongs_to_a_text(file: InputFile) -> bool:
    if file.suffix == ".ann":
        return brat.companion(file.path) is not None
    return file.path.name in _BRAT_SETTINGS


def _read_as(kind: Format, asked: Format) -> Format | None:
    """How to read a file of `kind` when a format was asked for, or None to leave it out."""
    if kind in (TEXT, BRAT) and asked in (TEXT, BRAT):
        return asked
    if asked is TEXT and kind.is_one_text:
        return kind
    return asked if (kind.family or kind.name) == (asked.family or asked.name) else None


def _walk(folder: Path) -> Iterator[Path]:
    def fail(error: OSError) -> None:
        raise cannot_open(error, error.filename)

    seen: set[Path] = set()
    for parent, folders, names in os.walk(folder, onerror=fail, followlinks=True):
        is_output = seen and not _OUR_FOLDERS.isdisjoint(names)
        if is_output or (real := Path(parent).resolve()) in seen:  # or a link back
            folders.clear()
            continue
        seen.add(real)
        folders[:] = sorted(name for name in folders if not LITTER.fullmatch(name))
        yield from (Path(parent, name) for name in sorted(names) if not LITTER.fullmatch(name))


def _name(path: Path, folder: Path) -> str:
    # Bytes that the file system could not decode would not survive as JSON.
    return path.relative_to(folder).as_posix().encode(errors="backslashreplace").decode()


def _format_if_known(file: InputFile) -> Format | None:
    if file.suffix in BY_SUFFIX:
        return format_of(file)
    try:
        return None if file.suffix or "\0" in file.head() else format_of(file)
    except WslabelError:
        return None  # no suffix, and not text either


def _main_kind(found: Chosen, folder: Path) -> Chosen:
    """Texts or data files, whichever are more: the others are notes, lists or earlier results."""
    texts = [(file, kind) for file, kind in found if kind.is_one_text]
    data = [(file, kind) for file, kind in found if not kind.is_one_text]
    if texts and len(texts) == len(data):
        raise WslabelError(
            f"{folder} holds both texts ({texts[0][0].name_in_folder}) and data files "
            f"({data[0][0].name_in_folder}). Choose with --from text or --from {data[0][1].name}."
        )
    return max(texts, data, key=len)
