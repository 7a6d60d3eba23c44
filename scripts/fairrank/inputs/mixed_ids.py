"""Gives each pandas id column one type. DuckDB would round long ids, or separate 3 from 3.0."""

import math
from decimal import Decimal
from numbers import Integral, Real
from typing import Any
from uuid import UUID

from fairrank.errors import FairrankError
from fairrank.inputs.columns import match_columns
from fairrank.inputs.context import InputContext
from fairrank.inputs.roles import ROLE_KINDS


def convert_mixed_ids(context: InputContext, pandas: Any, frame: Any) -> Any:
    """Return a shallow copy of `frame` in which such a column holds only integers, UUIDs or text."""
    frame = frame.copy(deep=False)
    for role, index in match_columns(context, list(map(str, frame.columns))).items():
        if ROLE_KINDS[role] not in ("id", "member"):
            continue
        column = frame.iloc[:, index]
        categories = getattr(column.dtype, "categories", None)
        value_kind = pandas.api.types.infer_dtype(column if categories is None else categories)
        if value_kind.startswith("mixed"):
            ids = [
                None if is_null else normalize_id(_validate_id(context, role, value))
                for value, is_null in zip(column, column.isna(), strict=True)
            ]
            id_types = {type(value) for value in ids if value is not None}
            has_wide_integer = any(isinstance(value, int) and value.bit_length() > 64 for value in ids)
            if has_wide_integer or id_types not in ({int}, {UUID}):
                ids = [None if value is None else str(value) for value in ids]
            frame.isetitem(index, pandas.Series(ids, index=frame.index, dtype=object))
        elif value_kind == "integer" and categories is not None and column.hasnans:
            # DuckDB would read these categories as floats.
            nullable_ids = pandas.Series(categories).convert_dtypes().array
            frame.isetitem(index, nullable_ids.take(column.cat.codes.to_numpy(), allow_fill=True))
    return frame


def normalize_id(value: Any) -> object:
    """Return a whole number of any numeric type as an int, as staging reads 7.0 as 7."""
    is_number = isinstance(value, Real | Decimal) and not isinstance(value, bool)
    return int(value) if is_number and math.isfinite(value) and value == int(value) else value


def _validate_id(context: InputContext, role: str, value: Any) -> object:
    if isinstance(value, Real) and not isinstance(value, Integral) and abs(float(value)) >= 2**53:
        raise FairrankError(
            "rounded_id",
            "{input_name}: {role} {value!q} is a long id rounded to a float, so distinct ids may collide. "
            "Load that column as text.",
            input_name=context.name,
            role=role,
            value=value,
        )
    return value
