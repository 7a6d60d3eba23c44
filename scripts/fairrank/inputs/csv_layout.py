"""Detects the delimiter and the header of a delimited file from its first rows."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice

from fairrank.errors import FairrankError
from fairrank.inputs.columns import count_matching_roles
from fairrank.inputs.context import InputContext
from fairrank.inputs.csv_records import QuotingError, parse_records
from fairrank.inputs.files import create_empty_file_error
from fairrank.inputs.limits import MAX_COLUMNS, MAX_ROWS_ABOVE_HEADER

_DELIMITERS = (",", ";", "\t", "|", "::")


@dataclass(frozen=True)
class CsvLayout:
    """`start_line` is the 1-based line of the header or, if there is none, of the first row."""

    delimiter: str
    start_line: int
    names: tuple[str, ...]


def detect_layout(context: InputContext, file_name: str, first_lines: Sequence[str]) -> CsvLayout:
    """The header is the row that matches the most roles, or else the first row of the most common width."""
    options = context.options
    candidates = []
    delimiters = [options.delimiter] if options.delimiter else _DELIMITERS
    for delimiter in delimiters:
        records = _parse_first_records(first_lines, delimiter, options.quote)
        width_counts = Counter(len(fields) for _, fields in records)
        modal_width, modal_count = max(width_counts.items(), key=lambda pair: pair[::-1], default=(0, 0))
        for line_number, fields in records:
            # A one-field header is no evidence for a delimiter, so an id such as auth0|7 is not split.
            if len(fields) > 1 or not options.header or delimiter == delimiters[0]:
                role_count = count_matching_roles(context, fields[:MAX_COLUMNS]) if options.header else 0
                has_modal_width = len(fields) == modal_width or not options.header
                priority = (role_count, modal_width > 1, has_modal_width, modal_count, -line_number)
                candidates.append((priority, CsvLayout(delimiter, line_number, tuple(fields))))
    if not candidates:
        raise create_empty_file_error(context, file_name)
    layout = max(candidates, key=lambda candidate: candidate[0])[1]

    column_count = len(layout.names)
    if column_count > MAX_COLUMNS:
        raise FairrankError(
            "too_many_columns",
            "{input_name}: {file_name} has {column_count:,} columns, which is over the limit of {limit:,}.",
            input_name=context.name,
            file_name=file_name,
            column_count=column_count,
            limit=MAX_COLUMNS,
        )
    if options.names and len(options.names) != column_count:
        raise FairrankError(
            "name_count_mismatch",
            "{input_name}: the names option lists {name_count} columns, but {file_name} has {column_count}.",
            input_name=context.name,
            file_name=file_name,
            name_count=len(options.names),
            column_count=column_count,
        )
    if options.names or not options.header:
        default_names = tuple(f"column{index + 1}" for index in range(column_count))
        return replace(layout, names=options.names or default_names)
    return layout


def _parse_first_records(lines: Sequence[str], delimiter: str, quote: str) -> list[tuple[int, list[str]]]:
    records: list[tuple[int, list[str]]] = []
    try:
        for record in islice(parse_records(lines, delimiter, quote, False), MAX_ROWS_ABOVE_HEADER + 1):
            records.append(record)
    except QuotingError as error:
        # `lines` may end inside a quoted field. The full parse reports a real error.
        records.append((error.line_number, lines[error.line_number - 1].split(delimiter)))
    return records
