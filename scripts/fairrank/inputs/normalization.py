"""Finds locale-specific numbers and timestamps, and rewrites them in the temporary table `input_values`."""

from collections.abc import Mapping, Sequence

from fairrank.inputs.context import InputContext
from fairrank.inputs.numbers import normalize_numbers
from fairrank.inputs.roles import ROLE_KINDS
from fairrank.inputs.timestamps import CANONICAL_PATTERN, SERIAL_DATE_RANGE, YEAR_RANGE, normalize_timestamps


def build_normalization_predicate(
    context: InputContext, role: str, column: str, column_type: str, delimiter: str | None
) -> str:
    """Match a value that may need normalization. This runs on every row of a clean file, so it is cheap."""
    kind = ROLE_KINDS[role]
    if kind == "time" and context.options.date_format:
        return "false"
    if column_type != "VARCHAR":
        if kind == "time" and column_type.endswith(("INT", "INTEGER", "DOUBLE", "FLOAT")):
            return f"{column} between {YEAR_RANGE[0]} and {SERIAL_DATE_RANGE[1]}"
        return "false"
    groups_by_period = delimiter == ";" or context.options.decimal_mark == ","
    predicate = {
        "number": f"try_cast({column} as double) is null or ({groups_by_period} and {column} like '%.___')",
        "count": f"try_cast({column} as bigint) is null or {column} like '%.___%'",
        "time": f"not regexp_full_match({column}, '{CANONICAL_PATTERN}')",
    }.get(kind)
    return rf"case when {predicate} then regexp_matches({column}, '\pN') end" if predicate else "false"


def normalize_values(
    context: InputContext, role_types: Mapping[str, str], flagged_roles: Sequence[str], delimiter: str | None
) -> int:
    """Return the number of changed values. `flagged_roles` have a value that matches their predicate."""
    time_roles = [role for role in flagged_roles if ROLE_KINDS[role] == "time"]
    for role in time_roles:
        context.database.execute(f"alter table input_values alter {role} type varchar")
    changed_count = normalize_timestamps(context, time_roles) if time_roles else 0
    if len(time_roles) < len(flagged_roles):
        # One numeric column can determine the decimal mark of another.
        number_roles = [
            role
            for role, column_type in role_types.items()
            if ROLE_KINDS[role] in ("number", "count") and column_type == "VARCHAR"
        ]
        changed_count += normalize_numbers(context, number_roles, delimiter)
    return changed_count
