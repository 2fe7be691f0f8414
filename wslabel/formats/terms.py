"""Term lists: a term a line, a JSON list, or a column of a table."""

from pathlib import Path

from wslabel.errors import WslabelError, logger
from wslabel.formats import table, xlsx
from wslabel.formats.files import InputFile
from wslabel.formats.json_records import parse
from wslabel.output import PathLike

_HEADERS = ("term", "terms", "name", "names", "phrase", "phrases", "keyword", "keywords", "text")


def read_terms(path: PathLike, column: str | None = None) -> list[str]:
    """The distinct terms of a file, in its order and without white space around them."""
    file = InputFile(Path(path))
    if file.suffix == ".json":
        terms = _from_json(file)
    elif file.suffix == ".xlsx":
        terms = _from_workbook(file, column)
    elif file.suffix in (".csv", ".tsv") or column:
        terms = _from_table(file, column)
    else:
        terms = file.read().split("\n")
    distinct = list(dict.fromkeys(filter(None, map(str.strip, terms))))
    if not distinct:
        logger.warning("%s holds no terms.", path)
    return distinct


def _from_json(file: InputFile) -> list[str]:
    terms = parse(file.read(), file)
    if isinstance(terms, dict) and len(terms) == 1:  # skweak's {"LABEL": [...]}
        [terms] = terms.values()
    if not isinstance(terms, list):
        raise WslabelError(f'{file.path}: not a list of terms. Write it like ["oak", "ash"].')
    for number, term in enumerate(terms, 1):
        if not isinstance(term, str):
            raise WslabelError(f"{file.path}, item {number}: not a string. Put it in quotes.")
    return terms


def _wanted(column: str | None) -> tuple[str, ...]:
    return (column.strip().casefold(),) if column else _HEADERS


def _column_index(header: list[str], wanted: tuple[str, ...]) -> int:
    names = [name.casefold() for name in header]
    return names.index(next(name for name in wanted if name in names))


def _no_column(file: InputFile, wanted: tuple[str, ...]) -> WslabelError:
    return WslabelError(
        f"{file.path}: no column is named {wanted[0]!r}. Give the column of terms that "
        "header, or save it alone as a .txt file with a term a line."
    )


def _from_workbook(file: InputFile, column: str | None) -> list[str]:
    wanted = _wanted(column)
    with xlsx.opened_sheets(file, wanted) as sheets:
        if not sheets:
            raise _no_column(file, wanted)
        return [
            str(cells[_column_index(sheet.names, wanted)])
            for sheet in sheets
            for _, cells in sheet.rows
        ]


def _from_table(file: InputFile, column: str | None) -> list[str]:
    wanted = _wanted(column)
    if header := table.find_header(file, wanted):
        index = _column_index(header.names, wanted)
        return [cells[index] for _, cells in table.rows(file, header)]

    lines = [line for line in table.first_lines(file) if line.strip()]
    for delimiter in table.DELIMITERS:
        if column or sum(len(table.split_line(x, delimiter)) > 1 for x in lines) > len(lines) / 2:
            raise _no_column(file, wanted)
    logger.warning(
        "%s: the first row is read as a term. If it is a header, rename it 'term'.", file.path
    )
    return [cells[0] for _, cells in table.rows(file, table.Header(0, [""], table.ONE_COLUMN))]
