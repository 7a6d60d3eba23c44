"""Copies an in-memory table to Parquet, so that it is read like a file and is isolated from later changes."""

import sys
from pathlib import Path
from typing import Any

from duckdb import DuckDBPyRelation

from fairrank.errors import FairrankError
from fairrank.inputs.context import InputContext
from fairrank.inputs.files import create_read_error
from fairrank.inputs.frame_columns import is_plain_series, is_plain_type, list_copied_indexes
from fairrank.inputs.id_types import CATEGORICAL
from fairrank.inputs.mixed_ids import convert_mixed_ids


class _ArrowStream:
    """Hides a table's library from DuckDB, which would otherwise require pyarrow."""

    def __init__(self, table: Any) -> None:
        self.table = table

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self.table.__arrow_c_stream__(requested_schema)


def write_parquet(context: InputContext, output_path: Path) -> tuple[list[str], dict[int, str]]:
    """Return the names of all columns, and the original type of each copied one, by index.

    The other columns are null in the copy, so they may have any type.
    """
    table: Any = context.data
    categorical_indexes = set()
    pandas, polars = sys.modules.get("pandas"), sys.modules.get("polars")
    if pandas and isinstance(table, pandas.DataFrame):
        # After a groupby or set_index, the ids are in the index.
        levels = [name for name in table.index.names if name is not None and name not in table.columns]
        table = convert_mixed_ids(context, pandas, table.reset_index(levels) if levels else table)
        names = list(map(str, table.columns))
        used_indexes = list_copied_indexes(
            context, names, lambda index: is_plain_series(table.iloc[:, index])
        )
        # DuckDB would infer the type of an object column from a sample.
        context.database.execute(f"set pandas_analyze_sample = {len(table) + 1}")
        relation = context.database.from_df(table.iloc[:, used_indexes])
    elif polars and isinstance(table, polars.DataFrame | polars.LazyFrame):
        try:
            schema = table.collect_schema()
            names = schema.names()
            used_indexes = list_copied_indexes(
                context, names, lambda index: is_plain_type(schema[names[index]])
            )
            categorical_indexes = {
                index for index in used_indexes if schema[names[index]] in (polars.Categorical, polars.Enum)
            }
            # DuckDB cannot read the Polars type Null.
            table = table.lazy().select(polars.nth(used_indexes)).cast({polars.Null: polars.String}).collect()
        except FairrankError:
            raise
        # A lazy frame runs the user's query and functions here, which may raise anything.
        except (Exception, polars.exceptions.PanicException) as error:
            raise create_read_error(context, "the Polars frame", error) from error
        relation = context.database.from_arrow(_ArrowStream(table))
    elif isinstance(table, DuckDBPyRelation) or hasattr(table, "__arrow_c_stream__"):
        is_relation = isinstance(table, DuckDBPyRelation)
        relation = table if is_relation else context.database.from_arrow(_ArrowStream(table))
        names, types = relation.columns, relation.types
        used_indexes = list_copied_indexes(context, names, lambda index: is_plain_type(types[index]))
        relation = relation.select(", ".join(f"#{index + 1}" for index in used_indexes))
    else:
        raise FairrankError(
            "unsupported_input_type",
            "{input_name}: cannot read a {type_name}. "
            "Pass a path, a DuckDB relation, or a pandas, Polars or Arrow table.",
            input_name=context.name,
            type_name=type(table).__name__,
        )

    original_types = {
        index: CATEGORICAL if column_type.id == "enum" or index in categorical_indexes else str(column_type)
        for index, column_type in zip(used_indexes, relation.types, strict=True)
    }
    # Parquet would round a 128-bit integer.
    expressions = {
        index: f"#{position}::varchar" if type_name.endswith("HUGEINT") else f"#{position}"
        for position, (index, type_name) in enumerate(original_types.items(), 1)
    }
    columns = ", ".join(
        f"{expressions.get(index, 'null::boolean')} as c{index}" for index in range(len(names))
    )
    relation.select(columns).write_parquet(str(output_path))
    return names, original_types
