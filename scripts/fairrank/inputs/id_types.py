"""Casts the ids of a mart, which are text, back to the types that in-memory inputs gave them."""

from collections.abc import Mapping, Sequence

import duckdb

from fairrank.formatting import quote_value
from fairrank.log import emit_warning

# The type of an input's categorical column. Each result gets an enum of its own ids.
CATEGORICAL = "ENUM"
_ID_ROLES = ("item_id", "member_id", "owner_id")
# The type of a column that has only nulls.
_NULL_TYPE = '"NULL"'


def list_candidate_types(*rankings: Mapping[str, Mapping[str, str]]) -> dict[str, list[str]]:
    """Map each id role to the types to try, given {input: {role: type}} for each ranking.

    Those of the items and the members come first, because results are usually joined to these inputs.
    """
    inputs = [
        frame_types[name]
        for frame_types in rankings
        for name in sorted(frame_types, key=lambda name: name not in ("items", "members"))
    ]
    return {
        role: [types[role] for types in inputs if types.get(role, _NULL_TYPE) != _NULL_TYPE]
        for role in _ID_ROLES
    }


def cast_ids(
    session: duckdb.DuckDBPyConnection,
    table_name: str,
    candidate_types: Mapping[str, Sequence[str]],
    sort_order: str | None = None,
) -> duckdb.DuckDBPyRelation:
    """Return the table with each id column in the first candidate type that holds all its values exactly."""
    relation = session.table(table_name)
    expressions = [
        f'{_build_cast(session, table_name, column, candidate_types[role])} as "{column}"'
        if (role := _get_role(column)) in _ID_ROLES
        else f'"{column}"'
        for column in relation.columns
    ]
    sorted_relation = relation.order(sort_order) if sort_order else relation
    return sorted_relation.select(", ".join(expressions)).set_alias(table_name)


def _get_role(column: str) -> str:
    """Map a column that holds the id of another item or member to that id's role."""
    return "item_id" if column.endswith("_rival_id") else column.removeprefix("similar_")


def _build_cast(
    session: duckdb.DuckDBPyConnection, table_name: str, column: str, types: Sequence[str]
) -> str:
    # A wide integer that a data frame would round may still fit 64 bits.
    fallback_types = ["BIGINT", "UBIGINT"] if any(map(_is_fetched_as_float, types)) else []
    inexact_id = None
    for sql_type in [*types, *fallback_types]:
        if sql_type == "VARCHAR":
            return column
        if sql_type == CATEGORICAL:
            enum_name = f"{table_name}_{column}"
            values = f"select distinct {column} from {table_name} where {column} is not null order by 1"
            session.execute(f"create type if not exists {enum_name} as enum ({values})")
            return f"cast({column} as {enum_name})"
        cast = f"try_cast({column} as {sql_type})"
        is_inexact = f"{_format_id(cast, sql_type)} is distinct from {column}"
        query = f"select min({column}) from {table_name} where {is_inexact}"
        if (inexact_id := session.execute(query).fetchall()[0][0]) is None:
            return cast
    if inexact_id is not None:
        emit_warning(
            f"{column} is returned as text, because the input's type {types[0]} "
            f"cannot represent the id {quote_value(inexact_id)} exactly."
        )
    return column


def _format_id(value: str, sql_type: str) -> str:
    """Return SQL for the text that staging makes of `value`, or for null if a data frame would lose it."""
    text = f"{value}::varchar"
    if sql_type in ("FLOAT", "DOUBLE") or sql_type.startswith("DECIMAL"):
        integer = f"case when {value} = floor({value}) then try_cast({value} as bigint)::varchar end"
        text = f"case when not isnan({value}) then coalesce({integer}, {text}) end"
    if _is_fetched_as_float(sql_type):
        return f"case when abs({value}::double) < {2**53} then {text} end"
    return text


def _is_fetched_as_float(sql_type: str) -> bool:
    """Whether DuckDB's `.df()` converts the type to float64."""
    return sql_type.endswith("HUGEINT") or sql_type.startswith("DECIMAL")
