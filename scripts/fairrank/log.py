"""Info messages go to the logger `fairrank`, and warnings to `warnings`. Only `cli` prints them."""

import inspect
import logging
import traceback
import warnings
from itertools import takewhile

from fairrank.errors import FairrankWarning
from fairrank.formatting import escape_control_characters

logger = logging.getLogger("fairrank")


def log_info(message: str) -> None:
    logger.info(escape_control_characters(message))


def emit_warning(message: str) -> None:
    """Set the warning's stacklevel to the first frame outside this package."""
    packages = (
        frame.f_globals.get("__name__", "").partition(".")[0]
        for frame, _ in traceback.walk_stack(inspect.currentframe())
    )
    depth = len(list(takewhile(lambda package: package in ("fairrank", "contextlib"), packages)))
    warnings.warn(escape_control_characters(message), FairrankWarning, stacklevel=depth + 1)
