"""The rounds in which a rule runs. It sees the mentions of earlier rounds only."""

import re
from dataclasses import dataclass
from functools import cached_property

_NUMBER = r"\s*([1-9][0-9]{0,8})\s*"


@dataclass(frozen=True)
class Priority:
    """`3`, `2-4`, `2+` or `[1,3]`."""

    text: str = "1"

    def __post_init__(self) -> None:
        if not self.first_round:
            raise ValueError("write it as 3, 2-4, 2+ or [1,3]")

    @cached_property
    def first_round(self) -> int:
        return self.next_round(0) or 0

    def next_round(self, after: int) -> int | None:
        """The first of its rounds after this one.

        >>> Priority("2-4").next_round(2), Priority("[1,3]").next_round(3)
        (3, None)
        """
        if open_ended := re.fullmatch(rf"{_NUMBER}\+\s*", self.text):
            return max(int(open_ended[1]), after + 1)
        if interval := re.fullmatch(f"{_NUMBER}-{_NUMBER}", self.text):
            following = max(int(interval[1]), after + 1)
            return following if following <= int(interval[2]) else None
        listed = [re.fullmatch(_NUMBER, part) for part in self.text.strip("[] ").split(",")]
        rounds = [int(number[1]) for number in listed if number] if all(listed) else []
        return min((number for number in rounds if number > after), default=None)
