"""Libraries that only some users need."""

from importlib import import_module
from typing import Any

from wslabel.errors import WslabelError


def import_extra(module: str, extra: str) -> Any:
    """The module, or an error with the command that installs it."""
    try:
        return import_module(module)
    except ModuleNotFoundError as error:
        raise WslabelError(
            f"This needs {error.name}, which is not installed. Run: pip install 'wslabel[{extra}]'"
        ) from None
