"""Upgrades the tables of any release to the current schema at read time. Stored files are never modified."""

import functools
from collections.abc import Mapping

from fairrank.project import get_project_directory, load_project_yaml
from fairrank.publish.storage import HISTORY_TABLE, INPUT_METRICS_TABLE, SUMMARY_TABLE
from fairrank.runner.plan import MART_PREFIX
from fairrank.sql import quote_identifier


@functools.cache
def load_contracts() -> dict[str, dict[str, str]]:
    """Return {mart: {column: type}} from the dbt project's model properties. Every id is text."""
    return {
        model["name"]: {column["name"]: _resolve_type(column["data_type"]) for column in model["columns"]}
        for path in sorted(get_project_directory().glob(f"models/marts/**/{MART_PREFIX}*.yml"))
        for model in load_project_yaml(path)["models"]
    }


def _resolve_type(data_type: str) -> str:
    return "text" if "fairrank_id_types" in data_type else data_type


def upgrade_tables(stored_tables: Mapping[str, str]) -> dict[str, str]:
    """Return a SQL table expression for each current table, given one for each stored table.

    A column that is not stored is null, and a mart that is not stored is empty. Ids are text.
    """
    tables = dict(stored_tables)
    for name, column_types in load_contracts().items():
        columns = (f"null::{type_} as {quote_identifier(column)}" for column, type_ in column_types.items())
        stored_rows = f" union all by name from {tables[name]}" if name in tables else ""
        text_ids = (f"{column}::text as {column}" for column in column_types if column.endswith("_id"))
        replacements = f"replace ({casts})" if (casts := ", ".join(text_ids)) else ""
        tables[name] = (
            f"(select * {replacements} from (select {', '.join(columns)} where false{stored_rows}))"
        )
    # Format version 1 and a published DuckDB file store no input metrics, but the summary has the votes'
    # row count. The demo's is omitted.
    tables.setdefault(
        INPUT_METRICS_TABLE,
        f"""(
            select 'votes' as measure, 'inputs.votes' as source, rows_read as size,
                now()::timestamp as recorded_at, false as is_purge
            from {tables[SUMMARY_TABLE]}
            where not exists (from {tables[HISTORY_TABLE]} where is_demo)
        )""",
    )
    return tables
