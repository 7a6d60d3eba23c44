"""Builds one site on Spark and on DuckDB, and compares their marts."""

from decimal import Decimal

import comparison
from spark_events import EventLog

# These depend on the wall clock, which differs between two builds.
CLOCK_COLUMNS = {"recorded_at"}
CLOCK_MARTS = {"live_top"}


class BuildPair:
    """The marts of one `dbt build ARGUMENTS` on each engine. `files` are the inputs, as Parquet."""

    def __init__(self, spark_project, duckdb_project, *arguments, files=None, **settings):
        self.projects = spark_project, duckdb_project
        files = files or {}
        # Pass tables to both engines, because file inputs would be normalized first.
        tables = {name: f"read_parquet('{path}')" for name, path in files.items()}
        duckdb_build = duckdb_project.build(*arguments, **tables, **settings)
        sources = {name: spark_project.attach_parquet(name, path) for name, path in files.items()}
        with EventLog(spark_project.session) as self.events:
            self.build = spark_project.build(*arguments, **sources, **settings)

        names = [
            name.removeprefix("fairrank__") for name in duckdb_build.statuses if name.startswith("fairrank__")
        ]
        self.spark_marts = {name: self.build[name] for name in names}
        self.duckdb_marts = {name: duckdb_project.run_query(f"from fairrank__{name}") for name in names}
        self.spark_types = {name: dict(spark_project.get_mart_dataframe(name).dtypes) for name in names}
        self.duckdb_types = {
            name: {
                row["column_name"]: row["column_type"]
                for row in duckdb_project.run_query(f"describe fairrank__{name}")
            }
            for name in names
        }

    def assert_marts_match(self, *non_empty_marts):
        """Compare all marts: numbers within 1e-9, other values exactly. `non_empty_marts` must have rows."""
        assert [name for name in ("item_ranks", *non_empty_marts) if not self.spark_marts[name]] == []
        differences = []
        for name in self.duckdb_marts.keys() - CLOCK_MARTS:
            spark_rows, duckdb_rows = (
                add_row_keys(self.spark_marts[name]),
                add_row_keys(self.duckdb_marts[name]),
            )
            differences += list(
                comparison.find_differences(name, spark_rows, {row["key"]: row for row in duckdb_rows}, "key")
            )[:3]
        assert not differences, "\n".join(differences)


def add_row_keys(rows):
    """Add a `key` to each row: its non-float values, and an occurrence number that makes it unique."""
    occurrence_counts, result = {}, []
    for row in sorted(rows, key=get_float_sort_key):
        values = {
            name: float(value) if isinstance(value, Decimal) else value
            for name, value in sorted(row.items())
            if name not in CLOCK_COLUMNS
        }
        exact_values = tuple(value for value in values.values() if not isinstance(value, float))
        occurrence_counts[exact_values] = occurrence_counts.get(exact_values, 0) + 1
        result.append(values | {"key": (exact_values, occurrence_counts[exact_values])})
    return result


def get_float_sort_key(row):
    return [round(value, 6) for _, value in sorted(row.items()) if isinstance(value, float)]
