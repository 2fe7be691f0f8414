"""The one error that bad input raises, and the logger that warnings go to."""

import logging

logger = logging.getLogger("wslabel")


class WslabelError(Exception):
    """Bad input. The message names the place, the cause and the fix, and quotes no document."""
