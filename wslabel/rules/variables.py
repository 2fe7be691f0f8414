"""`${name}` in a rule file."""

import re
from collections.abc import Mapping

from wslabel.errors import WslabelError
from wslabel.patterns.parser import LONGEST_PATTERN
from wslabel.rules.allowance import VALUE_CHARACTERS, Allowance

DEEPEST_VARIABLES = 20
_INNERMOST = re.compile(r"\$\{(?=[^${}]*+\})([^}]*?)(?::-([^}]*))?\}")
_ESCAPED = "\0"  # stands for `$${` meanwhile; YAML cannot hold it


def substitute(text: str, variables: Mapping[str, str], place: str, allowance: Allowance) -> str:
    """Values and names may use variables themselves. `${x:-y}` has a default, `$${` is `${`.

    >>> substitute("${pet_${n}} $${n}", {"n": "1", "pet_1": "${m:-cat}"}, "", Allowance())
    'cat ${n}'
    """
    size = 0

    def value(reference: re.Match[str]) -> str:
        nonlocal size
        found = variables.get(reference[1], reference[2])
        if found is None:
            raise WslabelError(f"{place}: no variable `{reference[1]}`. Define it under `vars`.")
        if (size := size + len(found) + 1) > LONGEST_PATTERN:
            raise WslabelError(f"{place}: the variables make this too long. Use `terms` instead.")
        allowance.spend(len(found) + VALUE_CHARACTERS, place)
        return found

    for _ in range(DEEPEST_VARIABLES + 1):
        text, count = _INNERMOST.subn(value, text.replace("$${", _ESCAPED))
        if not count:
            return text.replace(_ESCAPED, "${")
    raise WslabelError(
        f"{place}: variables use each other more than {DEEPEST_VARIABLES} deep. Break the circle."
    )
