"""The package's exceptions. An error has a code and values, and is formatted only for display."""

import json
import string
from collections.abc import Callable
from typing import Any, Literal, NamedTuple

from fairrank.formatting import escape_control_characters, quote_value, quote_values


class Option(NamedTuple):
    """A `columns` or `read` entry that an error suggests. Each interface formats it in its own syntax."""

    parameter: Literal["columns", "read"]
    key: str
    value: str | None


def format_python_option(option: Option) -> str:
    value = "None" if option.value is None else json.dumps(option.value, ensure_ascii=False)
    return f'{option.parameter}={{"{option.key}": {value}}}'


class FairrankError(Exception):
    """Invalid input, an invalid setting or a failed check.

    `template` is a format string over `values`. `{name!q}` quotes a user's value, or each element of a list.
    """

    def __init__(self, code: str, template: str, /, **values: Any) -> None:
        super().__init__(code, template)
        self.code, self.template, self.values = code, template, values

    def format_message(self, format_option: Callable[[Option], str]) -> str:
        message = _MessageFormatter(format_option).vformat(self.template, (), self.values)
        return escape_control_characters(message)

    def __str__(self) -> str:
        return self.format_message(format_python_option)


class UsageError(FairrankError):
    """The arguments of a call are invalid, regardless of the data."""


class FairrankWarning(UserWarning):
    """A problem that does not stop the ranking, such as a few unparsable scores."""


class _MessageFormatter(string.Formatter):
    def __init__(self, format_option: Callable[[Option], str]) -> None:
        self._format_option = format_option

    def convert_field(self, value: Any, conversion: str | None) -> Any:
        if isinstance(value, Option):
            return self._format_option(value)
        if isinstance(value, list | tuple):
            return quote_values(value) if conversion == "q" else ", ".join(map(str, value))
        return quote_value(value) if conversion == "q" else super().convert_field(value, conversion)
