"""Changes to rule files that can be taken back, even after a restart or an edit by hand."""

from collections.abc import Callable
from contextlib import suppress
from difflib import SequenceMatcher
from itertools import accumulate, takewhile
from operator import eq
from pathlib import Path

from wslabel.errors import WslabelError
from wslabel.rules.yaml_nodes import Yaml
from wslabel.workbench.store import Json, JsonFile, rewriting

_MOST_STEPS = 50
_MOST_CHARACTERS = 20_000_000  # of all steps together, as each holds its file twice


def read_exactly(path: Path) -> str:
    """Line breaks and a byte-order mark stay as they are, so that writing changes neither."""
    try:
        return path.read_bytes().decode()
    except FileNotFoundError:
        return ""
    except UnicodeDecodeError:
        raise WslabelError(f"{path} is not UTF-8. Save it as that to edit it here.") from None


class History:
    def __init__(self, path: Path) -> None:
        self._file = JsonFile(path)

    def last(self) -> str | None:
        """What `undo` would take back."""
        steps = self._steps()
        return steps[-1]["action"] if steps else None

    def change(
        self, path: Path, edit: Callable[[str], str], action: str, extra: Json | None = None
    ) -> None:
        """Replace a file's text by what `edit` makes of it. `undo` returns `extra`."""
        with rewriting(path) as write:
            steps, after = self._steps(), edit(before := read_exactly(path))
            step = {"action": action, "path": str(path.resolve()), "extra": extra or {}}
            # The step is saved first, so that no rule is ever gone without a way back.
            self._save([*steps, step | {"before": before, "after": after}])
            try:
                write(after.encode())
            except WslabelError:
                with suppress(WslabelError):
                    self._save(steps)
                raise

    def undo(self, action: str) -> Json:
        """Take back the last change, if it is the `action` that the page was offering."""
        steps = self._steps()
        if not steps or steps[-1]["action"] != action:
            raise WslabelError("That is no longer the last change. See the Rules page.")
        step = steps.pop()
        with rewriting(path := Path(step["path"])) as write:
            text = _reverted(step["before"], step["after"], read_exactly(path))
            if text is None or not _is_yaml(text):
                self._save(steps)  # or it would bar the way to earlier changes
                raise WslabelError(f"{path}: that rule has since been edited by hand, so it stays.")
            write(text.encode())
        self._save(steps)
        return step["extra"]

    def _steps(self) -> list[Json]:
        """Without a last one that a kill or a full disk kept from being made."""
        steps = self._file.read().get("steps", [])
        for last in steps[-1:]:
            with suppress(WslabelError):
                if last["after"] != last["before"] == read_exactly(Path(last["path"])):
                    steps.pop()
        return steps

    def _save(self, steps: list[Json]) -> None:
        sizes = accumulate(len(step["before"]) + len(step["after"]) for step in reversed(steps))
        fitting = sum(size <= _MOST_CHARACTERS for size in sizes)
        self._file.write({"steps": steps[-min(max(fitting, 1), _MOST_STEPS) :]})


def _is_yaml(text: str) -> bool:
    try:
        return bool(Yaml(text, ""))
    except WslabelError:
        return False


def _reverted(before: str, after: str, now: str) -> str | None:
    """`now` without the change from `before` to `after`; None if its lines have changed again.

    >>> _reverted("a\\nb\\nc\\n", "a\\nc\\n", "mine\\na\\nc\\n")
    'mine\\na\\nb\\nc\\n'
    """
    if now == after:
        return before
    old, new, current = (text.splitlines(keepends=True) for text in (before, after, now))
    head = sum(takewhile(bool, map(eq, old, new)))
    tail = sum(takewhile(bool, map(eq, old[head:][::-1], new[head:][::-1])))
    end = len(new) - tail
    for in_new, in_current, size in SequenceMatcher(
        None, new, current, False
    ).get_matching_blocks():
        if size and in_new <= head and end <= in_new + size:
            first, rest = (line - in_new + in_current for line in (head, end))
            # An indented line that follows now would be left without its rule, or join another.
            if end == in_new + size and _continues_a_rule(current[rest:]):
                continue
            return "".join([*current[:first], *old[head : len(old) - tail], *current[rest:]])
    return None


def _continues_a_rule(lines: list[str]) -> bool:
    content = next((line for line in lines if line.partition("#")[0].strip()), "")
    return content.startswith(" ") and not content.lstrip().startswith("-")
