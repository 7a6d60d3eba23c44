"""Writes the ranks to the file that --output names."""

from pathlib import Path

from duckdb import DuckDBPyRelation

from fairrank.config import Config
from fairrank.errors import UsageError
from fairrank.output import validate_output_path, write_atomically
from fairrank.sql import quote_identifier, quote_literal

_COPY_OPTIONS = {
    ".csv": "format csv",
    ".tsv": "format csv, delimiter '\t'",
    ".parquet": "format parquet",
    ".json": "format json, array true",
    ".jsonl": "format json",
}


def validate_export_path(output_path: Path, config: Config) -> None:
    """Call this before the build, so that an invalid path fails fast."""
    validate_output_path(output_path, _COPY_OPTIONS)
    for source in config.inputs.values():
        if output_path.exists() and any(output_path.samefile(path) for path in source.list_files()):
            raise UsageError(
                "output_overwrites_input",
                "--output would overwrite the {input_name} file {path}.",
                input_name=source.name,
                path=output_path,
            )


def export_table(table: DuckDBPyRelation, output_path: Path) -> None:
    suffix = output_path.suffix.lower()
    columns = ", ".join(
        f"{_escape_formula(column)} as {column}"
        if sql_type == "VARCHAR" and suffix in (".csv", ".tsv")
        else column
        for column, sql_type in zip(map(quote_identifier, table.columns), table.types, strict=True)
    )
    with write_atomically(output_path) as temporary_path:
        target = f"{quote_literal(temporary_path)} ({_COPY_OPTIONS[suffix]})"
        table.query("exported_rows", f"copy (select {columns} from exported_rows) to {target}")


def _escape_formula(expression: str) -> str:
    """Return SQL that prefixes an apostrophe to text that a spreadsheet would evaluate as a formula."""
    return rf"""
        case
            when regexp_matches({expression}, '^(\s*[-=+@]|[\t\r])')
                and not regexp_full_match({expression}, '-\d+')
                then '''' || {expression}
            else {expression}
        end"""
