"""Converts a violation that the dbt project reports into an error, with the project's message templates."""

from collections.abc import Mapping, Sequence
from string import Formatter
from typing import Any

from fairrank.errors import FairrankError

# Settings have no prefix here. Only `fairrank refresh` stores the metrics that detect a truncated input.
_INTERFACE_VALUES = {"prefix": "", "purge_action": "run once with --force"}


def create_error(code: str, fragments: Sequence[str], values: Mapping[str, Any]) -> FairrankError:
    """Join the `fragments` whose placeholders are all non-null in `values`."""
    values = {name: value for name, value in values.items() if value is not None} | _INTERFACE_VALUES
    template = "".join(
        fragment
        for fragment in fragments
        if all(field in values for _, field, _, _ in Formatter().parse(fragment) if field)
    )
    return FairrankError(code, template, **values)


def create_violation_error(row: Mapping[str, Any], templates: Mapping[str, Sequence[str]]) -> FairrankError:
    """`row` is from the input violations model."""
    fragments = ["{input_name}: ", *templates[row["template_id"]], *templates.get(row["advice_id"], [])]
    return create_error(row["code"], fragments, row)
