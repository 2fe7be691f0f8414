"""Plain tables for a terminal."""

import re
from collections.abc import Sequence

_CONTROL = re.compile(r"[\s\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]+")


def one_line(text: str) -> str:
    """Text that cannot move a terminal's cursor or change its colours."""
    return _CONTROL.sub(" ", text)


def format_table(rows: Sequence[Sequence[str]], left: int) -> str:
    """The first `left` columns are aligned left, and the rest right."""
    cells = [[*map(one_line, row)] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells)]
    justify = [str.ljust] * left + [str.rjust] * len(widths)
    return "\n".join(
        "  ".join(pad(cell, width) for pad, cell, width in zip(justify, row, widths)).rstrip()
        for row in cells
    )
