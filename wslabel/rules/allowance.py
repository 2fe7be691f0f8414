"""A limit on how far aliases, variables and imports may blow a small rule file up."""

from collections.abc import Hashable

from wslabel.errors import WslabelError

MOST_GROWTH, FREE_CHARACTERS = 10, 10_000_000
VALUE_CHARACTERS = 10  # what each value counts besides its own


class Allowance:
    """Each file earns characters once, and every reading of a value or of a file spends them."""

    def __init__(self) -> None:
        self._left = FREE_CHARACTERS
        self._files: set[Hashable] = set()

    def read(self, file: Hashable, characters: int, place: str) -> None:
        if file not in self._files:
            self._files.add(file)
            self._left += MOST_GROWTH * characters
        self.spend(characters, place)

    def spend(self, characters: int, place: str) -> None:
        self._left -= characters
        if self._left < 0:
            raise WslabelError(
                f"{place}: aliases, variables and imports make the rules over {MOST_GROWTH} "
                f"times as long as their files, and over {FREE_CHARACTERS:,} characters. "
                "Write a long list once, as a rule with `terms`, and use its @Label."
            )
