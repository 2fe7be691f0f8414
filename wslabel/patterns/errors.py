"""An error in a pattern, shown with a pointer at its column."""

from wslabel.errors import WslabelError


class PatternError(WslabelError):
    """A pattern that cannot be run. `offset` counts the pattern's characters."""

    def __init__(self, cause: str, pattern: str, offset: int) -> None:
        super().__init__(cause, pattern, offset)
        self.cause, self.pattern, self.offset = cause, pattern, offset

    def __str__(self) -> str:
        before = self.pattern[: self.offset].rpartition("\n")[2][-60:]
        after = self.pattern[self.offset :].partition("\n")[0][:30]
        excerpt = (before + after).replace("\t", " ")
        place = _place(self.pattern, self.offset)
        return f"{place}: {self.cause}\n  {excerpt}\n  {' ' * len(before)}^"


def _place(pattern: str, offset: int) -> str:
    column = offset - pattern.rfind("\n", 0, offset)
    line = f"line {pattern.count(chr(10), 0, offset) + 1}, " if "\n" in pattern.strip() else ""
    return f"{line}column {column} of the pattern"
