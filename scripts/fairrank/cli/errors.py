"""Converts an exception into one line on stderr and an exit code."""

import shlex
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

import typer

from fairrank.cli.exit_codes import ExitCode
from fairrank.cli.terminal import print_error
from fairrank.errors import FairrankError, Option, UsageError
from fairrank.formatting import summarize_exception

_FLAGS = {"columns": "--column", "read": "--read"}


def format_command_option(option: Option) -> str:
    assignment = f"{option.key}={option.value or ''}"
    return f"{_FLAGS[option.parameter]} {shlex.quote(assignment)}"


@contextmanager
def exit_on_error(exit_codes: Mapping[str, ExitCode] | None = None, suffix: str = "") -> Iterator[None]:
    """`exit_codes` overrides the default for some error codes. `suffix` follows a FairrankError's message."""
    try:
        yield
    except (typer.Exit, typer.Abort, typer.BadParameter, BrokenPipeError):
        raise
    except FairrankError as error:
        print_error(error.format_message(format_command_option) + suffix)
        default = ExitCode.USAGE if isinstance(error, UsageError) else ExitCode.ERROR
        raise typer.Exit((exit_codes or {}).get(error.code, default)) from error
    except Exception as error:
        print_error(summarize_exception(error))
        raise typer.Exit(ExitCode.ERROR) from error
