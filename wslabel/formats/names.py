"""What a file's name tells."""

import re

# Left by systems and editors, and skipped without a word.
LITTER = re.compile(r"\..*|~\$.*|.*~|__MACOSX|__pycache__|thumbs\.db|desktop\.ini", re.IGNORECASE)
_ABOUT_THE_FOLDER = re.compile(r"(readme|licen[cs]e)(\.(txt|md))?", re.IGNORECASE)
# Formats that are not read, each with the one that its program can save instead.
SAVE_AS = dict.fromkeys([".doc", ".odt", ".pages", ".rtf"], ".docx") | dict.fromkeys(
    [".xls", ".ods", ".numbers"], ".xlsx"
)


def is_document_name(name: str) -> bool:
    return not (LITTER.fullmatch(name) or _ABOUT_THE_FOLDER.fullmatch(name))


def format_suffix(name: str) -> str:
    """
    >>> [format_suffix(name) for name in ["a.CSV", "a.jsonl.gz", "wiki_00"]]
    ['.csv', '.jsonl', '']
    """
    stem, dot, suffix = name.lower().removesuffix(".gz").rpartition(".")
    return dot + suffix if stem and suffix else ""
