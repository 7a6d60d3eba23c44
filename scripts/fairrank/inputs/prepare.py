"""Prepares an input for the dbt project: in place if it is well-formed, and otherwise as a copy."""

import unicodedata
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import duckdb

from fairrank.database import open_session
from fairrank.formatting import quote_value
from fairrank.inputs.columns import describe_mapping, list_unused_indexes, match_columns, normalize_name
from fairrank.inputs.context import InputContext
from fairrank.inputs.files import create_read_error, inspect_files
from fairrank.inputs.layout import validate_layout
from fairrank.inputs.normalization import build_normalization_predicate, normalize_values
from fairrank.inputs.roles import ROLES
from fairrank.inputs.source import Input
from fairrank.inputs.tables import Table, open_parquet, open_table, open_text_in_place
from fairrank.sql import quote_identifier, quote_literal


@dataclass(frozen=True)
class PreparedInput:
    """`query` selects the columns in `types`. It is valid on any connection while the copies exist.

    `columns` and `options` are the dbt vars fairrank_<input>_columns and fairrank_<input>_options.
    `unused_values_query` is the argument of the macro select_separating_column, if a column is unused.
    `frame_types` maps each role to the type that an in-memory table gave it.
    """

    query: str
    types: dict[str, str]
    columns: dict[str, str | None]
    options: dict[str, Any]
    info_messages: list[str]
    warnings: list[str]
    unused_values_query: str | None = None
    frame_types: dict[str, str] = field(default_factory=dict)


class _RepairRequiredError(Exception):
    """A row matches the table's `repair_predicate`."""


def prepare_input(database: duckdb.DuckDBPyConnection, source: Input, directory: Path) -> PreparedInput:
    """Any copies are written to `directory`. No object remains in `database`."""
    with open_session(database) as session:
        context = InputContext(**vars(source), database=session, copy_directory=directory.absolute())
        files = inspect_files(context)
        # If DuckDB rejects a text file, `open_table` repairs it or reports the invalid line.
        with suppress(duckdb.Error, _RepairRequiredError):
            if table := open_text_in_place(context, files):
                return _prepare_table(context, table)
        try:
            return _prepare_table(context, open_table(context, files))
        except duckdb.Error as error:
            raise create_read_error(
                context, source.path.name if source.path else "the table", error
            ) from error


def _prepare_table(context: InputContext, table: Table) -> PreparedInput:
    indexes = match_columns(context, table.names)
    flagged_roles = _scan_table(context, table, indexes)
    if context.name == "votes":
        validate_layout(context, table, indexes)
    unused_values_query = _select_unused_values(table, indexes)
    frame_types = {role: table.frame_types[index] for role, index in indexes.items() if table.frame_types}
    context.add_info_message(describe_mapping(context.name, table.names, indexes))

    # Later messages name columns, so the user's names are kept if they are distinct and non-empty.
    names = {role: table.names[index] for role, index in indexes.items()}
    if len({normalize_name(name) for name in names.values()} - {""}) < len(names):
        names = {role: role for role in names}
    options = {"saved_as": "text" if table.is_text else "parquet"}
    if context.options.date_format:
        options["date_format"] = context.options.date_format

    if flagged_roles:
        query = _select_columns(table, indexes, {role: role for role in indexes})
        context.database.execute(f"create or replace temp table input_values as {query}")
        role_types = {role: table.types[index] for role, index in indexes.items()}
        if normalize_values(context, role_types, flagged_roles, table.delimiter):
            path = context.create_copy_path("normalized.parquet")
            context.database.execute(f"copy input_values to {quote_literal(path)}")
            table, indexes = (
                open_parquet(context, [path]),
                {role: index for index, role in enumerate(indexes)},
            )

    return PreparedInput(
        query=_select_columns(table, indexes, names),
        types={names[role]: table.types[index] for role, index in indexes.items()},
        # Every role is mapped or null, so the dbt project does no matching of its own.
        columns={role: names.get(role) for role in ROLES[context.name]},
        options=options,
        info_messages=context.info_messages,
        warnings=_find_near_duplicate_labels(context, table, indexes),
        unused_values_query=unused_values_query,
        frame_types=frame_types,
    )


def _select_columns(table: Table, indexes: Mapping[str, int], names: Mapping[str, str]) -> str:
    columns = ", ".join(f"c{index} as {quote_identifier(names[role])}" for role, index in indexes.items())
    return f"select {columns} from {table.relation}"


def _select_unused_values(table: Table, indexes: Mapping[str, int]) -> str | None:
    unused_indexes = list_unused_indexes(table.names, indexes)
    if not unused_indexes or not indexes.keys() >= {"member_id", "item_id"}:
        return None
    names = ", ".join(quote_literal(table.names[index]) for index in unused_indexes)
    values = ", ".join(f"c{index}::varchar" for index in unused_indexes)
    # As in staging, the id 7.0 is 7.
    member_key = rf"regexp_replace(trim(c{indexes['member_id']}::varchar), '\.0$', '')"
    return (
        f"select {member_key} as member_key, c{indexes['item_id']} as item_key, "
        f"unnest([{names}]) as column_name, unnest([{values}]) as column_value from {table.relation}"
    )


def _scan_table(context: InputContext, table: Table, indexes: Mapping[str, int]) -> list[str]:
    """Validate `table` in one scan, and return the roles that may need normalization."""
    predicates = [table.repair_predicate] + [
        build_normalization_predicate(context, role, f"c{index}", table.types[index], table.delimiter)
        for role, index in indexes.items()
    ]
    aggregates = ", ".join(f"bool_or({predicate})" for predicate in predicates)
    # A filter lets DuckDB skip Parquet row groups by their statistics.
    row_filter = "true" if table.is_text else " or ".join(predicates)
    query = f"select {aggregates} from {table.relation} where {row_filter}"
    requires_repair, *role_flags = context.database.execute(query).fetchall()[0]
    if requires_repair:
        raise _RepairRequiredError
    return [role for role, is_flagged in zip(indexes, role_flags, strict=True) if is_flagged]


def _find_near_duplicate_labels(context: InputContext, table: Table, indexes: Mapping[str, int]) -> list[str]:
    """Return warnings for labels such as `Books` and `books`, which are distinct but often a typo."""
    warnings = []
    for role in sorted(indexes.keys() & {"collection_id", "tag"}):
        expression = f"nfc_normalize(trim(c{indexes[role]}::varchar)).replace(chr(160), ' ')"
        query = f"select distinct {expression} from {table.relation} order by 1"
        labels_by_key: dict[str, str] = {}
        for (label,) in context.database.execute(query).fetchall():
            key = normalize_name(unicodedata.normalize("NFKC", label or "")).rstrip(".")
            if label and labels_by_key.setdefault(key, label) != label:
                warnings.append(
                    f"{context.name}: the {role} values {quote_value(labels_by_key[key])} and "
                    f"{quote_value(label)} are ranked separately. To merge them, use one spelling."
                )
                break
    return warnings
