"""Term lists: a term a line, a JSON list, or a column of a table."""

from collections.abc import Iterator
from pathlib import Path

from wslabel.errors import WslabelError, logger
from wslabel.formats import csv_rows, xlsx_rows
from wslabel.formats.files import InputFile
from wslabel.formats.json_records import json_records
from wslabel.formats.names import SAVE_AS
from wslabel.output import PathLike

_HEADERS = ("term", "terms", "name", "names", "phrase", "phrases", "keyword", "keywords", "text")


def read_terms(path: PathLike, column: str | None = None) -> list[str]:
    """The distinct terms of a file, in its order and without white space around them."""
    file = InputFile(Path(path))
    wanted = (column.strip().casefold(),) if column else _HEADERS
    if file.suffix in SAVE_AS:
        raise file.unreadable(f"{file.suffix} files are not read. Save it as .txt or .csv")
    if file.suffix in (".json", ".jsonl", ".ndjson"):
        terms = _from_json(file, wanted)
    elif file.suffix in (".xlsx", ".xlsm"):
        terms = _from_workbook(file, wanted)
    elif file.suffix in (".csv", ".tsv") or column or _has_columns(file, "\t"):
        terms = _from_table(file, wanted)
    else:
        terms = file.lines()
    distinct = list(dict.fromkeys(filter(None, (term.lstrip("\ufeff").strip() for term in terms))))
    if not distinct:
        logger.warning("%s holds no terms.", path)
    return distinct


def _from_json(file: InputFile, wanted: tuple[str, ...]) -> Iterator[str]:
    for where, item in json_records(file):
        if isinstance(item, dict) and (index := _column([*item], wanted)) is not None:
            item = [*item.values()][index]
        elif isinstance(item, dict) and [*map(type, item.values())] == [list]:
            [item] = item.values()  # skweak's {"LABEL": [...]}
        terms = item if isinstance(item, list) else [item]
        if not all(isinstance(term, str) for term in terms):
            raise WslabelError(
                f'{where}: a term is a string, or an object with one under "{wanted[0]}". '
                'Write the list like ["oak", "ash"].'
            )
        yield from terms


def _from_workbook(file: InputFile, wanted: tuple[str, ...]) -> Iterator[str]:
    with xlsx_rows.opened_sheets(file, wanted) as sheets:
        if not sheets:
            raise _no_column(file, wanted)
        for sheet in sheets:
            index = _column(sheet.names, wanted) or 0
            yield from (str(cells[index]) for _, cells in sheet.rows)


def _from_table(file: InputFile, wanted: tuple[str, ...]) -> Iterator[str]:
    if (header := csv_rows.find_header(file, wanted)) is None:
        if wanted != _HEADERS or any(_has_columns(file, mark) for mark in csv_rows.DELIMITERS):
            raise _no_column(file, wanted)
        logger.warning(
            f"{file.path}: the first row is read as a term. If it is a header, rename it 'term'."
        )
        header = csv_rows.Header(0, [""], csv_rows.ONE_COLUMN)
    index = _column(header.names, wanted) or 0
    return (cells[index] for _, cells in csv_rows.rows(file, header))


def _column(names: list[str], wanted: tuple[str, ...]) -> int | None:
    folded = [name.casefold() for name in names]
    return next((folded.index(name) for name in wanted if name in folded), None)


def _has_columns(file: InputFile, delimiter: str) -> bool:
    lines = [*filter(None, map(str.strip, csv_rows.first_lines(file)))]
    return sum(len(csv_rows.split_line(line, delimiter)) > 1 for line in lines) > len(lines) / 2


def _no_column(file: InputFile, wanted: tuple[str, ...]) -> WslabelError:
    return WslabelError(
        f"{file.path}: no column is named {wanted[0]!r}. Give the column of terms that "
        "header, or save it alone as a .txt file with a term a line."
    )
