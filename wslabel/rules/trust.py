"""Saved rules may come from anyone, so their Python runs only when the user trusts it."""

from pathlib import Path

from wslabel.errors import WslabelError
from wslabel.rules.loading import is_python, rule_files


def holds_python(path: Path) -> bool:
    """Whether `load_rules` would run any code of this file or folder."""
    return any(map(is_python, rule_files(path) if path.is_dir() else [path]))


def refuse_python(path: Path, way_out: str) -> None:
    if holds_python(path):
        raise WslabelError(
            f"{path} holds Python rules, which can do anything that you can. "
            f"If you trust them, {way_out}."
        )
