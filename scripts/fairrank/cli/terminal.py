"""Results go to stdout; progress, info messages, warnings and errors go to stderr."""

import logging
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from fairrank.errors import FairrankWarning
from fairrank.formatting import escape_control_characters
from fairrank.log import logger

_PIPED_WIDTH = 200

stdout = Console(markup=False, emoji=False, highlight=False)
_stderr = Console(stderr=True, markup=False, emoji=False, highlight=False, soft_wrap=True)


def widen_piped_output() -> None:
    """Keep a table's rows on one line each when stdout is a file or a pipe."""
    if not stdout.is_terminal:
        stdout.width = _PIPED_WIDTH


def create_table(*headers: str) -> Table:
    return Table(*headers, box=box.SIMPLE_HEAD, show_edge=False)


def print_info(message: str) -> None:
    _stderr.print(escape_control_characters(message), style="dim")


def print_warning(message: str) -> None:
    _stderr.print(f"warning: {escape_control_characters(message)}", style="yellow")


def print_error(message: str) -> None:
    _stderr.print(f"error: {escape_control_characters(message)}", style="red")


@contextmanager
def show_progress(description: str) -> Iterator[Callable[[int, int], None]]:
    """Show a spinner if stderr is a terminal. Yield a callback for the completed and total step counts."""
    if not sys.stderr.isatty():
        yield lambda completed, total: None
        return
    label = escape_control_characters(description)
    with _stderr.status(Text(label)) as status:
        yield lambda completed, total: status.update(Text(f"{label}: step {completed} of {total}"))


class _InfoHandler(logging.Handler):
    def __init__(self) -> None:
        super().__init__()
        self._print_once = cache(print_info)

    def emit(self, record: logging.LogRecord) -> None:
        self._print_once(record.getMessage())


@contextmanager
def redirect_messages() -> Iterator[None]:
    """Print the package's log records and warnings to stderr, each once, even if an input is read twice."""
    handler, warn_once = _InfoHandler(), cache(print_warning)
    logger.addHandler(handler)
    logger.setLevel(logging.INFO)
    try:
        with warnings.catch_warnings(action="always", category=FairrankWarning):
            warnings.showwarning = lambda message, *args, **kwargs: warn_once(str(message))
            yield
    finally:
        logger.removeHandler(handler)
        logger.setLevel(logging.NOTSET)
