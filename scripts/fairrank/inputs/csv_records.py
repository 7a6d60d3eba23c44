"""Parses lines of delimited text into records."""

import csv
import re
from collections.abc import Iterable, Iterator
from operator import itemgetter

from fairrank.inputs.limits import MAX_ROW_LENGTH

# Substitutes for a multi-character delimiter, which the csv module does not support.
_UNIT_SEPARATOR = "\x1f"


class QuotingError(Exception):
    """A quoted field is unterminated, is followed by text, or makes its record exceed MAX_ROW_LENGTH."""

    def __init__(self, line_number: int) -> None:
        self.line_number = line_number


def parse_records(
    lines: Iterable[str], delimiter: str, quote: str, validate_quotes: bool
) -> Iterator[tuple[int, list[str]]]:
    """Yield the first line number and the trimmed fields of each record that has a non-empty field."""
    separator = delimiter if len(delimiter) == 1 else _UNIT_SEPARATOR
    if separator != delimiter:
        lines = (line.replace(delimiter, separator) for line in lines)
    numbered_lines = enumerate(lines, start=1)
    line_number = 0
    record_lines: list[str] = []

    def supply_lines() -> Iterator[str]:
        nonlocal line_number
        # The filter skips blank lines between records without running Python code.
        for line_number, line in filter(itemgetter(1), numbered_lines):
            record_lines.append(line)
            record_length = len(line)
            yield line + "\n"
            # `record_lines` is cleared after each record. Until then, the reader is inside a quoted field.
            while record_lines:
                continuation = next(numbered_lines, None)
                if (
                    not continuation
                    or (record_length := record_length + len(continuation[1]) + 1) > MAX_ROW_LENGTH
                ):
                    raise QuotingError(line_number)
                record_lines.append(continuation[1])
                yield continuation[1] + "\n"

    csv.field_size_limit(max(csv.field_size_limit(), MAX_ROW_LENGTH + 1))
    has_quoting = quote != "none"
    # Strict mode would reject padding after a closing quote, so a pattern validates the quotes instead.
    record_pattern = _compile_record_pattern(separator) if validate_quotes and has_quoting else None
    reader = csv.reader(
        supply_lines(),
        delimiter=separator,
        quoting=csv.QUOTE_MINIMAL if has_quoting else csv.QUOTE_NONE,
        skipinitialspace=True,
    )
    for raw_fields in reader:
        if (
            record_pattern
            and '"' in record_lines[0]
            and not record_pattern.fullmatch("\n".join(record_lines))
        ):
            raise QuotingError(line_number)
        record_lines.clear()
        if separator != delimiter:
            raw_fields = [field.replace(separator, delimiter) for field in raw_fields]
        if any(fields := list(map(str.strip, raw_fields))):
            yield line_number, fields


def _compile_record_pattern(separator: str) -> re.Pattern[str]:
    padding = "" if separator == " " else " *+"
    escaped = re.escape(separator)
    field = f'{padding}(?:"[^"]*+(?:""[^"]*+)*+"{padding}|(?!")[^{escaped}]*+)'
    return re.compile(f"{field}(?:{escaped}{field})*+")
