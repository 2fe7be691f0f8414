"""The files that come with wslabel: the rule packs, and the demo's letters."""

import os
from pathlib import Path

from wslabel.errors import WslabelError
from wslabel.rules.saving import YAML_SUFFIXES

_PACKAGE = Path(__file__).resolve().parent.parent
# A wheel holds them inside the package, and a checkout beside it.
SHIPPED = _PACKAGE if (_PACKAGE / "labelfns").is_dir() else _PACKAGE.parent


def packs() -> dict[str, Path]:
    return {path.stem: path for path in sorted(SHIPPED.glob("labelfns/*.yml"))}


def rule_path(source: str | os.PathLike[str]) -> Path:
    """A bare name is a pack's, unless a file or a folder with rule files has that name."""
    path = Path(source)
    if path.suffix or path.name != os.fspath(source) or path.is_file():
        return path
    # Texts often lie in a folder that is named like the pack for them: `letters`.
    if any(file.suffix.lower() in (*YAML_SUFFIXES, ".py") for file in path.glob("*")):
        return path
    if path.name not in packs() and not path.exists():
        raise WslabelError(
            f"{path}: there is no such rule file, folder or pack. "
            f"Check the path, or name a pack: {', '.join(packs())}."
        )
    return packs().get(path.name, path)
