"""Formats values for messages and terminals."""

import re
from collections.abc import Sequence

# Control characters start escape sequences; bidirectional overrides reorder the surrounding text.
_CONTROL_CHARACTERS = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")
_MAX_VALUE_LENGTH = 60
_MAX_LISTED_VALUES = 12


def escape_control_characters(text: str) -> str:
    """Return `text` as one printable line. Pass it to Rich as `Text`, so that it is not parsed as markup."""
    return _CONTROL_CHARACTERS.sub(lambda match: " " if match[0].isspace() else "?", text)


def quote_value(value: object) -> str:
    text = str(value)
    return f'"{text}"' if len(text) <= _MAX_VALUE_LENGTH else f'"{text[:_MAX_VALUE_LENGTH]}..."'


def quote_values(values: Sequence[object]) -> str:
    listed = ", ".join(map(quote_value, values[:_MAX_LISTED_VALUES]))
    omitted_count = len(values) - _MAX_LISTED_VALUES
    return f"{listed} and {omitted_count} more" if omitted_count > 0 else listed


def format_score(score: float | None, decimals: int = 3) -> str:
    """Use significant digits for a score near 0, such as a rating after years of discount."""
    if score is None:
        return ""
    return f"{score:.3g}" if 0 < abs(score) < 10 ** (1 - decimals) else f"{score:.{decimals}f}"


def summarize_exception(error: BaseException) -> str:
    """Return the first line of a library's error. DuckDB appends the query and suggestions."""
    return str(error).strip().partition("\n")[0] or type(error).__name__
